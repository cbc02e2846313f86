"""Questions about an app's records, answered by the code that answers them about a spreadsheet."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import localcontext

from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted
from sidekin.documents.cells import EXACT, Row
from sidekin.documents.table_answers import Totals, list_groups, sort_rows
from sidekin.documents.table_columns import Column, Conventions
from sidekin.documents.table_conditions import Condition, parse_conditions, select_rows
from sidekin.documents.table_layout import Table
from sidekin.documents.table_names import column_finder
from sidekin.living_ui.fields import DATED, LONGEST, NUMERIC, WrongValueError
from sidekin.living_ui.naming import find_field
from sidekin.living_ui.spec import Collection
from sidekin.living_ui.store import Record
from sidekin.living_ui.words import Words

MOST_LISTED = 40
SHOWN_WHOLE = 3


class _Records(Table):
    """Its headings and types are known, so nothing is guessed or left out."""

    def __init__(self, collection: Collection, records: list[Record], words: Words) -> None:
        self.conventions = Conventions(decimal=".")
        ids = [record.id for record in records]
        self.rows = [Row(number, []) for number in ids]
        self.columns = []
        for field in collection.fields:
            cells = [words.shown(field, record.values.get(field.name)) for record in records]
            column = Column(field.name, cells, ids, self.conventions)
            is_number, is_date = field.type in NUMERIC, field.type in DATED
            column.kind = "number" if is_number else "date" if is_date else "text"
            self.columns.append(column)


@dataclass(frozen=True)
class Question:
    where: Sequence[str] = ()
    total: str = ""
    group_by: str = ""
    sort: str = ""


def answer(collection: Collection, records: list[Record], words: Words, question: Question) -> str:
    """A question that cannot be answered gets its fault, and the records to ask again by."""
    with localcontext(EXACT):
        try:
            lines = _answer(collection, records, words, question)
        except SidekinError as error:
            everything = _answer(collection, records, words, Question())
            lines = [*everything, f"Nothing was filtered or added up. {error}"]
    return f"{collection.label}: " + "\n".join(lines)


def _answer(
    collection: Collection, records: list[Record], words: Words, question: Question
) -> list[str]:
    table = _Records(collection, records, words)
    by_name = column_finder(table)
    total, group_by, sort = question.total.strip(), question.group_by.strip(), question.sort.strip()

    def find(name: str) -> Column:
        field = find_field(collection, name)
        return by_name(field.name if field else name)

    written = parse_conditions(question.where)
    conditions = [_in_stored_words(each, collection, words) for each in written]
    rows, count = select_rows(len(records), conditions, find), counted(len(records), "record")
    lines = [f"{len(rows):,} of {count} match." if conditions else f"{count}."]
    if not rows:
        return lines
    if total or group_by:
        totals = Totals(table, find(total), rows) if total else None
        lines += list_groups(rows, [find(group_by)], totals, MOST_LISTED) if group_by else []
        lines += [totals.describe(rows)] if totals else []
        if len(rows) > SHOWN_WHOLE:
            return lines + table.conventions.notes
    if sort.strip("-"):
        rows = sort_rows(rows, find(sort.strip("-")), sort.startswith("-"))
    longest = LONGEST["long_text"] if len(rows) <= SHOWN_WHOLE else 100
    listed = (records[row] for row in rows[:MOST_LISTED])
    lines += [f"#{record.id} {words.summary(record, longest)}" for record in listed]
    if len(rows) > MOST_LISTED:
        lines.append(f"The first {MOST_LISTED} are shown. Use where, sort or total for more.")
    return lines + table.conventions.notes


def _in_stored_words(condition: Condition, collection: Collection, words: Words) -> Condition:
    """So that "done = true" and "due < today" work. A year or a month stays as it is."""
    field = find_field(collection, condition.column)
    if field and field.type in (*DATED, "yes_no", "rating") and condition.value:
        with suppress(WrongValueError):
            value = words.shown(field, words.read(field, condition.value))
            return replace(condition, value=value[:10] or condition.value)
    return condition
