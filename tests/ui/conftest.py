"""Real widgets on a real core, drawn off screen."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from sidekin.assistant import Assistant
from sidekin.home.secrets import Secrets
from sidekin.ui.bridge import Bridge
from sidekin.ui.session import Session
from sidekin.ui.theme import Theme
from sidekin.upkeep.profiles import ModelChoice
from tests.support.desktop import Desktop, Notifications
from tests.support.fakes import MemoryKeyring
from tests.support.scratch_home import use_scratch_home
from tests.support.screen import Screen
from tests.support.shell import RunningShell


@pytest.fixture(scope="session")
def theme(qapp):
    return Theme(qapp)


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    """The wizard fetches the search model. This is no address, so nothing is connected to."""
    monkeypatch.setenv("HF_ENDPOINT", "offline")


@pytest.fixture
def keyrings():
    """The system's keyring is the first of these. Emptying the list takes it away."""
    return [MemoryKeyring()]


@pytest.fixture
def screen(qtbot, theme, paths, keyrings):
    bridge = Bridge(lambda: Assistant(paths, secrets=Secrets(lambda: keyrings[0])))
    yield Screen(qtbot, Session(bridge))
    bridge.close()
    for window in QApplication.topLevelWidgets():
        # A list of completions is a window too, but its completer deletes it.
        if window.windowType() != Qt.WindowType.Popup:
            window.close()
            window.deleteLater()


@pytest.fixture
def window(screen, server, paths):
    from sidekin.ui.window import MainWindow

    screen.core(lambda assistant: assistant.profiles.save(ModelChoice(server.profile())))
    screen.until(lambda: screen.session.settings.profiles)
    return screen.show(MainWindow(screen.session, paths.home / "window.ini"))


@pytest.fixture
def dunst(paths, monkeypatch, tmp_path):
    with Desktop(paths, tray=False, keyring=False) as desktop:
        address = "DBUS_SESSION_BUS_ADDRESS"
        monkeypatch.setenv(address, desktop.environment[address])
        use_scratch_home(tmp_path / "user", monkeypatch)
        yield Notifications(desktop)


@pytest.fixture
def running(qtbot, theme, paths, clock, server, tmp_path, monkeypatch):
    home = use_scratch_home(tmp_path / "running-user", monkeypatch)
    running = RunningShell(qtbot, theme, paths, clock, server, home)
    yield running
    running.stop()
