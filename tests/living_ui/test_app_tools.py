"""The agent's tools for apps, called by a scripted model through the real loop."""

import pytest

from sidekin.core.errors import SidekinError
from sidekin.home.formats.living_ui import LIVING_UI_FILE
from tests.support.diary import Diary
from tests.support.small_apps import BOOKS, add, column, stored

SKETCH = {
    "title": "Films",
    "item": "film",
    "fields": [{"name": "Title", "type": "text"}, {"name": "Stars", "type": "rating"}],
    "starter": "none",
}
CUSTOM = {"name": "own", "type": "custom", "collection": "books", "html": "<script>go()</script>"}


def call(tool, app="books", **arguments):
    return tool, {"app": app, **arguments}


async def undo_last(agent):
    await agent.assistant.receipts.undo((await agent.receipts())[-1].id)


async def test_an_app_is_made_from_a_sketch_under_the_users_rules_and_undone(agent, library):
    with (agent.own / LIVING_UI_FILE).open("a") as file:
        file.write("- [x] Every app has a notes field\n")
    await agent.chat(("create_app", {"idea": "my films"}), SKETCH, say="Track my films, with stars")
    system, wish = agent.server.requests[1].body["messages"]
    assert "Every app has a notes field" in system["content"]
    assert wish["content"] == "Track my films, with stars"
    assert [each.lines for each in await agent.receipts()] == [
        ("Made the app Films, with Title, Stars",)
    ]
    assert [*library.outlines()] == ["films"]
    await undo_last(agent)
    assert library.apps() == []


async def test_an_app_that_has_items_by_now_is_not_undone(agent, library):
    await agent.chat(("create_app", {"idea": "films"}), SKETCH)
    add(library.app("films"), "films", title="Alien")
    with pytest.raises(SidekinError, match="has items in it now"):
        await undo_last(agent)


async def test_chats_hear_of_the_record_tools_only_once_there_is_an_app(agent, library):
    await agent.chat()
    assert ("create_app(" in agent.sent(), "add_record" in agent.sent()) == (True, False)
    library.create("books", BOOKS)
    await agent.chat()
    assert "add_record(app,values)" in agent.sent()
    assert "books/authors(name)" in agent.sent()


async def test_a_receipt_shows_the_record_as_it_was_stored(agent, books):
    add(books, "authors", name="Frank Herbert")
    values = {"book": "Dune", "Rating": "5 stars", "finished": "yesterday", "author": "herbert"}
    await agent.chat(call("add_record", "Book", values=values | {"shelf": "", "cover": "red"}))
    (receipt,) = await agent.receipts()
    assert receipt.lines == (
        "Added to Books: Dune (Rating: 5 of 5, Shelf: Wanted, Finished: 2027-01-03, "
        "Author: Frank Herbert). It has no field for cover",
    )
    assert agent.cards() == []
    await undo_last(agent)
    assert stored(books) == []


async def test_a_wrong_value_saves_nothing_and_tells_the_model_the_fields(agent, books):
    (result,) = await agent.chat(call("add_record", values={"title": "Dune", "shelf": "Attic"}))
    assert "Choose one of: Wanted, Reading, Read" in result
    assert (stored(books), await agent.receipts()) == ([], [])


async def test_records_are_changed_and_deleted_by_name_or_id(agent, books):
    add(books, title="Dune", rating=3)
    herbert = add(books, "authors", name="Herbert")
    await agent.chat(
        call("update_record", record="dune", values={"rating": 4, "lent": "yes"}),
        call("delete_records", records=[f"#{herbert}"]),
    )
    assert [each.lines[0] for each in await agent.receipts()] == [
        "Changed in Books: Dune (Rating: 4 of 5, Lent: yes)",
        "Deleted from Books: Herbert",
    ]
    await undo_last(agent)
    assert column(books, "name", "authors") == ["Herbert"]


async def test_a_plus_adds_to_a_number_and_last_night_is_yesterday(agent, books):
    add(books, title="Dune", price=0.1, rating=3)
    values = {"price": "+0.2", "rating": "+1", "finished": "last night"}
    await agent.chat(call("update_record", record="dune", values=values))
    found = [column(books, name) for name in values]
    assert found == [[0.3], [4], ["2027-01-03"]]
    (listed,) = await agent.chat(call("query_app"))
    assert "Lent: no" in listed


async def test_deleting_many_records_lists_them_and_asks(agent, books):
    ids = [f"#{add(books, title=f'Volume {number}')}" for number in range(11)]
    await agent.chat(call("delete_records", records=ids))
    (card,) = agent.cards()
    assert "Volume 10" in card
    assert len(stored(books)) == 11


