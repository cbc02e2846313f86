"""Rows that are far from the view cost memory, and time whenever the theme changes. So in a long
chat they are traded for gaps of their height, and made again as the view comes near.
"""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from sidekin.core.messages import Message
from sidekin.ui.chat.row_column import LAYOUT_MILLISECONDS, park
from sidekin.ui.chat.rows import ReplyRow, UserRow
from sidekin.ui.chat.text import TextView
from sidekin.ui.slices import Slices, Steps, settle_layouts
from sidekin.ui.widgets import discard

if TYPE_CHECKING:
    from sidekin.ui.chat.message_list import MessageList

# Rows beyond these are let go, if they are some screens from the view.
MOST_KEPT = 120
_SCREENS_KEPT = 3

Entry = tuple[Message, QWidget | None]
"""A message, and its row or gap if it has one."""


class Gap(QWidget):
    def __init__(self, height: int) -> None:
        super().__init__()
        self.setFixedHeight(height)


class Gaps(QObject):
    def __init__(self, chat: "MessageList") -> None:
        super().__init__(chat)
        self._chat, self._bar = chat, chat.verticalScrollBar()
        self._trading, self._traded_at = Slices(self), 0
        self._soon = QTimer(self, singleShot=True, interval=LAYOUT_MILLISECONDS)
        self._soon.timeout.connect(self._trade)
        self._bar.valueChanged.connect(self._moved)

    @property
    def is_busy(self) -> bool:
        return self._soon.isActive() or self._trading.is_busy

    @property
    def has_too_many_rows(self) -> bool:
        return len(self._chat.rows) > MOST_KEPT

    def is_far_above(self, row: QWidget) -> bool:
        return self._top(row) + row.height() <= -_SCREENS_KEPT * self._chat.height()

    def trade_soon(self) -> None:
        self._soon.start()

    def _moved(self) -> None:
        has_gone_far = abs(self._bar.value() - self._traded_at) > self._chat.height()
        if has_gone_far and not self._soon.isActive():
            self.trade_soon()

    def _trade(self) -> None:
        if self._trading.is_busy:
            self.trade_soon()
        else:
            self._trading.start(self._trade_rows_and_gaps())

    def _trade_rows_and_gaps(self) -> Steps:
        chat = self._chat
        rows, self._traded_at = [*chat.rows], self._bar.value()
        for index, entry in reversed([*enumerate(rows)]):
            message, widget = entry
            if not widget or not self._is_placed(index, entry):
                continue
            top = self._top(widget)
            screens_away = max(top - chat.height(), -top - widget.height()) / max(chat.height(), 1)
            if isinstance(widget, Gap):
                if screens_away < _SCREENS_KEPT and (made := chat.make_row(message)):
                    park(made, widget.parentWidget() or chat.column, widget.width())
                    yield
                    if self._is_placed(index, entry):
                        self._fill(index, widget, made)
                    elif isValid(made):
                        discard(made)
            elif screens_away > 2 * _SCREENS_KEPT and self.has_too_many_rows and _may_go(widget):
                chat.rows[index] = (message, gap := Gap(widget.height()))
                chat.column.replace(widget, gap)
            yield
        if len(rows) != len(chat.rows):  # Those that changed places were passed over.
            self.trade_soon()

    def _is_placed(self, index: int, entry: Entry) -> bool:
        is_there = index < len(self._chat.rows) and self._chat.rows[index] is entry
        return is_there and entry[1] is not None and self._chat.column.has_placed(entry[1])

    def _fill(self, index: int, gap: Gap, made: QWidget) -> None:
        """The row's height may have changed with the width, which must not move what is read."""
        self._chat.restore_row(index, made)
        settle_layouts()
        from_bottom, is_above = self._bar.maximum() - self._bar.value(), self._top(gap) < 0
        self._chat.column.replace(gap, made)
        settle_layouts()
        if is_above:
            self._bar.setValue(self._bar.maximum() - from_bottom)

    def _top(self, row: QWidget) -> int:
        return row.mapTo(self._chat, row.rect().topLeft()).y()


def _may_go(row: QWidget) -> bool:
    """If the focus went with it, Qt would pass that on to the next row, and scroll there."""
    if not isinstance(row, UserRow | ReplyRow):
        return False
    focused = row.window().focusWidget()
    has_selection = (each.textCursor().hasSelection() for each in row.findChildren(TextView))
    return not (focused is not None and row.isAncestorOf(focused)) and not any(has_selection)
