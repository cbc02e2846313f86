"""Replacing one passage of a text, and showing what a change would do."""

import re
from bisect import bisect_left
from collections import Counter
from difflib import Match, SequenceMatcher

from sidekin.core.errors import SidekinError
from sidekin.core.wording import visible

# difflib is cubic at worst, so it only gets stretches this short, and this many lines in all.
_LONGEST_STRETCH = 200
_LINES_COMPARED_CLOSELY = 4000


def replace_once(text: str, old: str, new: str, name: str) -> str:
    """Either line end matches either, and `new` gets the kind that the text mostly has."""
    plain, old, new = (part.replace("\r\n", "\n") for part in (text, old, new))
    if not old:
        raise SidekinError(f"Give the exact text to replace in {name}.")
    start = plain.find(old)
    if start < 0:
        if " ".join(old.casefold().split()) in " ".join(plain.casefold().split()):
            raise SidekinError(f"{name} has that text with other spacing or case. Copy it exactly.")
        raise SidekinError(f"That text is not in {name}. Read the file, and copy the text exactly.")
    if (again := plain.find(old, start + 1)) >= 0:
        first, second = (plain.count("\n", 0, index) + 1 for index in (start, again))
        where = f"line {first}" if first == second else f"lines {first} and {second}"
        raise SidekinError(
            f"That text is in {name} more than once ({where}). Include more of the text around it."
        )
    if 2 * text.count("\r\n") > text.count("\n"):
        new = new.replace("\n", "\r\n")
    return text[: _with_returns(text, start)] + new + text[_with_returns(text, start + len(old)) :]


def _with_returns(text: str, index: int) -> int:
    """Where an index into the text without its carriage returns falls in the text itself."""
    for line_end in re.finditer("\r\n", text):
        if line_end.start() >= index:
            break
        index += 1
    return index


def diff(before: str, after: str) -> str:
    """A unified diff without file names. Invisible characters are spelled out."""
    if all(text.count("\r\n") == text.count("\n") for text in (before, after)):
        before, after = before.replace("\r\n", "\n"), after.replace("\r\n", "\n")
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    lines = []
    for hunk in _Matcher(old, new).get_grouped_opcodes(3):
        first, last = hunk[0], hunk[-1]
        lines.append(f"@@ -{_span(first[1], last[2])} +{_span(first[3], last[4])} @@")
        for kind, old_start, old_end, new_start, new_end in hunk:
            lines += _marked(" " if kind == "equal" else "-", old[old_start:old_end])
            if kind != "equal":
                lines += _marked("+", new[new_start:new_end])
    return "\n".join(lines)


def _span(start: int, end: int) -> str:
    return f"{start + 1 if end > start else start},{end - start}"


def _marked(mark: str, lines: list[str]) -> list[str]:
    shown = [mark + visible(line.removesuffix("\n")) for line in lines]
    if lines and mark != " " and not lines[-1].endswith("\n"):
        shown.append("\\ No newline at end of file")
    return shown


class _Matcher(SequenceMatcher[str]):
    """Patience diff: lines that occur once on each side are anchors, with short gaps between."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__()
        self._old, self._new = old, new
        self._budget = _LINES_COMPARED_CLOSELY

    def get_matching_blocks(self) -> list[Match]:
        pairs = []
        old_start = new_start = 0
        ends = len(self._old), len(self._new)
        for old_end, new_end in (*_anchors(self._old, self._new), ends):
            gap = self._match(self._old[old_start:old_end], self._new[new_start:new_end])
            pairs += [(old_start + here, new_start + there) for here, there in gap]
            pairs.append((old_end, new_end))
            old_start, new_start = old_end + 1, new_end + 1
        blocks: list[Match] = []
        for here, there in pairs[:-1]:
            if blocks and here - blocks[-1].a == there - blocks[-1].b == blocks[-1].size:
                blocks[-1] = Match(blocks[-1].a, blocks[-1].b, blocks[-1].size + 1)
            else:
                blocks.append(Match(here, there, 1))
        return [*blocks, Match(*ends, 0)]

    def _match(self, old: list[str], new: list[str]) -> list[tuple[int, int]]:
        """Lines that are left unmatched show as removed and added, so none is ever hidden."""
        head = _shared_start(old, new)
        tail = _shared_start(old[head:][::-1], new[head:][::-1])
        old_rest, new_rest = old[head : len(old) - tail], new[head : len(new) - tail]
        pairs = [(index, index) for index in range(head)]
        longer = max(len(old_rest), len(new_rest))
        if old_rest and new_rest and longer <= min(_LONGEST_STRETCH, self._budget):
            self._budget -= longer
            blocks = SequenceMatcher(None, old_rest, new_rest, False).get_matching_blocks()
            pairs += [(head + a + n, head + b + n) for a, b, size in blocks for n in range(size)]
        return pairs + [(len(old) - back, len(new) - back) for back in range(tail, 0, -1)]


def _shared_start(old: list[str], new: list[str]) -> int:
    shorter = min(len(old), len(new))
    return next((index for index in range(shorter) if old[index] != new[index]), shorter)


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The longest run of unique lines that both sides have in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: there for there, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    origins = {places[line]: here for here, line in enumerate(old) if line in places}
    run_ends: list[int] = []
    previous: dict[int, int] = {}
    for there in origins:
        length = bisect_left(run_ends, there)
        previous[there] = run_ends[length - 1] if length else -1
        run_ends[length : length + 1] = [there]
    run, there = [], run_ends[-1] if run_ends else -1
    while there >= 0:
        run.append((origins[there], there))
        there = previous[there]
    return run[::-1]
