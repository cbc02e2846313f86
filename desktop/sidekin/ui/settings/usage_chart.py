"""A bar for each day's tokens, with chat and background work apart."""

import math
from collections.abc import Iterator
from datetime import date

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from sidekin.arithmetic.moments import MONTHS, WEEKDAYS
from sidekin.ui.theme import colours
from sidekin.upkeep.spending import Total

HEIGHT = 220
MOST_LINES = 4
_LEFT, _TOP, _BOTTOM = 44, 36, 24
_LABEL_WIDTH = 64
_WIDEST_BAR = 40
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_ALIGN = Qt.AlignmentFlag


class UsageChart(QWidget):
    """The legend gives the figures of the day under the pointer, or else those of all days."""

    def __init__(self) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.setFixedHeight(HEIGHT)
        self.setAccessibleName("Tokens by day")
        self._days: list[Total] = []
        self._pointed: int | None = None

    def show_days(self, days: list[Total]) -> None:
        pointed = self._pointed if len(days) == len(self._days) else None
        self._days = days
        self._point_at(pointed)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        plot = self._plot
        index = math.floor((event.position().x() - plot.left()) / plot.width() * len(self._days))
        self._point_at(index if 0 <= index < len(self._days) else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QEvent) -> None:
        self._point_at(len(self._days) - 1 if self._days else None)

    def focusOutEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS and self._days:
            self._point_at(((self._pointed or 0) + _STEPS[event.key()]) % len(self._days))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._days:
            return
        step = axis_step(highest := max(day.tokens for day in self._days))
        top = max(math.ceil(highest / step), 1) * step
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = self.font()
            font.setPixelSize(12)
            painter.setFont(font)
            if self._pointed is not None:
                painter.fillRect(self._column(self._pointed), QColor(colours().hover))
            self._paint_scale(painter, step, top)
            self._paint_dates(painter)
            self._paint_bars(painter, top)
            self._paint_legend(painter)

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_LEFT, _TOP, 0, -_BOTTOM)

    def _column(self, index: int) -> QRectF:
        plot = self._plot
        width = plot.width() / len(self._days)
        return QRectF(plot.left() + index * width, plot.top(), width, plot.height())

    def _point_at(self, index: int | None) -> None:
        self._pointed = index
        self.setAccessibleDescription(", ".join(self._legend()))
        self.update()

    def _legend(self) -> tuple[str, str, str]:
        days, when = self._days, f"Last {len(self._days)} days"
        if self._pointed is not None:
            days = [days[self._pointed]]
            day = date.fromisoformat(days[0].name)
            when = f"{WEEKDAYS[day.weekday()][:3]} {_short_date(day)}"
        about = "≈" if any(day.usage.estimated for day in days) else ""
        background = sum(day.background_tokens for day in days)
        chat = sum(day.tokens for day in days) - background
        figures = [f"{about}{tokens:,}" if tokens else "0" for tokens in (chat, background)]
        return when, f"Chat {figures[0]}", f"Background {figures[1]}"

    def _paint_legend(self, painter: QPainter) -> None:
        when, *figures = self._legend()
        line = QRectF(0, 0, self.width(), 18)
        painter.setPen(QColor(colours().text))
        painter.drawText(line, _ALIGN.AlignVCenter, when)
        for text, colour in reversed([*zip(figures, _series(), strict=True)]):
            painter.drawText(line, _ALIGN.AlignVCenter | _ALIGN.AlignRight, text)
            line.setRight(line.right() - painter.fontMetrics().horizontalAdvance(text) - 32)
            painter.fillPath(_rounded(QRectF(line.right() + 16, 4, 10, 10), 3), colour)

    def _paint_scale(self, painter: QPainter, step: int, top: int) -> None:
        plot = self._plot
        for value in range(0, top + 1, step):
            y = round(plot.bottom() - plot.height() * value / top) + 0.5
            painter.setPen(QColor(colours().border if value else colours().border_strong))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            painter.setPen(QColor(colours().muted))
            place = QRectF(0, y - 9, _LEFT - 8, 18)
            painter.drawText(place, _ALIGN.AlignVCenter | _ALIGN.AlignRight, short_number(value))

    def _paint_dates(self, painter: QPainter) -> None:
        """Counted back from today, as many as there is room for."""
        every = math.ceil(_LABEL_WIDTH / self._column(0).width())
        every = every if every <= 3 else math.ceil(every / 7) * 7
        painter.setPen(QColor(colours().muted))
        for index in range(len(self._days) - 1, -1, -every):
            is_today = index == len(self._days) - 1
            text = "Today" if is_today else _short_date(date.fromisoformat(self._days[index].name))
            width = painter.fontMetrics().horizontalAdvance(text)
            left = min(self._column(index).center().x() - width / 2, self.width() - width - 1)
            painter.drawText(QPointF(left, self.height() - 5), text)

    def _paint_bars(self, painter: QPainter, top: int) -> None:
        chat_colour, background_colour = _series()
        for index, day in enumerate(self._days):
            if not day.tokens:
                continue
            column = self._column(index)
            width = min(column.width() * 0.68, _WIDEST_BAR)
            height = max(column.height() * day.tokens / top, 2)  # A little is not nothing.
            bar = QRectF(column.center().x() - width / 2, column.bottom() - height, width, height)
            shape = _rounded(bar.adjusted(0, 0, 0, 4), min(width / 3, 3))
            split = height * day.background_tokens / day.tokens
            upper, lower = bar.adjusted(0, 0, 0, split - height), bar.adjusted(0, split, 0, 0)
            for part, colour in ((upper, background_colour), (lower, chat_colour)):
                painter.setClipRect(part.adjusted(-1, 0, 1, 0))
                painter.fillPath(shape, colour)
        painter.setClipping(False)


def axis_step(highest: int) -> int:
    """The smallest round number of which a few reach that high."""
    rounds: Iterator[int] = (first * 10**zeros for zeros in range(20) for first in (1, 2, 5))
    return next(step for step in rounds if step * MOST_LINES >= highest)


def short_number(number: int) -> str:
    for size, letter in ((10**9, "B"), (10**6, "M"), (10**3, "k")):
        if number >= size:
            return f"{number / size:g}{letter}"
    return str(number)


def _series() -> tuple[QColor, QColor]:
    """Of chat and of background work."""
    return QColor(colours().accent_text), QColor(colours().faint)


def _short_date(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1][:3]}"


def _rounded(place: QRectF, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(place, radius, radius)
    return path
