import pytest

from tests.support.imports import Home


@pytest.fixture
async def home(start, tmp_path):
    return Home((await start()).assistant, tmp_path)
