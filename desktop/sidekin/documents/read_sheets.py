"""The sheets of an Excel workbook, new (XLSX) or old (XLS)."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import timedelta
from typing import Any

from sidekin.documents.cells import UNSAVED_FORMULA, Row, Sheet, show_cell
from sidekin.documents.kinds import LARGEST_BYTES, locked, too_large
from sidekin.documents.text import table_row

MOST_CELLS = 1_000_000
_CELL_WITH_CONTENT = re.compile(rb"</(?:\w+:)?c>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')

_Grid = tuple[str, bool, Iterable[list[str]]]
"""A sheet's name, whether it is hidden, and all its rows."""


def workbook_text(name: str, data: bytes) -> str:
    return "\n\n".join(
        f"[Sheet: {sheet.name}]\n"
        + "(Hidden sheet.)\n" * sheet.hidden
        + ("\n".join(table_row(row.cells) for row in sheet.rows) or "(Empty sheet.)")
        for sheet in read_workbook(name, data)
    )


def read_workbook(name: str, data: bytes) -> list[Sheet]:
    sheets, size = [], 0
    for title, hidden, grid in (_new_grids if data.startswith(b"PK") else _old_grids)(name, data):
        rows = []
        for line, cells in enumerate(grid, 1):
            # A small file can repeat one long text, or put its cells very far apart.
            size += 1 + len(cells) + sum(map(len, cells))
            if size > LARGEST_BYTES:
                raise too_large(name, f"{LARGEST_BYTES // 2**20} MB of text")
            if any(cells):
                rows.append(Row(line, cells))
        sheets.append(Sheet(title, rows, hidden))
    return sheets


def _check_size(name: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise too_large(name, f"{MOST_CELLS:,} cells")


def _new_grids(name: str, data: bytes) -> Iterator[_Grid]:
    from openpyxl import load_workbook

    # It warns of features that it would lose on saving, and nothing is saved here.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    has_formulas, never_calculated = _survey(name, data)
    with (
        closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as values,
        closing(load_workbook(io.BytesIO(data), read_only=True) if has_formulas else values) as raw,
    ):
        for sheet in values.worksheets:
            rows = _new_rows(sheet, raw[sheet.title], never_calculated)
            yield sheet.title, sheet.sheet_state != "visible", rows


def _survey(name: str, data: bytes) -> tuple[bool, bool]:
    """Whether there are formulas, and whether no spreadsheet has worked them out yet."""
    cells, has_formulas, never_calculated = 0, False, False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for path in archive.namelist():
            if path.startswith("xl/worksheets/"):
                markup = archive.read(path)
                cells += sum(1 for _ in _CELL_WITH_CONTENT.finditer(markup))
                _check_size(name, cells)
                has_formulas = has_formulas or bool(_FORMULA.search(markup))
            elif path == "xl/workbook.xml":
                never_calculated = bool(_NEVER_CALCULATED.search(archive.read(path)))
    return has_formulas, never_calculated


def _new_rows(values: Any, formulas: Any, never_calculated: bool) -> Iterator[list[str]]:
    """openpyxl gives a cell's value or its formula, never both, so two readings go side by side."""
    # Some programs state a sheet's size wrongly, and rows would be cut off.
    values.reset_dimensions()
    formulas.reset_dimensions()
    formula_rows = None if formulas is values else formulas.iter_rows()
    for row in values.iter_rows():
        cells = [
            "" if cell.value is None else show_cell(cell.value, cell.number_format) for cell in row
        ]
        for index, source in enumerate(next(formula_rows) if formula_rows else ()):
            cell = row[index]
            # Programs that cannot calculate save nothing, or a 0. A result of "" has type "str".
            missing = cell.value is None and cell.data_type != "str"
            if source.data_type == "f" and (missing or (never_calculated and cell.value == 0)):
                cells[index] = f"{getattr(source.value, 'text', source.value)} {UNSAVED_FORMULA}"
        yield cells


def _old_grids(name: str, data: bytes) -> Iterator[_Grid]:
    import xlrd  # type: ignore[import-untyped]

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise locked(name) from None
        raise

    def show(cell: Any) -> str:
        value = cell.value
        style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        number_format = style.format_str or "" if style else ""
        if cell.ctype == xlrd.XL_CELL_DATE and "[h" in number_format.lower():
            value = timedelta(days=value)
        elif cell.ctype == xlrd.XL_CELL_DATE and 0 <= value < 2958466:  # The year 10000.
            moment = xlrd.xldate_as_datetime(value, book.datemode)
            value = moment.time() if value < 1 else moment
        elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
            value = bool(value)
        elif cell.ctype == xlrd.XL_CELL_ERROR:
            value = xlrd.error_text_from_code[value]
        return show_cell(value, number_format)

    _check_size(name, sum(sum(map(sheet.row_len, range(sheet.nrows))) for sheet in book.sheets()))
    for sheet in book.sheets():
        yield sheet.name, bool(sheet.visibility), (list(map(show, row)) for row in sheet.get_rows())
