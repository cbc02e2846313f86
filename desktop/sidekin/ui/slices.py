"""Long work on Qt's thread, in slices between which the window answers and is painted."""

import time
from collections.abc import Iterator
from typing import ClassVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from shiboken6 import isValid

SLICE_SECONDS = 0.006
_DEEPEST_LAYOUT = 12

Steps = Iterator[None]
"""A generator that yields wherever it can pause."""


def settle_layouts() -> None:
    """A change of size goes up one parent with each round, and must not be painted half way."""
    for _ in range(_DEEPEST_LAYOUT):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


class Slices(QObject):
    """Runs one piece of work at a time, for as long as its parent exists.

    The newest work of all goes first, so what a step starts is finished before the next step.
    """

    _unfinished: ClassVar[list[tuple["Slices", Steps]]] = []
    _is_stepping = _is_scheduled = False
    _deadline = _rested_at = 0.0

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: Steps | None = None

    @property
    def is_busy(self) -> bool:
        return self._steps is not None

    def start(self, steps: Steps) -> None:
        """In place of what it was doing. The first slice is at once, which is often all of it.

        On the heels of another slice it has only what that left, or they would be one long stall.
        """
        self._steps = steps
        self._unfinished.append((self, steps))
        if not Slices._is_stepping:
            if (now := time.perf_counter()) >= Slices._rested_at:
                Slices._deadline = now + SLICE_SECONDS
            Slices._run(leaving=len(self._unfinished) - 1)

    @staticmethod
    def _run(leaving: int = 0) -> None:
        unfinished = Slices._unfinished
        Slices._is_stepping = True
        try:
            while len(unfinished) > leaving:
                owner, steps = work = unfinished[-1]
                if not (isValid(owner) and owner._steps is steps and next(steps, True) is None):
                    unfinished.remove(work)
                    if owner._steps is steps:
                        owner._steps = None
                if time.perf_counter() >= Slices._deadline:
                    break
        finally:
            Slices._is_stepping, Slices._rested_at = False, time.perf_counter() + SLICE_SECONDS
            if unfinished and not Slices._is_scheduled:
                Slices._is_scheduled = True
                # With 0 it would be a posted event, and a chain of those keeps timers waiting.
                QTimer.singleShot(1, Slices._resume)

    @staticmethod
    def _resume() -> None:
        Slices._is_scheduled, Slices._deadline = False, time.perf_counter() + SLICE_SECONDS
        Slices._run()
        settle_layouts()
