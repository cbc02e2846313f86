"""A list of painted rows, for the agenda, a day, a job's runs, and all the jobs."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from sidekin.schedule.entries import Entry
from sidekin.ui.calendar.looks import RIGHT, Ink, Look, brief, identity, look_of, until, when

LINE_HEIGHT, _TWO_LINES, _HEADING = 32, 48, 40
_Index = QModelIndex | QPersistentModelIndex


class Row(NamedTuple):
    value: object
    """What choosing it gives. A row with none is a heading."""
    title: str
    look: Look | None = None
    start: str = ""
    end: str = ""
    below: str = ""
    key: object = None
    """What it is known by when the list is filled again."""

    @property
    def height(self) -> int:
        return _HEADING if self.value is None else _TWO_LINES if self.below else LINE_HEIGHT


def entry_row(entry: Entry, below: str = "") -> Row:
    look = look_of(entry)
    status = "" if entry.status == "upcoming" else look.words
    if not status and (end := until(entry)):
        status = f"until {end}"
    start = when(entry) if entry.count == 1 else f"×{entry.count}"
    return Row(entry, brief(entry.title), look, start, status, below, identity(entry))


class RowList(QListWidget):
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.setAccessibleName(name)
        self.setItemDelegate(_Painter(self))
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(LINE_HEIGHT // 2)
        self.clicked.connect(lambda index: self._choose(index.row()))

    @property
    def current(self) -> Row | None:
        return self.rows[self.currentRow()] if self.currentRow() >= 0 else None

    def show_rows(self, rows: Sequence[Row]) -> None:
        """The keyboard and the view stay where they were."""
        if rows == self.rows:
            return
        current, scrolled = self.current, self.verticalScrollBar().value()
        self.clear()
        self.rows = [*rows]
        for row in rows:
            status = row.look.words if row.look and row.look.words != row.end else ""
            said = ", ".join(filter(None, (row.title, row.start, row.below, row.end, status)))
            item = QListWidgetItem(said, self)
            if row.value is None:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            elif current and row.key is not None and row.key == current.key:
                self.setCurrentItem(item)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self.currentRow())
        elif event.text():
            event.ignore()  # Letters are the page's keys, and not a search.
        else:
            super().keyPressEvent(event)

    def _choose(self, number: int) -> None:
        if number >= 0 and self.rows[number].value is not None:
            self.chosen.emit(self.rows[number].value)


class _Painter(QStyledItemDelegate):
    def __init__(self, owner: RowList) -> None:
        super().__init__(owner)
        self._list = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(0, self._list.rows[index.row()].height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        painter.save()
        row, ink, area = self._list.rows[index.row()], Ink(painter), option.rect
        if row.value is None:
            _paint_heading(ink, area.adjusted(8, 12, -8, 0), row)
        else:
            if option.state & QStyle.StateFlag.State_HasFocus:
                ink.box(area, "selected", "accent_text", 6)
            elif option.state & QStyle.StateFlag.State_MouseOver:
                ink.box(area, "hover", radius=6)
            _paint_row(ink, QRect(area.left() + 8, area.top(), area.width() - 16, LINE_HEIGHT), row)
        painter.restore()


def _paint_heading(ink: Ink, area: QRect, row: Row) -> None:
    ink.text(area, row.title, row.look.text if row.look else "text", size=13, bold=True)
    ink.text(area.adjusted(ink.width(row.title, 13, bold=True) + 8, 0, 0, 0), row.end, size=13)
    ink.fill(QRect(area.left(), area.bottom() - 1, area.width(), 1), "border")


def _paint_row(ink: Ink, line: QRect, row: Row) -> None:
    look = row.look
    if row.start:
        ink.text(line, row.start)
        line.adjust(46, 0, 0, 0)
    if look:
        ink.glyph(line.left(), line.center().y() + 1, look.icon, look.colour, 16)
        line.adjust(24, 0, 0, 0)
    if row.below:
        ink.text(line.translated(0, 17), row.below)
    if row.end:
        ink.text(
            line,
            row.end,
            look.text if look and look.fill and row.end == look.words else "muted",
            RIGHT,
        )
        line.adjust(0, 0, -ink.width(row.end) - 8, 0)
    ink.text(line, row.title, "text" if look else "accent_text", size=13)
