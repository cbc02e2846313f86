"""Nested blocks as a flat run of text boxes, tables and figures, for slides and for sheets."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from sidekin.documents.writing.blocks import (
    Block,
    Chart,
    Code,
    Heading,
    Items,
    Paragraph,
    Picture,
    Quote,
    Span,
    Table,
    Text,
)
from sidekin.documents.writing.code_colors import colored, role_colors
from sidekin.documents.writing.measuring import scaled
from sidekin.home.formats.style import Style, TextStyle

LEVELS = 9
BULLETS = "•–"
BULLET_ROOM = 1.2
"""In ems of the body text."""
_LARGEST_NUMBER = 32_767  # PowerPoint counts from 1 to this.
Kind = Literal["text", "quote", "code", "caption"]


@dataclass(frozen=True, slots=True)
class ColoredSpan(Span):
    color: str = ""


@dataclass(frozen=True, slots=True)
class Line:
    """One paragraph of a text box."""

    text: Text
    style: TextStyle
    level: int = 0
    indent: float = 0.0
    hang: float = 0.0
    """How far before the text its marker stands."""
    marker: str | int = ""
    """A bullet, a number, or nothing."""
    is_heading: bool = False


@dataclass(eq=False)
class Passage:
    kind: Kind
    lines: list[Line]


Piece = Passage | Table | Picture | Chart


def level_style(text: TextStyle, level: int) -> TextStyle:
    return scaled(text, 0.9) if level else text


def pieces_of(blocks: Iterable[Block], style: Style) -> list[Piece]:
    pieces: list[Piece] = []
    for piece in _flatten(blocks, style, "text", Line((), style.body)):
        last = pieces[-1] if pieces else None
        if (
            isinstance(piece, Passage)
            and isinstance(last, Passage)
            and piece.kind == last.kind != "code"
        ):
            last.lines += piece.lines
        else:
            pieces.append(piece)
    return pieces


def _flatten(blocks: Iterable[Block], style: Style, kind: Kind, blank: Line) -> Iterator[Piece]:
    """`blank` is how a paragraph looks at this depth."""
    for block in blocks:
        match block:
            case Paragraph():
                yield Passage(kind, [replace(blank, text=block.text)])
            case Heading():
                look = style.h2 if block.level <= 3 else style.h3
                look = replace(look, size=max(look.size, style.body.size))
                yield Passage(kind, [replace(blank, text=block.text, style=look, is_heading=True)])
            case Items():
                yield from _items(block, style, kind, blank)
            case Quote():
                yield from _flatten(block.blocks, style, "quote", Line((), style.quote))
            case Code():
                yield Passage("code", list(_code_lines(block, style)))
            case Table() | Chart():
                yield block
            case Picture():
                yield block
                if block.caption:
                    yield Passage("caption", [Line((Span(block.caption),), style.caption)])


def _items(block: Items, style: Style, kind: Kind, blank: Line) -> Iterator[Piece]:
    level, hang = blank.level, BULLET_ROOM * style.body.size
    if block.start is not None:
        hang = (0.9 + 0.62 * len(str(block.start + len(block.items) - 1))) * style.body.size
    look = level_style(style.quote if kind == "quote" else style.body, level)
    # What else an item holds is one level down, or PowerPoint would begin its numbers again.
    inside = Line((), look, min(level + 1, LEVELS - 1), blank.indent + hang)
    for number, item in enumerate(block.items, block.start or 0):
        first, *rest = item.blocks
        assert isinstance(first, Paragraph)
        text = first.text or (Span("\u00a0"),)  # An empty paragraph would get no marker.
        marker: str | int = BULLETS[level % 2] if block.start is None else number
        if block.start is not None and not 0 < number <= _LARGEST_NUMBER:
            text, marker = (Span(f"{number}. "), *text), ""
        if item.done is not None:
            box = "☑" if item.done else "☐"
            if block.start is None:
                marker = box
            else:
                text = (Span(f"{box} "), *text)
        yield Passage(kind, [Line(text, look, level, inside.indent, hang, marker)])
        yield from _flatten(rest, style, kind, inside)


def _code_lines(code: Code, style: Style) -> Iterator[Line]:
    look = replace(style.code, space_before=0, space_after=0)
    colors = role_colors(style.palette)
    spans: list[Span] = []
    for role, piece in colored(code):
        for index, text in enumerate(piece.split("\n")):
            if index:
                yield Line(tuple(spans), look)
                spans = []
            if text:
                spans.append(ColoredSpan(text, code=True, color=colors.get(role, "")))
    yield Line(tuple(spans), look)
