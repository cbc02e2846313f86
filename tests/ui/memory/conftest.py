import pytest

from tests.support.memory_page import MemoryUser


@pytest.fixture
def user(running):
    return MemoryUser(running)
