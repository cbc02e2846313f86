"""Questions about an app's records, answered by the code that answers them about a spreadsheet."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import localcontext

from sidekin.arithmetic.days import WEEKDAY, read_day
from sidekin.arithmetic.scanner import Scanner
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted
from sidekin.documents.cells import EXACT, Row
from sidekin.documents.table_answers import Totals, list_groups, sort_rows, sorted_ends
from sidekin.documents.table_columns import Column, Conventions
from sidekin.documents.table_conditions import Condition, parse_conditions, select_rows
from sidekin.documents.table_layout import Table
from sidekin.documents.table_names import column_finder
from sidekin.living_ui.fields import DATED, LONGEST, NUMERIC, Field, WrongValueError
from sidekin.living_ui.naming import find_field
from sidekin.living_ui.periods import monday_of, period_for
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

    conditions = parse_conditions(question.where)
    rows, resolved = _matching(len(records), conditions, collection, words, find)
    count = counted(len(records), "record")
    lines = [f"{len(rows):,} of {count} match." if conditions else f"{count}.", *resolved]
    if not rows:
        return lines
    if total or group_by:
        totals = Totals(table, find(total), rows) if total else None
        lines += list_groups(rows, [find(group_by)], totals, MOST_LISTED) if group_by else []
        lines += [totals.describe(rows)] if totals else []
        if len(rows) > SHOWN_WHOLE:
            return lines + table.conventions.notes
    ends = []
    if sort.strip("-"):
        column = find(sort.strip("-"))
        rows = sort_rows(rows, column, sort.startswith("-"))
        ends = sorted_ends(table, column, rows)
    longest = LONGEST["long_text"] if len(rows) <= SHOWN_WHOLE else 100
    listed = (records[row] for row in rows[:MOST_LISTED])
    # A box that is not ticked is not stored, and a model would not read its absence as "no".
    boxes = [each.name for each in collection.fields if each.type == "yes_no"]
    lines += [
        f"#{each.id} {words.summary(each, longest, [*each.values, *boxes])}" for each in listed
    ]
    if len(rows) > MOST_LISTED:
        lines.append(f"The first {MOST_LISTED} are shown. Use where, sort or total for more.")
    lines += ends
    if not total and len(rows) > 1:  # A model would add them up itself, and wrongly.
        amounts = (each.name for each in collection.fields if each.type in ("number", "money"))
        sums = (f"{name} {Totals(table, find(name), rows).of(rows).figures[0]}" for name in amounts)
        lines += [f"Total {each}" for each in sums]
    return lines + table.conventions.notes


def _matching(
    count: int,
    conditions: list[Condition],
    collection: Collection,
    words: Words,
    find: Callable[[str], Column],
) -> tuple[list[int], list[str]]:
    """The rows, and a sentence for each date in words that says which days it was taken for."""
    tests, resolved, excluded = [], [], set[int]()
    for each in conditions:
        field = find_field(collection, each.column)
        days = _days(field, each, words) if field and field.type in DATED else None
        if not field or not days:
            tests.append(_in_stored_words(each, collection, words))
            continue
        first, last = days
        ends = {"<": first, ">=": first, ">": last, "<=": last}
        if each.comparison in ends:
            tests.append(replace(each, value=ends[each.comparison]))
            meaning = f"{each.comparison} {ends[each.comparison]}"
        else:
            within = [Condition(field.name, sign, ends[sign], False) for sign in (">=", "<=")]
            if each.negated:
                excluded.update(select_rows(count, within, find))
            else:
                tests += within
            span = first if first == last else f"from {first} to {last}"
            meaning = f"is {'not ' * each.negated}{span}"
        if each.value != first:
            resolved.append(f"“{each.value}” was read as: {field.name} {meaning}.")
    return [row for row in select_rows(count, tests, find) if row not in excluded], resolved


def _days(field: Field, condition: Condition, words: Words) -> tuple[str, str] | None:
    """The first and the last. 2027 and 2027-03 are left to the table, which knows them."""
    text, today = condition.value.lower(), words.today
    back = words.looks_back(field, text)
    if period := period_for(text, today, back=back):
        return period[0].isoformat(), period[1].isoformat()
    # "From Monday" starts in this week, even where a bare Monday is the coming one.
    if condition.comparison in (">", ">=") and not back and re.fullmatch(WEEKDAY, text):
        text = str(read_day(Scanner(text), today, monday_of(today), 1))
    with suppress(WrongValueError):
        if day := words.shown(field, words.read(field, text))[:10]:
            return day, day
    return None


def _in_stored_words(condition: Condition, collection: Collection, words: Words) -> Condition:
    """So that "done = true" and "rating = 5 stars" work."""
    field = find_field(collection, condition.column)
    if field and field.type in ("yes_no", "rating") and condition.value:
        with suppress(WrongValueError):
            value = words.shown(field, words.read(field, condition.value))
            return replace(condition, value=value or condition.value)
    return condition
