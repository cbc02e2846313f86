"""Keeps Python's garbage collector on Qt's thread.

Left to itself it runs on whichever thread is allocating. A Qt object that it destroys there
leaves its timers running, which crashes, or takes Qt's locks against the interpreter's, which
freezes the app for good.
"""

import gc
from functools import cache

from PySide6.QtCore import QAbstractEventDispatcher, Qt, QTimer

YOUNG_OBJECTS = 5000
# For the garbage of background work that never wakes Qt, such as waiting for the phone.
LONGEST_WAIT_MILLISECONDS = 5 * 60_000


@cache
def collect_on_this_thread() -> None:
    """From now on, and between events, so that no object goes while Qt is using it."""
    gc.disable()
    gc.set_threshold(YOUNG_OBJECTS)
    dispatcher = QAbstractEventDispatcher.instance()
    dispatcher.aboutToBlock.connect(collect_if_due)
    timer = QTimer(dispatcher, timerType=Qt.TimerType.VeryCoarseTimer)
    timer.timeout.connect(collect_if_due)
    timer.start(LONGEST_WAIT_MILLISECONDS)


def collect_if_due() -> None:
    counts, thresholds = gc.get_count(), gc.get_threshold()
    if counts[0] > thresholds[0]:
        gc.collect(max(age for age, count in enumerate(counts) if count > thresholds[age]))
