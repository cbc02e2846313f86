"""A table on its own sheet, with its header in the first row."""

from dataclasses import replace
from datetime import date, time
from typing import Any

from sidekin.documents.table_numbers import is_number
from sidekin.documents.writing.blocks import Text, plain
from sidekin.documents.writing.measuring import WORD, ems
from sidekin.documents.writing.sheets.cells import TALLEST_ROW, Cells, column_width
from sidekin.documents.writing.sheets.contents import Sheet
from sidekin.documents.writing.sheets.values import Value
from sidekin.documents.writing.wrapping import text_height
from sidekin.home.formats.style import Style

# In ems.
_NARROWEST, _WIDEST, _WIDEST_HEADER, _WIDEST_FOR_LONG_TEXT = 5.0, 32.0, 14.0, 70.0
_PADDING, _FILTER_BUTTON = 2.0, 1.6
_ROW_PADDING = 7.0
_MOST_COLUMNS_IN_VIEW = 6


def write_table(page: Any, sheet: Sheet, cells: Cells, style: Style) -> None:
    table = sheet.table
    head = replace(style.table_header, line_height=1.25)
    body = replace(style.table_cell, line_height=1.25)
    heights = [0.0] * (len(table.rows) + 1)
    first_total = len(heights) - sheet.totals
    columns = zip(table.header, *table.rows, strict=True)
    for index, (texts, values) in enumerate(zip(columns, sheet.columns, strict=True)):
        name_width = _header_ems(plain(texts[0])) * head.size
        width = max(name_width, _body_ems(texts[1:], values) * body.size)
        alignment = _alignment(sheet, index)
        placing: dict[str, object] = {"align": alignment, "valign": "vcenter", "text_wrap": True}
        # Figures on the right stand clear of the filter's button, and so under their heading.
        placing["indent"] = {"left": 1, "center": 0, "right": 2}[alignment]
        usual = cells.font(body) | placing
        total = usual | {"bold": True, "bg_color": style.palette.light_grey}
        underline = {"bottom": 5, "bottom_color": style.palette.highlight}
        looks = {0: cells.font(head) | placing | underline, first_total: total}
        if sheet.totals:
            looks[first_total] = total | {"top": 2, "top_color": style.palette.base}
        padded = width + (_PADDING + _FILTER_BUTTON * (alignment == "right")) * body.size
        page.set_column(index, index, column_width(padded, style))
        for row, (text, value) in enumerate(zip(texts, [None, *values], strict=True)):
            look = looks.get(row, total if row > first_total else usual)
            if value:
                _write_value(page, (row, index), value, cells, look | cells.emphasis(text[0]))
            else:
                text = cells.with_one_link(page, text)
                cells.write(page, row, index, text, look)
            needed = text_height(() if value else text, body if row else head, width + 1)
            heights[row] = max(heights[row], needed)
    heights[0] += _ROW_PADDING / 2
    for row, height in enumerate(heights):
        page.set_row(row, min(TALLEST_ROW, height + _ROW_PADDING))
    _make_easy_to_read(page, sheet, cells, style)


def _make_easy_to_read(page: Any, sheet: Sheet, cells: Cells, style: Style) -> None:
    last_row, last_column = len(sheet.table.rows) - sheet.totals, len(sheet.columns) - 1
    page.freeze_panes(1, int(last_column >= _MOST_COLUMNS_IN_VIEW))
    page.repeat_rows(0)
    # Totals are left out, so that sorting leaves them at the bottom.
    page.autofilter(0, 0, last_row, last_column)
    # Excel would offer to turn the codes that were kept as text into numbers.
    page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    if last_row > 1:  # As a rule, so that the stripes outlast sorting.
        shade = cells.format({"bg_color": style.palette.light_grey})
        stripes = {"type": "formula", "criteria": "=MOD(ROW(),2)=1", "format": shade}
        page.conditional_format(1, 0, last_row, last_column, stripes)


def _write_value(
    page: Any, place: tuple[int, int], value: Value, cells: Cells, look: dict[str, object]
) -> None:
    look = look | {"num_format": value.number_format, "text_wrap": False}
    # LibreOffice drops the indent of a cell that differs from the one before it only in its number
    # format. So the columns take turns in a hint about the font, which does not show.
    cell_format = cells.format(look | {"font_family": 2 * (place[1] % 2)})
    match value.stored:
        case bool():
            page.write_boolean(*place, value.stored, cell_format)
        case date() | time():
            page.write_datetime(*place, value.stored, cell_format)
        case _:
            page.write_number(*place, value.stored, cell_format)


def _alignment(sheet: Sheet, index: int) -> str:
    written = sheet.table.alignments[index]
    if written == "center" or not index:
        return written
    if value := next(filter(None, sheet.columns[index]), None):
        return "right" if isinstance(value.stored, float) else written
    # Codes that look like numbers are set left, as the text that they are.
    is_code = any(is_number(plain(row[index])) for row in sheet.table.rows[:1])
    return "left" if is_code else written


def _header_ems(name: str) -> float:
    """A long name wraps, but none of its words is broken."""
    longest_word = max(map(ems, WORD.findall(name)), default=0.0)
    wanted = max(min(ems(name), _WIDEST_HEADER), min(longest_word, _WIDEST))
    return 1.06 * wanted + _FILTER_BUTTON


def _body_ems(texts: tuple[Text, ...], values: list[Value | None]) -> float:
    widest = _NARROWEST
    for text, value in zip(texts, values, strict=True):
        if value:
            wanted = _shown_ems(value)
        else:
            # A row can be only so tall, so a very long cell gets a wider column.
            written = plain(text)
            most = min(max(_WIDEST, len(written) / 25), _WIDEST_FOR_LONG_TEXT)
            wanted = min(1.06 * max(map(ems, written[:400].split("\n"))), most)
        widest = max(widest, wanted)
    return widest


def _shown_ems(value: Value) -> float:
    """Too narrow a column would show #### in place of its figures."""
    code = value.number_format.split(";")[0]
    if isinstance(value.stored, float):
        whole = f"{value.stored * (100 if '%' in code else 1):,.0f}"
        whole = "-" if "E+" in code else whole
        return 1.06 * ems(whole + code.replace("#,##0", "").replace('"', ""))
    names = code.lower().count("mmmm") + code.lower().count("dddd")
    return 0.66 * (len(code) + 5 * names)
