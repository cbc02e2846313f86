"""Telling a formula that each row of a table has from one that only stands beside that row."""

import re

from openpyxl.formula.translate import Translator

from sidekin.documents.editing.grid import Grid
from sidekin.documents.editing.references import Area, areas_in, position
from sidekin.documents.office_package import Element

_OWN_ROW = re.compile(r"\[@|\[#This Row\]")


class RowFormulas:
    def __init__(self, grid: Grid, edge: int) -> None:
        """`edge` is the table's last column. What lies beyond it may be something else."""
        self._edge = edge
        self._texts = {position(cell.get("r")): text for cell, text in grid.formulas()}

    def repeats(self, cell: Element) -> bool:
        """It is a copy of the one above or below it, or it works on the cells of its own row."""
        column, row = position(cell.get("r"))
        text = self._texts[column, row]
        above, below = (self._texts.get((column, row + step)) for step in (-1, 1))
        if (above and _copied_down(above) == text) or (below and _copied_down(text) == below):
            return True
        is_running = re.search(rf"\$\d+:\$?[A-Z]+{row}\b", text)
        is_own = any(x.top == x.bottom == row and x.left <= self._edge for x in _areas(text))
        return bool(is_own or is_running or _OWN_ROW.search(text))

    def is_aside(self, cell: Element) -> bool:
        """Such as a total beside the data."""
        column, row = position(cell.get("r"))
        if (column, row) not in self._texts or self.repeats(cell):
            return False
        return column > self._edge or any(
            x.top < x.bottom for x in _areas(self._texts[column, row])
        )

    def carries_on(self, row: Element) -> bool:
        """Whether it takes up a cell of the row above, as a running balance does."""
        for cell in filter(self.repeats, formula_cells(row)):
            column, number = position(cell.get("r"))
            unfixed = re.sub(r"\$\d+", "", self._texts[column, number])
            if any(area.top == area.bottom == number - 1 for area in _areas(unfixed)):
                return True
        return False


def formula_cells(row: Element) -> list[Element]:
    return [formula.getparent() for formula in row.iterfind("{*}c/{*}f")]


def _areas(formula: str) -> list[Area]:
    """Those on its own sheet."""
    return [area for sheet, area in areas_in(formula, "") if not sheet]


def _copied_down(formula: str) -> str:
    return str(Translator(f"={formula}", "A1").translate_formula("A2")[1:])
