import pytest

from tests.support.diary import Diary


@pytest.fixture
def diary(agent, clock):
    return Diary(agent, clock)
