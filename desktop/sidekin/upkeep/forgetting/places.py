"""Every file in the home, with what it is to the user and what forgetting may do to it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path, PurePosixPath

from sidekin.home.logs import CONVERSATION_HISTORY, UNPROCESSED_EVENTS
from sidekin.home.memories import DAILY_FOLDER, MEMORY_FILE, NOTES_FOLDER
from sidekin.home.paths import Paths
from sidekin.home.proactive.job import PROACTIVE_FILE
from sidekin.home.task_history import TASK_HISTORY
from sidekin.home.todos import TODOS_FILE
from sidekin.memory.tables import INDEX_FILE
from sidekin.memory.withheld import WITHHELD_FOLDER
from sidekin.upkeep.forgetting.apps import APP_COPY
from sidekin.upkeep.forgetting.contents import is_editable, is_old_log
from sidekin.upkeep.forgetting.own_words import is_template
from sidekin.upkeep.importing.record import RECORD_FILE

# What has a way of its own, or holds no words.
_PASSED_OVER = re.compile(
    rf"locks|undo|{WITHHELD_FOLDER}|{RECORD_FILE}|window\.ini|sidekin\.(?:db.*|lock)"
    rf"|cache/(?:{INDEX_FILE}.*|[^/]*\.(?:state|json|tmp))"
)
_LEFT_BY_A_KILL = re.compile(r"\..*\.tmp")
_KEPT_BY_THE_AGENT = re.compile(
    r"(?:memory|skills|archive|workspace/imported)/.*|workspace/missions/[^/]*/INDEX\.md"
)
_OUR_BACKUP = re.compile(r"(?:reset|import)-\d{8}-.*\.zip|skills/.*|Undone .*")
_PLACES = {
    MEMORY_FILE: "Memories",
    DAILY_FOLDER: "Daily notes",
    NOTES_FOLDER: "Notes",
    UNPROCESSED_EVENTS: "Events that wait to be remembered",
    CONVERSATION_HISTORY: "The log of conversations",
    TASK_HISTORY: "The log of tasks",
    "EVENT.md": "The log of events",
    "archive": "The log of events",
    PROACTIVE_FILE: "Jobs and goals",
    TODOS_FILE: "To-dos",
    "USER.md": "Your profile",
    "skills": "Skills",
    "workspace/missions": "Missions",
    "workspace/imported": "Files set aside by an import",
}


class Nature(IntEnum):
    """In the order in which they are dealt with: copies before what they are copies of."""

    DRAFT = 1
    """It goes whole."""
    COPY = 2
    UNSAVED = 3
    APP_LOG = 4
    OLD_LOG = 5
    LIVE = 6
    DOCUMENT = 7
    """It is the user's own, or another program's, and is only listed."""


@dataclass(frozen=True)
class File:
    nature: Nature
    place: str
    name: str
    """Of the agent's file that it is, or is a copy of."""
    path: Path


def files_in(paths: Paths) -> list[File]:
    found = (_file(path, paths) for path in _walk(paths.home, paths))
    return sorted(found, key=lambda file: (file.nature, file.name))


def _walk(folder: Path, paths: Paths) -> Iterator[Path]:
    """With each folder after what is in it. A link could lead anywhere, so few are followed."""
    for entry in list(os.scandir(folder)) if os.access(folder, os.R_OK | os.X_OK) else ():
        path = Path(entry.path)
        if _PASSED_OVER.fullmatch(path.relative_to(paths.home).as_posix()):
            continue
        if entry.is_dir(follow_symlinks=folder in (paths.home, paths.agent_files)):
            yield from _walk(path, paths)
        yield path


def _file(path: Path, paths: Paths) -> File:
    top, *rest = path.relative_to(paths.home).parts
    name = "/".join(rest)
    if top == "agent_file_system":
        return _agent_file(path, name)
    if _LEFT_BY_A_KILL.fullmatch(path.name) and top != "mcp":
        return File(Nature.DRAFT, "Scratch files", path.name, path)
    match top:
        case "revisions":
            name = name if path.is_dir() else str(PurePosixPath(name).parent)
            return File(Nature.COPY, "Earlier versions of files", name, path)
        case "backups" if name.startswith("tasks/"):
            return File(Nature.DRAFT, "Drafts of stopped tasks", name, path)
        # A link may lead to a folder that also holds the backups of other things.
        case "backups" if _OUR_BACKUP.fullmatch(name) or not paths.backups.is_symlink():
            return File(Nature.COPY, "Backups", name, path)
        case "cache":
            return File(Nature.DRAFT, "Scratch files", name, path)
        case "logs":
            return File(Nature.APP_LOG, "The program's own log", name, path)
        case "unsaved":
            return File(Nature.UNSAVED, "Unsaved edits", name.removesuffix(".json"), path)
    return File(Nature.DOCUMENT, "", name or top, path)


def _agent_file(path: Path, name: str) -> File:
    is_on_top = "/" not in name
    is_ours = is_template(name) if is_on_top else _KEPT_BY_THE_AGENT.fullmatch(name) is not None
    is_a_leftover = (is_ours or is_on_top) and _LEFT_BY_A_KILL.fullmatch(path.name)
    if name.startswith("workspace/tmp/") or is_a_leftover:
        return File(Nature.DRAFT, "Scratch files", name, path)
    if APP_COPY.fullmatch(name):
        return File(Nature.DRAFT, "Backups of apps, and deleted apps", name, path)
    is_mission = path.parent.name == "missions" and path.is_dir()
    if not ((is_ours and (is_editable(name) or path.is_dir())) or is_mission):
        return File(Nature.DOCUMENT, "", name, path)
    named = (place for start, place in _PLACES.items() if f"{name}/".startswith(f"{start}/"))
    nature = Nature.OLD_LOG if is_old_log(name) else Nature.LIVE
    return File(nature, next(named, "Instruction files"), name, path)
