"""Every test here has a scratch home and trash."""

import tempfile
from pathlib import Path

import pytest

from sidekin.computer.reach import Reach
from sidekin.computer.undo import Journal
from tests.support.scratch_home import use_scratch_home


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    return use_scratch_home(tmp_path / "user", monkeypatch)


@pytest.fixture
def workspace(paths):
    for name in ("tmp", "missions", "living_ui"):
        (paths.workspace / name).mkdir(parents=True, exist_ok=True)
    return paths.workspace


@pytest.fixture
def reach(paths, workspace):
    return Reach(paths)


@pytest.fixture
def journal(paths, clock, workspace):
    return Journal(paths, clock)


@pytest.fixture
def other_disk(tmp_path):
    memory = Path("/dev/shm")
    if not memory.is_dir() or memory.stat().st_dev == tmp_path.stat().st_dev:
        pytest.skip("There is no second file system.")
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        yield Path(folder)
