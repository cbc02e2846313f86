"""Colours for Markdown, only to guide the eye. What a file means is for home/formats to say."""

import re

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit

from sidekin.ui.theme import colours

_LONGEST_LINE_COLOURED = 2000
_LOOKS = (
    (re.compile(r"\*\*[^*]+\*\*"), "text", True),
    (re.compile(r"^\s*(?:[-*+]|\d+\.)(?: \[[ xX]\])?\s|\||\*\*|`"), "faint", False),
    (re.compile(r"^#{1,6} .*"), "accent_text", True),
    (re.compile(r"<!--.*?(?:-->|$)"), "faint", False),
)


class Highlighter(QSyntaxHighlighter):
    """Subclasses too are drawn again when the theme changes."""

    def __init__(self, box: QPlainTextEdit) -> None:
        super().__init__(box.document())
        self._tokens = colours()
        box.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.StyleChange and colours() is not self._tokens:
            self._tokens = colours()
            self.rehighlight()
        return False

    def highlightBlock(self, text: str) -> None:
        for pattern, colour, is_bold in _LOOKS:
            for match in pattern.finditer(text[:_LONGEST_LINE_COLOURED]):
                look = QTextCharFormat()
                look.setForeground(QColor(getattr(self._tokens, colour)))
                look.setFontWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
                self._paint(text, *match.span(), look)

    def _paint(self, text: str, start: int, end: int, look: QTextCharFormat) -> None:
        self.setFormat(_units(text[:start]), _units(text[start:end]), look)


def _units(text: str) -> int:
    """Qt counts an emoji as two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
