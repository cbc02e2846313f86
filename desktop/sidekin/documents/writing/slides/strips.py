"""Content as measured strips: paragraphs, table rows and figures, none taller than a slide."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from sidekin.documents.writing.blocks import Alignment, Chart, Picture, Table, Text, plain
from sidekin.documents.writing.measuring import CELL_PADDING, SMALLEST_TABLE_TEXT, fit_table, scaled
from sidekin.documents.writing.passages import Kind, Line, Passage, Piece
from sidekin.documents.writing.scripts import is_right_to_left
from sidekin.documents.writing.slides.frame import GAP, Box
from sidekin.documents.writing.wrapping import portions, text_height
from sidekin.home.formats.style import Style, TextStyle

INSETS: dict[Kind, tuple[float, float]] = {
    "text": (0, 0),
    "caption": (0, 0),
    "quote": (20, 4),
    "code": (14, 10),
}
"""At the sides, and above and below."""
ROW_PADDING = 5.0
_SMALLEST_TABLE_TEXT = 11.0
_ROW_LINE = 1.32  # Cells are single-spaced, which is this much in the airier fonts.
_LEAST_FIGURE = 0.55
"""Of the height. It then grows into whatever room is left."""


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[Text, ...]
    style: TextStyle
    height: float


@dataclass(frozen=True, eq=False)
class Grid:
    """What the slides of one table have in common."""

    widths: tuple[float, ...]
    alignments: tuple[Alignment, ...]
    padding: float
    is_right_to_left: bool
    header: Row | None = None


Owner = Passage | Grid | Picture | Chart


@dataclass(frozen=True, slots=True)
class Strip:
    owner: Owner
    content: Line | Row | None
    height: float
    overhead: float = 0.0
    """What its owner needs once on each slide: padding, or a table's header."""
    keeps_next: bool = False


def strips_of(pieces: list[Piece], style: Style, box: Box) -> list[Strip]:
    strips: list[Strip] = []
    for piece, following in zip_longest(pieces, pieces[1:]):
        match piece:
            case Passage():
                strips += _lines(piece, box)
            case Table():
                strips += _tables(piece, style, box)
            case _:
                height = min(_LEAST_FIGURE * box.height, figure_size(piece, box)[1])
                is_captioned = isinstance(following, Passage) and following.kind == "caption"
                strips.append(Strip(piece, None, height, keeps_next=is_captioned))
    return strips


def figure_size(figure: Picture | Chart, box: Box) -> tuple[float, float]:
    """A picture keeps its shape, and is not blown up beyond a point to the pixel."""
    if isinstance(figure, Chart):
        # A pie's legend would otherwise stand far off at the edge.
        return min(box.width, 1.7 * box.height) if figure.kind == "pie" else box.width, box.height
    scale = min(1.0, box.width / figure.width, box.height / figure.height)
    return figure.width * scale, figure.height * scale


def _lines(passage: Passage, box: Box) -> Iterator[Strip]:
    side, top = INSETS[passage.kind]
    width, heading = box.width - 2 * side, 0.0
    for line in passage.lines:
        if line.indent > width / 2:
            line = replace(line, indent=width / 2, hang=min(line.hang, width / 2))
        spacing = line.style.space_before + line.style.space_after
        room = box.height - 2 * top - spacing - min(heading, box.height / 3)
        # A line such as "We need:" belongs with what it introduces.
        leads = line.is_heading or (passage.kind == "text" and plain(line.text).endswith(":"))
        for index, text in enumerate(portions(line.text, line.style, width - line.indent, room)):
            part = replace(line, text=text, marker="" if index else line.marker)
            height = text_height(text, line.style, width - line.indent) + spacing
            yield Strip(passage, part, height, 2 * top, leads)
        heading = height if line.is_heading else 0.0


def _tables(table: Table, style: Style, box: Box) -> Iterator[Strip]:
    # Fitted in miniature, because text must stay larger on a screen than on paper.
    zoom = _SMALLEST_TABLE_TEXT / SMALLEST_TABLE_TEXT
    size = max(style.table_cell.size, style.table_header.size)
    is_mirrored = is_right_to_left(" ".join(map(plain, table.header)))
    for fitted in fit_table(table, box.width / zoom, size / zoom):
        widths = tuple(width * zoom for width in fitted.widths)
        padding = CELL_PADDING * zoom * fitted.scale
        grid = Grid(widths, fitted.table.alignments, padding, is_mirrored)
        head, body = (
            replace(scaled(look, fitted.scale), line_height=_ROW_LINE)
            for look in (style.table_header, style.table_cell)
        )
        rows = list(_rows(fitted.table.header, head, grid, box.height / 2))
        if len(rows) == 1:
            grid, rows = replace(grid, header=rows[0]), []
        else:  # Too tall to repeat, so it is given once, as ordinary rows.
            rows = list(_rows(fitted.table.header, replace(body, weight=700), grid, box.height))
        overhead = grid.header.height if grid.header else 0.0
        for cells in fitted.table.rows:
            rows += _rows(cells, body, grid, box.height - overhead - GAP)
        yield from (Strip(grid, row, row.height, overhead) for row in rows)
        if not rows:
            yield Strip(grid, None, 0.0, overhead)


def _rows(cells: tuple[Text, ...], style: TextStyle, grid: Grid, room: float) -> Iterator[Row]:
    """One, unless a cell is too long for a slide and goes on in further rows."""
    widths = [max(1.0, width - 2 * grid.padding) for width in grid.widths]
    columns = [
        portions(cell, style, width, room - 2 * ROW_PADDING)
        for cell, width in zip(cells, widths, strict=True)
    ]
    for parts in zip_longest(*columns, fillvalue=()):
        tallest = max(map(text_height, parts, [style] * len(parts), widths))
        yield Row(parts, style, tallest + 2 * ROW_PADDING)
