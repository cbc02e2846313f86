"""The slides of a deck: which layout each takes, and what stands where so that all of it fits."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum

from sidekin.documents.writing.blocks import (
    Block,
    Chart,
    Document,
    Heading,
    Paragraph,
    Picture,
    Span,
    Text,
    plain,
)
from sidekin.documents.writing.limits import over_limit
from sidekin.documents.writing.measuring import scaled
from sidekin.documents.writing.passages import Line, Passage, pieces_of
from sidekin.documents.writing.slides.frame import Box, frame_of, shrunk
from sidekin.documents.writing.slides.stacking import Shape, height_of, paginate, place
from sidekin.documents.writing.slides.strips import Grid, Strip, strips_of
from sidekin.documents.writing.slides.topics import Topic, topics_of
from sidekin.documents.writing.wrapping import cut, line_pitch, line_starts, text_height
from sidekin.home.formats.style import Style, TextStyle

MOST_SLIDES = 10_000
_SCALES = (1.0, 0.9, 0.8)
_TITLE_SCALES = (*_SCALES, 0.7, 0.6)
_LONGEST_SUBTITLE = 300
_LONGEST_COUNT = (Span(f"… ({MOST_SLIDES}/{MOST_SLIDES})"),)


class Layout(StrEnum):
    """Under the names that PowerPoint gives its own."""

    COVER = "Title Slide"
    CONTENT = "Title and Content"
    SECTION = "Section Header"
    COLUMNS = "Two Content"
    TITLE_ONLY = "Title Only"
    BLANK = "Blank"


@dataclass
class Slide:
    layout: Layout
    title: Line
    columns: list[list[Shape]]
    notes: list[str] = field(default_factory=list)


def opening_style(layout: Layout, style: Style) -> TextStyle:
    """Of the title on a cover or section slide."""
    size = max(style.h1.size, round(style.display.size * (1 if layout is Layout.COVER else 0.85)))
    return replace(style.display, size=size)


def plan(document: Document, style: Style) -> list[Slide]:
    planner = _Planner(style)
    slides: list[Slide] = []
    for topic in topics_of(document):
        made = list(planner.slides(topic))
        made[0].notes = topic.notes
        slides += made
        if len(slides) > MOST_SLIDES:
            raise over_limit(f"{MOST_SLIDES:,} slides")
    return slides


class _Planner:
    def __init__(self, style: Style) -> None:
        self._style = style
        self._frame = frame_of(style)
        self._smaller = [shrunk(style, scale) for scale in _SCALES]

    def slides(self, topic: Topic) -> Iterator[Slide]:
        title, rest = _title_that_fits(topic.title, self._style.h1, self._frame.title)
        blocks: list[Block] = [Paragraph(rest), *topic.blocks] if rest else topic.blocks
        subtitle = self._subtitle(blocks)
        is_bare = len(subtitle) == len(blocks)
        if topic.is_cover or (title and not blocks) or (topic.opens_section and is_bare):
            yield self._opening(Layout.COVER if topic.is_cover else Layout.SECTION, title, subtitle)
            if is_bare:
                return
            blocks = blocks[len(subtitle) :]
        pages = self._pages(blocks)
        for number, columns in enumerate(pages, 1):
            count = (Span(f" ({number}/{len(pages)})"),) if title and len(pages) > 1 else ()
            line = _fitted(title + count, self._style.h1, self._frame.title)
            yield Slide(_layout(columns), line, columns)

    def _subtitle(self, blocks: list[Block]) -> tuple[Line, ...]:
        """The short paragraphs that fit under a cover's title."""
        box, look = self._frame.subtitle, self._style.subtitle
        lines: list[Line] = []
        used = 0.0
        for block in blocks:
            if not isinstance(block, Paragraph | Heading) or plain(block.text).endswith(":"):
                break
            used += text_height(block.text, look, box.width) + look.space_before + look.space_after
            if used > box.height or len(plain(block.text)) > _LONGEST_SUBTITLE:
                break
            lines.append(Line(block.text, look))
        # A subheading over more content is not a subtitle.
        while 0 < len(lines) < len(blocks) and isinstance(blocks[len(lines) - 1], Heading):
            lines.pop()
        return tuple(lines)

    def _opening(self, layout: Layout, title: Text, subtitle: tuple[Line, ...]) -> Slide:
        line = _fitted(title, opening_style(layout, self._style), self._frame.cover_title)
        shape = Shape(Passage("text", list(subtitle)), self._frame.subtitle, subtitle)
        return Slide(layout, line, [[shape]] if subtitle else [])

    def _pages(self, blocks: list[Block]) -> list[list[list[Shape]]]:
        """The columns of each slide."""
        box = self._frame.content
        strips = _strips(blocks, self._style, box)
        if height_of(strips) < 2 * box.height:
            for halves in self._halves(blocks):
                if columns := self._on_one_slide(halves, self._frame.columns):
                    return [columns]
        if height_of(strips) <= box.height:
            return [[place(strips, box)]]
        if height_of(strips) < 2 * box.height and (whole := self._on_one_slide([blocks], (box,))):
            return [whole]
        return [[place(page, box)] for page in paginate(strips, box.height)]

    def _halves(self, blocks: list[Block]) -> Iterator[list[list[Block]]]:
        """A figure beside its text or beside another figure, or two subheadings side by side."""
        figures = [at for at, block in enumerate(blocks) if isinstance(block, Picture | Chart)]
        headings = [at for at, block in enumerate(blocks) if isinstance(block, Heading)]
        if len(headings) == 2 and headings[0] == 0 and 1 < headings[1] < len(blocks) - 1:
            yield [blocks[: headings[1]], blocks[headings[1] :]]
        if len(figures) == len(blocks) == 2:
            yield [blocks[:1], blocks[1:]]
        elif len(figures) == 1:
            at = figures[0]
            text, box = blocks[:at] + blocks[at + 1 :], self._frame.content
            # A line or two looks better above or below a figure of full width.
            if height_of(_strips(text, self._style, box)) > box.height / 5:
                yield [text, [blocks[at]]] if at else [[blocks[at]], text]

    def _on_one_slide(self, parts: list[list[Block]], boxes: tuple[Box, ...]) -> list[list[Shape]]:
        """Nothing, unless each part fits its box with text that is at most a little smaller."""
        for style in self._smaller:
            columns = [_strips(part, style, box) for part, box in zip(parts, boxes, strict=True)]
            if all(height_of(each) <= boxes[0].height for each in columns) and not (
                len(boxes) > 1 and _squeezes_a_table(columns, style)
            ):
                return list(map(place, columns, boxes))
        return []


