"""The core runs on a thread of its own. Commands go in as coroutines, and results and events
come back in order through one queued signal.
"""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QAbstractButton, QApplication
from shiboken6 import isValid

from sidekin.core.errors import SidekinError, unexpected
from sidekin.core.events import Event, ReasoningDelta, TextDelta
from sidekin.ui.garbage import collect_on_this_thread
from sidekin.ui.slices import is_slice_over, pause_before, time_slice

if TYPE_CHECKING:
    from sidekin.assistant import Assistant

# Drawing takes a core from a local model, so text is drawn at reading pace, not the screen's.
FRAME_MILLISECONDS = 100
# About one frame of the screen, so it is not seen, and enough to send a request.
RIGHT_OF_WAY_MILLISECONDS = 20
CLOSING_SECONDS = 10

T = TypeVar("T")
Failed = Callable[[SidekinError], object]
_Text = TextDelta | ReasoningDelta

_log = logging.getLogger(__name__)


def _is_text(item: object) -> bool:
    return isinstance(item, _Text)


def _is_in_mid_click() -> bool:
    if not QApplication.mouseButtons() & Qt.MouseButton.LeftButton:
        return False
    windows = QApplication.topLevelWidgets()
    return any(each.isDown() for top in windows for each in top.findChildren(QAbstractButton))


class Call:
    """A command in progress. Once cancelled, it reports nothing more."""

    def __init__(self) -> None:
        self.cancelled = False
        self.future: Future[None] | None = None

    def cancel(self) -> None:
        self.cancelled = True
        if self.future:
            self.future.cancel()


class Bridge(QObject):
    happened = Signal(object)
    _arrived = Signal()

    def __init__(self, make_assistant: Callable[[], "Assistant"]) -> None:
        super().__init__()
        collect_on_this_thread()
        self._make_assistant = make_assistant
        self._assistant: Assistant | None = None
        self._inbox: deque[Event | Callable[[], object]] = deque()
        self._frame = QTimer(self, singleShot=True, interval=FRAME_MILLISECONDS)
        self._frame.timeout.connect(self._deliver)
        self._pause = pause_before(self._deliver_a_slice, self)
        self._is_giving_way = False
        self._right_of_way = QTimer(self, singleShot=True, interval=RIGHT_OF_WAY_MILLISECONDS)
        self._right_of_way.timeout.connect(self._stop_giving_way)
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._serve, name="core", daemon=True)
        self._thread.start()

    def call(
        self,
        owner: QObject,
        work: Callable[["Assistant"], Awaitable[T]],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> Call:
        """`work` runs on the core's thread, so it must not touch a widget. `done` or `failed`
        then runs on Qt's, if `owner` still exists.
        """
        call = Call()

        def answer(handler: Callable[[Any], object] | None, value: object) -> None:
            if handler and not call.cancelled and isValid(owner):
                handler(value)

        async def run() -> None:
            try:
                self.post(partial(answer, done, await work(self._started())))
            except SidekinError as error:
                self.post(partial(answer, failed, error))
            except Exception as error:
                _log.exception("A command failed")
                self.post(partial(answer, failed, unexpected(error)))

        if not self._closing.is_set():
            call.future = asyncio.run_coroutine_threadsafe(run(), self._loop)
        return call

    def give_way(self) -> None:
        """Draw nothing from the core for a moment, or until a reply begins.

        The threads share the interpreter, so drawing a message would hold up its request.
        """
        self._is_giving_way = True
        self._right_of_way.start()

    def post(self, item: Event | Callable[[], object]) -> None:
        """From any thread: an event to announce, or a function to run, on Qt's."""
        self._inbox.append(item)
        if self._is_giving_way:
            if _is_text(item):
                self._is_giving_way = False
                self._arrived.emit()
        # Text that queues behind other text is fetched by the frame that the other waits for.
        elif not (_is_text(item) and len(self._inbox) > 1):
            self._arrived.emit()

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join(CLOSING_SECONDS)

    def _started(self) -> "Assistant":
        if self._assistant is None:
            self._assistant = self._make_assistant()
            self._assistant.listen(self.post)
        return self._assistant

    def _serve(self) -> None:
        async def until_closed() -> None:
            await self._closing.wait()
            if self._assistant:
                await self._assistant.close()

        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(until_closed())

    def _stop_giving_way(self) -> None:
        self._is_giving_way = False
        self._deliver()

    def _deliver(self) -> None:
        if not self._pause.isActive():
            self._deliver_a_slice(after_a_pause=False)

    def _deliver_a_slice(self, *, after_a_pause: bool = True) -> None:
        if _is_in_mid_click():  # A redraw would replace the button, and the click would be lost.
            self._frame.start()
            return
        try:
            with time_slice(after_a_pause=after_a_pause):
                while self._has_any_due():
                    self._deliver_next()
                    if is_slice_over():
                        break
        finally:  # A handler that fails must not strand the rest.
            if self._has_any_due():
                self._pause.start()

    def _has_any_due(self) -> bool:
        """Text is shown at once after a quiet spell, and then at most once a frame."""
        if not self._inbox or self._closing.is_set():
            return False
        is_between_frames = self._frame.isActive() and _is_text(self._inbox[0])
        return not (is_between_frames and all(map(_is_text, list(self._inbox))))

    def _deliver_next(self) -> None:
        if _is_text(self._inbox[0]):
            self._frame.start()
            for text in self._texts():
                self.happened.emit(text)
        elif callable(item := self._inbox.popleft()):
            item()
        else:
            self.happened.emit(item)

    def _texts(self) -> list[_Text]:
        """All that heads the inbox, joined for each conversation, since several may be writing."""
        pieces: dict[str, list[_Text]] = {}
        while self._inbox and isinstance(piece := self._inbox[0], _Text):
            pieces.setdefault(piece.conversation_id, []).append(piece)
            self._inbox.popleft()
        runs = ([*run] for own in pieces.values() for _, run in groupby(own, type))
        return [replace(run[0], text="".join(each.text for each in run)) for run in runs]
