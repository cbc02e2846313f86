"""Which Monday is meant, and entries that are named by their day. It is Wednesday 6 January."""

import pytest

from tests.support.small_apps import add, column, one_field

LAST, COMING = "2027-01-04", "2027-01-11"
DONE = ("2026-12-20", "2026-12-27", "2027-01-02")
PLANNED = ("2027-02-01", "2027-02-08", "2027-03-01")


@pytest.fixture
def dated(library, clock):
    clock.advance(days=2)

    def make(days=(), **field):
        app = library.create("one", one_field(**{"type": "date"} | field))
        for day in days:
            add(app, "all", it=day)
        return app

    return make


@pytest.mark.parametrize(
    ("field", "earlier", "say", "given", "day"),
    [
        ({}, (), "I ran 5k on Monday", "Monday", LAST),
        ({}, (), "On Monday, we walked 5k, will do more", "Monday", LAST),
        ({}, (), "Swam on December 20", "December 20", "2026-12-20"),
        ({}, (), "I ordered a cake, 20 January", "20 January", "2027-01-20"),
        ({}, (), "I booked the vet for Monday", "Monday", COMING),
        ({}, (), "I need the vet on Monday", "Monday", COMING),
        ({}, DONE, "5k Monday", "Monday", LAST),
        ({}, DONE, "I'll run on Monday", "Monday", COMING),
        ({}, PLANNED, "I booked a table on Monday", "Monday", COMING),
        ({"default": "today"}, PLANNED, "Lasagne Monday", "Monday", COMING),
        ({"label": "Date finished"}, (), "Dune, Monday", "Monday", LAST),
        ({"label": "Due"}, DONE, "I borrowed Dune, back Monday", "Monday", COMING),
    ],
)
async def test_a_day_is_read_by_the_evidence(agent, dated, field, earlier, say, given, day):
    app = dated(earlier, **field)
    await agent.chat(("add_record", {"app": "one", "values": {"it": given}}), say=say)
    assert column(app, "it", "all")[-1] == day
    assert day in (await agent.receipts())[-1].headlines[0]


async def test_a_filter_looks_the_same_way_as_the_records(agent, dated):
    dated(DONE)
    (found,) = await agent.chat(("query_app", {"app": "one", "where": ["it >= Saturday"]}))
    assert "1 of 3 records match" in found


@pytest.mark.parametrize("name", ["Tuesday", "Tuesday's entry", "yesterday", "5 January"])
@pytest.mark.parametrize(("kind", "clock_time"), [("date", ""), ("date_time", "T07:30")])
async def test_an_entry_is_named_by_its_day(agent, dated, name, kind, clock_time):
    app = dated([f"{day}{clock_time}" for day in ("2026-12-29", "2027-01-05")], type=kind)
    await agent.chat(("update_record", {"app": "one", "record": name, "values": {"it": LAST}}))
    assert [day[:10] for day in column(app, "it", "all")] == ["2026-12-29", LAST]


async def test_a_day_with_two_entries_or_none_deletes_nothing(agent, dated):
    app = dated([LAST, LAST, "2026-12-29"])
    two, none = await agent.chat(
        *(("delete_records", {"app": "one", "records": [day]}) for day in ("Monday", "Tuesday"))
    )
    assert two.startswith("More than one")
    assert none.startswith("No item")
    assert len(column(app, "it", "all")) == 3
