"""The XML of one worksheet, by row and column."""

from collections.abc import Iterator
from functools import cached_property

from openpyxl.formula.translate import Translator
from openpyxl.utils import get_column_letter

from sidekin.documents.editing.references import position
from sidekin.documents.office_package import Element, Package, make


class Grid:
    def __init__(self, package: Package, name: str, part: str) -> None:
        self.package, self.name, self.part = package, name, part

    @cached_property
    def root(self) -> Element:
        """Every row and cell is given its address, which the format lets a program leave out."""
        root, number = self.package.root(self.part), 0
        for row in root.iterfind("{*}sheetData/{*}row"):
            number, column = int(row.get("r", number + 1)), 0
            row.set("r", str(number))
            for cell in row.iterfind("{*}c"):
                if cell.get("r") is None:
                    cell.set("r", f"{get_column_letter(column + 1)}{number}")
                column = position(cell.get("r"))[0]
        return root

    @cached_property
    def rows(self) -> dict[int, Element]:
        return {int(row.get("r")): row for row in self.root.iterfind("{*}sheetData/{*}row")}

    def related(self, *kinds: str) -> list[Element]:
        return self.package.roots(self.part, *kinds)

    def formulas(self) -> Iterator[tuple[Element, str]]:
        """Each cell that has one, with its text even where that is shared with another cell."""
        masters = {}
        for formula in self.root.iterfind("{*}sheetData/{*}row/{*}c/{*}f"):
            cell, text = formula.getparent(), formula.text or ""
            if formula.get("t") == "shared" and text:
                masters[formula.get("si")] = Translator(f"={text}", cell.get("r"))
            elif formula.get("t") == "shared":
                text = masters[formula.get("si")].translate_formula(cell.get("r"))[1:]
            yield cell, text


def cell_in(row: Element, column: int) -> Element:
    """It is made if it is not there."""
    cells = row.findall("{*}c")
    index = sum(position(cell.get("r"))[0] < column for cell in cells)
    name = f"{get_column_letter(column)}{row.get('r')}"
    if index < len(cells) and cells[index].get("r") == name:
        return cells[index]
    row.attrib.pop("spans", None)
    row.insert(index, cell := make(row, "c", r=name))
    return cell
