"""Writing records, undoing that, and reading values as they are put into words."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from sidekin.core.errors import SidekinError
from sidekin.living_ui import writing as writing_module
from sidekin.living_ui.fields import Field, WrongValueError
from sidekin.living_ui.spec_file import spec_text, starter
from sidekin.living_ui.words import Words
from sidekin.living_ui.writing import CannotUndoError, InvalidValuesError
from tests.support.small_apps import add, column, stored


def change(app, work):
    with app.writing("user") as writing:
        work(writing)
    return writing.change.id


def test_every_wrong_field_is_named_and_nothing_of_the_change_is_kept(books):
    wrong = {"rating": 6, "shelf": "Lost", "price": -1, "finished": "2027-02-30", "author": 9}

    def write(writing):
        writing.create("books", {"title": "Fine"})
        writing.create("books", wrong | {"lent": "yes", "pages": 3, "other": 1})

    with pytest.raises(InvalidValuesError) as raised:
        change(books, write)
    assert set(raised.value.problems) == {*wrong, "title", "lent", "pages", "other"}
    assert stored(books) == []


@pytest.mark.parametrize("link", ["javascript:alert(1)", "file:///notes", "data:text/html,x"])
def test_a_link_that_could_run_something_is_refused(link):
    with pytest.raises(WrongValueError):
        Field(name="site", type="link").checked(link)


def test_writers_on_many_threads_keep_each_others_fields_and_records(books):
    dune = add(books, title="Dune")
    fields = [{"rating": 5}, {"pages": "412"}, {"lent": True}, {"price": 9.5}]
    with ThreadPoolExecutor(8) as pool:
        work = [pool.submit(change, books, lambda w, f=f: w.update(dune, f)) for f in fields]
        work += [pool.submit(add, books, title=f"Book {number}") for number in range(12)]
    assert all(each.result() for each in work)
    first, *others = stored(books)
    assert len(others) == 12
    assert all(each.items() <= first.values.items() for each in fields)


def test_undo_takes_back_one_field_and_leaves_later_work_on_another(books):
    dune = add(books, title="Dune", rating=3)
    rated = change(books, lambda w: w.update(dune, {"rating": 5}))
    change(books, lambda w: w.update(dune, {"pages": "412"}))
    undone = change(books, lambda w: w.undo(rated))
    assert (column(books, "rating"), column(books, "pages")) == ([3], ["412"])
    change(books, lambda w: w.undo(undone))
    assert column(books, "rating") == [5]


def test_undo_is_refused_where_it_would_lose_later_work(books):
    made = change(books, lambda w: w.create("authors", {"name": "Herbert"}))
    dune = add(books, title="Dune", author=1)
    rated = change(books, lambda w: w.update(dune, {"rating": 5}))
    change(books, lambda w: w.update(dune, {"rating": 2}))
    for earlier in (made, rated):
        with pytest.raises(CannotUndoError):
            change(books, lambda w, earlier=earlier: w.undo(earlier))
    assert (column(books, "rating"), column(books, "author")) == ([2], [1])


def test_deleting_empties_references_and_undo_puts_them_back(books):
    herbert = add(books, "authors", name="Herbert")
    add(books, title="Dune", author=herbert)
    deleted = change(books, lambda w: w.delete([herbert]))
    assert column(books, "author") == [None]
    assert add(books, title="Emma") > 2
    change(books, lambda w: w.undo(deleted))
    assert column(books, "author") == [herbert, None]


def test_records_that_require_a_deleted_one_go_and_return_with_it(library):
    habits = library.create("habits", spec_text(starter("habits")))
    walk, read = add(habits, "habits", habit="Walk"), add(habits, "habits", habit="Read")
    for habit in (walk, read, walk):
        add(habits, "check_ins", habit=habit)
    before = stored(habits, "check_ins")
    assert before[0].values["day"] == "2027-01-04"
    deleted = change(habits, lambda w: w.delete([walk]))
    assert column(habits, "habit", "check_ins") == [read]
    change(habits, lambda w: w.undo(deleted))
    assert stored(habits, "check_ins") == before


def test_the_order_holds_however_often_one_gap_is_split(books):
    first, *moving = (add(books, title=title) for title in "ABC")
    with books.writing("user") as writing:
        for turn in range(60):
            writing.move(moving[(turn + 1) % 2], moving[turn % 2])
            order = [record.id for record in writing.store.records("books")]
            assert order == [first, moving[(turn + 1) % 2], moving[turn % 2]]
        writing.move(first, None)
    assert column(books, "title") == ["B", "C", "A"]


def test_a_full_app_refuses_more_but_can_still_be_tidied(books, monkeypatch):
    monkeypatch.setattr(writing_module, "MOST_RECORDS", 1)
    dune = add(books, title="Dune")
    with pytest.raises(SidekinError, match="holds up to 1 items"):
        add(books, title="Emma")
    change(books, lambda w: w.delete([dune]))
    assert stored(books) == []


def read(app, kind, given, **options):
    with app.reading() as (spec, store):
        return Words(spec, store, app.clock()).read(Field(name="it", type=kind, **options), given)


@pytest.mark.parametrize(
    ("kind", "given", "value"),
    [
        ("rating", "5 stars", 5),
        ("rating", "4/5", 4),
        ("rating", "★★★☆☆", 3),
        ("rating", "four", 4),
        ("rating", 0, None),
        ("number", "8.5 km", 8.5),
        ("number", "8km", 8),
        ("money", "€1.234,50", 1234.5),
        ("yes_no", "Yes", True),
        ("yes_no", False, None),
        ("date", "yesterday", "2027-01-03"),
        ("date", "next Friday", "2027-01-08"),
        ("date", "3 days ago", "2027-01-01"),
        ("date", "March 5, 2026", "2026-03-05"),
        ("date", "2027-01-04T10:00:00Z", "2027-01-04"),
        ("date_time", "tomorrow at 5pm", "2027-01-05T17:00"),
        ("date_time", "2027-01-04 08:15", "2027-01-04T08:15"),
        ("link", "example.org/a", "https://example.org/a"),
        ("text", 1984, "1984"),
        ("text", ["a", "b"], "a, b"),
    ],
)
def test_a_value_is_read_as_a_model_might_write_it(books, kind, given, value):
    assert read(books, kind, given) == value


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        ("rating", "8/10"),
        ("rating", 4.5),
        ("number", "1,234"),
        ("number", "5k"),
        ("number", "2 million"),
        ("number", float("nan")),
        ("date", "03/04/2027"),
        ("date", "soon"),
        ("yes_no", "maybe"),
        ("text", {"a": 1}),
    ],
)
def test_a_value_that_is_unclear_is_refused_and_not_guessed(books, kind, given):
    with pytest.raises(WrongValueError):
        read(books, kind, given)


def test_a_reference_is_found_by_name_unless_two_records_fit(books):
    for name in ("Frank Herbert", "Brian Herbert", "Jane Austen"):
        add(books, "authors", name=name)
    assert read(books, "reference", "austen", to="authors") == 3
    assert read(books, "reference", "#2", to="authors") == 2
    with pytest.raises(WrongValueError, match=r"More than one author.*#1 Frank Herbert"):
        read(books, "reference", "Herbert", to="authors")
