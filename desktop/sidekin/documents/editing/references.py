"""The cells that a formula or a setting names, and how those names change when a row is added."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from openpyxl.utils import column_index_from_string, range_boundaries

_LAST_ROW, _LAST_COLUMN = 2**20, 2**14
_CELL = r"\$?[A-Z]{1,3}\$?\d+"
_REFERENCE = re.compile(
    r'"[^"]*"|(?<![\w.$\]])(?:(?P<sheet>\'(?:[^\']|\'\')+\'|[\w.]+)!)?'
    rf"(?P<area>{_CELL}(?::{_CELL})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?\d+:\$?\d+)(?![\w.(!\[])"
    r"|\[[^\]]*\](?:[\w.]+![$A-Z\d:]+)?"
)
# What is left of a formula without its references: a name, a table, or a reference worked out.
_INDIRECT = re.compile(r"INDIRECT\(|OFFSET\(|[!:]|(?<![\w.])(?!TRUE|FALSE)[^\W\d][\w.]*+(?!\()")


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def holds(self, column: int, row: int) -> bool:
        return self.left <= column <= self.right and self.top <= row <= self.bottom


def area_of(text: str) -> Area:
    left, top, right, bottom = range_boundaries(text)
    return Area(left or 1, top or 1, right or _LAST_COLUMN, bottom or _LAST_ROW)


def position(cell_name: str) -> tuple[int, int]:
    """The column and the row."""
    letters = cell_name.rstrip("0123456789")
    return column_index_from_string(letters), int(cell_name[len(letters) :])


def areas_in(formula: str, own_sheet: str) -> Iterator[tuple[str, Area]]:
    """Sheets' names are in lower case, since formulas match them in any."""
    for found in _REFERENCE.finditer(formula):
        if found["area"]:
            yield _sheet_of(found, own_sheet), area_of(found["area"])


def is_indirect(formula: str) -> bool:
    """Whether it may read cells that it does not name."""
    return "[" in formula or bool(_INDIRECT.search(_REFERENCE.sub(" ", formula)))


def with_row_added(
    formula: str, own_sheet: str, sheet: str, after: int, *, grows: bool, is_first: bool = False
) -> str:
    """Rows below `after` move down, and a column of cells that ends there may take in the new one.

    It does if it `grows` or its end is fixed with a $. So does one that begins just below, if the
    new row `is_first` in its table.
    """

    def moved(found: re.Match[str]) -> str:
        if not found["area"] or _sheet_of(found, own_sheet) != sheet.lower():
            return found[0]
        area, ends = area_of(found["area"]), found["area"].split(":")
        is_column = len(ends) == 2 and (area.top < area.bottom or area.left == area.right)
        is_fixed = re.search(r"\$\d+$", found["area"]) is not None
        takes_it = is_column and (grows or is_fixed)
        limits = (after + (is_first and takes_it), after - takes_it)
        ends = [_lowered(end, limit) for end, limit in zip(ends, limits, strict=False)]
        return found[0].removesuffix(found["area"]) + ":".join(ends)

    return _REFERENCE.sub(moved, formula)


def _lowered(end: str, after: int) -> str:
    return re.sub(r"\d+", lambda row: str(int(row[0]) + (after < int(row[0]) < _LAST_ROW)), end)


def _sheet_of(found: re.Match[str], own_sheet: str) -> str:
    return (found["sheet"] or own_sheet).strip("'").replace("''", "'").lower()
