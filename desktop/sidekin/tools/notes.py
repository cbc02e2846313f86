"""Tools for what carries over between tasks: to-dos, the handoff note and missions."""

from dataclasses import replace

from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Effect, Result
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.home import missions
from sidekin.home.handoff import HANDOFF_FILE, SECTIONS, with_note, without_notes
from sidekin.home.todos import (
    TODOS_FILE,
    Status,
    describe_todos,
    open_todo_words,
    read_todos,
    with_todo,
)
from sidekin.memory.words import telling_terms
from sidekin.tools.own_files import change_own_file
from sidekin.tools.places import Texts
from sidekin.tools.writing import rewrite

_SAME_DEED = {"ring": "call", "rang": "call", "phone": "call", "get": "bui", "purchas": "bui"}
"""Stems, as `telling_terms` gives them."""


@tool(Effect.READS, ("What's on my to-do list?", {}))
async def list_todos(scope: Scope) -> Result:
    """Show the user's to-do list."""
    text = scope.services.records.files.read(TODOS_FILE).text
    sources = scope.services.marks.sources(TODOS_FILE, open_todo_words(text))
    listed = describe_todos(read_todos(text), unattended=scope.run.unattended)
    return Result(listed or "Nothing is open.", sources)


@tool(Effect.UNDOABLE, ("Add renewing my passport to my to-dos", {"title": "Renew passport"}))
def add_todo(scope: Scope, title: str) -> Action:
    """Add to the user's to-do list."""
    return _save(scope, title, "open", None)


@tool(Effect.UNDOABLE, ("I've renewed my passport", {"title": "Renew passport", "status": "done"}))
def save_todo(scope: Scope, title: str, status: Status = "open", next_action: str = "") -> Action:
    """Add a to-do, or update the one with this title."""
    meant = title if status == "open" else _title_meant(scope, title, status)
    action = _save(scope, meant, status, next_action or None)
    if meant == title:
        return action
    return replace(action, sources=scope.services.marks.sources(TODOS_FILE, meant))


@tool(Effect.UNDOABLE)
def update_handoff(
    scope: Scope, note: str = "", section: str = SECTIONS[0], remove: str = ""
) -> Action:
    """Keep a short note for later tasks, under Active Projects, Decisions, Constraints or
    Unfinished Work. remove: words from notes that are no longer true.
    """

    def change(text: str) -> str:
        text = without_notes(text, remove) if remove else text
        return with_note(text, section, note, scope.now.date()) if note else text

    receipt = f"Noted for later: {note}" if note else "Removed old handoff notes"
    return change_own_file(scope, HANDOFF_FILE, change, "Update its notes on ongoing work", receipt)


@tool(Effect.UNDOABLE)
def save_mission(
    scope: Scope,
    name: str,
    goal: str = "",
    phase: str = "",
    summary: str = "",
    findings: Texts = [],  # noqa: B006 (None of these is ever changed.)
    tried: Texts = [],  # noqa: B006
    next_steps: Texts = [],  # noqa: B006
) -> Action:
    """Start or update a mission, which is work that spans many tasks. A new one needs a goal."""
    services, today = scope.services, scope.now.date()

    def change(text: str) -> str:
        if not text and not goal:
            raise SidekinError(f"There is no mission named {name}. To start it, give its goal.")
        template = services.records.files.read(missions.MISSION_TEMPLATE).text
        return missions.with_progress(
            text or missions.new_index(template, name, goal, today),
            today,
            phase=phase,
            summary=summary,
            findings=findings,
            tried=tried,
            next_steps=next_steps,
        )

    index = missions.index_path(services.paths.workspace, name)
    return rewrite(scope, services.reach.place(index), change)


def _title_meant(scope: Scope, words: str, status: Status) -> str:
    """People tick off "the dentist", and seldom quote the title."""
    todos = read_todos(scope.services.records.files.read(TODOS_FILE).text)
    if any(todo.title.casefold() == " ".join(words.split()).casefold() for todo in todos):
        return words
    wanted = _terms(words)
    titles = {
        todo.title: _terms(todo.title)
        for todo in todos
        if todo.status != "done" and not (scope.run.unattended and todo.is_private)
    }
    # One word in common is not enough: the gas bill is not the water bill.
    found = (
        [title for title, terms in titles.items() if wanted and wanted == terms]
        or [title for title, terms in titles.items() if wanted and wanted < terms]
        or [title for title, terms in titles.items() if len(terms) > 1 and terms < wanted]
    )
    if len(found) > 1:
        raise SidekinError("Several to-dos fit that. Look with list_todos.")
    if not found and titles and status == "done":
        raise SidekinError("No to-do has that title. Look with list_todos.")
    return found[0] if found else words


def _terms(text: str) -> set[str]:
    return {_SAME_DEED.get(term, term) for term in telling_terms(text)}


def _save(scope: Scope, title: str, status: Status, next_action: str | None) -> Action:
    read = [source.name for source in scope.situation.exposure.sources]
    source = f"A chat that had read {read[-1]}" if read else "A request in chat"

    def change(text: str) -> str:
        is_new = all(todo.title.casefold() != title.casefold() for todo in read_todos(text))
        return with_todo(
            text,
            scope.now,
            title=title,
            status=status,
            next_action=next_action,
            source=source if is_new else None,
        )

    done = "Saved the to-do" if status == "open" else f"Marked as {status}"
    action = change_own_file(scope, TODOS_FILE, change, "Save a to-do", f"{done}: {title}")
    lines = [
        title,
        status != "open" and f"Status: {status}",
        next_action and f"Next: {next_action}",
    ]
    return replace(action, detail="\n".join(line for line in lines if line), style="text")
