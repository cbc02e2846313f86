"""The whole app in this process, drawn off screen."""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from benchmarks.chat_window import OFF_SCREEN, wait
from benchmarks.features.home import Home
from sidekin.core.events import RunFinished
from sidekin.ui.bridge import Bridge, Call
from sidekin.ui.desktop.stage import Stage
from sidekin.ui.session import Session
from sidekin.ui.shell import Shell
from sidekin.ui.theme import Theme
from sidekin.ui.tray import Tray
from tests.support.screen import Screen

PATIENCE_SECONDS = 30


@cache
def _theme() -> Theme:
    os.environ.update(OFF_SCREEN)
    for desktop in ("DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(desktop, None)  # No hotkey or notification may reach the real one.
    sys.setswitchinterval(0.0005)  # As the app does.
    return Theme(QApplication([]))


class _WatchedBridge(Bridge):
    def __init__(self, home: Home) -> None:
        super().__init__(home.assistant)
        self._calls: list[Call] = []

    def call(self, *arguments: Any, **named: Any) -> Call:
        self._calls.append(call := super().call(*arguments, **named))
        return call

    def is_idle(self) -> bool:
        self._calls = [each for each in self._calls if each.future and not each.future.done()]
        return not self._calls and not self._inbox


class App(Screen):
    def __init__(self, home: Home) -> None:
        theme = _theme()
        self.bridge = bridge = _WatchedBridge(home)
        self.shell = Shell(bridge, home.paths, Tray(bridge), theme, "window")
        gc.freeze()  # As the app does.
        super().__init__(QTest, bridge.findChild(Session))
        self._outcomes: list[str] = []
        bridge.happened.connect(self._note)
        self.until(lambda: self.session.is_loaded)
        self.window = bridge.findChild(Stage).window
        self.settle()

    def until(self, condition: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            assert time.monotonic() < deadline, f"Gave up waiting. On screen:\n{self.text()}"
            wait(0.002)
        return result

    def settle(self) -> None:
        """Until all that the window asked of the core is answered and drawn."""
        while True:
            self.until(self.bridge.is_idle)
            wait(0)
            if self.bridge.is_idle():
                return

    def go_to(self, place: str) -> None:
        self.window.go_to(place)
        self.settle()

    def press(self, name: str) -> None:
        self.click(name)
        self.settle()

    def choose_file(self, button: str, path: object) -> Callable[[], None]:
        """Opens the button's dialog, and returns what answers it."""
        self.click(button)
        (dialog,) = (each for each in self.visible() if isinstance(each, QFileDialog))
        dialog.hide()

        def answer() -> None:
            dialog.fileSelected.emit(str(path))
            self.settle()

        return answer

    def write(self, text: str) -> None:
        self.window.chat.composer.editor.setPlainText(text)
        wait(0.2)

    def send(self) -> None:
        """Until the reply is whole."""
        self._outcomes.clear()
        QTest.keyClick(self.window.chat.composer.editor, Qt.Key.Key_Return)
        assert self.until(lambda: self._outcomes) == ["completed"], self.text()
        self.settle()

    def close(self) -> None:
        self.shell.close()
        self.bridge.close()
        for window in QApplication.topLevelWidgets():
            if window.windowType() != Qt.WindowType.Popup:
                window.hide()
                window.deleteLater()
        self.bridge.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.unfreeze()

    def _note(self, event: object) -> None:
        if isinstance(event, RunFinished):
            self._outcomes.append(event.outcome)


@contextmanager
def running(home: Home) -> Iterator[App]:
    """At rest, with the model's SDK loaded, as it is by the time that a message has been typed."""
    app = App(home)
    try:
        app.core(lambda assistant: assistant.index.settle())
        app.write("Hello")
        wait(0.2)
        app.settle()
        yield app
    finally:
        app.close()
