"""Conditions on a table's rows, such as `Amount < 0` or `Description contains tesco`."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten
from sidekin.documents import table_dates, table_numbers
from sidekin.documents.table_columns import Column, is_blank
from sidekin.documents.text import fold, label_key

Test = Callable[[int], bool]
Comparison = Callable[[Any, Any], bool]

_ORDERINGS: dict[str, Comparison] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
_TEXT_TESTS: dict[str, Comparison] = {
    "=": operator.eq,
    "contains": operator.contains,
    "starts with": str.startswith,
    "ends with": str.endswith,
}
_SYNONYMS = {"==": "=", "is": "=", "≤": "<=", "≥": ">=", "before": "<", "after": ">"}
_NEGATIONS = {
    **dict.fromkeys(("!=", "<>", "≠", "is not"), "="),
    **dict.fromkeys(("does not contain", "not contains"), "contains"),
}
_QUOTED_OR_ANY = r"""("[^"]+"|`[^`]+`|.+?)"""
_CONDITION_FORMS = [
    re.compile(rf"{_QUOTED_OR_ANY}{operators}(.*)", re.IGNORECASE | re.DOTALL)
    for operators in (
        r"([<>!=]=|<>|[=<>≤≥≠]| (?:does not contain|(?:not )?contains|(?:starts|ends) with) )",
        r" (?:is (?=before|after))?(is not|is|before|after) ",
    )
]
_PERIOD = re.compile(r"\d{4}(-(0[1-9]|1[0-2]))?")
_LONGEST_CONDITION = 500


@dataclass(frozen=True)
class Condition:
    column: str
    comparison: str
    value: str
    negated: bool


def parse_conditions(where: Sequence[str]) -> list[Condition]:
    conditions: list[Condition] = []
    for text in filter(str.strip, [where] if isinstance(where, str) else where):
        # Models often join conditions, but "Shop = Marks and Spencer" is only one.
        joined = [_parse(piece) for piece in re.split(r"(?i) and ", text)]
        if None not in joined:
            conditions += filter(None, joined)
        elif whole := _parse(text):
            conditions.append(whole)
        else:
            raise SidekinError(
                f'"{shorten(text)}" is not a condition. Write a column, then one of '
                '=, !=, <, <=, >, >= or contains, then a value, as in "Amount < 0".'
            )
        if sum(bool(_parse(piece)) for piece in re.split(r"(?i) or ", text)) > 1:
            raise SidekinError('Conditions cannot be joined with "or". Ask for each in turn.')
    return conditions


def _parse(text: str) -> Condition | None:
    for form in _CONDITION_FORMS:
        if len(text) <= _LONGEST_CONDITION and (found := form.fullmatch(text.strip())):
            column, word, value = (piece.strip() for piece in found.groups())
            word = word.lower()
            if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
                value = value[1:-1]
            comparison = _NEGATIONS.get(word) or _SYNONYMS.get(word, word)
            return Condition(column, comparison, value, word in _NEGATIONS)
    return None


def select_rows(
    count: int, conditions: list[Condition], find: Callable[[str], Column]
) -> list[int]:
    """Text is tested first, so that a condition can leave out a row whose number is unreadable."""
    rows = list(range(count))
    paired = [(condition, find(condition.column)) for condition in conditions]
    for condition, column in sorted(paired, key=lambda pair: _needs_values(*pair)):
        test = _test(condition, column)
        rows = [row for row in rows if test(row) != condition.negated]
    return rows


def _needs_values(condition: Condition, column: Column) -> bool:
    if condition.comparison != "=":
        return condition.comparison in _ORDERINGS
    return column.kind == "date" and _is_day_or_period(condition.value)


def _is_day_or_period(value: str) -> bool:
    return any(
        read(value) for read in (_PERIOD.fullmatch, table_dates.named_month, table_dates.is_date)
    )


def _test(condition: Condition, column: Column) -> Test:
    value = condition.value
    if _needs_values(condition, column):
        compare = _ORDERINGS.get(condition.comparison, operator.eq)
        if column.kind == "date" or (table_dates.is_date(value) and not value.isdigit()):
            return partial(_compare_day, column, compare, _wanted_period(value, column))
        return partial(_compare_amount, column, compare, _wanted_number(value, column))
    is_equality = condition.comparison == "="
    if is_equality and not value:
        return lambda row: is_blank(column.cells[row])
    # A leading zero makes it a code: 007 is not 7.
    is_quantity = table_numbers.is_number(value) and not re.match(r"0\d", value)
    if is_equality and is_quantity and column.kind == "number":
        equals = partial(_compare_amount, column, operator.eq, _wanted_number(value, column))
        return lambda row: column.has_amount(row) and equals(row)
    matches = _TEXT_TESTS[condition.comparison]
    simplify = label_key if is_equality else one_line
    wanted = simplify(fold(value))
    found = {cell for cell in set(column.cells) if matches(simplify(fold(cell)), wanted)}
    if is_equality and column.kind == "date" and not found:
        raise _unclear_date(value)
    return lambda row: column.cells[row] in found


def _compare_day(column: Column, compare: Comparison, period: str, row: int) -> bool:
    """A year or a month is compared with as much of each date: 2026-03 is all of March."""
    day = column.day(row)
    return day is not None and compare(day.isoformat()[: len(period)], period)


def _compare_amount(column: Column, compare: Comparison, number: Decimal, row: int) -> bool:
    amount = column.amount(row)
    return amount is not None and compare(amount.value, number)


def _unclear_date(value: str) -> SidekinError:
    return SidekinError(f'"{shorten(value)}" is not a clear date. Write 2026-03-01 or 2026-03.')


def _wanted_period(value: str, column: Column) -> str:
    if _PERIOD.fullmatch(value):
        return value
    if named := table_dates.named_month(value):
        year, month = named
        return f"{year or _only_year(value, month, column)}-{month:02}"
    options = table_dates.readings(value)
    days = set(options.values())
    day = days.pop() if len(days) == 1 else options.get(column.date_order) if days else None
    if day is None:
        raise _unclear_date(value)
    return day.isoformat()


def _only_year(value: str, month: int, column: Column) -> int:
    """A month with no year is clear only if the table has that month in one year."""
    days = [*filter(None, map(column.day, range(len(column.cells))))]
    years = {day.year for day in days if day.month == month} or {day.year for day in days}
    if len(years) != 1:
        raise _unclear_date(value)
    return years.pop()


def _wanted_number(value: str, column: Column) -> Decimal:
    options = table_numbers.readings(value)
    # In a file that has decimal commas, 1.234 could be in its style or in the model's.
    if not options or (len(options) > 1 and column.decimal_mark == ","):
        raise SidekinError(
            f'"{shorten(value)}" is not a clear number. Write it as in 1234.5 or -20.'
        )
    return options[0].value
