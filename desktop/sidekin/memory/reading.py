"""The passages in the text of each kind of file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import PurePosixPath

from sidekin.core.wording import one_line
from sidekin.home.logs import read_entries, read_task_history
from sidekin.home.markdown import Markdown
from sidekin.home.markdown.outline import FRONT_MATTER
from sidekin.home.memories import locate_memories, passage_id
from sidekin.home.notes import without_bullet
from sidekin.home.paths import bundled
from sidekin.memory.passage import Kind, Passage

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_HEADING = re.compile(r" {0,3}#{1,6}\s+(.*)")
_ITEM = re.compile(r" ?(?:[-*+•–]\s|\d+[.)]\s|\|)")
_UNANSWERED = re.compile(r"\((?:ask the user|infer from)[^)]*\)\W*\Z", re.IGNORECASE)
_USERS = ("user", "human", "me")


def read_passages(text: str, source: str, kind: Kind) -> Iterator[Passage]:
    match kind:
        case "said" | "event":
            passages = _log(text, source, kind)
        case "task":
            passages = _tasks(text, source)
        case "job":
            passages = _jobs(text, source)
        case _:
            passages = _notes(text, source, kind)
    return (each for each in passages if each.text.strip())


def _log(text: str, source: str, kind: Kind) -> Iterator[Passage]:
    for entry in read_entries(text):
        is_reply = kind == "said" and entry.kind.strip().casefold() not in _USERS
        id = passage_id(entry.when, entry.text)
        yield Passage(id, entry.text, source, "reply" if is_reply else kind, entry.when, entry.kind)


def _tasks(text: str, source: str) -> Iterator[Passage]:
    for task in read_task_history(Markdown(text)):
        parts = (task.get(label, "") for label in ("Task", "Instruction", "Summary"))
        said = "\n".join(dict.fromkeys(filter(None, parts)))
        when = _moment(task.get("Ended") or task.get("Created", ""))
        yield Passage(passage_id(when, said), said, source, "task", when, task.get("Status", ""))


def _jobs(text: str, source: str) -> Iterator[Passage]:
    from sidekin.home.proactive.reading import read_proactive

    proactive = read_proactive(text)
    for job in proactive.jobs:
        yield _unstamped(f"{job.title}: {job.instruction}".strip(), source, "job", job.title)
    for name, goal in proactive.goals.items():
        yield from (_unstamped(said, source, "job", name) for _, said in _paragraphs(goal))


def _notes(text: str, source: str, kind: Kind) -> Iterator[Passage]:
    """Stamped entries, and whatever was written by hand around them."""
    visible = _COMMENT.sub(_blank, FRONT_MATTER.sub(_blank, text))
    loose, position = [], 0
    for memory, located in locate_memories(text):
        if visible[located.start] != " ":
            about = (memory.when, memory.category, memory.origin, memory.inferred, memory.replaces)
            yield Passage(memory.id, memory.text, source, kind, *about)
        loose.append(visible[position : located.start])
        position = located.end
    day = _moment(PurePosixPath(source).stem) if kind == "daily" else None
    for heading, said in _paragraphs("\n".join([*loose, visible[position:]])):
        # All of the manual is a template, and is worth finding. Only its index is not.
        is_boilerplate = "→ ##" in said if kind == "manual" else one_line(said) in _boilerplate()
        if not is_boilerplate and not _UNANSWERED.search(said[-200:]):
            yield replace(_unstamped(said, source, kind, heading), when=day)


def _paragraphs(text: str) -> Iterator[tuple[str, str]]:
    """Each paragraph, bullet or table row, with the heading above it."""
    blocks: list[tuple[str, list[str]]] = []
    heading, is_open = "", False
    for line in text.splitlines():
        if title := _HEADING.match(line):
            heading, is_open = title[1].strip(" \t#*_"), False
        elif not any(map(str.isalnum, line)):
            is_open = False
        elif is_open and not _ITEM.match(line):
            blocks[-1][1].append(line.strip())
        else:
            blocks.append((heading, [without_bullet(line)]))
            is_open = True
    return ((heading, "\n".join(lines).replace("**", "")) for heading, lines in blocks)


def _unstamped(text: str, source: str, kind: Kind, label: str) -> Passage:
    return Passage(passage_id(None, f"{source} {label} {text}"), text, source, kind, label=label)


def _blank(found: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", found[0])


def _moment(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text).replace(tzinfo=None, microsecond=0)
    return None


@cache
def _boilerplate() -> frozenset[str]:
    template = (bundled("templates") / "MEMORY.md").read_text(encoding="utf-8")
    return frozenset(one_line(said) for _, said in _paragraphs(template))
