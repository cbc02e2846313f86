"""Comparing versions of a file: two for its history, and three when both sides changed it."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum

from sidekin.core.errors import SidekinError
from sidekin.home.markdown import shared_ends, split_lines

# Past this many pairs of lines, a comparison could take minutes, so the stretch is one change.
MOST_PAIRS = 5 * 10**7


class Change(StrEnum):
    SAME = "same"
    REMOVED = "removed"
    ADDED = "added"


class Origin(StrEnum):
    """Who changed a part."""

    NEITHER = "neither"
    MINE = "mine"
    THEIRS = "theirs"
    BOTH_ALIKE = "both alike"
    CLASH = "clash"


class Keep(StrEnum):
    MINE = "mine"
    THEIRS = "theirs"
    BOTH = "both"


@dataclass(frozen=True)
class DiffLine:
    change: Change
    text: str
    """Without its line end."""


@dataclass(frozen=True)
class Part:
    """Whole lines, as each version has them. The parts of a version, joined, are that version."""

    origin: Origin
    base: str
    mine: str
    theirs: str


def line_diff(old: str, new: str) -> list[DiffLine]:
    """Every line of both, in order. A line whose end alone differs is the same."""
    before, after = _bare(split_lines(old)), _bare(split_lines(new))
    lines: list[DiffLine] = []
    old_at = 0
    ends = range(len(before), len(before)), range(len(after), len(after))
    for gone, come in [*_changes(before, after), ends]:
        lines += (DiffLine(Change.SAME, before[n]) for n in range(old_at, gone.start))
        lines += (DiffLine(Change.REMOVED, before[n]) for n in gone)
        lines += (DiffLine(Change.ADDED, after[n]) for n in come)
        old_at = gone.stop
    return lines


def reconcile(base: str, mine: str, theirs: str) -> list[Part]:
    """`base` is the version that both started from. Only changes to the same lines clash."""
    versions = [split_lines(text) for text in (base, mine, theirs)]
    changes = sorted(
        (gone.start, gone.stop, side, len(come) - len(gone))
        for side in (1, 2)
        for gone, come in _changes(_bare(versions[0]), _bare(versions[side]))
    )
    # Each group is a stretch of the base, and how many lines each version gained in it.
    groups: list[tuple[int, int, list[int]]] = []
    for start, stop, side, growth in changes:
        if not groups or (start >= groups[-1][1] and (start, stop) != groups[-1][:2]):
            groups.append((start, stop, [0, 0, 0]))
        first, last, gained = groups[-1]
        gained[side] += growth
        groups[-1] = (first, max(last, stop), gained)

    parts: list[Part] = []
    at = [0, 0, 0]

    def take(count: int, gained: Sequence[int] = (0, 0, 0)) -> None:
        taken = [lines[at[n] : at[n] + count + gained[n]] for n, lines in enumerate(versions)]
        at[:] = [position + len(lines) for position, lines in zip(at, taken, strict=True)]
        if any(taken):
            parts.append(Part(_origin(*map(_bare, taken)), *map("".join, taken)))

    for start, stop, gained in groups:
        take(start - at[0])
        take(stop - start, gained)
    take(len(versions[0]) - at[0])
    return parts


def merged(parts: Sequence[Part], choices: Sequence[Keep] = ()) -> str:
    """`choices` has one for each clash, in order. Untouched lines end as they do in theirs."""
    if len(choices) != sum(part.origin is Origin.CLASH for part in parts):
        raise SidekinError("Choose what to keep wherever both versions changed the same lines.")
    remaining, pieces = iter(choices), list[str]()
    for part in parts:
        keep = Keep.MINE if part.origin is Origin.MINE else Keep.THEIRS
        keep = next(remaining) if part.origin is Origin.CLASH else keep
        pieces += [part.mine] * (keep != Keep.THEIRS) + [part.theirs] * (keep != Keep.MINE)
    *most, last = [piece for piece in pieces if piece] or [""]
    # What was a version's last line may now have others after it.
    newline = "\r\n" if any("\r\n" in piece for piece in pieces) else "\n"
    return "".join(piece if piece[-1] in "\r\n" else piece + newline for piece in most) + last


def _bare(lines: list[str]) -> list[str]:
    return [line.rstrip("\r\n") for line in lines]


def _origin(base: list[str], mine: list[str], theirs: list[str]) -> Origin:
    if mine == theirs:
        return Origin.NEITHER if mine == base else Origin.BOTH_ALIKE
    if base in (mine, theirs):
        return Origin.THEIRS if mine == base else Origin.MINE
    return Origin.CLASH


def _changes(old: list[str], new: list[str]) -> list[tuple[range, range]]:
    """The lines that went, with those that came in their place."""
    head, tail = shared_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    blocks = [("replace", 0, len(old), 0, len(new))] if old or new else []
    if len(old) * len(new) <= MOST_PAIRS:
        blocks = list(SequenceMatcher(None, old, new).get_opcodes())
    changes = []
    for tag, old_start, old_stop, new_start, new_stop in blocks:
        gone, come = (
            range(head + old_start, head + old_stop),
            range(head + new_start, head + new_stop),
        )
        if tag != "equal":
            changes.append((gone, come))
    return changes
