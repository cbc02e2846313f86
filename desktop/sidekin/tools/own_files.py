"""Reading and changing the agent's own files: its instructions, its skills and its notes."""

from collections.abc import Callable
from contextlib import suppress

from sidekin.agent.scope import Scope
from sidekin.computer.editing import diff
from sidekin.computer.reach import Place, Zone
from sidekin.core.actions import Action, Effect, Kind, Result, Source
from sidekin.core.errors import SidekinError
from sidekin.core.events import SettingsChanged
from sidekin.home.files import templates
from sidekin.home.handoff import HANDOFF_FILE
from sidekin.home.manual import MANUAL_FILE
from sidekin.home.todos import TODOS_FILE, open_todo_words, read_todos, with_new_words_private

# The agent keeps these itself. All its other files are instructions, which are the user's.
_NOTES = {HANDOFF_FILE: Kind.MEMORIES, MANUAL_FILE: Kind.MEMORIES, TODOS_FILE: Kind.REMINDERS}


def own_name(scope: Scope, place: Place) -> str:
    """In its template's spelling, where the disk ignores letter case."""
    name = place.path.relative_to(scope.services.paths.agent_files.resolve()).as_posix()
    files = scope.services.records.files
    alike = (each.name for each in templates() if each.name.casefold() == name.casefold())
    return next(
        (n for n in alike if place.path.exists() and files.path(n).samefile(place.path)), name
    )


def own_sources(scope: Scope, name: str) -> tuple[Source, ...] | None:
    """The marks that a file of the agent's carries. None for a file that is not known."""
    if name in _NOTES:
        text = scope.services.records.files.read(name).text
        return scope.services.marks.sources(name, _markable(name, text))
    is_known = name.startswith("skills/") or any(each.name == name for each in templates())
    return () if is_known else None


def change_own_file(
    scope: Scope, name: str, change: Callable[[str], str], title: str, receipt: str
) -> Action:
    files, marks = scope.services.records.files, scope.services.marks
    place = scope.services.reach.place(files.path(name))
    scope.services.reach.may_write(place)
    before = files.read(name)
    after = change(before.text)
    if after == before.text:
        raise SidekinError(f"That would change nothing in {name}.")
    if name == TODOS_FILE:
        read_todos(after)  # A damaged list is never saved.
        after = with_new_words_private(before.text, after) if scope.is_private else after

    async def perform() -> Result:
        if name in _NOTES:
            marks.add(
                name,
                _markable(name, before.text),
                _markable(name, after),
                scope.situation.exposure.sources,
            )
        with scope.changes.watching(place.path):
            files.write(name, after, before.revision)
        if name not in _NOTES:  # Its name, or its skills, may have changed.
            scope.services.emit(SettingsChanged())
        return Result(f"{receipt}.", receipt=receipt)

    # The user may have linked one of these files to another place, and the card then says where.
    is_in_place = place.zone is Zone.INSTRUCTIONS
    return Action(
        title if is_in_place else f"{title} ({place.shown})",
        perform,
        Effect.UNDOABLE if name in _NOTES and is_in_place else Effect.REACHES_OUTSIDE,
        diff(before.text, after),
        "diff",
        kinds=(_NOTES[name],) if name in _NOTES else (),
        lasting=True,
    )


def _markable(name: str, text: str) -> str:
    """To-dos are marked by their words too, since those are shown without the file."""
    if name == TODOS_FILE:
        with suppress(SidekinError):
            return f"{text}\n{open_todo_words(text)}"
    return text
