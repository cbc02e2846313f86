"""The rows and cells of a workbook, and which of them may be changed."""

import re
from dataclasses import dataclass
from itertools import dropwhile, pairwise, takewhile

from sidekin.core.errors import SidekinError
from sidekin.documents.cells import Figure, Sheet
from sidekin.documents.editing.grid import Grid, cell_in
from sidekin.documents.editing.lines import Placed, add_below, is_total, row_of, split_cells
from sidekin.documents.editing.new_rows import add_row
from sidekin.documents.editing.package import Element, Package, is_on, make
from sidekin.documents.editing.references import Area, area_of, areas_in, position
from sidekin.documents.editing.stale import clear_results
from sidekin.documents.editing.values import Values


class Workbook:
    def __init__(self, package: Package, sheets: list[Sheet]) -> None:
        """`sheets` is how it reads, so that a passage is looked for in the very same text."""
        pointers = package.root(package.main).iterfind("{*}sheets/{*}sheet")
        parts = {each.get("name"): package.target(package.main, each) for each in pointers}
        self._sheets = [(sheet, Grid(package, sheet.name, parts[sheet.name])) for sheet in sheets]
        self.grids = [grid for _, grid in self._sheets]
        self.values = Values(package)
        self.changed: list[tuple[Grid, Element]] = []
        self.remarks: list[str] = []

    def lines(self) -> list[Placed]:
        return [
            Placed(row, f"Sheet: {sheet.name}")
            for sheet, grid in self._sheets
            for row in self._rows(sheet, grid)
        ]

    def append(self, typed: list[str], place: str) -> None:
        sheet, grid = self._sheet_for(typed[0], place)
        rows = self._rows(sheet, grid)
        if not rows:
            width = max(len(split_cells(each, 2)) for each in typed)
            if 1 not in grid.rows:
                grid.root.find("{*}sheetData").insert(0, make(grid.root, "row", r="1"))
                del grid.rows
            first = SheetRow(self, grid, grid.rows[1], [""] * width, [*range(1, width + 1)], True)
            first.fill(typed[0])
            add_below(first, typed[1:])
            return
        # A remark below a table has one cell, and a total has to stay last.
        entries = [row for row in rows if sum(map(bool, row.shown)) > 1] or rows
        totals = _closing(entries)
        last = entries[-1 - len(totals)]
        for row in rows[rows.index(last) + 1 :]:
            if row.number == last.number + 1 and not row.is_total() and not totals:
                last = row
        is_typed = any(row.is_total() and not row.is_worked_out() for row in totals[1:])
        if totals and (is_typed or not totals[0].sums_above()):
            self.remarks.append("The total does not take in the new row, so correct it too.")
        add_below(last, typed)

    def finish(self) -> str:
        changed = [(grid, area_of(cell.get("r"))) for grid, cell in self.changed]
        if changed and clear_results(self.grids, changed):
            self.remarks.append("Its formulas are worked out again when it is next opened.")
        return " ".join(dict.fromkeys(self.remarks))

    def _rows(self, sheet: Sheet, grid: Grid) -> list["SheetRow"]:
        columns = _columns(sheet)
        wide = (row for row in sheet.rows if sum(map(bool, row.cells)) > 1)
        heading = next(wide, None) or next(iter(sheet.rows), None)
        if heading and any(isinstance(cell, Figure) for cell in heading.cells):
            heading = None
        rows = [
            SheetRow(self, grid, grid.rows[row.line], row.cells, columns, row is heading)
            for row in sheet.rows
        ]
        for above, below in pairwise(rows):
            above.below, below.above = below, above
        return rows

    def _sheet_for(self, typed: str, place: str) -> tuple[Sheet, Grid]:
        found = [each for each in self._sheets if place == f"Sheet: {each[0].name}"]
        if not place:
            found = [each for each in self._sheets if not each[0].hidden]
            found = [each for each in found if each[0].rows] or found[:1]
            spare = [(_spare_columns(each[0], typed), each) for each in found]
            exact = [each for columns, each in spare if columns == 0]
            found = exact or [each for columns, each in spare if columns > 0] or found
        if len(found) != 1:
            names = " or ".join(f"[Sheet: {sheet.name}]" for sheet, _ in found or self._sheets)
            raise SidekinError(f"Say which sheet, by beginning new with the line {names}.")
        return found[0]


@dataclass(eq=False)
class SheetRow:
    book: Workbook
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

    def reads_row(self, number: int) -> bool:
        """By a cell of its own, as a running balance does."""
        formulas = (each.text or "" for each in self.element.iterfind("{*}c/{*}f"))
        areas = (each for formula in formulas for each in areas_in(formula, ""))
        return any(not sheet and area.top == area.bottom == number for sheet, area in areas)

    def sums_above(self) -> bool:
        for formula in self.element.iterfind("{*}c/{*}f"):
            column, text = position(formula.getparent().get("r"))[0], formula.text or ""
            for sheet, area in areas_in(text, ""):
                is_above = not sheet and area.bottom < self.number and ":" in text
                if is_above and area.left <= column <= area.right:
                    return True
            if re.match(r"(SUBTOTAL\(\d+,|SUM\()\w*\[[^@#\[]", text):
                return True
        return False

    def add_after(self, typed: str) -> "SheetRow":
        _check_unprotected(self.grid)
        book, columns = self.book, self.columns
        element = add_row(self.grid, book.grids, self.number, is_first=self.is_heading)
        if self.below and not self.below.is_total() and self.below.reads_row(self.number):
            raise SidekinError("The next row's formulas would skip a new one here. Add it last.")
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


def _closing(entries: list[SheetRow]) -> list[SheetRow]:
    """The total at the end, with what is worked out below it, such as tax."""
    last = [*takewhile(lambda row: row.is_total() or row.is_worked_out(), entries[:0:-1])][::-1]
    return [*dropwhile(lambda row: not row.is_total(), last)]


def _columns(sheet: Sheet) -> list[int]:
    return sorted({at for row in sheet.rows for at, text in enumerate(row.cells, 1) if text})


def _spare_columns(sheet: Sheet, typed: str) -> int:
    width = len(_columns(sheet))
    return width - len(split_cells(typed, max(width, 2)))


def _check_unprotected(grid: Grid) -> None:
    if any(is_on(each.get("sheet")) for each in grid.root.findall("{*}sheetProtection")):
        raise SidekinError(f"The sheet {grid.name} is protected, so lift that first.")
