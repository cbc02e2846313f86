"""Clearing the saved results that an edit has outdated, for the spreadsheet to work out again."""

from sidekin.documents.editing.grid import Grid
from sidekin.documents.editing.references import Area, area_of, areas_in, is_indirect, position
from sidekin.documents.office_package import Element, drop, make, tag_of

MOST_TRACED = 2000
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


def clear_results(grids: list[Grid], changed: list[tuple[Grid, Area]]) -> bool:
    """Whether there were any. A formula that cannot be traced counts as outdated."""
    formulas = [(grid, cell, text) for grid in grids for cell, text in grid.formulas()]
    waiting, stale = [], []
    for grid, cell, text in formulas:
        is_new = cell.find("{*}v") is None
        if len(formulas) > MOST_TRACED or is_new or not text or is_indirect(text):
            stale.append((grid, cell))
        else:
            waiting.append((grid, cell, [*areas_in(text, grid.name)]))
    unfollowed = [*changed, *((grid, _filled_by(cell)) for grid, cell in stale)]
    while unfollowed and waiting:
        source, area = unfollowed.pop()
        sheet, unaffected = source.name.lower(), []
        for grid, cell, reads in waiting:
            if any(name == sheet and _overlap(area, each) for name, each in reads):
                stale.append((grid, cell))
                unfollowed.append((grid, _filled_by(cell)))
            else:
                unaffected.append((grid, cell, reads))
        waiting = unaffected
    for grid, cell in stale:
        _clear(grid, cell)
    if stale:
        _calculate_on_opening(grids[0].package.root(grids[0].package.main))
    return bool(stale)


def _filled_by(cell: Element) -> Area:
    formula = cell.find("{*}f")
    is_block = formula.get("t") in ("array", "dataTable")
    return area_of(formula.get("ref") if is_block else cell.get("r"))


def _overlap(one: Area, other: Area) -> bool:
    corner = max(one.left, other.left), max(one.top, other.top)
    return one.holds(*corner) and other.holds(*corner)


def _clear(grid: Grid, first: Element) -> None:
    area, cells = _filled_by(first), [first]
    if area[:2] != area[2:]:
        rows = (row for number, row in grid.rows.items() if area.top <= number <= area.bottom)
        everything = (cell for row in rows for cell in row.iterfind("{*}c"))
        cells = [cell for cell in everything if area.holds(*position(cell.get("r")))]
    for cell in cells:
        drop(*cell.findall("{*}v"))
        cell.attrib.pop("t", None)


def _calculate_on_opening(book: Element) -> None:
    if (settings := book.find("{*}calcPr")) is None:
        before = [child for child in book if tag_of(child) in _BEFORE_CALCULATION]
        before[-1].addnext(settings := make(book, "calcPr"))
    settings.set("fullCalcOnLoad", "1")
