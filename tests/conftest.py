"""Fixtures that every test can use."""

import os

import pytest
from hypothesis import settings

from sidekin.home.paths import Paths

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# No test may reach the desktop, or the keyring, of whoever runs it.
for variable in ("DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"):
    os.environ.pop(variable, None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def paths(tmp_path):
    paths = Paths(tmp_path / "home", tmp_path / "models")
    paths.create()
    return paths
