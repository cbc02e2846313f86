"""The rows and cells of a sheet, and which of them may be changed."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from sidekin.core.errors import SidekinError
from sidekin.documents.editing.grid import Grid, cell_in
from sidekin.documents.editing.lines import (
    is_total,
    row_of,
    split_cells,
)
from sidekin.documents.editing.links import follow_label
from sidekin.documents.editing.new_rows import add_row, prepare_row
from sidekin.documents.editing.references import Area, area_of, areas_in, position
from sidekin.documents.editing.row_formulas import RowFormulas, formula_cells
from sidekin.documents.office_package import Element, drop, is_on

if TYPE_CHECKING:
    from sidekin.documents.editing.sheets import Workbook

# Of a table's column, or of a range that was given a name.
_SUM_BY_NAME = re.compile(r"(SUBTOTAL\(\d+,|SUM\()(\w*\[[^@#\[]|(?![A-Z]{1,3}\d+\))[\w.]+\))")


@dataclass(eq=False)
class SheetRow:
    book: "Workbook"
    grid: Grid
    element: Element
    shown: list[str]
    columns: list[int]
    """Those that hold anything, in any row."""
    is_heading: bool = False
    above: "SheetRow | None" = None
    below: "SheetRow | None" = None

    @property
    def number(self) -> int:
        return int(self.element.get("r"))

    @property
    def cells(self) -> list["SheetCell"]:
        """With one to spare, for a new column."""
        shown = self.shown + [""] * (self.columns[-1] + 1 - len(self.shown))
        return [SheetCell(self, column, text) for column, text in enumerate(shown, 1)]

    @property
    def texts(self) -> list["SheetCell"]:
        return [SheetCell(self, column, text) for column, text in enumerate(self.shown, 1) if text]

    def is_total(self) -> bool:
        texts = self.texts
        is_labelled = bool(texts) and is_total(texts[0].text)
        return is_labelled or (self.sums_above() and self.is_worked_out())

    def is_worked_out(self) -> bool:
        """It has formulas, and at most a label beside them."""
        derived = [each.is_derived for each in self.texts]
        return any(derived) and derived.count(False) < 2

    def typed_columns(self) -> set[int]:
        return _typed_columns(self.element, table_edge(self.columns))

    def rows_read(self) -> set[int]:
        """Those of the single cells that its formulas use."""
        formulas = (each.text or "" for each in self.element.iterfind("{*}c/{*}f"))
        areas = (each for formula in formulas for each in areas_in(formula, ""))
        return {area.top for sheet, area in areas if not sheet and area.top == area.bottom}

    def waiting_row(self, formulas: RowFormulas) -> Element | None:
        """The next row, if its formulas were filled in ahead and nothing is typed there yet."""
        row, edge = self.grid.rows.get(self.number + 1), table_edge(self.columns)
        if row is None or _typed_columns(row, edge):
            return None
        cells = [cell for cell in formula_cells(row) if position(cell.get("r"))[0] <= edge]
        has_room = self.typed_columns() - {position(cell.get("r"))[0] for cell in cells}
        return row if cells and has_room and all(map(formulas.repeats, cells)) else None

    def sums_above(self) -> bool:
        for formula in self.element.iterfind("{*}c/{*}f"):
            column, text = position(formula.getparent().get("r"))[0], formula.text or ""
            for sheet, area in areas_in(text, ""):
                is_above = not sheet and area.bottom < self.number and ":" in text
                if is_above and area.left <= column <= area.right:
                    return True
            if _SUM_BY_NAME.match(text):
                return True
        return False

    def add_after(self, typed: str) -> "SheetRow":
        _check_unprotected(self.grid)
        book, columns = self.book, self.columns
        formulas, below = RowFormulas(self.grid, table_edge(columns)), self.below
        if (element := self.waiting_row(formulas)) is not None:
            prepare_row(
                self.grid, element, None if self.is_heading else self.element, table_edge(columns)
            )
        elif below and not below.is_total() and formulas.carries_on(below.element):
            raise SidekinError("The next row's formulas would skip a new one here. Add it last.")
        else:
            element = add_row(
                self.grid, book.grids, self.number, formulas, is_first=self.is_heading
            )
        row = SheetRow(book, self.grid, element, [] if self.is_heading else self.shown, columns)
        row.fill(typed)
        return row

    def add_before(self, typed: str) -> "SheetRow":
        if self.above is None or self.above.number + 1 < self.number:
            raise SidekinError("A row can be added only below another, so give that one as old.")
        return self.above.add_after(typed)

    def fill(self, typed: str) -> None:
        """A cell that is given nothing keeps the formula of its column."""
        width, cells = len(self.columns), split_cells(typed, len(self.columns))
        for column in range(1, self.columns[-1]):  # As it is read, a row has the unused ones too.
            at = sum(each < column for each in self.columns)
            if column not in self.columns and len(cells) > width and not cells[at]:
                del cells[at]
        for column, text in zip(self.columns, row_of(cells, width), strict=True):
            cell = cell_in(self.element, column)
            self.book.changed.append((self.grid, cell))
            if text:
                above = self.cells[column - 1].text
                self.book.values.store(cell, text, "" if above.startswith("=") else above)

    def remove(self) -> None:
        """Its values are cleared and nothing moves, so no formula loses what it points at."""
        for cell in self.texts:
            if not cell.is_derived:
                cell.rewrite("")


@dataclass
class SheetCell:
    row: SheetRow
    column: int
    text: str

    @property
    def is_derived(self) -> bool:
        return cell_in(self.row.element, self.column).find("{*}f") is not None

    def rewrite(self, text: str) -> None:
        book, grid, at = self.row.book, self.row.grid, (self.column, self.row.number)
        _check_unprotected(grid)
        cell = cell_in(self.row.element, self.column)
        blocks = grid.root.iterfind(".//{*}f[@t='array']")
        if self.is_derived or any(area_of(each.get("ref")).holds(*at) for each in blocks):
            raise SidekinError(f"{cell.get('r')} is a formula's result, so change what it uses.")
        for merged in grid.root.iter("{*}mergeCell"):
            if (area := area_of(merged.get("ref"))).holds(*at) and area[:2] != at:
                raise SidekinError("That cell is merged with another, so it cannot hold text.")
        like = self.text
        for table in grid.related("table"):
            if (area := area_of(table.get("ref"))).holds(*at) and self._relabel(table, area, text):
                like = "1"  # A table's labels are text, even those that are years.
        book.values.store(cell, text.strip(), like)
        book.changed.append((grid, cell))
        for link in grid.root.findall(f"{{*}}hyperlinks/{{*}}hyperlink[@ref='{cell.get('r')}']"):
            link.attrib.pop("display", None)  # LibreOffice would show it for the cell's text.
            follow_label(grid.package, grid.part, [link], self.text, text.strip())
            if not text.strip():
                drop(link if len(link.getparent()) > 1 else link.getparent())

    def _relabel(self, table: Element, area: Area, text: str) -> bool:
        """An Excel table repeats its labels, and is taken for damaged if they differ."""
        columns = table.findall("{*}tableColumns/{*}tableColumn")
        column, text = columns[self.column - area.left], text.strip()
        if self.row.number == area.bottom and column.get("totalsRowLabel"):
            column.set("totalsRowLabel", text)
            return True
        if self.row.number != area.top or table.get("headerRowCount") == "0":
            return False
        others = {each.get("name").lower() for each in columns if each is not column}
        if not text or "\n" in text or text.lower() in others:
            raise SidekinError("Each column of that table needs a one-line heading of its own.")
        used = f"[{column.get('name')}]".lower()
        if any(used in x.lower() for grid in self.row.book.grids for _, x in grid.formulas()):
            raise SidekinError(
                "Formulas use that heading, so rename it in your spreadsheet program."
            )
        column.set("name", text)
        return True


def table_edge(columns: list[int]) -> int:
    """The table's last column: the one before the first gap, unless that parts only its labels."""
    gaps = (left for left, right in pairwise(columns[1:]) if right > left + 1)
    return next(gaps, max(columns, default=0))


def _typed_columns(row: Element, edge: int) -> set[int]:
    typed = (cell for cell in row.iterfind("{*}c") if len(cell) and cell.find("{*}f") is None)
    return {column for cell in typed if (column := position(cell.get("r"))[0]) <= edge}


def _check_unprotected(grid: Grid) -> None:
    if any(is_on(each.get("sheet")) for each in grid.root.findall("{*}sheetProtection")):
        raise SidekinError(f"The sheet {grid.name} is protected, so lift that first.")
