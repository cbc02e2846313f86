"""Writes code in colour, again only from the first line that has changed."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor, QTextDocument

from sidekin.documents.lexers import lexer_for
from sidekin.ui.chat.markdown import Block
from sidekin.ui.slices import Steps
from sidekin.ui.theme import fixed_font

if TYPE_CHECKING:
    from pygments.lexer import Lexer

LONGEST_HIGHLIGHTED = 12_000
_LINES_A_STEP = 20
_MOST_LINES_REREAD = 40
_WAIT_SECONDS = 0.002


@dataclass(frozen=True)
class _Line:
    start: int
    """In the code."""
    pieces: list[tuple[Any, str]]
    """Each text after its kind of token, or None if it is plain."""
    is_fresh: bool
    """No string or comment carries on into it."""


class CodeWriter:
    def __init__(self, document: QTextDocument) -> None:
        self._cursor = QTextCursor(document)
        self._written: list[tuple[_Line, int]] = []
        """Each line, and the position of its end."""
        self._is_dark = False
        self._lexer: Lexer | None = None

    def write(self, block: Block, *, dark: bool) -> Steps:
        lexer = None
        if block.language and len(block.content) <= LONGEST_HIGHLIGHTED:
            loading = _loading_lexer(block.language)
            while wait([loading], _WAIT_SECONDS).not_done:
                yield
            lexer = loading.result()
        is_alike = dark == self._is_dark
        first = self._last_fresh() if block.is_growing and is_alike and lexer is self._lexer else 0
        lines: list[_Line] = []
        for line in _lines(block.content, self._written[first][0].start if first else 0, lexer):
            if len(lines) % _LINES_A_STEP == 0:
                yield
            lines.append(line)
        pairs = zip(lines, self._written[first:] if is_alike else (), strict=False)
        kept = len([*takewhile(lambda pair: pair[0] == pair[1][0], pairs)])
        self._is_dark, self._lexer = dark, lexer
        # What is there is replaced in one step, or the view would shrink and grow again.
        there = len(self._written) - first
        ends = range(max(there, kept + _LINES_A_STEP), len(lines), _LINES_A_STEP)
        for end in (*ends, len(lines)):
            self._replace_from(first + kept, lines[kept:end])
            kept = end
            yield

    def _last_fresh(self) -> int:
        """A lexer cannot be resumed, so growing code is read from a line where one can begin.

        The colours are then a close guess, which is put right when the code is complete.
        """
        last = max(len(self._written) - 1, 0)
        recent = range(last, max(last - _MOST_LINES_REREAD, 0), -1)
        fresh = (number for number in recent if self._written[number][0].is_fresh)
        return next(fresh, recent.stop)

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
            for kind, text in line.pieces:
                cursor.insertText(text, _format(kind, self._is_dark))
            self._written.append((line, cursor.position()))
        cursor.endEditBlock()


def _lines(code: str, start: int, lexer: "Lexer | None") -> Iterator[_Line]:
    line, ended = _Line(start, [], is_fresh=True), f"{code[start:]}\n"
    for kind, text in lexer.get_tokens(ended) if lexer else [(None, ended)]:
        *whole, rest = text.split("\n")
        for ending in whole:
            if ending:
                line.pieces.append((kind, ending))
            yield line
            start = code.find("\n", start) + 1
            line = _Line(start, [], is_fresh=not kind or kind[0] == "Text")
        if rest:
            line.pieces.append((kind, rest))
    if line.pieces:
        yield line


@lru_cache(32)
def _loading_lexer(language: str) -> "Future[Lexer | None]":
    """Compiling its patterns takes too long for Qt's thread."""
    pool = ThreadPoolExecutor(1)
    loading = pool.submit(lexer_for, language, ends_last_line=True)
    pool.shutdown(wait=False)
    return loading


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
