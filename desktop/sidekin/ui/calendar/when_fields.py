"""The part of the form that says when, and what that comes to."""

from dataclasses import replace
from datetime import UTC, datetime, time

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from sidekin.arithmetic.moments import WEEKDAYS
from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line
from sidekin.home.proactive.job import (
    FREQUENCIES,
    INTERVAL_UNITS,
    LONGEST_INTERVAL,
    START_YEARS,
    Frequency,
    Timing,
    parse_cron,
)
from sidekin.schedule.recurrence import DEFAULT_TIME, at_wall_clock, next_after, usual_day
from sidekin.ui.calendar.controls import ClockField, DayField, FieldError, FormField
from sidekin.ui.forms import Dropdown, NumberBox
from sidekin.ui.widgets import STRETCH, column, frame, label, row

RUNS_SHOWN = 5
ONCE, CUSTOM = "Never", "Custom (cron)"
_PLAIN = dict(zip(("Hourly", "Daily", "Weekly", "Monthly"), FREQUENCIES, strict=True))
_CRON_HELP = "Minute, hour, day, month and weekday. “30 7 * * 1-5” is 07:30 on weekdays."


class WhenFields(QWidget):
    changed = Signal()

    def __init__(self, timing: Timing, at: datetime | None, now: datetime) -> None:
        """With `at`, it starts as one moment, which also suggests the times of a repeat."""
        super().__init__()
        self._timing, self._at, self._zone = timing, at, now.tzinfo or UTC
        clock = at.time() if at else timing.time
        self._repeat = Dropdown([*[ONCE] * bool(at), *_PLAIN, CUSTOM])
        self._date, self._clock = DayField((at or now).date()), ClockField(clock)
        self._weekday, self._day = Dropdown(WEEKDAYS), Dropdown([*map(str, range(1, 31)), "Last"])
        self._minute, self._cron = NumberBox(0, 59), QLineEdit(timing.cron)
        self._minute.setKeyboardTracking(True)
        self._every = NumberBox(1, LONGEST_INTERVAL)
        self._every.setKeyboardTracking(True)
        self._every.setValue(timing.every)
        self._every_field = FormField("Every", self._every)
        self._starting = DayField(timing.starting or (at or now).date(), "Starting", START_YEARS)
        self._cron_help = label(_CRON_HELP, "small")
        self.repeat_field, self._cron_field = (
            FormField("Repeat", self._repeat),
            FormField("Cron", self._cron),
        )
        self._shown_for: dict[QWidget, tuple[str, ...]] = {
            self._date: (ONCE,),
            FormField("Weekday", self._weekday): ("Weekly",),
            FormField("Day of the month", self._day): ("Monthly",),
            FormField("Minutes past the hour", self._minute): ("Hourly",),
            self._clock: (ONCE, "Daily", "Weekly", "Monthly"),
            self._cron_field: (CUSTOM,),
        }
        fields = row(self.repeat_field, *self._shown_for, spacing=12)
        for field in (self.repeat_field, *self._shown_for):
            fields.setStretchFactor(field, 2 if field is self._clock else 3)
        self._interval = frame(row(self._every_field, self._starting, STRETCH, spacing=12))
        self.setLayout(
            column(column(fields, self._cron_help, spacing=4), self._interval, spacing=12)
        )

        is_weekly, is_monthly = timing.frequency == "weekly", timing.frequency == "monthly"
        self._weekday.setCurrentIndex(usual_day(timing) if is_weekly else (at or now).weekday())
        self._day.setCurrentIndex((usual_day(timing) if is_monthly else (at or now).day) - 1)
        self._minute.setValue(clock.minute if clock else 0)
        plain = next(name for name, each in _PLAIN.items() if each == timing.frequency)
        self._repeat.setCurrentText(ONCE if at else CUSTOM if timing.cron else plain)
        self._show_fields()
        self._opened_as = self._typed()
        self._repeat.currentIndexChanged.connect(self._show_fields)
        self._every.valueChanged.connect(self._show_fields)
        for signal in (
            *(box.currentIndexChanged for box in (self._repeat, self._weekday, self._day)),
            *(self._clock.edit.textChanged, self._cron.textChanged),
            *(self._minute.valueChanged, self._date.edit.dateChanged),
            *(self._every.valueChanged, self._starting.edit.dateChanged),
        ):
            signal.connect(lambda _: self.changed.emit())

    @property
    def is_once(self) -> bool:
        return self._repeat.currentText() == ONCE

    def allow_once(self, is_allowed: bool) -> None:
        """Only a reminder can come once."""
        if is_allowed and self._repeat.findText(ONCE) < 0:
            self._repeat.insertItem(0, ONCE)
        elif not is_allowed and self._repeat.findText(ONCE) == 0:
            if self.is_once:
                self._repeat.setCurrentText("Daily")
            self._repeat.removeItem(0)

    def value(self, conditions: tuple[str, ...]) -> datetime | Timing:
        """What was not touched stays as it was written, even where that was left out."""
        typed, opened = self._typed(), self._opened_as
        if isinstance(typed, datetime):
            return self._at if self._at and typed == opened else typed
        if isinstance(opened, Timing) and typed.frequency == opened.frequency and not opened.cron:
            touched = {name: new for name, new in vars(typed).items() if new != vars(opened)[name]}
            typed = replace(self._timing, **touched)
            if "starting" in touched:  # A day that was left out would follow the new date.
                typed = replace(typed, day=self._typed_repeat().day)
        return replace(typed, conditions=conditions)

    def refusal(self, reason: str) -> FieldError:
        return FieldError(self._clock if self.is_once else self.repeat_field, reason)

    def _typed(self) -> datetime | Timing:
        if self.is_once:
            return at_wall_clock(self._date.day, self._clock.clock or DEFAULT_TIME, self._zone)
        timing, starting = self._typed_repeat(), self._starting.day
        every = self._every.value() if self._counted else 1
        is_wanted = every > 1 or self._timing.starting
        return replace(timing, every=every, starting=starting if is_wanted else None)

    @property
    def _counted(self) -> Frequency | None:
        """What the interval counts, if it can have one. Cron keeps one that it came with."""
        if self._repeat.currentText() == CUSTOM:
            return self._timing.frequency if self._timing.every > 1 else None
        frequency = _PLAIN.get(self._repeat.currentText())
        return frequency if frequency in INTERVAL_UNITS else None

    def _typed_repeat(self) -> Timing:
        match _PLAIN.get(self._repeat.currentText()):
            case "hourly":
                return Timing("hourly", time(0, self._minute.value()))
            case "daily":
                return Timing("daily", self._clock.clock)
            case "weekly":
                return Timing("weekly", self._clock.clock, self._weekday.currentIndex())
            case "monthly":
                return Timing("monthly", self._clock.clock, self._day.currentIndex() + 1)
        try:
            parse_cron(cron := one_line(self._cron.text()))
        except SidekinError as error:
            raise FieldError(self._cron_field, str(error).partition(" Give ")[0]) from None
        return replace(self._timing, cron=cron)

    def _show_fields(self) -> None:
        repeat = self._repeat.currentText()
        for field, repeats in self._shown_for.items():
            field.setVisible(repeat in repeats)
        self._cron_help.setVisible(repeat == CUSTOM)
        unit = INTERVAL_UNITS.get(self._counted or "", "")
        is_interval = bool(unit) and self._every.value() > 1
        has_start = is_interval or (bool(self._timing.starting) and not self.is_once)
        self._every.setSuffix(f" {unit}{'s' * is_interval}")
        self._every_field.setVisible(bool(unit))
        self._starting.setVisible(has_start)
        self._interval.setVisible(bool(unit) or has_start)


def next_runs(timing: Timing, now: datetime) -> list[datetime]:
    runs: list[datetime] = []
    while len(runs) < RUNS_SHOWN:
        if not (at := next_after(timing, now.tzinfo or UTC, runs[-1] if runs else now)):
            break
        runs.append(at)
    return runs
