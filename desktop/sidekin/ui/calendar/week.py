"""The week view. Its hours are those of the clock on the wall, also on a day when that changes."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QBrush, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from sidekin.arithmetic.moments import WEEKDAYS
from sidekin.schedule.entries import Day, Entry, by_time
from sidekin.schedule.recurrence import at_wall_clock
from sidekin.ui.calendar.board import Board, Place, Spot, chip_area
from sidekin.ui.calendar.feed import Snapshot
from sidekin.ui.calendar.lanes import side_by_side
from sidekin.ui.calendar.looks import CENTRE, CHIP_HEIGHT, RIGHT, TALL_CHIP, Ink
from sidekin.ui.calendar.month import paint_number

_GUTTER, _HEADER, _BAR = 48, 36, 10
_LOWEST_HOUR, _HOURS_IN_SIGHT, _FIRST_IN_SIGHT = 2 * CHIP_HEIGHT + 4, 14, 6.7
_MOST_ABOVE = 2
_ABOVE_THE_HOURS: dict[str, Callable[[Entry], bool]] = {
    "All day": lambda entry: entry.all_day,
    "Often": lambda entry: entry.count > 1,
}
_DRAG_MINUTES, _CLICK_MINUTES, _LAST_MINUTE = 15, 30, 24 * 60 - 1


class _Row(NamedTuple):
    name: str
    top: int
    lines: int
    entries: dict[date, list[Entry]]


class WeekView(Board):
    def __init__(self) -> None:
        super().__init__("Week grid")
        self._bar = QScrollBar(Qt.Orientation.Vertical, self)
        self._bar.setSingleStep(CHIP_HEIGHT)
        self._bar.setAccessibleName("Hours")
        self._bar.valueChanged.connect(self._arrange)
        self._columns: dict[date, QRect] = {}
        self._hours = QRect()
        """The part that scrolls."""
        self._hour_height: int = _LOWEST_HOUR
        self._cursor_hour = 9
        self._fixed: list[Spot] = []
        self._rows: list[_Row] = []
        self._scrolled_at_start = 0
        self._skipped: list[tuple[date, time, time]] = []

    def show_snapshot(self, snapshot: Snapshot) -> None:
        is_first, now = self.snapshot is None, snapshot.overview.now
        self._skipped = [gap for day in snapshot.days for gap in _gaps(day.date, now)]
        super().show_snapshot(snapshot)
        if is_first:
            self._bar.setValue(round(_FIRST_IN_SIGHT * self._hour_height))
            self._cursor_hour = min(now.hour + 1, 23)
            self._scroll_to(self._cursor_hour)

    def show_now(self, now: datetime) -> None:
        super().show_now(now)
        self.update()

    def y_of(self, clock: time) -> int:
        down = (clock.hour * 60 + clock.minute) * self._hour_height // 60
        return self._hours.top() + down - self._bar.value()

    def place_at(self, point: QPoint) -> Place | None:
        minutes = (point.y() - self.y_of(time())) * 60 // self._hour_height
        return self._place(point, minutes - minutes % _CLICK_MINUTES)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._bar.event(event)

    def _drop_place(self, point: QPoint, start: QPoint, entry: Entry) -> Place | None:
        """By how far it was dragged, since a busy hour shows its entries off their minutes."""
        if not self._target:
            self._scrolled_at_start = self._bar.value()
        if not self._hours.top() + 8 < point.y() < self._hours.bottom() - 8:
            self._bar.setValue(self._bar.value() + (8 if point.y() > start.y() else -8))
        pixels = point.y() - start.y() + self._bar.value() - self._scrolled_at_start
        minutes = entry.at.hour * 60 + entry.at.minute
        if steps := round(pixels * 60 / self._hour_height / _DRAG_MINUTES):
            minutes = (round(minutes / _DRAG_MINUTES) + steps) * _DRAG_MINUTES
        return self._place(point, minutes)

    def _place(self, point: QPoint, minutes: int) -> Place | None:
        clock = time(*divmod(min(max(minutes, 0), _LAST_MINUTE), 60))
        inside = (day for day, column in self._columns.items() if column.contains(point))
        return next((Place(day, clock) for day in inside), None)

    def _spot_at(self, point: QPoint) -> Spot | None:
        spots = self.spots if self._hours.contains(point) else self._fixed
        return next((spot for spot in spots if spot.area.contains(point)), None)

    def _cursor(self) -> Place:
        return super()._cursor()._replace(clock=time(self._cursor_hour))

    def _step_down(self, step: int) -> None:
        self._cursor_hour = min(max(self._cursor_hour + step, 0), 23)
        self._scroll_to(self._cursor_hour)

    def _scroll_to(self, hour: int) -> None:
        top = hour * self._hour_height
        least = top + self._hour_height - self._hours.height()
        self._bar.setValue(min(max(self._bar.value(), least), max(top - self._hour_height, 0)))

    def _lay_out(self, days: list[Day]) -> list[Spot]:
        self._rows, top = [], _HEADER
        for name, belongs in _ABOVE_THE_HOURS.items():
            entries = {day.date: [*filter(belongs, day.ranked)] for day in days}
            if lines := min(max(map(len, entries.values())), _MOST_ABOVE + 1):
                self._rows.append(_Row(name, top, lines, entries))
                top += lines * CHIP_HEIGHT + 3
        self._hours = QRect(0, top, self.width() - _BAR, self.height() - top)
        self._hour_height = max(self._hours.height() // _HOURS_IN_SIGHT, _LOWEST_HOUR)
        self._bar.setGeometry(self._hours.right() + 1, top, _BAR, self._hours.height())
        self._bar.setPageStep(self._hours.height())
        self._bar.setMaximum(24 * self._hour_height - self._hours.height())
        lefts = [_GUTTER + (self._hours.width() - _GUTTER) * number // 7 for number in range(8)]
        self._columns, self._fixed, scrolling = {}, [], []
        for day, left, right in zip(days, lefts, lefts[1:], strict=False):
            self._columns[day.date] = QRect(left, top, right - left, self._hours.height())
            self._fixed.append(Spot(QRect((left + right) // 2 + 2, 6, 24, 24), day.date))
            for row in self._rows:
                tops = [row.top] * row.lines
                self._fixed += self._stack(day.date, row.entries[day.date], row.lines, tops)
            scrolling += self._timed(day)
        return self._fixed + scrolling

    def _timed(self, day: Day) -> list[Spot]:
        by_hour: dict[int, list[Entry]] = defaultdict(list)
        events, others = list[Spot](), list[Spot]()
        for entry in (each for each in day.ranked if each.count == 1 and not each.all_day):
            if entry.end:
                events.append(self._event(day.date, entry, entry.end))
            else:
                by_hour[entry.at.hour].append(entry)
        for hour, entries in by_hour.items():
            spots = self._hour(day.date, hour, entries)
            next_top = self.y_of(time(hour)) + self._hour_height * (1 + (hour + 1 not in by_hour))
            tall = QRect(spots[0].area)
            tall.setHeight(TALL_CHIP)
            has_room = tall.top() + TALL_CHIP < next_top and hour < 23
            if len(entries) == 1 and has_room and not any(tall.intersects(e.area) for e in events):
                spots[0].area.setHeight(TALL_CHIP)
            others += spots
        return side_by_side(events + others) if events else others

    def _event(self, day: date, entry: Entry, end: datetime) -> Spot:
        """As tall as it is long, and at least a line."""
        column, midnight = self._columns[day], self.y_of(time()) + 24 * self._hour_height
        top = min(self.y_of(entry.at.time()) + 1, midnight - CHIP_HEIGHT)
        area = chip_area(column.left(), top, column.width())
        area.setBottom(
            max(area.bottom(), (self.y_of(end.time()) if end.date() == day else midnight) - 1)
        )
        return Spot(area, day, entry)

    def _hour(self, day: date, hour: int, entries: list[Entry]) -> list[Spot]:
        """Each stands as near to its minute as the others leave room for, within its hour."""
        room, start = (self._hour_height - 2) // CHIP_HEIGHT, self.y_of(time(hour))
        if len(entries) > room:
            return self._stack(day, entries, room, [start + 2] * room)
        lowest = start + self._hour_height - len(entries) * CHIP_HEIGHT
        tops = [
            min(self.y_of(entry.at.time()) + 2, lowest + line * CHIP_HEIGHT)
            for line, entry in enumerate(by_time(entries))
        ]
        return self._stack(day, entries, room, tops)

    def _stack(self, day: date, entries: list[Entry], room: int, tops: list[int]) -> list[Spot]:
        """One under another, each at or below its top. A last line counts those left out."""
        shown = by_time(entries if len(entries) <= room else entries[: room - 1])
        lines: list[Entry | None] = [*shown, *[None] * (len(shown) < len(entries))]
        column, spots = self._columns[day], list[Spot]()
        for entry, wanted in zip(lines, tops, strict=False):
            top = max(wanted, spots[-1].area.top() + CHIP_HEIGHT) if spots else wanted
            area = chip_area(column.left(), top, column.width())
            spots.append(Spot(area, day, entry, 0 if entry else len(entries) - len(shown)))
        return spots

    def _paint(self, ink: Ink, snapshot: Snapshot) -> None:
        now = self._now or snapshot.overview.now
        for spot in self._fixed:
            if spot.entry or spot.more:
                self._paint_spot(ink, spot, "surface")
            else:
                name = spot.area.adjusted(-42, 0, -26 - 2 * (spot.day == now.date()), 0)
                ink.text(name, WEEKDAYS[spot.day.weekday()][:3], "muted", RIGHT)
                paint_number(ink, spot, now.date(), "text", is_hovered=spot == self._hovered)
        for row in self._rows:
            ink.text(QRect(0, row.top, _GUTTER - 6, CHIP_HEIGHT), row.name, "muted", RIGHT, 11)
        ink.fill(QRect(0, self._hours.top() - 1, self.width(), 1), "border")
        ink.painter.setClipRect(self._hours)
        self._paint_hours(ink, now)
        for spot in self.spots[len(self._fixed) :]:
            if spot.area.intersects(self._hours):
                self._paint_spot(ink, self._in_sight(spot), "bubble")
        self._paint_now(ink, now)
        if self._shows_cursor and self.hasFocus() and self.day in self._columns:
            ink.box(self._band(self.day, time(self._cursor_hour), 60), edge="accent_text")
        if self._dragged and self._target and self._target.day in self._columns:
            day, clock = self._target.day, self._target.clock or time()
            band = self._band(day, clock, 0)
            moved = replace(self._dragged, at=datetime.combine(day, clock, now.tzinfo))
            area = chip_area(band.left(), band.top() + 2, band.width())
            area.setHeight(TALL_CHIP)
            ink.chip(area, moved, chosen=True)
            self._paint_time(ink, clock)

    def _in_sight(self, spot: Spot) -> Spot:
        """A long event keeps its title in view while its start is scrolled away."""
        area = QRect(spot.area)
        area.setTop(max(area.top(), min(self._hours.top(), area.bottom() + 1 - TALL_CHIP)))
        return spot._replace(area=area)

    def _paint_hours(self, ink: Ink, now: datetime) -> None:
        is_this_week = now.date() in self._columns
        for hour in map(time, range(1, 24)):
            y = self.y_of(hour)
            ink.fill(QRect(_GUTTER, y, self.width(), 1), "border")
            if not is_this_week or abs(y - self.y_of(now.time())) > 13:
                ink.text(QRect(0, y - 8, _GUTTER - 6, 16), f"{hour:%H:%M}", "muted", RIGHT, 11)
        for column in self._columns.values():
            ink.fill(QRect(column.left(), column.top(), 1, column.height()), "border")
        for day, start, end in self._skipped:
            band = self._band(day, start, 0)
            band.setBottom(self.y_of(end))
            ink.painter.fillRect(band, QBrush(ink.colour("border"), Qt.BrushStyle.BDiagPattern))
            ink.text(band, "Clocks change", "muted", CENTRE, 11)

    def _paint_now(self, ink: Ink, now: datetime) -> None:
        if now.date() in self._columns:
            line = self._band(now.date(), now.time(), 0)
            ink.fill(QRect(line.left(), line.top(), line.width(), 2), "accent_text")
            ink.box(QRect(line.left() - 3, line.top() - 3, 8, 8), "accent_text", radius=4)
            self._paint_time(ink, now.time())

    def _paint_time(self, ink: Ink, clock: time) -> None:
        area = QRect(0, self.y_of(clock) - 8, _GUTTER - 6, 16)
        ink.fill(area, "background")
        ink.text(area, f"{clock:%H:%M}", "accent_text", RIGHT, 11, bold=True)

    def _band(self, day: date, clock: time, minutes: int) -> QRect:
        column, height = self._columns[day], minutes * self._hour_height // 60
        return QRect(column.left(), self.y_of(clock), column.width(), height)


def _gaps(day: date, now: datetime) -> list[tuple[date, time, time]]:
    """The times of that day which the clocks skip."""
    for hour in map(time, range(24)):
        if (real := at_wall_clock(day, hour, now.tzinfo or UTC)).time() != hour:
            return [(day, hour, real.time() if real.date() == day else time.max)]
    return []
