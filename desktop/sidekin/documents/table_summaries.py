"""Telling a table's entries from its totals, balances, repeated headers and footers."""

import re
from decimal import Decimal
from typing import NamedTuple

from sidekin.documents.cells import UNSAVED_FORMULA, Row
from sidekin.documents.table_columns import is_blank, kind_of
from sidekin.documents.table_dates import is_date
from sidekin.documents.table_numbers import decimal_mark, is_number, is_unit, readings
from sidekin.documents.text import fold

_TOTAL = (
    r"(?:grand |sub[- ]?|sous[- ]|net )?(?:totals?|totale|totaal|totalt|totaux)|sum|summ[ae]|suma"
    r"|gesamt(?:summe|betrag)?|zwischensumme|somme|razem|итого|合计|合計|总计|小计|小計|average"
)
_BALANCE = (
    r"(?:opening|closing|starting|beginning|ending|start|end|final|previous) balance"
    r"|balance (?:brought |carried )?forward|balance [bc]/?[fd]|(?:brought|carried) forward"
    r"|(?:anfangs|end|schluss|eroffnungs|begin|eind)saldo|(?:alter|neuer) (?:kontostand|saldo)"
    r"|saldo (?:inicial|iniziale|finale?|anterior)|solde (?:initial|final)|(?:ancien|nouveau) solde"
)
_IS_BALANCE = re.compile(rf"\W*(?:{_BALANCE})(?: (?:as|at|on|am|au|per|of))*[\W\d]*")
_WORD = rf"(?:{_TOTAL}|{_BALANCE}|balance|saldo|solde|kontostand)"
_IS_LABEL = re.compile(rf"\W*{_WORD}\W*")
_HAS_LABEL = re.compile(rf"\b{_WORD}\b")
# A quick first look, since nearly every row is an entry.
_HINT = re.compile(
    "tota|sum|gesamt|somme|razem|итого|计|計|average|balance|forward|sald|sold|kontos"
)
_RULE = re.compile(r"[-=+]{3,}$|```")
_SAMPLE_ROWS = 200
_ROUNDING = Decimal("0.000001")  # A workbook's own sums are in binary.


class Split(NamedTuple):
    entries: list[Row]
    left_out: list[Row]
    doubtful: list[Row]
    """Entries that are named like a total, but are not the sum of those above them."""


def split_summaries(header: list[str], rows: list[Row]) -> Split:
    """All rows must be as long as the header."""
    sorter = _Sorter(header, rows[:_SAMPLE_ROWS])
    for row in rows:
        sorter.take(row)
    sorter.drop_footer()
    return Split(sorter.entries, sorted(sorter.left_out), sorter.doubtful)


