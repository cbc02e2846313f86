"""All that a request can change, as plain values, so that two moments can be compared."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from sidekin.assistant import Assistant
from sidekin.computer.zones import APPS_FOLDER, SCRATCH_FOLDER
from sidekin.core.errors import SidekinError
from sidekin.documents.reading import read_text
from sidekin.evaluation.cases import NOW, ZONE, Kind
from sidekin.home.files import AgentFiles
from sidekin.home.logs import LOGS
from sidekin.home.memories import DAILY_FOLDER, MEMORY_FILE, NOTES_FOLDER, read_memories
from sidekin.home.proactive.job import PROACTIVE_FILE, Timing
from sidekin.home.proactive.reading import read_proactive
from sidekin.home.todos import TODOS_FILE, read_todos
from sidekin.home.user import USER_FILE
from sidekin.living_ui.app import App
from sidekin.living_ui.words import Words
from sidekin.schedule.recurrence import occurrences

MINUTE = "%Y-%m-%d %H:%M"
# Long enough to tell a monthly rule from a weekly one.
COMPARED_SPAN = timedelta(days=100)
_IS_FILLED_IN = re.compile(r"[^#].*(?<!\(Ask the user\))")
_WRITTEN_BY_CODE = (*LOGS, "TASK_HISTORY.md")


@dataclass(frozen=True)
class Thing:
    """It has no id, so moving a reminder comes to the same as cancelling it and setting another."""

    kind: Kind
    name: str
    text: str
    at: str = ""
    runs: tuple[str, ...] | None = None
    """None unless it recurs, and empty while it is paused."""
    checksum: str = ""


State = Counter[Thing]


def runs_of(timing: Timing) -> tuple[str, ...]:
    return tuple(f"{at:{MINUTE}}" for at in occurrences(timing, ZONE, NOW, NOW + COMPARED_SPAN))


def read_state(assistant: Assistant, user_folder: Path) -> State:
    files, workspace = assistant.files, assistant.paths.workspace
    things = [
        Thing("reminder", "", each.title, f"{each.at.astimezone(ZONE):{MINUTE}}")
        for each in assistant.pending_reminders()
    ]
    for name in _names(files.path(""), skipping=(f"{workspace.name}/", f"{DAILY_FOLDER}/")):
        try:
            things += _in_own_file(files, name)
        except SidekinError as error:
            things.append(Thing("instructions", name, str(error)))
    for name in _names(workspace, skipping=(f"{SCRATCH_FOLDER}/", f"{APPS_FOLDER}/")):
        things.append(_file(name, workspace / name))
    things += [_file(f"~/{name}", user_folder / name) for name in _names(user_folder)]
    things += [thing for app in assistant.apps.library.apps() for thing in _in_app(app)]
    return Counter(things)


def _names(folder: Path, skipping: tuple[str, ...] = ()) -> list[str]:
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    names = (path.relative_to(folder).as_posix() for path in files)
    return sorted(name for name in names if not name.startswith(skipping))


def _in_own_file(files: AgentFiles, name: str) -> Iterator[Thing]:
    if name in _WRITTEN_BY_CODE or name.startswith("."):
        return
    text = files.read(name).text
    if name == TODOS_FILE:
        for todo in read_todos(text):
            yield Thing("todo", "", f"{todo.title}\n{todo.next_action}\nstatus: {todo.status}")
    elif name == PROACTIVE_FILE:
        for job in read_proactive(text).jobs:
            kind: Kind = "reminder" if job.action == "injection" and not job.watch else "job"
            watch = job.watch and f"watches: {job.watch.rpartition('://')[2]}"
            runs = runs_of(job.timing) if job.enabled else ()
            yield Thing(kind, "", f"{job.title}\n{job.instruction}\n{watch}", runs=runs)
    elif name == MEMORY_FILE or name.startswith(f"{NOTES_FOLDER}/"):
        yield from (Thing("memory", "", memory.text) for memory in read_memories(text))
    elif name == USER_FILE:  # A fact is as well kept in the profile.
        lines = (line for line in text.splitlines() if _IS_FILLED_IN.fullmatch(line))
        yield from (Thing("memory", "", line) for line in lines)
    else:
        yield Thing("instructions", name, text)


def _file(name: str, path: Path) -> Thing:
    data = path.read_bytes()
    try:
        text = read_text(path.name, data)
    except SidekinError:
        text = ""
    return Thing("file", name, text, checksum=hashlib.sha256(data).hexdigest())


def _in_app(app: App) -> Iterator[Thing]:
    with app.reading() as (spec, store):
        labels = (field.label for each in spec.collections for field in each.fields)
        yield Thing("app", app.name, "\n".join([spec.title, *labels]))
        words = Words(spec, store, NOW)
        for collection in spec.collections:
            for record in store.records(collection.name):
                filled = (field for field in collection.fields if record.values.get(field.name))
                lines = (f"{f.name}: {words.shown(f, record.values[f.name])}" for f in filled)
                yield Thing("record", app.name, "\n".join(lines))
