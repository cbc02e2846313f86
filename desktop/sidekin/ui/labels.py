"""Labels that a plain QLabel cannot be: an icon in the theme's colours, and text that all shows."""

import math
from functools import lru_cache

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QTextDocument, QTextOption
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from sidekin.ui.theme import icon
from sidekin.ui.widgets import label

_WRAPPING = QTextOption()
_WRAPPING.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)


def badge(text: str, kind: str = "badge") -> QLabel:
    made = label(text, kind, wrap=False)
    made.setFixedHeight(20)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return made


class Glyph(QWidget):
    def __init__(self, name: str, colour: str = "accent_text") -> None:
        super().__init__()
        self._name, self._colour = name, colour
        self.setFixedSize(18, 18)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icon(self._name, self._colour).paint(painter, self.rect())


class Paragraph(QLabel):
    """Wraps within a word if it has to, where a QLabel would hide the end of a long path."""

    def __init__(self, text: str = "", kind: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("kind", kind)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height())

    def heightForWidth(self, width: int) -> int:
        self.ensurePolished()
        return _height(self.text(), self.font(), width)

    def paintEvent(self, event: QPaintEvent) -> None:
        top = max(self.height() - self.heightForWidth(self.width()), 0) / 2
        with QPainter(self) as painter:
            painter.drawText(QRectF(self.rect()).adjusted(0, top, 0, 0), self.text(), _WRAPPING)


@lru_cache(256)
def _height(text: str, font: QFont, width: int) -> int:
    """Laying out a page asks for it some fifty times."""
    document = QTextDocument(documentMargin=0, defaultFont=font)
    document.setDefaultTextOption(_WRAPPING)
    document.setPlainText(text)
    document.setTextWidth(width)
    return math.ceil(document.size().height())
