"""A painted grid of days: finding what is under the pointer, dragging, and the keyboard."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip

from sidekin.arithmetic.moments import write_day
from sidekin.core.wording import counted
from sidekin.schedule.entries import Day, Entry
from sidekin.schedule.recurrence import at_wall_clock
from sidekin.ui.calendar.feed import Snapshot
from sidekin.ui.calendar.looks import CHIP_HEIGHT, Ink, can_move, identity, spoken
from sidekin.ui.calendar.view import View
from sidekin.ui.widgets import tooltip

_MOST_SPOKEN = 5
_ROOM_FOR_A_WORD = 56


class Spot(NamedTuple):
    """Something to click: an entry, or else a day's number or its "+3 more"."""

    area: QRect
    day: date
    entry: Entry | None = None
    more: int = 0


class Place(NamedTuple):
    day: date
    clock: time | None = None


class Board(View):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.spots: list[Spot] = []
        self._hovered: Spot | None = None
        self._pressed: tuple[QPoint, Spot | None] | None = None
        self._clicked: Entry | None = None
        self._dragged: Entry | None = None
        self._target: Place | None = None
        self._shows_cursor = False

    def place_at(self, point: QPoint) -> Place | None:
        raise NotImplementedError

    def _lay_out(self, days: list[Day]) -> list[Spot]:
        raise NotImplementedError

    def _paint(self, ink: Ink, snapshot: Snapshot) -> None:
        raise NotImplementedError

    def _step_down(self, step: int) -> None:
        raise NotImplementedError

    def _cursor(self) -> Place:
        assert self.day
        return Place(self.day)

    def _drop_place(self, point: QPoint, start: QPoint, entry: Entry) -> Place | None:
        return self.place_at(point)

    def _spot_at(self, point: QPoint) -> Spot | None:
        return next((spot for spot in self.spots if spot.area.contains(point)), None)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        super().show_snapshot(snapshot)
        self._arrange()
        self._describe()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.snapshot:
            with QPainter(self) as painter:
                self._paint(Ink(painter), self.snapshot)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            spot = self._spot_at(event.pos())
            words = tooltip(spoken(spot.entry)) if spot and spot.entry else ""
            QToolTip.showText(event.globalPos(), words, self)
            return True
        if event.type() == QEvent.Type.Leave:
            self._hover(None)
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self._shows_cursor = event.reason() != Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            point = event.position().toPoint()
            self._pressed, self._shows_cursor = (point, self._spot_at(point)), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if not self._pressed:
            self._hover(self._spot_at(point))
            return
        start, spot = self._pressed
        if spot and spot.entry and (self._dragged or _is_far(point, start)):
            can_drag = can_move(spot.entry)
            self.setCursor(
                Qt.CursorShape.ClosedHandCursor if can_drag else Qt.CursorShape.ForbiddenCursor
            )
            if can_drag:
                self._dragged = spot.entry
                self._target = self._drop_place(point, start, spot.entry)
                self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._pressed or event.button() != Qt.MouseButton.LeftButton:
            return
        (start, spot), dragged, target = self._pressed, self._dragged, self._target
        self._end_drag()
        if dragged:
            if target and (to := _moment(dragged, target)) != dragged.at:
                self.dropped.emit(dragged, to)
        elif not _is_far(event.position().toPoint(), start):
            self._click(spot, self.place_at(start))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click may have opened the panel, and so moved the entry from the pointer."""
        if self._clicked:
            self.entry_opened.emit(self._clicked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.day:
            event.ignore()
            return
        match event.key():
            case Qt.Key.Key_Escape if self._dragged:
                self._end_drag()
            case Qt.Key.Key_Left | Qt.Key.Key_Right:
                self._step_days(-1 if event.key() == Qt.Key.Key_Left else 1)
            case Qt.Key.Key_Up | Qt.Key.Key_Down:
                self._step_down(-1 if event.key() == Qt.Key.Key_Up else 1)
            case Qt.Key.Key_Return | Qt.Key.Key_Enter:
                self.slot_chosen.emit(*self._cursor())
            case Qt.Key.Key_Space:
                self.day_opened.emit(self.day)
            case _:
                event.ignore()
                return
        self._shows_cursor = True
        self._describe()
        self.update()

    def _click(self, spot: Spot | None, place: Place | None) -> None:
        self._clicked = spot.entry if spot else None
        self.day = spot.day if spot else place.day if place else self.day
        if spot and spot.entry:
            self.entry_chosen.emit(spot.entry)
        elif spot or (place and self._now and place.day < self._now.date()):
            self.day_opened.emit(self.day)
        elif place:
            self.slot_chosen.emit(*place)

    def _step_days(self, count: int) -> None:
        assert self.snapshot
        assert self.day
        self.day += timedelta(days=count)
        if not self.snapshot.span.first <= self.day <= self.snapshot.span.last:
            self.day_wanted.emit(self.day)

    def _arrange(self) -> None:
        if self.snapshot:
            self.spots, self._hovered = self._lay_out(self.snapshot.days), None
            self.update()

    def _describe(self) -> None:
        """A screen reader cannot see paint, so it is told where the keyboard is."""
        assert self.snapshot
        place = self._cursor()
        for day in (each for each in self.snapshot.days if each.date == place.day):
            where = write_day(day.date) + (f" at {place.clock:%H:%M}" if place.clock else "")
            foremost = [spoken(entry) for entry in day.ranked[:_MOST_SPOKEN]]
            keys = "Space lists the day, and Enter adds to it."
            self.setAccessibleDescription(
                ". ".join([where, counted(day.total, "item"), *foremost, keys])
            )

    def _hover(self, spot: Spot | None) -> None:
        if spot != self._hovered:
            for each in filter(None, (spot, self._hovered)):
                self.update(each.area)
            self._hovered = spot
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if spot else Qt.CursorShape.ArrowCursor
            )

    def _end_drag(self) -> None:
        self._pressed = self._dragged = self._target = None
        self.unsetCursor()
        self.update()

    def _paint_spot(self, ink: Ink, spot: Spot, fill: str = "") -> None:
        hovered = None if self._dragged else self._hovered
        is_hovered = hovered and hovered.area.bottomLeft() == spot.area.bottomLeft()
        if spot.entry:
            own = identity(spot.entry)
            is_dragged = self._dragged and identity(self._dragged) == own
            ink.painter.setOpacity(0.35 if is_dragged else 1)
            is_chosen = self._chosen is not None and identity(self._chosen) == own
            ink.chip(spot.area, spot.entry, chosen=is_chosen, fill="hover" if is_hovered else fill)
            ink.painter.setOpacity(1)
        elif spot.more:
            if is_hovered:
                ink.box(spot.area, "hover")
            self._paint_more(ink, spot)

    def _paint_more(self, ink: Ink, spot: Spot) -> None:
        words = f"+{spot.more:,}{' more' * (spot.area.width() >= _ROOM_FOR_A_WORD)}"
        ink.text(spot.area.adjusted(4, 0, 0, 0), words, size=11, bold=True)


def chip_area(left: int, top: int, width: int) -> QRect:
    """Within a column of that left edge and width."""
    return QRect(left + 3, top, width - 5, CHIP_HEIGHT - 1)


def _is_far(point: QPoint, start: QPoint) -> bool:
    return (point - start).manhattanLength() >= QApplication.startDragDistance()


def _moment(entry: Entry, place: Place) -> datetime:
    clock = place.clock or entry.at.time()
    return at_wall_clock(place.day, clock, entry.at.tzinfo or UTC)
