"""A change to a text, as the stretches that go. All the rest stays character for character."""

from collections.abc import Iterable
from typing import NamedTuple


class Cut(NamedTuple):
    start: int
    end: int
    instead: str = ""


def shifted(cuts: Iterable[Cut], offset: int) -> list[Cut]:
    return [Cut(start + offset, end + offset, instead) for start, end, instead in cuts]


def merged(cuts: Iterable[Cut]) -> list[Cut]:
    """In order. Where two overlap, the one that starts first takes in the other."""
    kept: list[Cut] = []
    for cut in sorted(cuts, key=lambda each: (each.start, -each.end)):
        if kept and cut.start < kept[-1].end:
            kept[-1] = kept[-1]._replace(end=max(kept[-1].end, cut.end))
        else:
            kept.append(cut)
    return kept


def applied(text: str, cuts: Iterable[Cut]) -> str:
    parts, position = [], 0
    for start, end, instead in merged(cuts):
        parts += [text[position:start], instead]
        position = end
    return "".join([*parts, text[position:]])
