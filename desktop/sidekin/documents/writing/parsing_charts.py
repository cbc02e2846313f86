"""The inside of a ```chart fence: a line such as `bar: Sales`, then a Markdown or CSV table."""

import csv
import re
from typing import cast

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.documents.table_numbers import Amount, decimal_mark, readings
from sidekin.documents.writing.blocks import Chart, ChartKind, Series
from sidekin.documents.writing.limits import MOST_CATEGORIES, MOST_SERIES

_KINDS = {"bar": "bar", "column": "bar", "line": "line", "pie": "pie", "doughnut": "pie"}
_KIND_LINE = re.compile(rf"({'|'.join(_KINDS)})(?: chart| graph)?\s*(?::(.*))?", re.IGNORECASE)
_SETTING = re.compile(r"(type|kind|title)\s*[:=](.*)", re.IGNORECASE)
_DIVIDER = re.compile(r"[\s|:-]+")
_GAPS = {"", "-", "–", "—", "n/a"}
_LARGEST = 1e18
_POWERS = {"k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_WORD_AFTER = re.compile(r"(.*\d) ?([^\W\d]{1,12}|°[CF]?)")


def figures(cell: str) -> tuple[Amount, ...]:
    """As `readings`, but also for ~40, $3.1M and 12 kg."""
    cell = cell.lstrip("~≈")
    if (plain := readings(cell)) or not (found := _WORD_AFTER.fullmatch(cell)):
        return plain
    amounts, word = readings(found[1]), found[2]
    is_money = any(amount.unit for amount in amounts)
    if word.lower() in _POWERS and (is_money or word != "m"):  # Otherwise it may be metres.
        scale = 10 ** _POWERS[word.lower()]
        return tuple(amount._replace(value=amount.value * scale) for amount in amounts)
    return () if is_money else tuple(amount._replace(unit=word) for amount in amounts)


def parse_chart(opening: str, body: str, line: int) -> Chart:
    """`opening` is what follows the word chart on the fence's own line."""
    try:
        return _parse([text for each in [opening, *body.split("\n")] if (text := each.strip())])
    except (ValueError, csv.Error) as problem:
        raise SidekinError(
            f"The chart at line {line} {problem}. Begin it with a line such as “bar: Sales” "
            "(bar, line or pie), then give a table with labels in its first column and numbers "
            "in the others."
        ) from None


def _parse(lines: list[str]) -> Chart:
    kind, title = "", ""
    while lines:
        if not kind and (found := _KIND_LINE.fullmatch(lines[0])):
            kind, title = found[1].lower(), found[2] or title
        elif found := _SETTING.fullmatch(lines[0]):
            value = found[2].strip(" \"'")
            kind, title = (kind, value) if found[1].lower() == "title" else (value.lower(), title)
        else:
            break
        lines = lines[1:]
    if kind not in _KINDS:
        raise ValueError("does not say which kind it is")
    header, *rows = _table(lines)
    columns = [[row[index] for row in rows] for index in range(1, len(header))]
    chart = Chart(
        cast(ChartKind, _KINDS[kind]),
        title.strip(),
        tuple(row[0] for row in rows),
        tuple(map(Series, header[1:], map(_values, columns))),
        header[0],
        _unit(columns),
    )
    values = [value for series in chart.series for value in series.values if value is not None]
    if not values:
        raise ValueError("has no numbers")
    if chart.kind == "pie" and (len(columns) > 1 or min(values) < 0 or not any(values)):
        raise ValueError("is a pie, which needs one column of numbers above zero")
    return chart


def _table(lines: list[str]) -> list[list[str]]:
    """The header and the rows, all of one length."""
    lines = [line for line in lines if not _DIVIDER.fullmatch(line)]
    if len(lines) > MOST_CATEGORIES + 1:
        raise ValueError(f"has over {MOST_CATEGORIES} rows")
    mark = next((mark for mark in "|\t;," if lines and mark in lines[0]), ":")
    if mark == "|":
        cells = [line.removeprefix("|").removesuffix("|").split("|") for line in lines]
    else:
        cells = list(csv.reader(lines, delimiter=mark, skipinitialspace=True))
    rows = [[cell.strip().strip("*") for cell in row] for row in cells]
    if not rows or (width := len(rows[0])) < 2:
        raise ValueError("has no table")
    if width > MOST_SERIES + 1:
        raise ValueError(f"has over {MOST_SERIES} columns of numbers")
    if longer := next((row for row in rows if any(row[width:])), None):
        raise ValueError(f"has more cells in the row “{shorten(longer[0])}” than in its first")
    # Years name columns. Any other number on top shows that there is no header.
    if all(readings(cell) and not re.fullmatch(r"(19|20)\d\d", cell) for cell in rows[0][1:]):
        rows.insert(0, ["", *(f"Series {number}" for number in range(1, width))])
    return [(row + [""] * width)[:width] for row in rows]


def _values(cells: list[str]) -> tuple[float | None, ...]:
    mark = decimal_mark(map(figures, cells)) or "."
    units = {amount.unit.removesuffix("s") for cell in cells for amount in figures(cell)} - {""}
    if len(units) > 1:
        raise ValueError(f"mixes {' and '.join(sorted(units)[:2])} in one column")
    values: list[float | None] = []
    for cell in cells:
        if options := figures(cell):
            amount = next((each for each in options if each.mark == mark), options[0])
            if abs(amount.value) > _LARGEST:
                raise ValueError(f"has {cell}, which is too large to draw")
            values.append(float(amount.value))
        elif cell.lower() in _GAPS:
            values.append(None)
        else:
            raise ValueError(f"has “{shorten(cell)}” where a number should be")
    return tuple(values)


def _unit(columns: list[list[str]]) -> str:
    units = {amount.unit for column in columns for cell in column for amount in figures(cell)}
    return units.pop() if len(units) == 1 else ""