class _Sorter:
    def __init__(self, header: list[str], sample: list[Row]) -> None:
        columns = [[row.cells[at] for row in sample] for at in range(len(header))]
        kinds = list(map(kind_of, columns))
        self.entries: list[Row] = []
        self.left_out: list[Row] = []
        self.doubtful: list[Row] = []
        self._header = header
        self._kinds = kinds
        self._date = kinds.index("date") if "date" in kinds else None
        self._numbers = [at for at, kind in enumerate(kinds) if kind == "number"]
        self._marks = {at: _likely_mark(columns[at]) for at in self._numbers}
        self._running = {at: [Decimal(0)] for at in self._numbers}
        self._section_start = 0

    def take(self, row: Row) -> None:
        if row.cells == self._header or self._is_remark(row) or self._is_labelled(row):
            self.left_out.append(row)
            self._section_start = len(self.entries)
        else:
            self.entries.append(row)

    def drop_footer(self) -> None:
        while len(self.entries) > 1 and self._is_footer(self.entries[-1]):
            self.left_out.append(self.entries.pop())

    def _is_remark(self, row: Row) -> bool:
        """A lone text where a date belongs, a rule of dashes, or units under the header."""
        if not self.entries and self._is_units(row):
            return True
        is_lone = row.cells.count("") == len(row.cells) - 1 > 0
        if is_lone and self._date is not None and row.cells[self._date]:
            return not is_date(row.cells[self._date])
        return bool(_RULE.match(row.cells[0])) and not "".join(row.cells[1:]).strip("-=+ ")

    def _is_units(self, row: Row) -> bool:
        has_unit = any(is_unit(cell.strip("()[]")) for cell in row.cells)
        is_entry = any(is_number(cell) or is_date(cell) for cell in row.cells)
        # In a table of nothing but text, EUR is a value like any other.
        has_values = any(kind != "text" for kind in self._kinds)
        return (has_unit or all(map(is_blank, row.cells))) and has_values and not is_entry

    def _is_labelled(self, row: Row) -> bool:
        if not _HINT.search(" ".join(row.cells).lower()):
            return False
        texts = [fold(cell) for cell in row.cells if _is_text(cell)]
        if not any(map(_HAS_LABEL.search, texts)):
            return False
        if any(map(_IS_BALANCE.fullmatch, texts)):
            return True
        # "Total" also sells petrol, and "Total Fitness" is a gym.
        is_bare = any(map(_IS_LABEL.fullmatch, texts))
        if self._date is not None and is_date(row.cells[self._date]):
            return is_bare and self._adds_up(row)
        if self._date is not None and (is_bare or _HAS_LABEL.search(texts[0])):
            return True
        if is_bare and len(texts) == 1:
            return True
        if self._adds_up(row, self._section_start, fewest=1) or self._adds_up(row):
            return True
        if self._numbers:
            self.doubtful.append(row)
        return False

    def _is_footer(self, row: Row) -> bool:
        above = self.entries[-2]
        texts = [cell for cell in row.cells if _is_text(cell)]
        if self._date is not None:
            # Words where the date belongs. A row that also has its amounts may be a pending one.
            when = row.cells[self._date]
            if _is_text(when) and not when[0].isdigit():
                has_amounts = any(is_number(row.cells[at]) for at in self._numbers)
                return not has_amounts and row.cells.count("") > above.cells.count("")
        if self._numbers and len(texts) == 1 == sum(map(bool, row.cells)):
            return row.line > above.line + 1
        # A total with no label has nothing but numbers, where the entries have more.
        others = [at for at, kind in enumerate(self._kinds) if kind != "number"]
        is_unnamed = any(above.cells[at] for at in others) and not any(
            row.cells[at] for at in others
        )
        return is_unnamed and self._adds_up(row)

    def _adds_up(self, row: Row, start: int = 0, fewest: int = 2) -> bool:
        """Whether one of its numbers is the sum of the entries above it, from `start` on."""
        end = len(self.entries) - (self.entries[-1:] == [row])
        if end - start < fewest:
            return False
        for at in self._numbers:
            if row.cells[at].upper().startswith(("=SUM(", "=SUBTOTAL(")):
                return True
            # Running totals, or a file of payments to Total would take quadratic time.
            totals = self._running[at]
            for entry in self.entries[len(totals) - 1 : end]:
                totals.append(totals[-1] + self._value(entry, at))
            claimed = self._value(row, at)
            if claimed and abs(claimed - totals[end] + totals[start]) < _ROUNDING:
                return True
        return False

    def _value(self, row: Row, at: int) -> Decimal:
        options = readings(row.cells[at])
        if not options:
            return Decimal(0)
        amount = options[-1] if self._marks[at] == "," else options[0]
        return -amount.value if amount.side == "DR" else amount.value


def _is_text(cell: str) -> bool:
    return not (is_blank(cell) or is_number(cell) or is_date(cell) or UNSAVED_FORMULA in cell)


def _likely_mark(cells: list[str]) -> str:
    """Enough to check a total by. The sums that are reported never rest on it."""
    return decimal_mark(map(readings, cells)) or ("," if "." in "".join(cells) else ".")
