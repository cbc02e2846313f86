"""One timer on the wall clock. An event loop's own timers stand still while a laptop sleeps."""

import asyncio
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

# Where the system cannot tell us of a wake or a new time, we look this often.
LOOK_SECONDS = 30
_ABSOLUTE, _CANCEL_WHEN_CLOCK_IS_SET = 1, 2


class _LookingAlarm:
    def __init__(self, ring: Callable[[], object]) -> None:
        self._ring = ring
        self._timer: asyncio.TimerHandle | None = None

    def set(self, seconds: float | None) -> None:
        self.close()
        if seconds is not None:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(min(seconds, LOOK_SECONDS), self._ring)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()


class _LinuxAlarm:
    """A timerfd, which rings on waking if its time has passed, and whenever the clock is set."""

    def __init__(self, ring: Callable[[], object]) -> None:
        import ctypes

        self._ring = ring
        self._libc = ctypes.CDLL(None)
        self._timer_value = ctypes.c_long * 4
        self._timer = self._libc.timerfd_create(time.CLOCK_REALTIME, os.O_NONBLOCK | os.O_CLOEXEC)
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(self._timer, self._rang)

    def set(self, seconds: float | None) -> None:
        """None is never."""
        moment = 0 if seconds is None else time.time_ns() + max(round(seconds * 1e9), 0)
        value = self._timer_value(0, 0, *divmod(moment, 10**9))
        self._libc.timerfd_settime(self._timer, _ABSOLUTE | _CANCEL_WHEN_CLOCK_IS_SET, value, None)

    def close(self) -> None:
        self._loop.remove_reader(self._timer)
        os.close(self._timer)

    def _rang(self) -> None:
        with suppress(OSError):  # This is how it says that the clock was set.
            os.read(self._timer, 8)
        self._ring()


Alarm = _LinuxAlarm if sys.platform == "linux" else _LookingAlarm
