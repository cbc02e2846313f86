"""Missions: work over many tasks, remembered in workspace/missions/<name>/INDEX.md."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.core.wording import slug
from sidekin.home.disk import decode
from sidekin.home.notes import Notes, inert_line, without_bullet

MISSION_TEMPLATE = "MISSION_INDEX_TEMPLATE.md"
INDEX_FILE = "INDEX.md"
MAXIMUM_INDEX_BYTES = 2**20

# Words in square brackets, unless they are a link or a checkbox.
_PLACEHOLDER = re.compile(r"(?<!\])\[[^\[\]\r\n]{2,}\](?![(\[])")
_PHASE, _UPDATED, _SUMMARY = "Current phase", "Last updated", "Last task summary"


@dataclass(frozen=True)
class Mission:
    name: str
    """Its folder's name."""
    title: str
    goal: str
    phase: str
    updated: str
    summary: str
    next_steps: tuple[str, ...]
    path: Path
    problem: str = ""
    """Why its index cannot be read."""


def index_path(workspace: Path, name: str) -> Path:
    """Where the mission's index is, or would be. A folder that the user named is found too."""
    known = [folder.name for folder in _folders(workspace)]
    if name not in known:
        if not (wanted := slug(name)):
            raise SidekinError("A mission's name needs a letter or a digit.")
        name = next((each for each in known if slug(each) == wanted), wanted)
    return _contained(workspace, workspace / "missions" / name / INDEX_FILE)


def list_missions(workspace: Path) -> list[Mission]:
    """By name. A folder with no index is not a mission."""
    missions = []
    for path in (folder / INDEX_FILE for folder in _folders(workspace)):
        name = path.parent.name
        try:
            if (text := _read_index(_contained(workspace, path))) is not None:
                missions.append(_mission(path, Notes(text)))
        except SidekinError as error:
            missions.append(Mission(name, name, "", "", "", "", (), path, str(error)))
    return missions


def new_index(template_text: str, title: str, goal: str, today: date) -> str:
    if not inert_line(title) or not inert_line(goal):
        raise SidekinError("A new mission needs a title and a goal.")
    newline = "\r\n" if "\r\n" in template_text else "\n"
    lines = [line for line in map(_without_placeholders, template_text.splitlines()) if line]
    text = re.sub(r"\n{3,}", "\n\n", "".join(lines)).strip("\n")
    heading = f"# {inert_line(title)}"
    text, replaced = re.subn(r"(?m)^#(?: .*)?$", lambda _: heading, text, count=1)
    text = text if replaced else f"{heading}\n\n{text}".rstrip()
    notes = Notes(f"{text}\n".replace("\n", newline)).with_entries("Goal", [goal])
    return with_progress(notes.text, today, phase="planning")


def with_progress(
    text: str,
    today: date,
    *,
    phase: str = "",
    summary: str = "",
    findings: Sequence[str] = (),
    tried: Sequence[str] = (),
    next_steps: Sequence[str] = (),
) -> str:
    """Findings and attempts are added, and next steps replaced. What is not given stays."""
    notes = Notes(text).with_entries("Key Findings", [without_bullet(each) for each in findings])
    notes = notes.with_entries("What's Been Tried", [without_bullet(each) for each in tried])
    if any(inert_line(without_bullet(step)) for step in next_steps):
        notes = notes.with_steps("Next Steps", next_steps)
    for label, value in {_PHASE: phase, _UPDATED: f"{today:%Y-%m-%d}", _SUMMARY: summary}.items():
        if value := inert_line(value):
            notes = Notes(notes.with_value(label, value, *notes.path_to("Status")).text)
    return notes.text


def _without_placeholders(line: str) -> str:
    """The line with its line end, or nothing if it held only placeholders."""
    rest = _PLACEHOLDER.sub("", line)
    if rest == line:
        return f"{line}\n"
    return f"{rest.rstrip()}\n" if re.search(r"[^\W\d]|#", rest) else ""


def _folders(workspace: Path) -> list[Path]:
    folder = _contained(workspace, workspace / "missions")
    return sorted(path for path in folder.glob("*") if not path.name.startswith("."))


def _contained(workspace: Path, path: Path) -> Path:
    # Unlike Path.resolve, realpath does not raise for a loop of links.
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(workspace)):
        raise SidekinError(f"{path.relative_to(workspace)} is a link that leaves the workspace.")
    return path


def _read_index(path: Path) -> str | None:
    try:
        if not path.is_file():
            return None
        if path.stat().st_size > MAXIMUM_INDEX_BYTES:
            raise SidekinError(f"{INDEX_FILE} is larger than {MAXIMUM_INDEX_BYTES // 2**20} MB.")
        return decode(path.read_bytes(), INDEX_FILE)
    except OSError as error:
        raise SidekinError(f"{INDEX_FILE} cannot be read: {error.strerror}.") from error


def _mission(path: Path, notes: Notes) -> Mission:
    """An index that was copied by hand may still have placeholders."""

    def filled(values: Sequence[str]) -> tuple[str, ...]:
        return tuple(value for value in values if not _PLACEHOLDER.fullmatch(value))

    def status(label: str) -> str:
        return "".join(filled([notes.value(label, *notes.path_to("Status")) or ""]))

    return Mission(
        name=path.parent.name,
        title=next(iter(filled(notes.titles(1))), "") or path.parent.name,
        goal="\n".join(filled(notes.entries("Goal"))),
        phase=status(_PHASE),
        updated=status(_UPDATED),
        summary=status(_SUMMARY),
        next_steps=filled(notes.entries("Next Steps")),
        path=path,
    )
