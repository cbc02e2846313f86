"""A Qt object in a reference cycle is destroyed on Qt's thread, whoever made the garbage."""

import gc
import threading
import weakref

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from sidekin.ui import garbage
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


class Knot:
    def __init__(self):
        self.itself = self


def allocate_and_collect():
    kept = [[] for _ in range(3 * YOUNG_OBJECTS)]
    garbage.collect_if_due()
    return kept


@pytest.fixture
def old_garbage(screen, monkeypatch):
    """A cycle that was frozen while it was in use."""
    monkeypatch.setattr(garbage, "MOST_GROWTH", float("inf"))
    knot = Knot()
    allocate_and_collect()
    return weakref.ref(knot)


def test_what_has_lasted_is_gone_over_only_when_no_window_is_in_sight(
    screen, old_garbage, monkeypatch
):
    monkeypatch.setattr(garbage, "GROWTH_UNSEEN", float("-inf"))
    window = screen.show(QWidget())
    gc.collect()
    garbage.collect_if_unseen()
    assert old_garbage()
    window.hide()
    screen.until(lambda: not window.windowHandle().isExposed())
    garbage.collect_if_unseen()
    assert not old_garbage()


def test_a_window_that_never_closes_cannot_leak_without_end(screen, old_garbage, monkeypatch):
    window = screen.show(QWidget())
    monkeypatch.setattr(garbage, "MOST_GROWTH", float("-inf"))
    allocate_and_collect()
    assert window.isVisible()
    assert not old_garbage()
