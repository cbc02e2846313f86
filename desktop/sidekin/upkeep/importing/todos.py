"""tasks.json, merged by id. A to-do comes whole, with any keys that Sidekin does not know."""

import json
from dataclasses import astuple
from itertools import count
from typing import Any

from sidekin.core.wording import counted
from sidekin.home.todos import read_todos
from sidekin.upkeep.importing.plan import Plan, template_text
from sidekin.upkeep.importing.source import Node


def merge_todos(plan: Plan, node: Node, name: str) -> None:
    their_text, our_text = plan.their_text(node), plan.our_text(name).strip() or template_text(name)
    theirs, ours = read_todos(their_text), read_todos(our_text)
    if not theirs:
        return
    document = json.loads(our_text, strict=False)
    entries, changed = _entries(document), 0
    places = {todo.id.casefold(): place for place, todo in enumerate(ours)}
    taken = {*places, *(todo.id.casefold() for todo in theirs)}
    for todo, entry in zip(theirs, _entries(json.loads(their_text, strict=False)), strict=True):
        place = places.get(todo.id.casefold())
        if not plan.is_new(name, astuple(todo)) or todo in ours:
            continue
        if place is None:
            entries.append(_with_id(entry, todo.id))
        elif plan.was_brought(name, astuple(ours[place])):  # Unchanged here since it came.
            if todo.updated_at < ours[place].updated_at:
                continue
            entries[place] = _with_id(entry, todo.id)
        elif ours[place].title.casefold() == todo.title.casefold():
            plan.tell("Kept as it is here", f"To-do “{todo.title}”", "It is on your list already.")
            continue
        else:  # Two lists gave one id to different things.
            ids = (f"{todo.id}-{number}" for number in count(2))
            taken.add(
                fresh := next(each for each in ids if each.casefold() not in taken).casefold()
            )
            entries.append(_with_id(entry, fresh))
        changed += 1
    if changed:
        text = json.dumps(document, ensure_ascii=False, indent=2)
        plan.write(name, text.encode(errors="replace").decode() + "\n")
        plan.tell("Merged", name, f"{counted(changed, 'to-do')} added or brought up to date.")


def _entries(document: Any) -> list[dict[str, Any]]:
    """Of a file that `read_todos` has accepted."""
    if isinstance(document, dict):
        key = next((key for key in document if key.strip().casefold() == "tasks"), "tasks")
        document[key] = document.get(key) or []
        document = document[key]
    assert isinstance(document, list)
    return document


def _with_id(entry: dict[str, Any], id: str) -> dict[str, Any]:
    return {"id": id} | {key: value for key, value in entry.items() if key.casefold() != "id"}
