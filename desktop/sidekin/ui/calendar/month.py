"""The month view."""

from datetime import date

from PySide6.QtCore import QPoint, QRect

from sidekin.arithmetic.moments import MONTHS, WEEKDAYS
from sidekin.schedule.entries import Day
from sidekin.ui.calendar.board import Board, Place, Spot, chip_area
from sidekin.ui.calendar.feed import Snapshot
from sidekin.ui.calendar.looks import CENTRE, CHIP_HEIGHT, RIGHT, Ink, in_order

_HEADER = 28
_NUMBER = 22
_ABOVE_ENTRIES = 27
_ROOM_FOR_MORE = 104


class MonthView(Board):
    def __init__(self) -> None:
        super().__init__("Month grid")
        self.cells: dict[date, QRect] = {}

    def place_at(self, point: QPoint) -> Place | None:
        return next((Place(day) for day, cell in self.cells.items() if cell.contains(point)), None)

    def _step_down(self, step: int) -> None:
        self._step_days(7 * step)

    def _lay_out(self, days: list[Day]) -> list[Spot]:
        weeks, spots = len(days) // 7, []
        lefts = [self.width() * column // 7 for column in range(8)]
        tops = [_HEADER + (self.height() - _HEADER) * week // weeks for week in range(weeks + 1)]
        room = max((tops[1] - tops[0] - _ABOVE_ENTRIES) // CHIP_HEIGHT, 0)
        self.cells = {}
        for index, day in enumerate(days):
            week, column = divmod(index, 7)
            left, top, width = lefts[column], tops[week], lefts[column + 1] - lefts[column]
            self.cells[day.date] = QRect(left, top, width, tops[week + 1] - top)
            spots.append(Spot(QRect(left + 3, top + 3, _NUMBER, _NUMBER), day.date))
            shown = in_order(day.ranked[:room])
            for line, entry in enumerate(shown):
                area = chip_area(left, top + _ABOVE_ENTRIES + line * CHIP_HEIGHT, width)
                spots.append(Spot(area, day.date, entry))
            if more := day.total - len(shown):  # Beside the number, where it takes no entry's line.
                wanted = 72 if width >= _ROOM_FOR_MORE else width - _NUMBER - 6
                area = chip_area(left + width - wanted - 5, top + 4, wanted + 5)
                spots.append(Spot(area, day.date, more=more))
        return spots

    def _paint(self, ink: Ink, snapshot: Snapshot) -> None:
        month, today = snapshot.span.day.month, snapshot.overview.now.date()
        for index, (day, cell) in enumerate(self.cells.items()):
            if self._target and day == self._target.day:
                ink.fill(cell, "hover")
            elif day.month != month:
                ink.fill(cell, "surface")
            ink.fill(QRect(cell.left(), cell.top(), cell.width(), 1), "border")
            if index % 7:
                ink.fill(QRect(cell.left(), cell.top(), 1, cell.height()), "border")
            if index < 7:
                heading = QRect(cell.left() + 7, 0, cell.width(), _HEADER)
                ink.text(heading, WEEKDAYS[day.weekday()][:3])
            if day == self.day and self._shows_cursor and self.hasFocus():
                ink.box(cell.adjusted(1, 1, 0, 0), edge="accent_text", radius=4)
        crowded = {spot.day for spot in self.spots if spot.more}
        for spot in self.spots:
            if spot.entry or spot.more:
                self._paint_spot(ink, spot)
                continue
            colour = "text" if spot.day.month == month else "faint"
            paint_number(ink, spot, today, colour, is_hovered=spot == self._hovered)
            if spot.day.day == 1 and spot.day not in crowded:
                beside = spot.area.adjusted(_NUMBER + 2 * (spot.day == today), 0, 40, 0)
                ink.text(beside, MONTHS[spot.day.month - 1][:3], colour)
        if self._dragged and self._target and (over := self.cells.get(self._target.day)):
            area = chip_area(over.left(), over.top() + _ABOVE_ENTRIES, over.width())
            ink.chip(area, self._dragged, chosen=True)

    def _paint_more(self, ink: Ink, spot: Spot) -> None:
        has_room = self.cells[spot.day].width() >= _ROOM_FOR_MORE
        words = f"+{spot.more:,} more" if has_room else f"+{spot.more:,}"
        ink.text(spot.area.adjusted(0, 0, -4, 0), words, "muted", RIGHT, 11)


def paint_number(ink: Ink, spot: Spot, today: date, colour: str, *, is_hovered: bool) -> None:
    is_today = spot.day == today
    if is_today or is_hovered:
        ink.box(spot.area, "accent_text" if is_today else "hover", radius=spot.area.height() // 2)
    colour = "background" if is_today else colour
    ink.text(spot.area, str(spot.day.day), colour, CENTRE, 13, bold=is_today)
