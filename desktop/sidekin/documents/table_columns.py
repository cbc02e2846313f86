"""A column read as numbers or dates, by the convention that all its cells follow."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import islice

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.documents import table_dates, table_numbers
from sidekin.documents.cells import UNSAVED_FORMULA
from sidekin.documents.table_dates import ANY_ORDER, ORDERS
from sidekin.documents.table_numbers import Amount

_BLANKS = {"", "-", "–", "—", "--"}
_SAMPLE_CELLS = 200


@dataclass
class Conventions:
    """What the caller said about the file, and what they are told in return."""

    decimal: str = ""
    date_order: str = ""
    notes: list[str] = field(default_factory=list)


def is_blank(cell: str) -> bool:
    return cell in _BLANKS


def kind_of(cells: Iterable[str]) -> str:
    """Whether most of the first cells are a "date", a "number" or "text"."""
    sample = list(islice((cell for cell in cells if not is_blank(cell)), _SAMPLE_CELLS))
    for kind, test in (("date", table_dates.is_date), ("number", table_numbers.is_number)):
        if sum(map(test, sample)) * 2 > len(sample):
            return kind
    return "text"


@dataclass
class Column:
    """Rows are given by their index. A blank cell reads as None, and a wrong one raises."""

    name: str
    cells: list[str]
    lines: list[int]
    conventions: Conventions

    @cached_property
    def kind(self) -> str:
        return kind_of(self.cells)

    def label(self, row: int) -> str:
        """The name of the group that the row falls in."""
        return str(self.day(row) or "") if self.kind == "date" else self.cells[row]

    def amount(self, row: int) -> Amount | None:
        options = self.readings[row]
        if not options:
            self._refuse_unless_blank(row, "a number")
            return None
        amount = options[0]
        if len(options) > 1:
            if not self.decimal_mark:
                raise SidekinError(
                    f"{self.cite(row)} could be {options[0].value} or {options[1].value}. "
                    'Give decimal="." for the first, or decimal="," for the second.'
                )
            amount = options[self.decimal_mark == ","]
        if amount.side:
            size = amount.value.copy_abs()
            return amount._replace(value=size.copy_negate() if amount.side == self._minus else size)
        return amount

    def has_amount(self, row: int) -> bool:
        return bool(self.readings[row])

    def day(self, row: int) -> date | None:
        options = self._dates[self.cells[row]]
        found = options.get(ANY_ORDER) or options.get(self.date_order)
        if found is None:
            if len(self.cells[row]) == 5 and self.cells[row].isdecimal():
                raise SidekinError(
                    f"{self.cite(row)} looks like a spreadsheet's day number. "
                    "Give the column a date format there, and save it again."
                )
            self._refuse_unless_blank(row, ORDERS[self.date_order] if options else "a date")
        return found

    def cite(self, row: int) -> str:
        return f'Line {self.lines[row]}: "{shorten(self.cells[row])}" in {self.name}'

    @cached_property
    def decimal_mark(self) -> str:
        return table_numbers.decimal_mark(self.readings) or self.conventions.decimal

    @cached_property
    def date_order(self) -> str:
        unclear = {
            cell: options
            for cell, options in self._dates.items()
            if options and ANY_ORDER not in options
        }
        if self.conventions.date_order or not unclear:
            return self.conventions.date_order or "ymd"
        order = self._deduce_order(unclear)
        self.conventions.notes.append(f"{self.name} was read as {ORDERS[order]}.")
        return order

    def _deduce_order(self, unclear: dict[str, dict[str, date]]) -> str:
        possible = [order for order in ORDERS if all(order in dates for dates in unclear.values())]
        if not possible:
            usual = max(ORDERS, key=lambda order: sum(order in dates for dates in unclear.values()))
            odd = next(cell for cell, dates in unclear.items() if usual not in dates)
            raise SidekinError(
                f"{self.cite(self.cells.index(odd))} is not {ORDERS[usual]}, as others there are. "
                "Write the dates one way in the file."
            )
        if "dmy" in possible and "mdy" in possible:
            for cell, dates in unclear.items():
                if dates["dmy"] != dates["mdy"]:
                    raise SidekinError(
                        f"{self.cite(self.cells.index(cell))} could be {dates['dmy']} or "
                        f'{dates["mdy"]}. Give date_order="dmy" for the first, or "mdy" for the '
                        "second."
                    )
        return possible[0]

    @cached_property
    def readings(self) -> list[tuple[Amount, ...]]:
        return list(map(table_numbers.readings, self.cells))

    @cached_property
    def _dates(self) -> dict[str, dict[str, date]]:
        return {cell: table_dates.readings(cell) for cell in dict.fromkeys(self.cells)}

    @cached_property
    def _minus(self) -> str:
        """The side that is negative. A card statement marks only its credits, against the rest."""
        amounts = [options[0] for options in self.readings if options]
        unmarked = [amount.value for amount in amounts if not amount.side]
        has_debits = any(amount.side == "DR" for amount in amounts)
        side = "CR" if not has_debits and any(unmarked) and min(unmarked) >= 0 else "DR"
        self.conventions.notes.append(f"In {self.name}, {side} counts as negative.")
        return side

    def _refuse_unless_blank(self, row: int, wanted: str) -> None:
        cell = self.cells[row]
        if cell.endswith(UNSAVED_FORMULA):
            raise SidekinError(
                f"Line {self.lines[row]}: {self.name} is a formula with no saved value. "
                "Open the file in a spreadsheet program and save it."
            )
        if not is_blank(cell):
            raise SidekinError(
                f"{self.cite(row)} is not {wanted}. Correct it in the file, or leave it out "
                f'with the condition "{self.name} != {shorten(cell)}".'
            )
