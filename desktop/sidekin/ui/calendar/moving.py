"""Asks where an entry is to go, and for one of a series, whether the others go too."""

from datetime import UTC, datetime
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QWidget

from sidekin.schedule.entries import Entry
from sidekin.schedule.recurrence import DEFAULT_TIME, at_wall_clock
from sidekin.ui.bridge import Bridge
from sidekin.ui.calendar.controls import ClockField, DayField, FieldError
from sidekin.ui.calendar.looks import brief
from sidekin.ui.labels import Paragraph
from sidekin.ui.operation import Operation
from sidekin.ui.widgets import STRETCH, Button, column, row


class MoveDialog(QDialog):
    moved = Signal(object)

    def __init__(self, bridge: Bridge, entry: Entry, to: datetime, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Move")
        self.setObjectName("calendar-form")
        self.setMinimumWidth(420)
        self._entry = entry
        self._date, self._clock = DayField(to.date()), ClockField(to.time())
        self._operation = Operation(bridge)
        once = Button("Only this time" if entry.slot else "Move it", self._move, "primary")
        once.setDefault(True)
        buttons = [Button("Cancel", self.reject), once]
        if entry.slot and entry.kind != "routine" and not entry.is_extra:
            buttons.insert(1, Button("Every time", partial(self._move, every_time=True)))
        self.setLayout(
            column(
                Paragraph(f"Move “{brief(entry.title)}”", "heading"),
                row(self._date, self._clock, spacing=12),
                self._operation,
                row(STRETCH, *buttons),
                spacing=16,
                margins=(24, 20),
            )
        )
        self._operation.busy_changed.connect(once.setDisabled)
        (self._date.edit if to == entry.at else once).setFocus()

    def _move(self, *, every_time: bool = False) -> None:
        def done(_: None) -> None:
            self.moved.emit(to)
            self.accept()

        entry = self._entry
        try:
            clock = self._clock.clock or DEFAULT_TIME
        except FieldError as fault:
            fault.show()
            return
        to = at_wall_clock(self._date.day, clock, entry.at.tzinfo or UTC)
        if to == entry.at.replace(second=0, microsecond=0):
            self.reject()
        else:
            self._operation.run(
                "Moving…", lambda a: a.calendar.move(entry, to, every_time=every_time), done
            )
