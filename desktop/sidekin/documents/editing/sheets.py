"""Where a workbook keeps its rows, and where more of them go."""

from itertools import dropwhile, pairwise

from sidekin.core.errors import SidekinError
from sidekin.documents.cells import Figure, Sheet
from sidekin.documents.editing.grid import Grid
from sidekin.documents.editing.lines import STALE_TOTAL, Placed, add_below, split_cells
from sidekin.documents.editing.references import area_of
from sidekin.documents.editing.row_formulas import RowFormulas
from sidekin.documents.editing.sheet_rows import SheetRow, table_edge
from sidekin.documents.editing.stale import clear_results
from sidekin.documents.editing.values import Values
from sidekin.documents.office_package import Element, Package, make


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
        edge = table_edge(rows[0].columns)
        rows = [row for row in rows if any(row.shown[:edge])]
        # A remark below a table has one cell, and a total has to stay last.
        entries = [row for row in rows if sum(map(bool, row.shown)) > 1] or rows
        totals = _closing(entries)
        last = entries[-1 - len(totals)]
        for row in rows[rows.index(last) + 1 :]:
            if row.number == last.number + 1 and not row.is_total() and not totals:
                last = row
        filled = next((row for row in rows[rows.index(last) :: -1] if row.typed_columns()), last)
        if filled.waiting_row(RowFormulas(grid, edge)) is not None:
            last = filled
        is_typed = any(row.is_total() and not row.is_worked_out() for row in totals[1:])
        if totals and (is_typed or not totals[0].sums_above()):
            self.remarks.append(STALE_TOTAL)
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
        if heading and any(
            isinstance(cell, Figure) for cell in heading.cells[: table_edge(columns)]
        ):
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


def _closing(entries: list[SheetRow]) -> list[SheetRow]:
    """The total at the end, with what is worked out below it, such as tax, and what that uses."""
    last, used = list[SheetRow](), set[int]()
    for row in entries[:0:-1]:
        if row.is_total() or row.is_worked_out():
            used |= row.rows_read()
        elif row.number not in used:
            break
        last.insert(0, row)
    return [*dropwhile(lambda row: not row.is_total(), last)]


def _columns(sheet: Sheet) -> list[int]:
    return sorted({at for row in sheet.rows for at, text in enumerate(row.cells, 1) if text})


def _spare_columns(sheet: Sheet, typed: str) -> int:
    width = len(_columns(sheet))
    return width - len(split_cells(typed, max(width, 2)))
