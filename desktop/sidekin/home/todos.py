"""tasks.json, the to-do list. An edit keeps unknown keys, their order, indents and line ends."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from typing import Any, Literal

from sidekin.core.errors import SidekinError
from sidekin.core.wording import slug

TODOS_FILE = "tasks.json"
TODOS_VERSION = 1

Status = Literal["open", "waiting", "done"]
_STATUSES: dict[Status, tuple[str, ...]] = {
    "open": ("open", "", "todo", "inprogress"),
    "waiting": ("waiting", "blocked"),
    "done": ("done", "complete", "completed"),
}
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*"|[{}]')


@dataclass(frozen=True)
class Todo:
    id: str
    title: str
    status: Status
    next_action: str
    source: str
    updated_at: str
    """As it is written in the file, or empty."""
    is_private: bool = False
    """Kept from briefs and jobs, which may go to the phone or to a model online."""


def read_todos(text: str) -> list[Todo]:
    return _TodoFile(text).todos


def with_todo(
    text: str,
    now: datetime,
    *,
    id: str = "",
    title: str | None = None,
    status: str | None = None,
    next_action: str | None = None,
    source: str | None = None,
) -> str:
    """Update the to-do with that id, or else with that title, or else add one. None keeps."""
    file, title = _TodoFile(text), _tidy(title or "")
    position = file.position(id, title)
    if position is None:
        if not title:
            raise file.unknown() if id.strip() else SidekinError("A new to-do needs a title.")
        blank = {"title": "", "status": "open", "next_action": "", "source": ""}
        file.entries.append(_Object(id=_fresh_id(title, {each.id for each in file.todos}), **blank))
        position = -1
    if status and not (status := _status(status)):
        raise SidekinError("The status must be open, waiting or done.")
    changes = {
        "title": title or None,
        "status": status or None,
        "next_action": next_action,
        "source": source,
        "updated_at": f"{now.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
    }
    entry = file.entries[position]
    entry.update({entry.key(name): _tidy(new) for name, new in changes.items() if new is not None})
    return file.text()


def without_todo(text: str, id: str) -> str:
    file = _TodoFile(text)
    if (position := file.position(id)) is None:
        raise file.unknown()
    del file.entries[position]
    return file.text()


def with_new_words_private(before: str, after: str) -> str:
    """Marks each to-do of `after` whose title or next action is new."""
    known = {""}
    with suppress(SidekinError):
        known |= {words for todo in read_todos(before) for words in (todo.title, todo.next_action)}
    file = _TodoFile(after)
    for entry, todo in zip(file.entries, file.todos, strict=True):
        if not {todo.title, todo.next_action} <= known:
            entry[entry.key("private")] = True
    return file.text()


def _tidy(value: str) -> str:
    return " ".join(value.split())


def _plain(name: str) -> str:
    """next_action, nextAction and "Next action" are one name."""
    return re.sub(r"[\s_-]", "", name.casefold())


def _status(word: str) -> Status | None:
    return next((status for status in _STATUSES if _plain(word) in _STATUSES[status]), None)


def _fresh_id(title: str, taken: set[str]) -> str:
    base, taken = slug(title, 40) or "todo", {each.casefold() for each in taken}
    names = (f"{base}-{number}" if number > 1 else base for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def _problem(line: int, what: str) -> SidekinError:
    return SidekinError(f"{TODOS_FILE}, line {line}: {what}.")


class _Object(dict[str, Any]):
    line = 1

    def key(self, name: str) -> str:
        """The name as this object spells it."""
        return next((key for key in self if _plain(key) == _plain(name)), name)

    def text(self, name: str) -> str:
        value = self.get(self.key(name))
        if isinstance(value, dict | list):
            raise _problem(self.line, f"{name} must be text")
        return "" if value is None else _tidy(str(value))


def _object_lines(text: str) -> list[int]:
    """The line on which each object starts, in the order in which the parser finishes them."""
    started, finished, line, counted = [], [], 1, 0
    for token in _STRING_OR_BRACE.finditer(text):
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        if token[0] == "{":
            started.append(line)
        elif token[0] == "}" and started:
            finished.append(started.pop())
    return finished


def _parse(text: str) -> Any:
    lines = iter(_object_lines(text))

    def make_object(pairs: list[tuple[str, Any]]) -> _Object:
        made = _Object(pairs)
        made.line = next(lines)
        if len(made) < len(pairs):  # Saving would lose one of the two.
            raise _problem(made.line, "a key is given twice. Remove one")
        return made

    try:
        return json.loads(text, object_pairs_hook=make_object, strict=False)
    except json.JSONDecodeError as error:
        advice = "Check the commas, quotes and brackets up to here, and remove any comment"
        raise _problem(error.lineno, f"this is not valid JSON. {advice}") from None
    except (RecursionError, ValueError):
        raise SidekinError(f"{TODOS_FILE} is nested too deeply, or has a huge number.") from None


class _TodoFile:
    def __init__(self, text: str) -> None:
        self._original = text
        self._document = _parse(text) if text.strip() else _Object(version=TODOS_VERSION)
        self.entries = self._entries()
        self.todos: list[Todo] = []
        reserved, seen = {entry.text("id") for entry in self.entries}, set[str]()
        for entry in self.entries:
            id, title = entry.text("id"), entry.text("title")
            if not title:
                raise _problem(entry.line, "this to-do needs a title")
            if not (status := _status(entry.text("status"))):
                wrong = entry.text("status")[:40]
                raise _problem(entry.line, f"status must be open, waiting or done, not {wrong}")
            if not id or id.casefold() in seen:  # Typed or copied by hand.
                id = entry[entry.key("id")] = _fresh_id(title, reserved | seen)
            seen.add(id.casefold())
            step, source, updated = map(entry.text, ("next_action", "source", "updated_at"))
            is_private = entry.text("private").casefold() not in ("", "false", "no", "0")
            self.todos.append(Todo(id, title, status, step, source, updated, is_private))

    def position(self, id: str, title: str = "") -> int | None:
        todos = list(enumerate(self.todos))
        found = [n for n, todo in todos if todo.id.casefold() == _tidy(id).casefold()]
        found += [n for n, todo in todos if todo.title.casefold() == title.casefold()]
        return found[0] if found else None

    def unknown(self) -> SidekinError:
        ids = ", ".join(todo.id for todo in self.todos)
        known = f"The ids are: {ids}." if ids else "The list is empty."
        return SidekinError(f"No to-do has that id. {known}")

    def text(self) -> str:
        indent = re.search(r"[\r\n]([ \t]+)\S", self._original)
        newline = re.search(r"\r\n|\r|\n", self._original)
        text = json.dumps(self._document, ensure_ascii=False, indent=indent[1] if indent else 2)
        return f"{text}\n".replace("\n", newline[0] if newline else "\n")

    def _entries(self) -> list[_Object]:
        entries = document = self._document
        if isinstance(document, _Object):
            version = re.match(r"\d{1,9}", document.text("version"))
            if version and int(version[0]) > TODOS_VERSION:
                raise SidekinError(f"{TODOS_FILE} is from a newer Sidekin. Please upgrade.")
            key = document.key("tasks")
            if document.get(key) is None and set(document) <= {key, document.key("version")}:
                document[key] = []
            entries = document.get(key)
        if not isinstance(entries, list) or not all(isinstance(e, _Object) for e in entries):
            example = '"tasks": [{"title": "Pay the rent"}]'
            raise SidekinError(f"{TODOS_FILE} must have a list of to-dos, such as {example}.")
        return entries


def describe_todos(todos: list[Todo], *, unattended: bool = False) -> str:
    """Those that are not done, for a model to read."""
    return "\n".join(
        f"- {todo.title} ({todo.status})" + (todo.next_action and f". Next: {todo.next_action}")
        for todo in todos
        if todo.status != "done" and not (unattended and todo.is_private)
    )


def open_todo_words(text: str) -> str:
    """The titles and next actions that `describe_todos` shows, a line each."""
    todos = (todo for todo in read_todos(text) if todo.status != "done")
    return "\n".join(words for todo in todos for words in (todo.title, todo.next_action))