def _strips(blocks: list[Block], style: Style, box: Box) -> list[Strip]:
    return strips_of(pieces_of(blocks, style), style, box)


def _squeezes_a_table(columns: list[list[Strip]], style: Style) -> bool:
    headers = (s.owner.header for each in columns for s in each if isinstance(s.owner, Grid))
    return any(not row or row.style.size < style.table_header.size for row in headers)


def _layout(columns: list[list[Shape]]) -> Layout:
    if len(columns) == 2:
        return Layout.COLUMNS
    owners = (shape.owner for shape in columns[0])
    has_text = any(isinstance(owner, Passage) and owner.kind == "text" for owner in owners)
    return Layout.CONTENT if has_text else Layout.TITLE_ONLY


def _fitted(title: Text, style: TextStyle, box: Box) -> Line:
    looks = [scaled(style, scale) for scale in _TITLE_SCALES]
    fitting = (look for look in looks if text_height(title, look, box.width) <= box.height)
    return Line(title, next(fitting, looks[-1]))


def _title_that_fits(title: Text, style: TextStyle, box: Box) -> tuple[Text, Text]:
    """The title, and what is left of one so long that it must go on in the slide's text."""
    look = scaled(style, _TITLE_SCALES[-1])
    if text_height(title + _LONGEST_COUNT, look, box.width) <= box.height:
        return title, ()
    starts = line_starts(title, look, 0.6 * box.width)
    most = max(1, int(box.height / line_pitch(title, look)))
    if len(starts) <= most:
        return title, ()
    head, rest = cut(title, [starts[most]])
    return (*head, Span("…")), (Span("…"), *rest)
