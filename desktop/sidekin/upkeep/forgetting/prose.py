"""Markdown that people write: the sentence, bullet, row, value or section with the phrase goes."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from sidekin.home.markdown import Heading, Markdown, split_lines
from sidekin.home.markdown.lists import indent
from sidekin.home.markdown.outline import FRONT_MATTER
from sidekin.upkeep.forgetting.cuts import Cut, merged
from sidekin.upkeep.forgetting.folding import Span
from sidekin.upkeep.forgetting.own_words import is_own_label, is_own_line
from sidekin.upkeep.forgetting.phrase import MARK

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_KEY = re.compile(r"(name|description|purpose): *|(?:version|last_updated):.*|")
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,}|)")
# The date that opens a note's line, and the title of a daily note.
_STAMP = re.compile(r"\s*(?:[-*]|#+) (?:\d{4}-\d\d-\d\d|[A-Z]\w+day \d\d? \w+ \d{4})")
_SENTENCE_END = re.compile(
    r"[。！？]\s*|[.!?][\"”’)]*(?:[ \t]*[\r\n]\s*|[ \t\xa0]+(?=(\w)))|\n(?=[^:.\n]{1,40}:\s)"
)


def prose_cuts(text: str, spans: list[Span]) -> list[Cut]:
    return merged(_Prose(text).cuts(spans)) if spans else []


def sentence_cut(text: str, span: Span) -> Cut:
    """In "approx. 85,000" no sentence ends, so the amount goes with the rest."""
    found = _SENTENCE_END.finditer(text)
    ends = [0, *(each.end() for each in found if not _runs_on(each[1] or "")), len(text)]
    start = max(each for each in ends if each <= span[0])
    end = min(each for each in ends if each >= min(span[1], len(text)))
    line_end = len(text[start:end].rstrip()) + start
    if start and text[start - 1] not in "\r\n" and (end == len(text) or "\n" in text[line_end:end]):
        return Cut(len(text[:start].rstrip()), line_end)  # The line goes on before it.
    return Cut(start, end)


def _runs_on(letter: str) -> bool:
    return letter.islower() or letter.isdigit()


class _Prose:
    def __init__(self, text: str) -> None:
        self._text, self._lines = text, split_lines(text)
        self._starts = list(accumulate(map(len, self._lines), initial=0))
        document = Markdown(text)
        self._all_headings = document.headings()
        self._headings = {each.line: each for each in self._all_headings}
        self._items = {number: item for item in document.items() for number in item.lines}
        self._values = {
            number: value
            for value in document.labelled()
            if is_own_label(value.label)
            for number in value.lines
        }
        self._tables = {number: table for table in document.tables() for number in table.lines}
        self._comments = [each.span() for each in _COMMENT.finditer(text)]
        front_matter = FRONT_MATTER.match(text)
        self._front_matter_end = front_matter.end() if front_matter else 0

    def cuts(self, spans: list[Span]) -> Iterator[Cut]:
        for start, end in spans:
            first, last = (bisect_right(self._starts, at) - 1 for at in (start, end - 1))
            for number in range(first, last + 1):
                line, offset = self._lines[number], self._starts[number]
                stamp = _STAMP.match(line)
                if not is_own_line(line) and not (stamp and end <= offset + stamp.end()):
                    span = max(start, offset), min(end, offset + len(line))
                    yield from self._unit(number, span)

    def _unit(self, number: int, span: Span) -> Iterator[Cut]:
        line, offset = self._lines[number].rstrip("\r\n"), self._starts[number]
        if comment := self._comment_around(span[0]):
            yield Cut(max(offset, comment[0] + 4), min(offset + len(line), comment[1] - 3), " ")
        elif offset < self._front_matter_end:
            yield from self._setting(number, span)
        elif heading := self._headings.get(number):
            yield from self._section(heading)
        elif (value := self._values.get(number)) and span[1] <= value.passage.end:
            if span[1] > value.passage.start:
                yield Cut(value.passage.start, value.passage.end)
        elif table := self._tables.get(number):
            # With only its heading gone, a column would still show its values.
            is_header = number == table.lines.start
            yield self._whole(*(_ends(table.lines) if is_header else (number, number + 1)))
        elif number in self._items:
            yield from self._item(number, span)
        elif (fence := _FENCE.match(line)) and fence[0].strip():
            yield Cut(offset + fence.end(), offset + len(line))
        else:
            yield self._whole(number, number + 1)

    def _setting(self, number: int, span: Span) -> Iterator[Cut]:
        """A key of the front matter, with the lines that its value runs on to."""
        while number > 1 and self._lines[number][:1].isspace():
            number -= 1
        start, end = self._starts[number], self._starts[self._after_nested(number)]
        key = _KEY.match(self._lines[number])
        if not key or not key[0]:
            yield Cut(start, end)
        elif key[1] and span[1] > start + key.end():
            yield Cut(start + key.end(), len(self._text[:end].rstrip()), f'"{MARK}"')

    def _section(self, heading: Heading) -> Iterator[Cut]:
        if is_own_label(heading.title):
            return
        below = (each for each in self._all_headings if heading.line < each.line < heading.end)
        if heading.level == 1 or any(is_own_label(each.title) for each in below):
            yield Cut(heading.name.start, heading.name.end, MARK)
        else:
            yield self._whole(heading.line, heading.end)

    def _item(self, number: int, span: Span) -> Iterator[Cut]:
        first = last = number
        while not self._opens_bullet(first) and self._is_text(first - 1):
            first -= 1
        while self._is_text(last + 1) and not self._opens_bullet(last + 1):
            last += 1
        if self._opens_bullet(first):
            if value := self._values.get(first):  # Wrapped text, below one of our labels.
                first = min(value.lines.stop, number)
            yield self._whole(first, max(last + 1, self._after_nested(first)))
            return
        offset, end = self._starts[first], self._starts[last + 1]
        cut = sentence_cut(self._text[offset:end], (span[0] - offset, span[1] - offset))
        yield self._balanced(offset + cut.start, offset + cut.end)
        if self._text[offset + cut.start : offset + cut.end].rstrip(" *\r\n").endswith(":"):
            after = last + 1  # The list that it introduces.
            while after in self._items:
                after += 1
            if after > last + 1:
                yield self._whole(last + 1, after)

    def _opens_bullet(self, number: int) -> bool:
        item = self._items[number]
        return bool(item.lead) and item.lines.start == number

    def _is_text(self, number: int) -> bool:
        return number in self._items and not is_own_line(self._lines[number])

    def _after_nested(self, number: int) -> int:
        end, depth = number + 1, indent(self._lines[number])
        for later in range(number + 1, len(self._lines)):
            if line := self._lines[later].rstrip():
                if indent(line) <= depth:
                    break
                end = later + 1
        return end

    def _whole(self, first: int, end: int) -> Cut:
        """These lines, but for any marker of ours."""
        lines = self._lines[first:end]
        markers = "".join(each for each in lines if is_own_line(each) and _COMMENT.match(each))
        cut = self._balanced(self._starts[first], self._starts[end])
        return cut._replace(instead=markers + cut.instead)

    def _balanced(self, start: int, end: int) -> Cut:
        """A comment that opens or closes in what goes must still do so."""
        edges = (
            "-->\n" * bool(self._comment_around(start)),
            "<!--" * bool(self._comment_around(end)),
        )
        return Cut(start, end, "".join(edges))

    def _comment_around(self, position: int) -> Span | None:
        before = bisect_right(self._comments, (position, 0)) - 1
        is_inside = before >= 0 and position < self._comments[before][1]
        return self._comments[before] if is_inside else None


def _ends(lines: range) -> Span:
    return lines.start, lines.stop
