"""The forms' controls for a day, a time of day, a tick, and a few names out of many."""

from collections.abc import Iterable
from datetime import date, time
from functools import partial

from PySide6.QtCore import QDate, QLocale, QRect, Signal
from PySide6.QtGui import QPainter, QWheelEvent
from PySide6.QtWidgets import (
    QCalendarWidget,
    QCheckBox,
    QDateEdit,
    QLabel,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QToolButton,
)

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.home.proactive.values import read_value
from sidekin.schedule.recurrence import DEFAULT_TIME
from sidekin.ui.calendar.looks import CENTRE, Ink
from sidekin.ui.forms import Field
from sidekin.ui.theme import icon
from sidekin.ui.widgets import Button, caption

_ARROWS = {"qt_calendar_prevmonth": "caret-left", "qt_calendar_nextmonth": "caret-right"}


class FormField(Field):
    """Its error can be taken back, and its name changed."""

    def forgive(self) -> None:
        self._error.hide()

    def rename(self, name: str) -> None:
        self._control.setAccessibleName(name)
        next(each for each in self.findChildren(QLabel) if each is not self._error).setText(name)


class FieldError(SidekinError):
    """Something to mend in one field, where it is shown."""

    def __init__(self, field: Field, reason: str) -> None:
        super().__init__(reason)
        self.field = field

    def show(self) -> None:
        self.field.refuse(str(self))


class DayField(FormField):
    def __init__(self, day: date, name: str = "Date", years: range | None = None) -> None:
        self.edit = _DateEdit()
        super().__init__(name, self.edit)
        if years:
            self.edit.setDateRange(QDate(years[0], 1, 1), QDate(years[-1], 12, 31))
        # Names are in English, as everywhere else, but the week begins as the user's does.
        self.edit.setLocale(QLocale(QLocale.Language.English))
        self.edit.setCalendarPopup(True)
        self.edit.setCalendarWidget(_DayPicker())
        self.edit.setDisplayFormat("ddd d MMM yyyy")
        self.edit.setDate(QDate(day.year, day.month, day.day))

    @property
    def day(self) -> date:
        chosen = self.edit.date()
        return date(chosen.year(), chosen.month(), chosen.day())


class _DayPicker(QCalendarWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumHeight(256)
        self.setLocale(QLocale(QLocale.Language.English))
        self.setFirstDayOfWeek(QLocale().firstDayOfWeek())
        self.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        for button in self.findChildren(QToolButton):
            if arrow := _ARROWS.get(button.objectName()):
                button.setIcon(icon(arrow))

    def paintCell(self, painter: QPainter, area: QRect, day: QDate) -> None:
        ink, colour = Ink(painter), "text" if day.month() == self.monthShown() else "faint"
        ink.fill(area, "raised")
        if day == self.selectedDate():
            ink.box(area.adjusted(4, 2, -4, -2), "accent_text", radius=8)
            colour = "background"
        ink.text(area, str(day.day()), colour, CENTRE, 13)


class _DateEdit(QDateEdit):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the form must not change a value.


class ClockField(FormField):
    """Takes a time as PROACTIVE.md does: 18:00, 6pm or noon."""

    def __init__(self, clock: time | None) -> None:
        self.edit = QLineEdit(f"{clock:%H:%M}" if clock else "")
        self.edit.setPlaceholderText(f"{DEFAULT_TIME:%H:%M}")
        super().__init__("Time", self.edit)

    @property
    def clock(self) -> time | None:
        try:
            clock: time | None = read_value("time", self.edit.text().strip(), "")
        except SidekinError:
            raise FieldError(self, "Type a time like 07:30 or 6pm.") from None
        return clock


def tick(text: str, is_on: bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setAccessibleName(text)
    box.setChecked(is_on)
    return box


class Picker(Button):
    """Shows the names that are chosen, and opens a menu of all."""

    changed = Signal()

    def __init__(self, chosen: Iterable[str], offered: Iterable[str] = ()) -> None:
        super().__init__("", kind="picker")
        self.chosen = tuple(chosen)
        self.choices = QMenu(self)
        # With `setMenu`, Qt would push the text against the left edge.
        self.clicked.connect(lambda: self.choices.popup(self.mapToGlobal(self.rect().bottomLeft())))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.offer(offered)

    def offer(self, names: Iterable[str], when_none: str = "There are none") -> None:
        self.choices.clear()
        for name in dict.fromkeys([*self.chosen, *names]):
            action = self.choices.addAction(caption(name))
            action.setCheckable(True)
            action.setChecked(name in self.chosen)
            action.toggled.connect(partial(self._toggle, name))
        if self.choices.isEmpty():
            self.choices.addAction(when_none).setEnabled(False)
        self._show_chosen()

    def _toggle(self, name: str, is_on: bool) -> None:
        others = tuple(each for each in self.chosen if each != name)
        self.chosen = (*others, name) if is_on else others
        self._show_chosen()
        self.changed.emit()

    def _show_chosen(self) -> None:
        self.setText(caption(shorten(", ".join(self.chosen))) or "None")
        self.setAccessibleDescription(", ".join(self.chosen))
