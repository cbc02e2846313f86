"""Strips stacked from the top of a box downwards, and on to further slides."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from sidekin.documents.writing.blocks import Chart, Picture
from sidekin.documents.writing.passages import Line, Passage
from sidekin.documents.writing.slides.frame import GAP, Box
from sidekin.documents.writing.slides.strips import Owner, Row, Strip, figure_size

_CAPTION_GAP = 4.0


@dataclass(frozen=True)
class Shape:
    owner: Owner
    box: Box
    lines: tuple[Line, ...] = ()
    rows: tuple[Row, ...] = ()


def height_of(strips: list[Strip]) -> float:
    return sum(map(_advance, [None, *strips], strips))


def paginate(strips: list[Strip], room: float) -> list[list[Strip]]:
    """As few slides as hold them, filled evenly so that the last is not left with one line."""
    pages = _fill(strips, room, room)
    average = sum(map(height_of, pages)) / len(pages)
    for slack in (1.02, 1.1, 1.2, 1.35):
        even = _fill(strips, min(room, average * slack), room)
        if len(even) <= len(pages):
            return even
    return pages


def place(strips: list[Strip], box: Box) -> list[Shape]:
    """Figures share the room that is left over."""
    groups = [list(group) for _, group in groupby(strips, lambda strip: id(strip.owner))]
    figures = sum(isinstance(strip.owner, Picture | Chart) for strip in strips)
    share = max(0.0, box.height - height_of(strips)) / max(figures, 1)
    shapes: list[Shape] = []
    top = box.top
    for group in groups:
        owner = group[0].owner
        top += _gap_above(owner) if shapes else 0.0
        area = box._replace(top=top, height=height_of(group))
        if isinstance(owner, Picture | Chart):
            width, height = figure_size(owner, area._replace(height=area.height + share))
            area = Box(box.left + (box.width - width) / 2, top, width, height)
        elif isinstance(owner, Passage) and owner.kind == "text" and group is groups[-1]:
            area = area._replace(height=box.height - (top - box.top))
        contents = [strip.content for strip in group]
        lines = tuple(each for each in contents if isinstance(each, Line))
        rows = tuple(each for each in contents if isinstance(each, Row))
        shapes.append(Shape(owner, area, lines, rows))
        top += area.height
    return shapes


def _fill(strips: list[Strip], wanted: float, room: float) -> list[list[Strip]]:
    pages: list[list[Strip]] = [[]]
    used = 0.0
    for run in _kept_together(strips, room):
        needed = sum(map(_advance, [pages[-1][-1] if pages[-1] else None, *run], run))
        if pages[-1] and used + needed > wanted:
            pages.append([])
            used, needed = 0.0, height_of(run)
        pages[-1] += run
        used += needed
    return pages


def _kept_together(strips: list[Strip], room: float) -> Iterator[list[Strip]]:
    """A heading stays with its text and a picture with its caption, if a slide can hold both."""
    run: list[Strip] = []
    for strip in strips:
        if run and not (run[-1].keeps_next and height_of([*run, strip]) <= room):
            yield run
            run = []
        run.append(strip)
    if run:
        yield run


def _advance(above: Strip | None, strip: Strip) -> float:
    if above and above.owner is strip.owner:
        return strip.height
    return strip.height + strip.overhead + (_gap_above(strip.owner) if above else 0.0)


def _gap_above(owner: Owner) -> float:
    return _CAPTION_GAP if isinstance(owner, Passage) and owner.kind == "caption" else GAP
