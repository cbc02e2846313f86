"""A spec that is edited by hand, and what becomes of the data."""

import pytest

from sidekin.core.errors import SidekinError
from sidekin.living_ui.app import App
from tests.support.small_apps import BOOKS, add, column, edit_by_hand, stored


@pytest.fixture
def filled(books):
    herbert = add(books, "authors", name="Herbert")
    add(books, title="Dune", rating=5, shelf="Read", pages="412", author=herbert, lent=True)
    add(books, title="Emma", shelf="Reading", pages="about 470", finished="2027-01-02", price=9.5)
    add(books, title="Kim", pages="300 pages")
    return books


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("pages, type: text", "pages, type: number"),
        ("pages, type: text", "pages, type: date"),
        ("type: rating", "type: text"),
        ("type: rating", "type: rating, max: 3"),
        ("type: date", "type: date_time"),
        ("type: money, min: 0, currency: EUR", "type: text"),
        ("type: yes_no", "type: text"),
        ("type: reference, to: authors", "type: text"),
        ("to: authors", "to: books"),
        ("      - {name: pages, type: text}\n", ""),
        ("name: pages", "name: length"),
        ("Reading, Read]", "Read]"),
        ("Reading, Read]", "Started, Read]"),
        ("authors", "writers"),
        ("books", "volumes"),
    ],
)
def test_going_back_to_the_earlier_spec_gives_the_earlier_data(filled, old, new):
    before = stored(filled), stored(filled, "authors")
    assert not edit_by_hand(filled, old, new).problem
    (filled.folder / "app.yaml").write_text(BOOKS)
    assert (stored(filled), stored(filled, "authors")) == before


def test_a_new_type_converts_what_it_can_and_says_what_it_set_aside(filled):
    state = edit_by_hand(filled, "pages, type: text", "pages, type: number")
    assert column(filled, "pages") == [412, None, 300]
    assert [each.aside for each in stored(filled)] == [
        {},
        {"pages": "about 470"},
        {"pages": "300 pages"},
    ]
    assert "Pages: 1 value set aside" in state.notice
    assert "Pages: 1 value converted" in state.notice


def test_a_value_entered_since_is_not_replaced_by_the_one_set_aside(filled):
    edit_by_hand(filled, "pages, type: text", "pages, type: number")
    with filled.writing("user") as writing:
        writing.update(3, {"pages": 474})
    edit_by_hand(filled, "pages, type: number", "pages, type: text")
    assert column(filled, "pages") == ["412", "474", "300 pages"]


def test_what_is_renamed_keeps_its_values(filled):
    assert "Pages is now Length" in edit_by_hand(filled, "name: pages", "name: length").notice
    assert edit_by_hand(filled, "Reading", "Started").notice == "What was Reading is now Started."
    edit_by_hand(filled, "authors", "writers")
    assert column(filled, "length") == ["412", "about 470", "300 pages"]
    assert column(filled, "shelf") == ["Read", "Started", "Wanted"]
    assert (column(filled, "author")[0], column(filled, "name", "writers")) == (1, ["Herbert"])


def test_a_removed_choice_does_not_become_one_that_is_spelled_alike(books):
    edit_by_hand(books, "Reading, Read]", "Read, Not read]")
    add(books, title="Dune", shelf="Read")
    edit_by_hand(books, "Read, Not read]", "Not read]")
    assert [(each.values.get("shelf"), each.aside) for each in stored(books)] == [
        (None, {"shelf": "Read"})
    ]


def test_the_app_is_backed_up_first_and_only_the_last_few_backups_stay(filled):
    before = stored(filled)
    edit_by_hand(filled, "pages, type: text", "pages, type: number")
    (backup,) = (filled.folder / "backups").iterdir()
    assert stored(App(backup, filled.clock)) == before
    for number in range(7):
        edit_by_hand(filled, "title: Books", f"title: Books {number}")
    assert len([*(filled.folder / "backups").iterdir()]) == 5


def test_a_broken_spec_is_reported_and_the_app_goes_on_as_it_was(filled):
    state = edit_by_hand(filled, "type: rating", "type: stars")
    assert "rating > type" in state.problem
    add(filled, title="Ulysses", rating=2)
    with pytest.raises(SidekinError, match="Mend this first"):
        filled.change_spec(lambda _: BOOKS, "agent")
    assert not edit_by_hand(filled, "type: stars", "type: rating").problem
    assert column(filled, "rating") == [5, None, None, 2]


def test_the_description_follows_the_spec_and_the_users_notes_stay(filled):
    guide = filled.folder / "LIVING_UI.md"
    guide.write_text(guide.read_text() + "Five stars means I would read it again.\n")
    edit_by_hand(filled, "name: pages", "name: length")
    text = guide.read_text()
    assert ("length (text)" in text, "pages" in text) == (True, False)
    assert text.endswith("I would read it again.\n")
