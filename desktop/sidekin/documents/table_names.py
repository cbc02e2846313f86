"""The column that a query means by a name: one of the table's, or one worked out from them."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache

from sidekin.core.errors import SidekinError
from sidekin.documents.table_columns import Column
from sidekin.documents.table_header import name_key
from sidekin.documents.table_layout import Table
from sidekin.documents.table_money import NET_NAME, net_column

_PERIOD = re.compile(r"(day|month|year)(?: of (.+)| ?\((.+)\))?", re.IGNORECASE)
_ISO_LENGTHS = {"year": 4, "month": 7, "day": 10}


class PeriodColumn(Column):
    """The day, month or year of a column of dates. A bad date matters only once it is needed."""

    def __init__(self, period: str, dates: Column) -> None:
        super().__init__(period, dates.cells, dates.lines, dates.conventions)
        self.kind = "date"
        self._source = dates

    def day(self, row: int) -> date | None:
        return self._source.day(row)

    def label(self, row: int) -> str:
        return super().label(row)[: _ISO_LENGTHS[self.name]]


def column_finder(table: Table) -> Callable[[str], Column]:
    @cache
    def find(name: str) -> Column:
        name = name.strip().strip("\"'`")
        if found := table.named_exactly(name):
            return found
        if period := _PERIOD.fullmatch(name):
            source = period[2] or period[3]
            return PeriodColumn(period[1].lower(), find(source) if source else _dates(table))
        if name_key(name) in (name_key(NET_NAME), "net") and (net := net_column(table)):
            return net
        return table.column(name)

    return find


def _dates(table: Table) -> Column:
    dated = [column for column in table.columns if column.kind == "date"]
    if named := table.named_exactly("date"):
        return named
    if not dated:
        raise SidekinError('No column of dates was found. Name it, as in "month of Posted".')
    if len(dated) > 1:
        table.conventions.notes.append(
            f'Dates are from {dated[0].name}. For another, say "month of {dated[1].name}".'
        )
    return dated[0]
