"""Words that are close to a record, a choice, a unit or a date, and must not be taken for it."""

from datetime import UTC, datetime

import pytest

from sidekin.living_ui.fields import Field, WrongValueError
from sidekin.living_ui.querying import Question, answer
from sidekin.living_ui.sketch import spec_from_sketch
from sidekin.living_ui.spec_file import spec_text, starter
from sidekin.living_ui.words import Words
from tests.support.small_apps import add, column

WEDNESDAY = datetime(2027, 1, 6, 9, tzinfo=UTC)
KILOS, EUROS = {"type": "number", "unit": "kg"}, {"type": "money", "currency": "EUR"}
LOG = {"type": "date", "default": "today"}


def read(app, options, given):
    with app.reading() as (spec, store):
        return Words(spec, store, WEDNESDAY).read(Field(name="it", **options), given)


def choice(*choices):
    return {"type": "choice", "choices": choices}


def started(library, name):
    return library.create(name, spec_text(starter(name)))


@pytest.mark.parametrize(
    ("options", "given"),
    [
        (choice("Not started", "Done"), "started"),
        (choice("Unavailable", "Lent"), "available"),
        (choice("Won't fix", "Open"), "fix"),
        (choice("A+", "B"), "A-"),
        (KILOS, "180 lb"),
        (KILOS, "$20"),
        ({"type": "number", "unit": "minutes"}, "2 hours"),
        ({"type": "number", "label": "Minutes read"}, "two hours"),
        ({"type": "number", "label": "Weight (kg)"}, "180lbs"),
        (EUROS, "$20"),
        (EUROS, "20 dollars"),
        ({"type": "money"}, "2 grand"),
        ({"type": "number"}, "2 grand"),
    ],
)
def test_what_only_resembles_a_value_is_refused(books, options, given):
    with pytest.raises(WrongValueError):
        read(books, options, given)


@pytest.mark.parametrize(
    ("options", "given", "value"),
    [
        (choice("In progress", "Done"), "progress", "In progress"),
        (choice("Not started", "Started"), "not started", "Not started"),
        (KILOS, "80 kilos", 80),
        ({"type": "number", "unit": "m"}, "5 m", 5),
        (EUROS, "20 euros", 20),
        ({"type": "money", "currency": "CAD"}, "$20", 20),
        ({"type": "money"}, "20 dollars", 20),
        (LOG, "Monday", "2027-01-04"),
        (LOG, "this Monday", "2027-01-04"),
        (LOG, "December 20", "2026-12-20"),
        (LOG, "end of December", "2026-12-31"),
        (LOG, "next Monday", "2027-01-11"),
        ({"type": "date"}, "Monday", "2027-01-11"),
    ],
)
def test_a_value_is_read_by_its_fields_choices_unit_and_direction(books, options, given, value):
    assert read(books, options, given) == value


async def test_another_record_is_not_changed_or_deleted_for_a_near_name(agent, books):
    for title in ("John Smith", "Dune Messiah"):
        add(books, title=title)
    changed, deleted = await agent.chat(
        ("update_record", {"app": "books", "record": "Joan Smith", "values": {"rating": 1}}),
        ("delete_records", {"app": "books", "records": ["Dune"]}),
    )
    assert "There are: #1 John Smith." in changed
    assert "There are: #2 Dune Messiah." in deleted
    assert column(books, "rating") == [None, None]


@pytest.mark.parametrize(
    ("said", "left"),
    [
        ("take dune messiah off my books", []),
        ("I've got Dune Messiah, so drop Dune", ["Dune Messiah"]),
    ],
)
async def test_a_clipped_name_deletes_only_what_the_user_named_whole(agent, books, said, left):
    add(books, title="Dune Messiah")
    await agent.chat(("delete_records", {"app": "books", "records": ["Dune"]}), say=said)
    assert column(books, "title") == left


@pytest.mark.parametrize("choices", [["Blocked"], ["Blocked", "Done"]])
async def test_a_new_choice_is_added_and_no_card_moves(agent, library, choices):
    board = started(library, "kanban")
    for status in ("To do", "Doing"):
        add(board, "cards", title="Card", status=status)
    await agent.chat(("change_field", {"app": "kanban", "field": "status", "choices": choices}))
    status = board.state().spec.collections[0].field("status")
    assert (status.choices[-2:], status.default) == (("Done", "Blocked"), "To do")
    assert column(board, "status", "cards") == ["To do", "Doing"]


@pytest.mark.parametrize(
    ("where", "count", "meaning"),
    [
        ("date = last week", 2, "is from 2026-12-28 to 2027-01-03"),
        ("date != last week", 3, "is not from 2026-12-28 to 2027-01-03"),
        ("date > last week", 2, "> 2027-01-03"),
        ("date >= Monday", 2, ">= 2027-01-04"),
        ("date = this month", 2, "is from 2027-01-01 to 2027-01-31"),
        ("date = March 2027", 1, "is from 2027-03-01 to 2027-03-31"),
        ("date = December", 2, "is from 2026-12-01 to 2026-12-31"),
        ("date = December 20", 1, "is 2026-12-20"),
        ("date < this year", 2, "< 2027-01-01"),
    ],
)
def test_a_filter_covers_the_whole_period_and_says_which(library, where, count, meaning):
    app = started(library, "expenses")
    for day in ("2026-12-20", "2026-12-28", "2027-01-03", "2027-01-04", "2027-03-31"):
        add(app, "expenses", what="Tea", amount=1, date=day)
    with app.reading() as (spec, store):
        records, words = store.records("expenses"), Words(spec, store, WEDNESDAY)
        text = answer(spec.collections[0], records, words, Question([where]))
    assert f"{count} of 5 records match" in text
    assert f"date {meaning}." in text


async def test_a_habit_that_exists_is_checked_in_and_a_new_one_is_added(agent, library):
    habits = started(library, "habits")
    add(habits, "habits", habit="Morning walk")
    for name in ("Morning walk", "Stretch"):
        await agent.chat(("add_record", {"app": "habits", "values": {"habit": name}}))
    assert column(habits, "habit", "habits") == ["Morning walk", "Stretch"]
    assert column(habits, "habit", "check_ins") == [1]


def test_a_starter_keeps_the_fields_that_were_asked_for():
    kinds = {"What": "text", "Cost": "money", "VAT amount": "money", "Expense date": "date"}
    fields = [{"name": name, "type": kind} for name, kind in kinds.items()]
    fields.append({"name": "Payment method", "type": "choice", "choices": ["Card", "Cash"]})
    fields.append({"name": "Reimbursed on", "type": "date"})
    spec = spec_from_sketch(
        {"title": "Expenses", "fields": fields, "starter": "expenses"},
        "expenses with date, VAT, payment method and reimbursed on",
    )
    added = [field.name for field in spec.collections[0].fields[5:]]
    assert added == ["vat_amount", "payment_method", "reimbursed_on"]


async def test_a_receipt_names_all_that_a_new_type_loses(agent, library):
    started(library, "expenses")
    await agent.chat(("change_field", {"app": "expenses", "field": "amount", "type": "text"}))
    (receipt,) = await agent.receipts()
    for lost in (
        "Expenses lost the figure This month and the figure This year",
        "removed the chart By category",
        "removed the chart By month",
        "removed the view Totals",
    ):
        assert lost in receipt.lines[0]