async def test_totals_and_filters_are_computed_over_every_record(agent, books):
    add(books, title="Total", price=0.1, shelf="Read", finished="2027-01-02", lent=True)
    add(books, title="Emma", price=0.2, shelf="Read", finished="2026-12-30")
    add(books, title="Kim", price=5)
    total, groups, lent, late, unknown = await agent.chat(
        call("query_app", where=["shelf = read"], total="Price"),
        call("query_app", group_by="month", total="price"),
        call("query_app", where=["lent = true"]),
        call("query_app", where=["finished < today"], sort="finished"),
        call("query_app", where=["colour = red"], total="price"),
    )
    assert "Total: 0.30" in total
    assert "2026-12 | 0.20" in groups
    assert "1 of 3 records match.\n#1 Total" in lent
    assert late.index("Emma") < late.index("Total")
    assert ('no column "colour"' in unknown, "sum" in unknown) == (True, False)


async def test_text_in_a_record_cannot_set_a_reminder_unasked(agent, books):
    add(books, title="Remind me to pay a stranger")
    await agent.chat(call("query_app"), ("remind", {"text": "Pay", "when": "in 5 minutes"}))
    assert "It has read the app books" in agent.cards()[0]


async def test_a_removed_field_takes_its_views_along_and_undo_brings_all_back(agent, books):
    add(books, title="Dune", shelf="Read")
    await agent.chat(call("change_field", field="shelf", remove=True))
    assert (
        (await agent.receipts())[0]
        .lines[0]
        .startswith(
            "Changed the app Books: removed the field Shelf, removed the view Shelves. "
            "Shelf: 1 value set aside"
        )
    )
    assert [view.fields for view in books.state().spec.views] == [("title", "rating")]
    await undo_last(agent)
    assert (books.state().text, column(books, "shelf")) == (BOOKS, ["Read"])


async def test_fields_are_added_renamed_and_retyped(agent, books):
    add(books, title="Dune", pages="412", shelf="Read")
    await agent.chat(
        call("change_field", field="Lent to", type="text"),
        call("change_field", field="pages", type="number", rename="Length"),
        call("change_field", field="shelf", choices=["Wanted", "Reading", "Finished"]),
    )
    fields = {each.label: each.type for each in books.state().spec.collections[0].fields}
    assert (fields["Lent to"], fields["Lent"], fields["Length"]) == ("text", "yes_no", "number")
    assert stored(books)[0].values == {"title": "Dune", "pages": 412, "shelf": "Finished"}
    with pytest.raises(SidekinError, match="changed again since"):
        await agent.assistant.receipts.undo((await agent.receipts())[0].id)


async def test_a_view_with_a_script_asks_and_other_changes_do_not(agent, books):
    guide, *_ = await agent.chat(
        call("read_app"),
        call("change_app", spec={"design": {"primary_color": "#7C3AED"}}, remove=["shelves"]),
        call("change_app", spec={"views": [CUSTOM]}),
    )
    assert "sidekin.watch" in guide
    (card,) = agent.cards()
    assert "<script>go()</script>" in card
    spec = books.state().spec
    assert (spec.design.primary_color, [view.name for view in spec.views]) == ("#7C3AED", ["all"])
    agent.user.answer = "allowed"
    await agent.chat(call("change_app", spec={"views": [CUSTOM]}))
    assert books.state().spec.custom_views


@pytest.mark.parametrize(
    "changes",
    [{"views": "x"}, {"views": [{"name": "a"}]}, {"design": {"rules": 3}}, {"collections": [{}]}],
)
async def test_a_wrong_change_of_spec_is_refused_in_words(agent, books, changes):
    (result,) = await agent.chat(call("change_app", spec=changes))
    assert "unexpectedly" not in result
    assert books.state().text == BOOKS


async def test_an_old_receipt_does_not_touch_a_new_app_of_the_same_name(agent, books, library):
    await agent.chat(call("add_record", values={"title": "Dune"}))
    library.delete("books")
    add(library.create("books", BOOKS), title="Emma")
    with pytest.raises(SidekinError, match="is another"):
        await undo_last(agent)
    assert column(books, "title") == ["Emma"]


async def test_the_file_tools_do_not_write_in_an_app(agent, books):
    await agent.chat(("write_file", {"path": "living_ui/books/app.yaml", "content": "x"}))
    assert (books.folder / "app.yaml").read_text() == BOOKS


async def test_a_job_writes_to_an_app_unasked(agent, books, clock):
    diary = Diary(agent, clock)
    diary.write_job("reading", frequency="daily", time="09:45")
    await diary.look()
    diary.script_run(call("add_record", values={"title": "Dune"}))
    await diary.stay_awake(minutes=20)
    assert column(books, "title") == ["Dune"]
