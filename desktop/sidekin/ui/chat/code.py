"""Writes code in colour, again only from the first line that has changed."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor, QTextDocument

from sidekin.ui.slices import Steps
from sidekin.ui.theme import fixed_font

if TYPE_CHECKING:
    from pygments.lexer import Lexer

LONGEST_HIGHLIGHTED = 12_000
_LINES_A_STEP = 40

_Line = list[tuple[Any, str]]
"""Pieces of text, each after its kind of token, or None if it is plain."""


class CodeWriter:
    def __init__(self, document: QTextDocument) -> None:
        self._cursor = QTextCursor(document)
        self._written: list[tuple[_Line, int]] = []
        """Each line, and the position of its end."""
        self._is_dark = False

    def write(self, code: str, language: str, *, dark: bool) -> Steps:
        lexer = None
        if language and len(code) <= LONGEST_HIGHLIGHTED:
            import pygments.lexers  # noqa: F401 - A step of its own, as is compiling the lexer.

            yield
            lexer = _lexer(language)
        lines: list[_Line] = []
        for line in _lines(code, lexer):
            if len(lines) % _LINES_A_STEP == 0:
                yield
            lines.append(line)
        pairs = zip(lines, self._written if dark == self._is_dark else (), strict=False)
        kept = len([*takewhile(lambda pair: pair[0] == pair[1][0], pairs)])
        self._is_dark = dark
        # What is there is replaced in one step, or the view would shrink and grow again.
        ends = range(max(len(self._written), kept + _LINES_A_STEP), len(lines), _LINES_A_STEP)
        for end in (*ends, len(lines)):
            self._replace_from(kept, lines[kept:end])
            kept = end
            yield

    def _replace_from(self, first: int, lines: list[_Line]) -> None:
        cursor = self._cursor
        del self._written[first:]
        cursor.beginEditBlock()
        cursor.setPosition(self._written[-1][1] if first else 0)
        cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        plain = _format(None, self._is_dark)
        cursor.setBlockCharFormat(plain)
        for line in lines:
            if self._written:
                cursor.insertText("\n", plain)
            for kind, text in line:
                cursor.insertText(text, _format(kind, self._is_dark))
            self._written.append((line, cursor.position()))
        cursor.endEditBlock()


def _lines(code: str, lexer: "Lexer | None") -> Iterator[_Line]:
    line: _Line = []
    ended = f"{code}\n"
    for kind, text in lexer.get_tokens(ended) if lexer else [(None, ended)]:
        *whole, rest = text.split("\n")
        for ending in whole:
            yield [*line, (kind, ending)] if ending else line
            line = []
        if rest:
            line.append((kind, rest))
    if line:
        yield line


@lru_cache(32)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


@lru_cache(512)
def _format(kind: Any, dark: bool) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setFont(fixed_font())
    if kind is not None:
        from pygments.styles import get_style_by_name

        style = get_style_by_name("github-dark" if dark else "default")
        while not style.styles_token(kind):
            kind = kind.parent
        look = style.style_for_token(kind)
        if look["color"]:
            made.setForeground(QColor(f"#{look['color']}"))
        made.setFontWeight(QFont.Weight.Bold if look["bold"] else QFont.Weight.Normal)
        made.setFontItalic(look["italic"])
    return made
