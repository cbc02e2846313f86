"""A home folder and a trash of the test's own, so that no test touches the real ones."""

import sys
from dataclasses import dataclass
from pathlib import Path

import pytest


@dataclass(frozen=True)
class ScratchHome:
    path: Path

    @property
    def trash(self):
        return self.path / ".local/share/Trash"

    def trashed(self):
        """The names in the trash."""
        return sorted(item.name for item in self.trash.glob("files/*"))

    def environment(self):
        """Also for a child process."""
        home = str(self.path)
        return {"HOME": home, "USERPROFILE": home, "XDG_DATA_HOME": str(self.trash.parent)}


def use_scratch_home(folder, monkeypatch):
    """Until `monkeypatch` is undone, `folder` is ~ and holds the trash."""
    folder.mkdir(parents=True, exist_ok=True)
    home = ScratchHome(folder.resolve())
    for name, value in home.environment().items():
        monkeypatch.setenv(name, value)
    # Send2Trash reads its folders when it is imported, so it has to be imported afresh.
    for name in [name for name in sys.modules if name.partition(".")[0] == "send2trash"]:
        del sys.modules[name]
    # GLib would remember the first home, and other systems' trash cannot be moved at all.
    monkeypatch.setitem(sys.modules, "send2trash.plat_gio", None)
    if sys.platform != "linux":
        monkeypatch.setitem(sys.modules, "send2trash", None)
    return home


@pytest.fixture
def scratch_home(tmp_path, monkeypatch):
    """Import this into a conftest.py. It is apart from Sidekin's own home, `tmp_path / "home"`."""
    return use_scratch_home(tmp_path / "user", monkeypatch)
