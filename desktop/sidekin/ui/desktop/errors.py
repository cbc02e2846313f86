"""Unexpected errors, from any thread: each is logged, and the user is told without being flooded.

An exception's own text could hold a key or the user's words, so it goes nowhere. Its kind and its
frames are enough to find the fault.
"""

import asyncio
import logging
import platform
import sys
import threading
import time
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog

from sidekin.core.errors import frames_of
from sidekin.ui.widgets import STRETCH, Button, column, label, logo, row

MOST_REPORTED = 10
QUIET_SECONDS = 60

_log = logging.getLogger(__name__)


class ErrorReporter(QObject):
    _caught = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._known: set[str] = set()
        self._message: ErrorMessage | None = None
        self._quiet_until = 0.0
        self._caught.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        self._handler = _Catcher(self)
        logging.getLogger("sidekin").addHandler(self._handler)
        sys.excepthook = lambda kind, error, frames: _report(error)
        threading.excepthook = lambda failure: _report(failure.exc_value)
        sys.unraisablehook = lambda failure: _report(failure.exc_value)

    def catch(self, frames: str) -> None:
        """From any thread. A fault that repeats is told of once."""
        if frames not in self._known and len(self._known) < MOST_REPORTED:
            self._known.add(frames)
            print(f"sidekin: unexpected {frames}", file=sys.stderr)
            self._caught.emit(frames)

    def _tell(self, frames: str) -> None:
        if not self._message:
            self._message = ErrorMessage()
            self._message.finished.connect(self._dismissed)
        self._message.add(frames)
        if time.monotonic() >= self._quiet_until:
            self._message.show()

    def _dismissed(self) -> None:
        self._quiet_until = time.monotonic() + QUIET_SECONDS


class _Catcher(logging.Handler):
    """The core logs the errors that it did not expect, and carries on. Those count too."""

    def __init__(self, reporter: ErrorReporter) -> None:
        super().__init__()
        self._reporter = reporter

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and (error := record.exc_info[1]):
            self._reporter.catch(frames_of(error))


async def watch_loop() -> None:
    """To be run on the core's loop. asyncio's own report would quote a callback's arguments."""

    def report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if "exception" in context:
            _report(context["exception"])
        else:
            _log.warning("asyncio: %s", context["message"])

    asyncio.get_running_loop().set_exception_handler(report)


def _report(error: BaseException | None) -> None:
    if not isinstance(error, SystemExit):  # That is only a thread's way to end.
        _log.error("Unexpected error", exc_info=error)


class ErrorMessage(QDialog):
    def __init__(self) -> None:
        super().__init__()
        self._errors: list[str] = []
        self.setWindowTitle("Sidekin had a problem")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)  # The user may be typing.
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self._copy = Button("Copy details", self._copy_details)
        words = column(
            label("Something went wrong", "heading"),
            label("Sidekin is still running. If it misbehaves, quit it and start it again."),
            label("The details, for a bug report, hold no keys or chat text.", "small"),
        )
        buttons = row(STRETCH, self._copy, Button("Close", self.reject, "primary"))
        top = row(column(logo(40), STRETCH), words, spacing=16)
        top.setStretchFactor(words, 1)
        layout = column(top, buttons, spacing=16, margins=(24, 20))
        self.setLayout(layout)
        self.setFixedSize(464, layout.totalHeightForWidth(464))

    def add(self, frames: str) -> None:
        self._errors.append(frames)
        self._copy.show_text("Copy details")

    def _copy_details(self) -> None:
        from importlib.metadata import version

        heading = (
            f"Sidekin {version('sidekin')}\n{platform.platform()}\n"
            f"Python {platform.python_version()}, Qt {qVersion()} on "
            f"{QGuiApplication.platformName()}"
        )
        QGuiApplication.clipboard().setText("\n\n".join([heading, *self._errors]))
        self._copy.show_text("Copied")
