"""What the month, the week and the agenda have in common."""

from datetime import date, datetime

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sidekin.schedule.entries import Entry
from sidekin.ui.calendar.feed import Snapshot


class View(QWidget):
    entry_chosen = Signal(object)
    entry_opened = Signal(object)
    day_opened = Signal(object)
    day_wanted = Signal(object)
    """The keyboard has gone past the days that are shown."""
    slot_chosen = Signal(object, object)
    """A day, and a time if the view has hours."""
    dropped = Signal(object, object)
    """An entry, and the moment that it was dragged to."""

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self.day: date | None = None
        """Where the keyboard is."""
        self._chosen: Entry | None = None
        self._now: datetime | None = None

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if not self.snapshot or self.snapshot.span != snapshot.span:
            self.day = snapshot.span.day
        self.snapshot, self._now = snapshot, snapshot.overview.now

    def show_now(self, now: datetime) -> None:
        self._now = now

    def mark(self, entry: Entry | None) -> None:
        self._chosen = entry
        self.update()
