"""Cutting a long text at natural boundaries, and saying where in it a position is."""

from bisect import bisect_right
from collections.abc import Iterator

from sidekin.documents.text import PLACE_MARK

Span = tuple[int, int]

# From the best place to cut to the worst, each with how much of it stays before the cut.
_BOUNDARIES = (
    *((f"\n{start}", 1) for start in ("[Page ", "[Slide ", "[Sheet: ")),
    *((ending, len(ending)) for ending in ("\n\n", "\n", ". ", "。", "? ", "! ", " ", "，", ",")),
)


def cut(text: str, start: int, end: int, size: int) -> int:
    """Where a piece that begins at `start` should stop. It is at least two thirds full."""
    if end - start <= size:
        return end
    for boundary, kept in _BOUNDARIES:
        found = text.rfind(boundary, start + size * 2 // 3, start + size)
        if found >= 0:
            return found + kept
    return start + size


def pieces(text: str, start: int, end: int, size: int) -> Iterator[Span]:
    while start < end:
        stop = cut(text, start, end, size)
        yield start, stop
        start = stop


class Places:
    """The pages, slides or sheets of a text. Most texts have none."""

    def __init__(self, text: str) -> None:
        marks = [
            mark
            for mark in PLACE_MARK.finditer(text)
            if mark.start() == 0 or text[mark.start() - 1] == "\n"
        ]
        self.starts = [mark.start() for mark in marks]
        self._names = ["", *(mark[1] for mark in marks)]

    def at(self, position: int) -> str:
        return self._names[bisect_right(self.starts, position)]
