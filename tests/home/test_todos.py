"""The to-do list in tasks.json, as code writes it and as people edit it."""

import json
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.home.todos import TODOS_FILE, Todo, read_todos, with_todo, without_todo

NOW = datetime(2027, 1, 4, 10, 30, tzinfo=timezone(timedelta(hours=1)))
RENT = with_todo("", NOW, title="Pay the rent", next_action="Find the IBAN", source="chat")


def test_nothing_and_the_template_are_empty_lists(files):
    assert read_todos("") == read_todos("{}") == read_todos(files.read(TODOS_FILE).text) == []


def test_a_new_todo_is_written_in_the_schema():
    entry = {
        "id": "pay-the-rent",
        "title": "Pay the rent",
        "status": "open",
        "next_action": "Find the IBAN",
        "source": "chat",
        "updated_at": "2027-01-04T09:30:00Z",
    }
    assert json.loads(RENT) == {"version": 1, "tasks": [entry]}
    assert read_todos(RENT) == [Todo(**entry)]


@pytest.mark.parametrize(
    "which",
    [{"id": "Pay-The-Rent"}, {"title": "pay the  rent"}, {"id": "7", "title": "Pay the rent"}],
)
def test_an_update_finds_its_todo_and_changes_only_what_is_given(which):
    (todo,) = read_todos(with_todo(RENT, NOW + timedelta(1), status="Done", source="", **which))
    assert (todo.id, todo.status, todo.next_action) == ("pay-the-rent", "done", "Find the IBAN")
    assert (todo.source, todo.updated_at) == ("", "2027-01-05T09:30:00Z")


def test_ids_are_fresh_in_any_script():
    text = RENT
    for title in ("Pay the rent!", "किराया दें", "🎉", "🎂"):
        text = with_todo(text, NOW, title=title)
    ids = [todo.id for todo in read_todos(text)]
    assert ids == ["pay-the-rent", "pay-the-rent-2", "किराया-दें", "todo", "todo-2"]


def test_bad_requests_say_what_would_do():
    with pytest.raises(SidekinError, match="ids are: pay-the-rent"):
        with_todo(RENT, NOW, id="rent", status="done")
    with pytest.raises(SidekinError, match="ids are: pay-the-rent"):
        without_todo(RENT, "")
    with pytest.raises(SidekinError, match="needs a title"):
        with_todo(RENT, NOW, title=" ")
    with pytest.raises(SidekinError, match="open, waiting or done"):
        with_todo(RENT, NOW, id="pay-the-rent", status="soon")


def test_an_edit_keeps_unknown_keys_spelling_indents_and_line_ends():
    def written(status, **more):
        task = {"Status": status, "due": {"day": 1}, "ID": 7, "Title": "Café", **more}
        document = {"note": "mine", "Tasks": [task]}
        return json.dumps(document, indent="\t", ensure_ascii=False).replace("\n", "\r\n") + "\r\n"

    changed = with_todo(written("OPEN"), NOW, id="7", status="waiting")
    assert changed == written("waiting", updated_at="2027-01-04T09:30:00Z")


def test_missing_and_copied_ids_stay_the_same_after_a_removal():
    copied = {"id": "a", "title": "A"}
    text = json.dumps([{"title": "A", "nextAction": "Ring"}, copied, copied])
    first, second, third = read_todos(text)
    assert (first.id, second.id, third.id, first.next_action) == ("a-2", "a", "a-3", "Ring")
    assert read_todos(without_todo(text, "a")) == [first, third]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"tasks": [\n{"title": "A"}\n{"title": "B"}]}', "line 3: this is not valid JSON"),
        ('{"tasks": [\n{"title": "{", "x": {}},\n{"title": 1, "status": 2}]}', "line 3: status"),
        ('{"tasks": [\n{"status": "open"}]}', "line 2: this to-do needs a title"),
        ('{"tasks": [\n{"title": "A", "title": "B"}]}', "line 2: a key is given twice"),
        ('{"tasks": [\n{"title": ["A"]}]}', "line 2: title must be text"),
        ('{"todos": [{"title": "A"}]}', "must have a list"),
        ('{"tasks": ["A"]}', "must have a list"),
        ('{"version": 2, "tasks": []}', "newer"),
        pytest.param("[" * 200_000, "nested", id="deep"),
    ],
)
def test_a_damaged_list_is_explained_and_never_overwritten(text, message):
    with pytest.raises(SidekinError, match=message):
        with_todo(text, NOW, title="New")


@given(st.text().filter(str.split))
def test_any_title_makes_one_todo(title):
    titles = [todo.title for todo in read_todos(with_todo(RENT, NOW, title=title))]
    assert titles == ["Pay the rent", " ".join(title.split())]
