from datetime import time

import pytest

from sidekin.home.settings import Planner
from tests.support.diary import Diary


@pytest.fixture
async def diary(agent, clock):
    """Consolidation has tests of its own, and would take the replies that these script."""
    diary = Diary(agent, clock)
    await diary.set_options(consolidation=Planner(at=time(3), enabled=False))
    return diary
