"""A Qt object in a reference cycle is destroyed on Qt's thread, whoever made the garbage."""

import threading
import weakref

from PySide6.QtCore import QTimer

from sidekin.ui.garbage import YOUNG_OBJECTS


def test_the_cores_allocations_never_destroy_a_running_timer(screen):
    destroyed_on = []

    async def litter(_):
        for _ in range(2 * YOUNG_OBJECTS):
            (cycle := []).append(cycle)

    screen.core(litter)
    timer = QTimer()
    timer.start(60_000)
    timer.itself = timer
    weakref.finalize(timer, lambda: destroyed_on.append(threading.current_thread()))
    del timer
    screen.core(litter)
    screen.until(lambda: destroyed_on)
    assert destroyed_on == [threading.main_thread()]
