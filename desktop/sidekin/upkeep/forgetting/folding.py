"""Text with its case, Unicode form and escapes taken out, and the way back to the original."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from urllib.parse import unquote

Span = tuple[int, int]

_PIECE = 256
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_CODE = r"\\+u[dD][89abAB]\w\w\\+u[dD][c-fC-F]\w\w|\\+u[0-9a-fA-F]{4}|(?:%[0-9a-fA-F]{2})+"
_CODED = re.compile(_CODE, re.ASCII)
# With the colour codes of a command's output.
_ESCAPE = re.compile(rf"(?:\x1b|\\+u001b)\[[\d;]*m|{_CODE}|\\+[nrt]", re.ASCII)


def fold(text: str) -> str:
    """Each character folds by itself, so a text may be folded piece by piece."""
    if text.isascii():
        return text.lower()
    text = _INVISIBLE.sub("", text).replace("İ", "i").replace("ı", "i")
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())


def has_coded_letters(text: str) -> bool:
    return ("\\" in text or "%" in text) and _CODED.search(text) is not None


def readings(text: str) -> Iterator["Reading"]:
    """As it stands, and unescaped. Both count: C:\\temp has no tab in it, and "a\\tb" has."""
    yield Reading(text, [])
    if any(sign in text for sign in "\\%\x1b") and (escapes := list(_ESCAPE.finditer(text))):
        yield Reading(text, escapes)


class Reading:
    def __init__(self, original: str, escapes: list[re.Match[str]]) -> None:
        self._original = original
        self._escaped = {escape.start() for escape in escapes}
        self._starts, pieces, position = [], [], 0
        step = len(original) + 1 if original.isascii() else _PIECE
        for escape in (*escapes, None):
            end = escape.start() if escape else len(original)
            for start in range(position, end, step):
                self._starts.append(start)
                pieces.append(fold(original[start : min(start + step, end)]))
            if escape:
                self._starts.append(end)
                pieces.append(fold(_unescaped(escape[0])))
                position = escape.end()
        self._starts.append(len(original))
        self._folded_starts = list(accumulate(map(len, pieces), initial=0))
        self._is_ascii = step != _PIECE
        self.text = "".join(pieces)

    def original_span(self, start: int, end: int) -> Span:
        return self._character(start)[0], self._character(end - 1)[1]

    def _character(self, position: int) -> Span:
        """Of the original, which folded into the one at this position."""
        number = bisect_right(self._folded_starts, position) - 1
        start, end = self._starts[number : number + 2]
        offset = position - self._folded_starts[number]
        if start in self._escaped:
            return start, end
        if not self._is_ascii:
            piece = self._original[start:end]
            offset = bisect_left(
                range(len(piece)), offset + 1, key=lambda last: len(fold(piece[: last + 1]))
            )
        return start + offset, start + offset + 1


def _unescaped(escape: str) -> str:
    if escape.startswith("%"):
        return unquote(escape)
    units = "".join(re.findall(r"u([0-9a-fA-F]{4})", escape))
    return bytes.fromhex(units).decode("utf-16-be", "replace") if units else "\n"
