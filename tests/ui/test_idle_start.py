"""What an app that has only been in the tray has loaded."""

import json
import os
import subprocess
import sys

import pytest

import sidekin.ui

# Each is imported by the feature that needs it.
LEFT_FOR_LATER = {
    *("anthropic", "openai", "httpx", "mcp", "jsonschema", "keyring", "psutil"),
    *("llama_cpp", "numpy", "markdown_it", "pygments", "babel", "lxml", "PIL"),
    *("PySide6.QtNetwork", "sidekin.ui.window", "sidekin.ui.wizard", "sidekin.cli"),
}
# Drawing the popup unseen is the last step of a start.
PROGRAM = """
import json, linecache, sys
from PySide6.QtWidgets import QApplication
from sidekin.ui import app, popup

def warm_up_and_report(self, warm_up=popup.Popup.warm_up):
    warm_up(self)
    print(json.dumps({"modules": [*sys.modules], "sources": [*linecache.cache]}))
    QApplication.exit(0)

popup.Popup.warm_up = warm_up_and_report
sys.exit(app.run_app("hidden"))
"""


@pytest.fixture(scope="module")
def idle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("idle")
    desktop = ("DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY")
    environment = {name: value for name, value in os.environ.items() if name not in desktop} | {
        "QT_QPA_PLATFORM": "offscreen",
        "SIDEKIN_HOME": str(folder / "home"),
        "SIDEKIN_MODELS": str(folder / "models"),
    }
    command = [sys.executable, "-c", PROGRAM]
    return json.loads(subprocess.check_output(command, env=environment, timeout=60))


def test_heavy_libraries_and_unseen_windows_are_not_loaded(idle):
    assert "sidekin.ui.popup" in idle["modules"]
    assert not LEFT_FOR_LATER.intersection(idle["modules"])


def test_no_modules_source_is_kept_in_memory(idle):
    """But for the package that removes PySide's hook, whose own import had begun under it."""
    assert set(idle["sources"]) <= {sidekin.ui.__file__}
