"""Which sheets a workbook has, what they are called, and what is left for the sheet of notes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import isclose

from sidekin.core.wording import one_line
from sidekin.documents.writing import chart_look
from sidekin.documents.writing.blocks import (
    Block,
    Chart,
    Heading,
    Items,
    PageBreak,
    Quote,
    Rule,
    Span,
    Table,
    Text,
    plain,
    walk,
)
from sidekin.documents.writing.limits import over_limit
from sidekin.documents.writing.sheets.number_formats import number_format
from sidekin.documents.writing.sheets.values import Value, typed
from sidekin.home.formats.style import NumberFormats

MOST_SHEETS, MOST_COLUMNS = 2000, 16_384
LONGEST_PRINTED_HEADING = 80
_LONGEST_NAME = 31


@dataclass
class Sheet:
    name: str
    heading: str
    table: Table
    columns: list[list[Value | None]]
    """What is stored in place of each cell's text."""
    totals: int = 0
    """How many of the last rows are totals."""
    charts: list[tuple[Chart, list[int]]] = field(default_factory=list)
    """Each with the columns that hold its series."""


class Names:
    def __init__(self) -> None:
        self._taken = {"history"}  # Excel keeps this one for itself.
        self._counts: dict[str, int] = {}

    def take(self, wanted: str) -> str:
        wanted = one_line(re.sub(r"[\[\]:*?/\\]", " ", wanted)).strip("' ") or "Table"
        name = _cut(wanted, _LONGEST_NAME)
        key = name.casefold()
        while name.casefold() in self._taken:
            self._counts[key] = self._counts.get(key, 1) + 1
            suffix = f" ({self._counts[key]})"
            name = _cut(wanted, _LONGEST_NAME - len(suffix)) + suffix
        self._taken.add(name.casefold())
        return name


def divide(
    blocks: list[Block], formats: NumberFormats, names: Names
) -> tuple[list[Sheet], list[Block | Sheet]]:
    """The sheets, and the blocks again with each sheet standing where its table stood."""
    sheets: list[Sheet] = []
    story: list[Block | Sheet] = []
    heading = ""
    for block in blocks:
        if isinstance(block, Heading):
            heading = one_line(plain(block.text))
        if not isinstance(block, Table | Chart | Rule | PageBreak):
            story.append(block)
        for inner in walk([block]) if isinstance(block, Items | Quote) else [block]:
            if isinstance(inner, Table):
                sheets.append(_table_sheet(names.take(heading), heading, inner, formats))
            elif not isinstance(inner, Chart) or (sheets and _draws_on(inner, sheets[-1])):
                continue
            else:
                name = names.take(inner.title or heading or "Chart")
                sheets.append(_chart_sheet(name, heading, inner, formats))
            story.append(sheets[-1])
        if len(sheets) > MOST_SHEETS:
            raise over_limit(f"{MOST_SHEETS:,} sheets")
    return sheets, story


def needs_notes(story: list[Block | Sheet], title: str) -> bool:
    """Not if it would hold only headings that are printed above the tables anyway."""
    printed = {title} | {each.heading for each in story if isinstance(each, Sheet)}
    for each in story:
        if isinstance(each, Heading):
            text = one_line(plain(each.text))
            if text not in printed or len(text) > LONGEST_PRINTED_HEADING:
                return True
        elif not isinstance(each, Sheet):
            return True
    return not any(isinstance(each, Sheet) for each in story)


def _cut(name: str, longest: int) -> str:
    """At the end of a word, if one is near."""
    short = name.encode("utf-16-le")[: 2 * longest].decode("utf-16-le", "ignore")
    if short != name and name[len(short)] != " " and short.rfind(" ") > longest // 2:
        short = short[: short.rfind(" ")]
    return name if short == name else (short.rstrip("' ,;-–—(") or "Table")


def _table_sheet(name: str, heading: str, table: Table, formats: NumberFormats) -> Sheet:
    if len(table.header) > MOST_COLUMNS:
        raise over_limit(f"{MOST_COLUMNS:,} columns in a sheet", "Turn the table on its side.")
    totals = _count_totals(table.rows)
    columns: list[list[Value | None]] = []
    for index, column in enumerate(zip(table.header, *table.rows, strict=True)):
        top, *cells = map(plain, column)
        # What is in backticks, or is a link, is meant as text.
        is_literal = any(span.code or span.link for cell in column[1:] for span in cell)
        values = typed(top, cells, formats, totals=totals, is_first=not index)
        columns.append([None] * len(cells) if is_literal else values)
    return Sheet(name, heading, table, columns, totals)


def _count_totals(rows: tuple[tuple[Text, ...], ...]) -> int:
    """The last rows whose label is in bold, unless all labels are, or begins with Total."""

    def label(row: tuple[Text, ...]) -> Text:
        return next(filter(None, row), ())

    def is_bold(row: tuple[Text, ...]) -> bool:
        return bool(label(row)) and all(span.bold for span in label(row))

    def is_named(row: tuple[Text, ...]) -> bool:
        return bool(re.match(r"(grand |sub-?)?totals?\b", plain(label(row)).lower()))

    for count, row in enumerate(reversed(rows)):
        # As an invoice's tax: just a label and a sum, away from the first column, above a total.
        is_between = count and not row[0] and rows[0][0] and sum(map(bool, row)) == 2
        if not (is_named(row) or is_between or (is_bold(row) and not is_bold(rows[0]))):
            return count
    return 0


def _chart_sheet(name: str, heading: str, chart: Chart, formats: NumberFormats) -> Sheet:
    places = chart_look.decimals_of(chart, chart_look.values_of(chart))
    code = number_format(formats, places, *chart_look.unit_around(chart))
    columns: list[list[Value | None]] = [[None] * len(chart.categories)]
    columns += (
        [None if value is None else Value(value, code) for value in _stored(chart, series.values)]
        for series in chart.series
    )
    header = [chart.category_name, *(series.name for series in chart.series)]
    # The figures are given as text too, since the widths of the columns are taken from that.
    figures = (
        [f"{each:,.{places}f}{chart.unit}" if each is not None else "" for each in series.values]
        for series in chart.series
    )
    rows = (
        tuple((Span(cell),) for cell in row) for row in zip(chart.categories, *figures, strict=True)
    )
    table = Table(
        tuple((Span(cell),) for cell in header), tuple(rows), tuple("left" for _ in header)
    )
    return Sheet(name, heading, table, columns, 0, [(chart, list(range(1, len(header))))])


def _draws_on(chart: Chart, sheet: Sheet) -> bool:
    """Adds the chart if the sheet already holds its figures, so that it follows changes to them."""
    count, table = len(chart.categories), sheet.table
    if tuple(plain(row[0]) for row in table.rows[:count]) != chart.categories:
        return False
    by_name = {plain(name): index for index, name in enumerate(table.header)}
    indexes = [by_name.get(series.name, 0) for series in chart.series]
    for index, series in zip(indexes, chart.series, strict=True):
        cells = sheet.columns[index]
        if not index or not all(map(_is_same, cells, _stored(chart, series.values))):
            return False
    sheet.charts.append((chart, indexes))
    return True


def _stored(chart: Chart, values: Iterable[float | None]) -> Iterator[float | None]:
    return (value / 100 if value and chart.unit == "%" else value for value in values)


def _is_same(cell: Value | None, value: float | None) -> bool:
    if cell is None or value is None:
        return cell is None and value is None
    return isinstance(cell.stored, float) and isclose(cell.stored, value)
