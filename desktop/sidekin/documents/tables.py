"""Filtering, grouping and adding up the rows of a CSV file or a sheet, exactly."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import localcontext

from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, shorten
from sidekin.documents.cells import EXACT, Row, Sheet
from sidekin.documents.kinds import Kind, identify, plain_text, reporting_damage
from sidekin.documents.read_csv import read_csv
from sidekin.documents.read_html import html_rows
from sidekin.documents.read_sheets import read_workbook
from sidekin.documents.recent import RecentFiles
from sidekin.documents.table_answers import (
    Totals,
    extremes,
    list_groups,
    list_rows,
    sort_rows,
    sorted_ends,
)
from sidekin.documents.table_columns import Column, Conventions
from sidekin.documents.table_conditions import Condition, parse_conditions, select_rows
from sidekin.documents.table_dates import ORDERS
from sidekin.documents.table_guesses import column_to_sum, fitted
from sidekin.documents.table_header import name_key
from sidekin.documents.table_layout import Table, UnknownColumnError, listed
from sidekin.documents.table_names import column_finder

MOST_SHOWN = 500
MOST_TOTALLED = 4


def query_table(
    name: str,
    data: bytes,
    *,
    sheet: str = "",
    where: Sequence[str] = (),
    group_by: str = "",
    total: str = "",
    sort: str = "",
    limit: int = 25,
    decimal: str = "",
    date_order: str = "",
) -> str:
    """The rows that meet every condition: listed, or counted and added up.

    `sort` orders listed rows by a column, or by "-column" for the largest first. `decimal` and
    `date_order` are needed only when an error asks for them.
    """
    if decimal not in ("", ".", ",") or date_order not in ("", *ORDERS):
        raise SidekinError('decimal must be "." or ",", and date_order "dmy", "mdy" or "ymd".')
    if not 1 <= limit <= MOST_SHOWN:
        raise SidekinError(f"limit must be from 1 to {MOST_SHOWN}.")
    conditions = parse_conditions(where)
    wanted = list(filter(None, [total, group_by, *(condition.column for condition in conditions)]))
    sheets = [each for each in _recent(name, data) if each.rows]
    if not sheets:
        raise SidekinError(f"{name} has no rows.")
    failures = []
    for chosen in _candidates(sheets, sheet):
        conventions = Conventions(decimal, date_order)
        if len(sheets) > 1 and not sheet:
            others = listed([other.name for other in sheets if other is not chosen])
            conventions.notes.append(f"This is only the sheet {chosen.name}. Others: {others}.")
        try:
            with localcontext(EXACT):
                table = Table(chosen, wanted, conventions)
                lines = _answer(table, conditions, group_by.strip(), total.strip(), sort, limit)
            return "\n".join([*lines, *dict.fromkeys(conventions.notes)])
        except UnknownColumnError as error:
            failures.append(f"Sheet {chosen.name}: {error}" if len(sheets) > 1 else str(error))
    raise SidekinError("\n".join(failures[:5]))


def column_totals(name: str, data: bytes) -> str:
    """For a model that is shown a whole table, and would add it up wrongly. Empty if in doubt."""
    with suppress(SidekinError), localcontext(EXACT):
        if len(sheets := [each for each in _recent(name, data) if each.rows]) == 1:
            table = Table(sheets[0], (), conventions := Conventions())
            rows = [*range(len(table.rows))]
            figures = [column for column in table.columns if column.kind == "number"]
            sums = [f"{c.name} {Totals(table, c, rows).of(rows).figures[0]}" for c in figures]
            if len(rows) > 1 and 0 < len(sums) <= MOST_TOTALLED:
                total = f"[Total of all {len(rows)} rows: {'; '.join(sums)}]"
                ends = (extremes(table, column, rows) for column in figures)
                return " ".join([total, *filter(None, ends), *dict.fromkeys(conventions.notes)])
    return ""


def _answer(
    table: Table, asked: list[Condition], group_by: str, total: str, sort: str, limit: int
) -> list[str]:
    find = column_finder(table)
    conditions = [fitted(table, condition, find) for condition in asked]
    summed = column_to_sum(table, total, find, conditions) if total else None
    if summed and not any(re.search(r"\d", cell) for row in table.rows for cell in row.cells):
        summed = None  # The total of a list of names is how many there are.
    taken = " and ".join(f"{c.column} = {c.value}" for c in conditions if c not in asked)
    names = [group_by] if table.named_exactly(group_by) else group_by.split(",")
    by = [find(name) for name in names if name.strip()]
    rows = select_rows(len(table.rows), conditions, find)
    count = counted(len(table.rows), "row")
    matching = f"Matching{taken and f' {taken}'}: {len(rows)} of {count}."
    lines = [matching if conditions else f"{count}."]
    if not rows:
        return lines + _what_is_there(table, conditions, find)
    totals = Totals(table, summed, rows) if summed else None
    if by:
        lines += list_groups(rows, by, totals, limit)
        with suppress(SidekinError):  # Groups in different currencies have no overall sum.
            lines += [f"Overall {totals.describe(rows)}"] if totals else []
    elif totals:
        lines.append(totals.describe(rows))
    else:
        ends = []
        if order := re.fullmatch(r"(?is)(-?)(.+?)(?: (asc|desc)(?:ending)?)?", sort.strip()):
            descending = bool(order[1]) or (order[3] or "").lower() == "desc"
            column = find(order[2])
            rows = sort_rows(rows, column, descending)
            ends = sorted_ends(table, column, rows)
        lines += list_rows(table, rows, limit) + ends
        if conditions and len(rows) > 1:  # A small model often forgets to ask for the total.
            lines += _only_sum(table, rows)
    return lines


def _only_sum(table: Table, rows: list[int]) -> list[str]:
    """Nothing where several columns have numbers, or where the sum is in any doubt."""
    notes = table.conventions.notes
    known = len(notes)
    with suppress(SidekinError):
        if len(figures := [each for each in table.columns if each.kind == "number"]) == 1:
            total = Totals(table, figures[0], rows).of(rows).figures[0]
            if len(notes) == known:
                return [f"Total {figures[0].name} of these: {total}"]
    del notes[known:]
    return []


def _what_is_there(
    table: Table, conditions: list[Condition], find: Callable[[str], Column]
) -> list[str]:
    """When nothing matches, some real values show how to ask again."""
    if not table.rows:
        return [f"Columns: {listed([column.name for column in table.columns])}."]
    columns = {column.name: column for column in (find(each.column) for each in conditions)}
    return [
        f"{name} has: {listed(list(dict.fromkeys(filter(None, column.cells))), 8) or 'nothing'}."
        for name, column in columns.items()
    ]


def _candidates(sheets: list[Sheet], wanted: str) -> list[Sheet]:
    """With no sheet named, the first that has the columns will answer."""
    if not wanted.strip() or not sheets[0].name:
        return sorted(sheets, key=lambda sheet: sheet.hidden)
    for simplify in (str, name_key):
        if named := [sheet for sheet in sheets if simplify(sheet.name) == simplify(wanted)]:
            return named[:1]
    names = listed([sheet.name for sheet in sheets])
    raise SidekinError(f'There is no sheet "{shorten(wanted)}" with rows. Use one of: {names}.')


def _read_sheets(name: str, data: bytes) -> list[Sheet]:
    with reporting_damage(name):
        match identify(name, data):
            case Kind.TEXT:
                return [Sheet("", read_csv(name, plain_text(name, data)))]
            case Kind.XLSX | Kind.XLS:
                return read_workbook(name, data)
            case Kind.HTML:  # What many banks' "Excel" download really is.
                rows = enumerate(html_rows(plain_text(name, data)), 1)
                return [Sheet("", [Row(line, cells) for line, cells in rows if any(cells)])]
    raise SidekinError(f"{name} is not a CSV file or a workbook. Read it as text instead.")


# Only one, because a table's rows take many times the memory of its file.
_recent = RecentFiles(_read_sheets, most=1)
