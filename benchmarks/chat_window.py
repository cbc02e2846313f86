"""Sidekin's real chat view, typed into key by key."""

import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from sidekin.assistant import Assistant
from sidekin.core.events import CardChanged, Event, RunFinished, TextDelta, ToolStarted
from sidekin.home.paths import Paths
from sidekin.ui.bridge import Bridge
from sidekin.ui.chat.view import ChatView
from sidekin.ui.session import Session

# Sixty words a minute, at the typist's five keys a word. Enter follows at the same pace.
KEY_SECONDS = 0.2
OFF_SCREEN = {"QT_QPA_PLATFORM": "offscreen", "QT_LOGGING_RULES": "default.warning=false"}


def wait(seconds: float) -> None:
    loop = QEventLoop()
    timer = QTimer(timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(max(round(seconds * 1000), 0))
    loop.exec()


def ask(bridge: Bridge, work: Callable[[Assistant], Awaitable[Any]]) -> Any:
    results: list[Any] = []
    bridge.call(bridge, work, results.append, results.append)
    while not results:
        wait(0.01)
    if isinstance(results[0], Exception):
        raise results[0]
    return results[0]


class Window:
    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge
        self._arrivals: list[float] = []
        self._first_shown = 0.0
        self._finished = False
        session = Session(bridge)
        self.view = ChatView(session)
        bridge.happened.connect(self._note)  # After the view, so it has taken the text by then.
        session.refresh()
        ask(self._bridge, self._listen)
        self.view.resize(420, 620)
        self.view.show()
        self.view.activateWindow()
        self.view.setFocus()
        wait(0.1)

    def type(self, text: str) -> None:
        start = time.perf_counter()
        for count, key in enumerate(text, start=1):
            QTest.keyClicks(self.view.composer.editor, key)
            wait(start + count * KEY_SECONDS - time.perf_counter())

    def paste(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.view.composer.editor.paste()
        wait(KEY_SECONDS)

    def enter(self, tokens: int) -> list[float]:
        """Seconds from Enter: to the first token in the view, and to each later one in the app.

        Empty if the model began with a tool call, which has no first word to time.
        """
        self._arrivals, self._first_shown, self._finished = [], 0.0, False
        pressed = time.perf_counter()
        QTest.keyClick(self.view.composer.editor, Qt.Key.Key_Return)
        while len(self._arrivals) < tokens and not self._finished:
            wait(0.05)
        self.view.stop()
        ask(self._bridge, lambda assistant: assistant.chat.wait())
        wait(2)  # It reads ahead for the next message, and must be idle before the peer is timed.
        if not self._first_shown:
            return []
        return [each - pressed for each in (self._first_shown, *self._arrivals[1:tokens])]

    def prompt_sent(self) -> str:
        conversation_id = self.view.conversation_id
        return ask(self._bridge, lambda a: a.chat.last_sent(conversation_id)).exact_request

    def wait_for_the_prompt(self) -> None:
        """Warm means that the system prompt has been read, for Sidekin as for the peer."""
        ask(self._bridge, lambda assistant: assistant.chat.drafts.read_prefix())
        wait(1)

    def new_chat(self) -> None:
        self.view.new_chat()
        wait(1)

    async def _listen(self, assistant: Assistant) -> None:
        def note_arrival(event: Event) -> None:
            if isinstance(event, TextDelta):
                self._arrivals.append(time.perf_counter())

        assistant.listen(note_arrival)

    def _note(self, event: Event) -> None:
        if isinstance(event, TextDelta) and not self._first_shown:
            self._first_shown = time.perf_counter()
        self._finished |= isinstance(event, RunFinished | ToolStarted | CardChanged)


@contextmanager
def opened(paths: Paths) -> Iterator[Window]:
    """A new core and a new worker process, so only what is on disk carries over."""
    bridge = Bridge(lambda: Assistant(paths))
    window = Window(bridge)
    try:
        yield window
    finally:
        window.view.close()
        bridge.close()
