"""Long work on Qt's thread, in slices between which the window answers and is painted."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import ClassVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from shiboken6 import isValid

SLICE_SECONDS = 0.006
_DEEPEST_LAYOUT = 12

Steps = Iterator[None]
"""A generator that yields wherever it can pause."""

_deadline = _rested_at = 0.0


@contextmanager
def time_slice(*, after_a_pause: bool = False) -> Iterator[None]:
    """Inside another, or on its heels, it has only what that left. They would be one stall."""
    global _deadline, _rested_at
    begun, is_outermost = time.perf_counter(), _rested_at < math.inf
    if after_a_pause or begun >= _rested_at:
        _deadline = begun + SLICE_SECONDS
    _rested_at = math.inf
    try:
        yield
    finally:
        if is_outermost:
            ended = time.perf_counter()
            _rested_at = ended + min(ended - begun, SLICE_SECONDS)


def is_slice_over() -> bool:
    return time.perf_counter() >= _deadline


def pause_before(work: Callable[[], object], parent: QObject | None) -> QTimer:
    """Once started, it lets the window answer and be painted, and then calls `work`."""
    # With 0 it would be a posted event, and a chain of those keeps timers waiting.
    timer = QTimer(parent, singleShot=True, interval=1)
    timer.timeout.connect(work)
    return timer


def settle_layouts() -> None:
    """A change of size goes up one parent with each round, and must not be painted half way."""
    for _ in range(_DEEPEST_LAYOUT):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


class Slices(QObject):
    """Runs one piece of work at a time, for as long as its parent exists.

    The newest work of all goes first, so what a step starts is finished before the next step.
    """

    _unfinished: ClassVar[list[tuple["Slices", Steps]]] = []
    _is_stepping = False

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: Steps | None = None

    @property
    def is_busy(self) -> bool:
        return self._steps is not None

    def start(self, steps: Steps) -> None:
        """In place of what it was doing. The first slice is at once, which is often all of it."""
        self._steps = steps
        self._unfinished.append((self, steps))
        if not Slices._is_stepping:
            with time_slice():
                Slices._run(leaving=len(self._unfinished) - 1)

    @staticmethod
    def _run(leaving: int = 0) -> None:
        unfinished, Slices._is_stepping = Slices._unfinished, True
        try:
            while len(unfinished) > leaving:
                owner, steps = work = unfinished[-1]
                if not (isValid(owner) and owner._steps is steps and next(steps, True) is None):
                    unfinished.remove(work)
                    if owner._steps is steps:
                        owner._steps = None
                if is_slice_over():
                    break
        finally:
            Slices._is_stepping = False
            if unfinished:
                Slices._pause().start()  # Afresh, so that no slice follows this one at once.

    @staticmethod
    @cache
    def _pause() -> QTimer:
        return pause_before(Slices._resume, QCoreApplication.instance())

    @staticmethod
    def _resume() -> None:
        with time_slice(after_a_pause=True):
            Slices._run()
            settle_layouts()
