"""The sheet for all that is not a table: text, pictures, and a link to where each table went."""

import io
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from xlsxwriter.utility import quote_sheetname

from sidekin.documents.writing.blocks import Block, Heading, Picture, Span, plain
from sidekin.documents.writing.limits import over_limit
from sidekin.documents.writing.passages import Line, Passage, pieces_of
from sidekin.documents.writing.scripts import is_right_to_left
from sidekin.documents.writing.sheets.cells import TALLEST_ROW, Cells, column_width
from sidekin.documents.writing.sheets.contents import Sheet
from sidekin.documents.writing.wrapping import portions, text_height
from sidekin.home.formats.style import Style

MOST_ROWS = 1_048_576
_WIDTH = 56.0
"""In ems."""
_INDENT = 9.0
"""Excel's step, in points."""
_PIXEL, _TALLEST_PICTURE = 0.75, 260.0


class Notes:
    """One wide column, with a row for each paragraph."""

    def __init__(self, page: Any, cells: Cells, style: Style) -> None:
        self._page, self._cells, self._style = page, cells, style
        self._width = _WIDTH * style.body.size
        self._row = 0

    def write(self, story: Iterable[Block | Sheet]) -> None:
        style = self._style
        self._page.set_column(0, 0, column_width(self._width, style))
        self._page.hide_gridlines(2)
        for block in story:
            if isinstance(block, Sheet):
                self._link(block.name)
            elif isinstance(block, Heading):
                look = (style.h1, style.h2, style.h3)[min(block.level, 3) - 1]
                self._line(Line(block.text, look, is_heading=True))
            else:
                for piece in pieces_of([block], style):
                    if isinstance(piece, Picture):
                        self._picture(piece)
                    elif isinstance(piece, Passage):
                        self._passage(piece)

    def _passage(self, passage: Passage) -> None:
        for line in passage.lines:
            if passage.kind == "code":
                shade = line.style.background or self._style.palette.light_grey
                line = replace(line, style=replace(line.style, background=shade))
            elif passage.kind == "quote":
                line = replace(line, indent=line.indent + 2 * _INDENT)
            elif passage.kind == "text" and not line.is_heading:
                line = replace(line, style=self._style.body)
            self._line(line)

    def _line(self, line: Line) -> None:
        text = self._cells.with_one_link(self._page, line.text)
        if line.marker:
            text = (Span(f"{line.marker}{'.' * isinstance(line.marker, int)} "), *text)
        steps = round((line.indent - line.hang) / _INDENT)
        width = max(self._width - steps * _INDENT, self._width / 4)
        style = replace(line.style, line_height=1.25)
        look = self._cells.font(style) | {"text_wrap": True, "indent": steps, "align": "left"}
        look["valign"] = "bottom" if line.is_heading else "top"
        if is_right_to_left(plain(text)):
            look |= {"align": "right", "reading_order": 2}
        spacing = min(style.space_before + style.space_after, 3 * style.size)
        for part in portions(text, style, width, TALLEST_ROW - spacing):
            self._cells.write(self._page, self._row, 0, part, look)
            self._next_row(text_height(part, style, width) + spacing)

    def _link(self, name: str) -> None:
        body = replace(self._style.body, color=self._style.palette.highlight)
        look = self._cells.format(self._cells.font(body) | {"underline": 1, "valign": "vcenter"})
        self._page.write_url(
            self._row, 0, f"internal:{quote_sheetname(name)}!A1", look, f"→ {name}"
        )
        self._next_row(2 * body.size)

    def _picture(self, picture: Picture) -> None:
        """It lies within one cell, so that no program's idea of a column's width stretches it."""
        fitting = min(0.8 * self._width / picture.width, _TALLEST_PICTURE / picture.height)
        scale = min(1.0, fitting / _PIXEL)
        options = {
            "image_data": io.BytesIO(picture.data),
            "x_scale": scale,
            "y_scale": scale,
            "y_offset": 4,
            "description": picture.caption,
        }
        self._page.insert_image(self._row, 0, f"picture.{picture.format}", options)
        self._next_row(picture.height * scale * _PIXEL + _INDENT)

    def _next_row(self, height: float) -> None:
        self._page.set_row(self._row, min(height, TALLEST_ROW))
        self._row += 1
        if self._row >= MOST_ROWS:
            raise over_limit(f"{MOST_ROWS:,} rows in a sheet")
