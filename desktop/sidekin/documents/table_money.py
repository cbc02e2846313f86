"""What statements do with money: a column for each direction, and a column for the currency."""

import re
from collections.abc import Iterable

from sidekin.core.errors import SidekinError
from sidekin.documents.table_columns import Column
from sidekin.documents.table_header import name_key
from sidekin.documents.table_layout import Table
from sidekin.documents.table_numbers import Amount, currency_code
from sidekin.documents.text import fold

NET_NAME = "Amount"
_OUT = r"debit[so]?|withdrawals?|(paid|money) out|outflow|out|soll|debe|cargos?|af|uscite|dr"
_IN = r"credit[so]?|deposits?|(paid|money) in|inflow|in|haben|haber|abonos?|bij|entrate|cr"
_AFTER = r"( amount| amt\.?)?( ?\(.*\)| [a-z]{3}| euros)?"
_DIRECTION = re.compile(f"{_OUT}|{_IN}|[dcsh]|dbit|crdt")
_CURRENCY_NAMES = {
    "currency",
    "currencycode",
    "ccy",
    "wahrung",
    "devise",
    "moneda",
    "moeda",
    "valuta",
}


class NetColumn(Column):
    """Money in less money out, for a statement that has a column for each."""

    def __init__(self, debit: Column, credit: Column) -> None:
        cells = [out or into for out, into in zip(debit.cells, credit.cells, strict=True)]
        super().__init__(NET_NAME, cells, debit.lines, debit.conventions)
        self.kind = "number"
        self._debit, self._credit = debit, credit
        # Some banks give their debits a minus already. The odd one out is then a reversal.
        debits = (options[0] for options in debit.readings if options and options[0].value)
        signs = sum(-1 if amount.value < 0 or amount.side == "DR" else 1 for amount in debits)
        self._direction = -1 if signs >= 0 else 1
        self.conventions.notes.append(f"{NET_NAME} is {credit.name} less {debit.name}.")

    def amount(self, row: int) -> Amount | None:
        debit, credit = self._debit.amount(row), self._credit.amount(row)
        if debit is None:
            return credit
        value = self._direction * debit.value + (credit.value if credit else 0)
        return Amount(value, credit.unit if credit and credit.value else debit.unit)

    def has_amount(self, row: int) -> bool:
        return self._debit.has_amount(row) or self._credit.has_amount(row)


def net_column(table: Table) -> NetColumn | None:
    debits, credits = (
        [each for each in table.columns if re.fullmatch(f"({names}){_AFTER}", fold(each.name))]
        for names in (_OUT, _IN)
    )
    return NetColumn(debits[0], credits[0]) if len(debits) == len(credits) == 1 else None


def direction_column(table: Table) -> Column | None:
    """A column that says debit or credit, where the amounts themselves have no sign."""
    for column in table.columns:
        values = set(column.cells) - {""}
        if len(values) == 2 and all(_DIRECTION.fullmatch(fold(value)) for value in values):
            return column
    return None


def currency_column(table: Table, amounts: Column) -> Column | None:
    """Local currency goes with Local amount. Otherwise it is the one called Currency."""
    key = name_key(amounts.name)
    partners = {f"{key}currency", key.replace("amount", "currency")} - {key}
    for names in (partners, _CURRENCY_NAMES):
        for column in table.columns:
            # In German, Valuta is a date.
            if name_key(column.name) in names and column.kind == "text":
                return column
    return None


def common_unit(
    column: Column, currencies: Column | None, amounts: Iterable[tuple[int, Amount]]
) -> str:
    """The one currency of these rows' amounts. Pounds are never added to euros."""
    first_rows: dict[str, int] = {}
    for row, amount in amounts:
        first_rows.setdefault(amount.unit or (currencies.cells[row] if currencies else ""), row)
    has_plain = first_rows.pop("", None) is not None
    units = list(first_rows)
    for unit in units:
        if unit == "%" and has_plain:
            raise SidekinError(
                f"{column.cite(first_rows[unit])} is a percentage among plain numbers. "
                "Write them one way in the file."
            )
        if currency_code(unit) != currency_code(units[0]):
            fix = (
                f"Group by {currencies.name}"
                if currencies
                else f'Take one at a time, as with "{column.name} contains {unit}"'
            )
            raise SidekinError(
                f"{column.cite(first_rows[unit])} is in {unit}, but line "
                f"{column.lines[first_rows[units[0]]]} is in {units[0]}, so they cannot be added. "
                f"{fix}."
            )
    return units[0] if units else ""
