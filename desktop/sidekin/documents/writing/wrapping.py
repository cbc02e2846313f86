"""Where lines of text will break. No font is at hand, so the estimate errs on the tall side."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate, chain, pairwise

from sidekin.documents.writing.blocks import Span, Text, plain
from sidekin.documents.writing.measuring import WORD, ems
from sidekin.documents.writing.scripts import scripts_in
from sidekin.home.formats.style import TextStyle

_BOLD, _CODE_LETTER = 1.06, 0.61
# Fonts differ in the room that they leave between lines, and those of other scripts leave most.
_LATIN_SLACK, _OTHER_SLACK = 1.04, 1.2


def line_pitch(text: Text, style: TextStyle) -> float:
    """From one line to the next, in points."""
    slack = _OTHER_SLACK if scripts_in(plain(text)) else _LATIN_SLACK
    return style.size * style.line_height * slack


def text_height(text: Text, style: TextStyle, width: float) -> float:
    return len(line_starts(text, style, width)) * line_pitch(text, style)


def line_starts(text: Text, style: TextStyle, width: float) -> list[int]:
    """The index of each line's first letter."""
    letters, room = plain(text), width / style.size
    if len(letters) * _BOLD < room and "\n" not in letters:
        return [0]
    edges = [0.0, *accumulate(chain.from_iterable(_widths(span, style) for span in text))]
    starts = [0]
    while True:
        start = starts[-1]
        end = max(start + 1, bisect_right(edges, edges[start] + room) - 1)
        if (line_feed := letters.find("\n", start, end + 1)) >= 0:
            end = line_feed + 1
        elif letters[end : end + 2] in ("", " "):  # A last space takes no line of its own.
            return starts
        elif letters[end] == " ":
            end += 1
        elif WORD.match(letters, end, end + 1):
            *_, word = WORD.finditer(letters, start, end + 1)
            end = word.start() if word.start() > start else end
        starts.append(end)


def portions(text: Text, style: TextStyle, width: float, height: float) -> list[Text]:
    """The text in as few parts as each fit the box, of about the same length."""
    starts = line_starts(text, style, width)
    most = max(1, int(height / line_pitch(text, style)))
    if len(starts) <= most:
        return [text]
    count = -(-len(starts) // most)
    return list(cut(text, (starts[len(starts) * part // count] for part in range(1, count))))


def cut(text: Text, places: Iterable[int]) -> Iterator[Text]:
    """The parts between these rising indexes. A line break that a cut stands for is left out."""
    letters = plain(text)
    offsets = [0, *accumulate(len(span.text) for span in text)]
    for start, end in pairwise([0, *places, len(letters)]):
        end -= letters.endswith("\n", start, end)
        spans = []
        for index in range(bisect_right(offsets, start) - 1, len(text)):
            if offsets[index] >= end:
                break
            piece = letters[max(start, offsets[index]) : min(end, offsets[index + 1])]
            spans.append(replace(text[index], text=piece))
        yield tuple(spans)


def _widths(span: Span, style: TextStyle) -> Iterator[float]:
    if span.code:
        return map(_code_width, span.text)
    return map(_bold_width if span.bold or style.bold else _width, span.text)


@cache
def _width(letter: str) -> float:
    return ems(letter)


@cache
def _bold_width(letter: str) -> float:
    return _BOLD * ems(letter)


@cache
def _code_width(letter: str) -> float:
    return _CODE_LETTER if letter.isascii() else max(_CODE_LETTER, ems(letter))
