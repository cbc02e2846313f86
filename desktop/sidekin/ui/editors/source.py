"""The Source tab: the file as it is written, with line numbers."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QWidget

from sidekin.ui.editors.highlighting import Highlighter
from sidekin.ui.editors.lossless import LosslessEdit
from sidekin.ui.theme import colours, fixed_font

_GUTTER_WIDTH = 44


class SourceEdit(LosslessEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("source")
        self.setAccessibleName("Text of the file")
        self.setFont(fixed_font())
        self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance(" "))
        self.document().setDocumentMargin(8)
        self._gutter = _Gutter(self)
        Highlighter(self)
        self.setViewportMargins(_GUTTER_WIDTH, 0, 0, 0)
        self.updateRequest.connect(lambda: self._gutter.update())

    def mark(self, lines: set[int]) -> None:
        self._gutter.marked = lines
        self._gutter.update()

    def go_to_line(self, number: int) -> None:
        block = self.document().findBlockByNumber(min(number, self.blockCount()) - 1)
        self.setTextCursor(QTextCursor(block))
        self.centerCursor()
        self.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        view = self.viewport().geometry()
        self._gutter.setGeometry(
            view.left() - _GUTTER_WIDTH, view.top(), _GUTTER_WIDTH, view.height()
        )


class _Gutter(QWidget):
    def __init__(self, editor: SourceEdit) -> None:
        super().__init__(editor)
        self._editor = editor
        self.marked: set[int] = set()

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, tokens = self._editor, colours()
        block = editor.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(editor.font())
            while block.isValid():
                top = editor.blockBoundingGeometry(block).top() + editor.contentOffset().y()
                if top > self.height():
                    break
                number = block.blockNumber() + 1
                place = QRect(0, round(top), self.width(), editor.fontMetrics().height())
                if number in self.marked:
                    painter.fillRect(place, QColor(tokens.alert_soft))
                painter.setPen(QColor(tokens.alert if number in self.marked else tokens.faint))
                painter.drawText(
                    place.adjusted(0, 0, -6, 0), Qt.AlignmentFlag.AlignRight, str(number)
                )
                block = block.next()
