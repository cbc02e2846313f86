"""The text of an answer about a table: its rows, its total, or a total for each group."""

from collections import defaultdict
from decimal import Decimal
from typing import Any, NamedTuple

from sidekin.core.wording import counted, shorten
from sidekin.documents.table_columns import Column
from sidekin.documents.table_layout import Table
from sidekin.documents.table_money import common_unit, currency_column, direction_column
from sidekin.documents.text import fold, label_key, table_row

_WIDEST_CELL = 120
_FIGURES = ("sum", "count", "average", "min", "max")


class Summary(NamedTuple):
    size: Decimal
    """What groups are ranked by."""
    figures: list[str]


def list_rows(table: Table, rows: list[int], limit: int) -> list[str]:
    lines = [table_row(["line", *(column.name for column in table.columns)])]
    for row in rows[:limit]:
        cells = (shorten(column.cells[row], _WIDEST_CELL) for column in table.columns)
        lines.append(table_row([str(table.rows[row].line), *cells]))
    if len(rows) > limit:
        lines.append(f"The first {limit} are shown.")
    return lines


def sort_rows(rows: list[int], column: Column, descending: bool) -> list[int]:
    """Rows with nothing in the column come last, either way."""

    def key(row: int) -> Any:
        if column.kind == "number":
            return amount.value if (amount := column.amount(row)) else None
        return column.day(row) if column.kind == "date" else fold(column.cells[row]) or None

    keys = {row: key(row) for row in rows}
    filled = sorted(
        (row for row in rows if keys[row] is not None), key=keys.__getitem__, reverse=descending
    )
    return filled + [row for row in rows if keys[row] is None]


def extremes(table: Table, column: Column, rows: list[int]) -> str:
    """Each by the words that best tell its row apart. A tie has no one row to name."""
    names = max(
        table.columns, key=lambda c: (c.kind != "number", c.kind == "text", len({*c.cells}))
    )
    filled, found = [row for row in rows if column.amount(row)], []
    for end, descending in (("Highest", True), ("Lowest", False)):
        ordered = sort_rows(filled, column, descending)
        best = {amount.value for row in ordered[:2] if (amount := column.amount(row))}
        if len(ordered) > 2 and len(best) == 2:
            name = "" if names is column else shorten(names.cells[ordered[0]])
            found.append(f"{end} {column.name}: {name and f'{name}, '}{column.cells[ordered[0]]}")
    return f"[{'; '.join(found)}]" if found else ""


def sorted_ends(table: Table, column: Column, rows: list[int]) -> list[str]:
    """A small model sorts the wrong way round, and then reports the first row."""
    return [ends] if column.kind == "number" and (ends := extremes(table, column, rows)) else []


class Totals:
    """Exact sums of one column, over any choice of rows."""

    def __init__(self, table: Table, column: Column, rows: list[int]) -> None:
        self.name = column.name
        self._column = column
        self._currencies = currency_column(table, column)
        self._amounts = {row: amount for row in rows if (amount := column.amount(row))}
        notes = table.conventions.notes
        if blank := len(rows) - len(self._amounts):
            notes.append(f"{column.name} is empty in {counted(blank, 'row')}.")
        directions = direction_column(table)
        if directions and self._mixes(directions):
            notes.append(
                f"Debits and credits have no sign here, so an overall sum adds them together. "
                f"Group by {directions.name} to tell them apart."
            )

    def _mixes(self, directions: Column) -> bool:
        unsigned = all(amount.value >= 0 for amount in self._amounts.values())
        return unsigned and len({directions.cells[row] for row in self._amounts}) > 1

    def of(self, rows: list[int]) -> Summary:
        amounts = [(row, self._amounts[row]) for row in rows if row in self._amounts]
        if not amounts:
            return Summary(Decimal(0), ["0", "0"])
        unit = common_unit(self._column, self._currencies, amounts)
        values = [amount.value for _, amount in amounts]
        total = sum(values, Decimal(0))
        # As many places as the most precise value has, so that only the average is ever rounded.
        places = -min(int(total.as_tuple().exponent), 0)
        average = (total / len(values)).quantize(Decimal(10) ** -max(places, 2))
        low, high = (f"{value + 0:.{places}f}" for value in (min(values), max(values)))
        figures = [f"{total:f} {unit}".strip(), str(len(values)), f"{average + 0:f}", low, high]
        return Summary(abs(total), figures)

    def describe(self, rows: list[int]) -> str:
        """The total stands last and apart, or a small model reports one of the other figures."""
        total, *others = self.of(rows).figures
        details = ", ".join(map(" ".join, zip(_FIGURES[1:], others, strict=False)))
        return f"{self.name}: {details}.\nTotal: {total}"


def list_groups(rows: list[int], by: list[Column], totals: Totals | None, limit: int) -> list[str]:
    """Dates come in order, and other groups largest first."""
    groups = _group(rows, by)
    summaries = {
        labels: totals.of(members)
        if totals
        else Summary(Decimal(len(members)), [str(len(members))])
        for labels, members in groups.items()
    }
    if by[0].kind == "date":
        order = sorted(summaries)
    else:
        order = sorted(summaries, key=lambda labels: -summaries[labels].size)
    headings = [f"sum of {totals.name}", *_FIGURES[1:]] if totals else ["count"]
    lines = [table_row([*(column.name for column in by), *headings])]
    for labels in order[:limit]:
        names = (shorten(label) or "(empty)" for label in labels)
        lines.append(table_row([*names, *summaries[labels].figures]))
    if len(order) > limit:
        lines.append(f"The first {limit} of {len(order)} groups are shown.")
    return lines


def _group(rows: list[int], by: list[Column]) -> dict[tuple[str, ...], list[int]]:
    """Food and food are one group, named as it was first written."""
    written = defaultdict(list)
    for row in rows:
        written[tuple([column.label(row) for column in by])].append(row)
    first_spellings: dict[tuple[str, ...], tuple[str, ...]] = {}
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for labels, members in written.items():
        key = tuple(map(label_key, labels))
        groups[first_spellings.setdefault(key, labels)] += members
    return groups
