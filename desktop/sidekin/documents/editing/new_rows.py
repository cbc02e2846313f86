"""Making room for a row in a sheet, so that all that points at the sheet still fits."""

import re
from functools import partial

from openpyxl.formula.translate import Translator
from openpyxl.utils import get_column_letter

from sidekin.core.errors import SidekinError
from sidekin.documents.editing.grid import Grid, cell_in
from sidekin.documents.editing.references import area_of, position, with_row_added
from sidekin.documents.editing.row_formulas import RowFormulas, formula_cells
from sidekin.documents.office_package import Element, make, tag_of

_FORMULAS = ("{*}f", "{*}formula", "{*}formula1", "{*}formula2", "{*}definedName", "{*}sqref")
_KEEP_THEIR_SIZE = ("mergeCell", "hyperlink", "f", "selection")
_ROW_LOOK = ("s", "customFormat", "ht", "customHeight", "outlineLevel")


def add_row(
    grid: Grid, grids: list[Grid], after: int, formulas: RowFormulas, *, is_first: bool
) -> Element:
    """An empty row below row `after`, with its look and formulas unless that is the heading."""
    _check_movable(grid, after)
    _loosen_formulas(grid, grids)
    model = grid.rows[after]
    asides = [*filter(formulas.is_aside, formula_cells(model))]
    _move_references(grid, grids, after, is_first, asides)
    for number, row in grid.rows.items():
        if number > after:
            row.set("r", str(number + 1))
            for cell in row.iterfind("{*}c"):
                cell.set("r", _name(cell, number + 1))
    look = {key: value for key, value in model.items() if key in _ROW_LOOK and not is_first}
    added = make(model, "row", r=str(after + 1), **look)
    if not is_first:
        left_out = [*asides, *map(_label_of, asides)]
        kept = (cell for cell in model.iterfind("{*}c") if cell not in left_out)
        added.extend(_cell_like(cell, _name(cell, after + 1)) for cell in kept)
        _repeat_merges(grid, after)
    model.addnext(added)
    del grid.rows
    _lower_drawings(grid, after)
    return added


def prepare_row(grid: Grid, row: Element, model: Element | None, edge: int) -> None:
    """For a row that was waiting with its formulas. Its plain cells take the model's look."""
    _loosen_formulas(grid, [grid])
    for cell in () if model is None else model.iterfind("{*}c[@s]"):
        column = position(cell.get("r"))[0]
        if column <= edge and cell_in(row, column).get("s", "0") == "0":
            cell_in(row, column).set("s", cell.get("s"))


def _name(cell: Element, row: int) -> str:
    return f"{get_column_letter(position(cell.get('r'))[0])}{row}"


def _cell_like(model: Element, name: str) -> Element:
    cell = make(model, "c", r=name, s=model.get("s", "0"))
    formula = model.find("{*}f")
    if formula is not None and formula.text and formula.get("ref") is None:
        cell.append(make(model, "f"))
        cell[0].text = Translator(f"={formula.text}", model.get("r")).translate_formula(name)[1:]
    return cell


def _label_of(cell: Element) -> Element | None:
    """The cell before it, if an empty one parts that from the table."""
    column = position(cell.get("r"))[0]
    filled = {position(each.get("r"))[0]: each for each in cell.getparent() if len(each)}
    return None if column - 2 in filled or column < 3 else filled.get(column - 1)


def _repeat_merges(grid: Grid, after: int) -> None:
    for merges in grid.root.findall("{*}mergeCells"):
        for ref in [each.get("ref") for each in merges]:
            if area_of(ref).top == area_of(ref).bottom == after:
                merges.append(make(merges, "mergeCell", ref=re.sub(r"\d+", str(after + 1), ref)))
                merges.set("count", str(len(merges)))


def _check_movable(grid: Grid, after: int) -> None:
    notes = [note for part in grid.related("comments") for note in part.iter("{*}comment")]
    pivots = [place for part in grid.related("pivotTable") for place in part.iter("{*}location")]
    is_in_the_way = any(area_of(each.get("ref")).bottom > after for each in (*notes, *pivots))
    blocks = (*grid.root.iter("{*}mergeCell"), *grid.root.iterfind(".//{*}f[@t='array']"))
    areas = (area_of(each.get("ref")) for each in blocks)
    if is_in_the_way or any(area.top <= after < area.bottom for area in areas):
        raise SidekinError(
            "A row cannot be added there without disturbing a comment, a pivot table or joined "
            "cells, so add it in your spreadsheet program."
        )


def _loosen_formulas(grid: Grid, grids: list[Grid]) -> None:
    """So that one can be moved, changed or replaced without harm to the others."""
    for each in grids:
        for cell, text in [*each.formulas()]:
            formula = cell.find("{*}f")
            if formula.get("t") == "shared" and (each is grid or "!" in text):
                formula.text = text
                for key in ("t", "si", "ref"):
                    formula.attrib.pop(key, None)
    # It lists the formulas by their old addresses, and Excel makes a new one.
    for part in grid.package.related(grid.package.main, "calcChain"):
        grid.package.remove(part, grid.package.main)


def _move_references(
    grid: Grid, grids: list[Grid], after: int, is_first: bool, asides: list[Element]
) -> None:
    package = grid.package
    moved = partial(with_row_added, sheet=grid.name, after=after, is_first=is_first)
    charts = [name for name in package.names if name.startswith("xl/charts/chart")]
    holders = [(each.root, each.name) for each in grids]
    holders += [(package.root(part), "") for part in (package.main, *charts)]
    for root, own_sheet in holders:
        for formula in root.iter(*_FORMULAS):
            # A running total in the row above must not take in the new row.
            cell = formula.getparent()
            is_running = cell.getparent() is grid.rows[after] and cell not in asides
            if formula.text:
                formula.text = moved(formula.text, own_sheet, grows=not is_running)
    caches = (name for name in package.names if name.startswith("xl/pivotCache/pivotCacheDef"))
    sources = (each for part in caches for each in package.root(part).iter("{*}worksheetSource"))
    own = [each for each in sources if each.get("sheet") == grid.name]
    for root in (grid.root, *grid.related("table"), *own):
        for element in root.xpath("descendant-or-self::*[@ref or @sqref]"):
            key = "ref" if element.get("ref") else "sqref"
            if element.get(key):
                grows = tag_of(element) not in _KEEP_THEIR_SIZE
                element.set(key, moved(element.get(key), grid.name, grows=grows))


def _lower_drawings(grid: Grid, after: int) -> None:
    """Their rows are counted from 0."""
    for drawing in grid.related("drawing"):
        for start in drawing.iterfind(".//{*}from/{*}row"):
            if int(start.text) >= after:
                for row in start.getparent().getparent().iterfind("*/{*}row"):
                    row.text = str(int(row.text) + 1)
