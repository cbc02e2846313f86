"""A text box that gives back exactly what it was given, but for what was typed in it.

Qt keeps a list of lines and forgets what ended each, and `toPlainText` also replaces no-break
spaces and line separators. So the raw text is read, and the line ends are kept beside it.
"""

import re
from collections import defaultdict, deque

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor, QTextOption
from PySide6.QtWidgets import QPlainTextEdit

_BLOCK_END = "\u2029"
_ENDS_A_BLOCK = re.compile("(\r\n|[\r\n\u2029\ufdd0\ufdd1])")


class LosslessEdit(QPlainTextEdit):
    edited = Signal(str)
    """By the user, and never by `show_text`."""

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._lines, self._newline = [""], "\n"
        self._ends: tuple[str, ...] = ("",)
        self._earlier_ends: dict[int, tuple[str, ...]] = {}
        self._is_loading = False
        self.document().contentsChange.connect(self._follow)

    def text(self) -> str:
        return "".join(map(str.__add__, self._lines, self._ends))

    def show_text(self, text: str) -> None:
        """The cursor and the view stay where they were."""
        if text == self.text():
            return
        position, scrolled = self.textCursor().position(), self.verticalScrollBar().value()
        pieces = _ENDS_A_BLOCK.split(text)
        self._lines, self._ends = pieces[::2], (*pieces[1::2], "")
        self._newline = next((end for end in self._ends if end in ("\n", "\r\n", "\r")), "\n")
        self._earlier_ends = {hash(_BLOCK_END.join(self._lines)): self._ends}
        self._is_loading = True
        # On its way to Qt, a string would lose a first character like a byte order mark.
        self.setPlainText(" " + "\n".join(self._lines))
        guard = QTextCursor(self.document())
        guard.setPosition(1, QTextCursor.MoveMode.KeepAnchor)
        guard.removeSelectedText()
        self.document().clearUndoRedoStacks()
        self._is_loading = False
        cursor = self.textCursor()
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        self.setTextCursor(cursor)
        self.verticalScrollBar().setValue(scrolled)

    def _follow(self, position: int) -> None:
        if self._is_loading:
            return
        raw = self.document().toRawText()
        lines = raw.split(_BLOCK_END)
        if lines == self._lines:  # Only the colours changed.
            return
        if hash(raw) not in self._earlier_ends:  # If it is, this was Undo or Redo.
            first = max(self.document().findBlock(position).blockNumber(), 0)
            self._earlier_ends[hash(raw)] = self._ends_for(lines, first)
        self._lines, self._ends = lines, self._earlier_ends[hash(raw)]
        self.edited.emit(self.text())

    def _ends_for(self, lines: list[str], first: int) -> tuple[str, ...]:
        """`first` is a line above which nothing changed. Qt cannot be relied on for the last."""
        old, kept = self._lines, 0
        if len(lines) == len(old) and lines[first + 1 :] == old[first + 1 :]:
            changed = [*self._ends]
        else:
            while kept < min(len(old), len(lines)) - first and old[~kept] == lines[~kept]:
                kept += 1
            # Lines that were moved, or lie between two changes, are known by their text.
            known: defaultdict[str, deque[str]] = defaultdict(deque)
            for index in range(first, len(old) - kept):
                known[old[index]].append(self._ends[index])
            middle = lines[first : len(lines) - kept]
            between = [known[line].popleft() if known[line] else "" for line in middle]
            if between and len(old) - kept > first:  # Two lines joined end as the second did.
                between[-1] = between[-1] or self._ends[~kept]
            changed = [*self._ends[:first], *between, *self._ends[len(old) - kept :]]
        ends = [end or self._newline for end in changed[:-1]]
        for index in range(1, len(ends)):  # Side by side, these two would be one line end.
            if not lines[index] and ends[index - 1] == "\r" and ends[index] == "\n":
                ends[index] = "\r\n"
        found = (*ends, "")
        return self._ends if found == self._ends else found  # One copy serves many keys.
