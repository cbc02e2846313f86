"""Keeps Python's garbage collector on Qt's thread, and each collection short.

Left to itself it runs on whichever thread is allocating. A Qt object that it destroys there
leaves its timers running, which crashes, or takes Qt's locks against the interpreter's, which
freezes the app for good.

Going over every object takes a tenth of a second. So what has lasted a while, such as a module,
is frozen, and the garbage among the frozen is looked for when no window is in sight.
"""

import gc
import sys
from functools import cache

from PySide6.QtCore import QAbstractEventDispatcher, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from sidekin.ui.slices import pause_before

YOUNG_OBJECTS = 5000
COLLECTIONS_BETWEEN_FREEZES = 2
# By how many blocks memory may grow before the frozen are gone over: unseen, and in any case.
GROWTH_UNSEEN, MOST_GROWTH = 50_000, 2_000_000
# For the garbage of background work that never wakes Qt, such as waiting for the phone.
LONGEST_WAIT_MILLISECONDS = 5 * 60_000

_blocks_without_garbage = 0


@cache
def collect_on_this_thread() -> None:
    """From now on, and between events, so that no object goes while Qt is using it."""
    gc.disable()
    dispatcher = QAbstractEventDispatcher.instance()
    soon = pause_before(collect_if_due, dispatcher)  # Or it would lengthen the frame just drawn.

    def plan() -> None:
        if gc.get_count()[0] > YOUNG_OBJECTS and not soon.isActive():
            soon.start()

    dispatcher.aboutToBlock.connect(plan)
    timer = QTimer(dispatcher, timerType=Qt.TimerType.VeryCoarseTimer)
    timer.timeout.connect(collect_if_unseen)
    timer.start(LONGEST_WAIT_MILLISECONDS)


def collect_if_due() -> None:
    young, collections, _ = gc.get_count()
    if young <= YOUNG_OBJECTS:
        return
    is_a_burst = young > 2 * YOUNG_OBJECTS  # Such as an import, which is gone over only once.
    if collections < COLLECTIONS_BETWEEN_FREEZES and not is_a_burst:
        gc.collect(0)
    else:
        gc.collect()
        gc.freeze()
        _collect_frozen_beyond(MOST_GROWTH)


def collect_if_unseen() -> None:
    collect_if_due()
    if not any(window.isExposed() for window in QGuiApplication.topLevelWindows()):
        _collect_frozen_beyond(GROWTH_UNSEEN)


def _collect_frozen_beyond(growth: int) -> None:
    """Counting the frozen objects would itself take too long."""
    global _blocks_without_garbage
    if sys.getallocatedblocks() > _blocks_without_garbage + growth:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        _blocks_without_garbage = sys.getallocatedblocks()
