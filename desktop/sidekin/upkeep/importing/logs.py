"""The logs, merged by entry. Ours stay byte for byte, and theirs keep their order."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sidekin.core.wording import shorten, slug
from sidekin.home.logs import EVENTS, UNPROCESSED_EVENTS, LogEntry, read_entries
from sidekin.home.markdown import Markdown, split_lines
from sidekin.home.notes import without_bullet
from sidekin.home.user import USER_FILE, read_user
from sidekin.upkeep.importing.blocks import Block, blocks_in
from sidekin.upkeep.importing.copying import set_aside
from sidekin.upkeep.importing.plan import LARGEST_LOG, Plan, template_text
from sidekin.upkeep.importing.source import Node
from sidekin.upkeep.importing.texts import NOTHING_IN_IT

MEMORY_FILE = "MEMORY.md"

_TASK = re.compile(r"(?<![^\r\n])(?=#{2,4}[ \t\xa0]*task[ \t\xa0]*:)", re.IGNORECASE)
_ABOUT_THE_FILE = re.compile(r"(?:agent\sdo\snot|this\sfile)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    when: datetime
    written: str
    """As it stands in the file, with its line ends."""
    content: tuple[str, ...]
    """Equal for an entry that is here already."""
    origin: str = ""
    """Where it is from, if its time is only that of its file and so may differ next time."""

    @classmethod
    def of(cls, entry: LogEntry, name: str, origin: str = "") -> "Entry":
        written = str(entry)
        if name == MEMORY_FILE:
            text = written.partition("]: ")[2]
            written = f"[{entry.when:%Y-%m-%d %H:%M:%S}] [{entry.kind}] {text}"
        return cls(entry.when, written, _content(entry, name), origin)


def users_time(plan: Plan, moments: Iterable[datetime]) -> list[datetime]:
    """As the logs have it: on the clock of the user's zone."""
    zone = read_user(Markdown(plan.our_text(USER_FILE))).zone
    return [each.astimezone(zone).replace(tzinfo=None, microsecond=0) for each in moments]


def merge_log(plan: Plan, node: Node, name: str) -> None:
    text = plan.their_text(node, LARGEST_LOG)
    head, pieces = _split(text)
    entries, outside = [], [head]
    for entry, lines in pieces:
        entries.append(Entry.of(entry, name))
        outside += lines[entry.text.count("\n") + 1 :]
    loose = _loose_text(plan, node, "".join(outside), name)
    if name == MEMORY_FILE:
        entries = _as_memories(plan, node, loose) + entries
    elif loose and plan.is_new(name, "loose", text):
        place = set_aside(plan, node, text)
        detail = f"It is not in the form of a log. The whole file is in {place}."
        plan.tell("Left out", f"Some text in {node.name}", detail)
    if not entries and not loose and not plan.is_restore:
        plan.tell("Left out", node, NOTHING_IN_IT)
    if name == UNPROCESSED_EVENTS:  # What has happened here is not learned from a second time.
        happened = {_content(entry, name) for entry in read_entries(plan.our_text(EVENTS))}
        entries = [entry for entry in entries if entry.content not in happened]
    add_entries(plan, name, entries)


def add_entries(plan: Plan, name: str, entries: list[Entry]) -> None:
    head, pieces = _split(plan.our_text(name) or template_text(name))
    ours = [Entry(entry.when, "".join(lines), _content(entry, name)) for entry, lines in pieces]
    added = _missing(plan, name, entries, ours)
    parts, position = [head], 0
    for entry in added:
        while position < len(ours) and ours[position].when <= entry.when:
            parts.append(ours[position].written)
            position += 1
        parts.append(entry.written)
    _write(plan, name, parts + [entry.written for entry in ours[position:]], len(added))


def merge_task_history(plan: Plan, node: Node, name: str) -> None:
    theirs = _tasks(plan.their_text(node, LARGEST_LOG))
    if not theirs and not plan.is_restore:
        plan.tell("Left out", node, "It holds no finished task.")
    ours = plan.our_text(name) or template_text(name)
    added = _missing(plan, name, theirs, _tasks(ours))
    _write(plan, name, [ours, *(entry.written for entry in added)], len(added))


def _missing(plan: Plan, name: str, theirs: list[Entry], ours: list[Entry]) -> list[Entry]:
    """Equal entries are counted, so that a second "yes" is not taken for a repeat of the first."""
    here, offered = Counter(entry.content for entry in ours), Counter[tuple[str, ...]]()
    added = []
    for entry in theirs:
        identity = (entry.origin, *entry.content[1:]) if entry.origin else entry.content
        offered[identity] += 1
        is_new = plan.is_new(name, identity, offered[identity])
        if here[entry.content] > 0:
            here[entry.content] -= 1
        elif is_new:
            added.append(entry)
    return added


def _write(plan: Plan, name: str, parts: list[str], added: int) -> None:
    if added:
        text = "".join(
            part if part.endswith(("\n", "\r")) else f"{part}\n" for part in parts if part
        )
        plan.write(name, text, is_log=True)
        plan.tell("Merged", name, f"{added:,} {'entry' if added == 1 else 'entries'} added.")


def _split(text: str) -> tuple[str, list[tuple[LogEntry, list[str]]]]:
    """What comes before the first entry, and each entry with its lines up to the next."""
    pieces: list[list[str]] = [[]]
    for line in split_lines(text):
        if "[" in line[:4] and read_entries(line):
            pieces.append([])
        pieces[-1].append(line)
    return "".join(pieces[0]), [(read_entries("".join(each))[0], each) for each in pieces[1:]]


def _content(entry: LogEntry, name: str) -> tuple[str, ...]:
    """A memory is the same memory whenever it was noted."""
    words = " ".join(entry.text.split())
    return ("", words) if name == MEMORY_FILE else (str(entry.when), entry.kind, words)


def _loose_text(plan: Plan, node: Node, outside: str, name: str) -> list[Block]:
    """What belongs to no entry, apart from what the file says about itself."""
    known = {block.key for block in blocks_in(template_text(name))}
    is_a_log = "agent do not" in outside.casefold()
    loose = []
    for block in blocks_in(outside):
        if not block.has_content or block.key in known:
            continue
        if block.headings or not _ABOUT_THE_FILE.match(block.text):
            loose += [] if is_a_log and block.section == ("overview",) else [block]
        elif not is_a_log:
            detail = f"It only describes the file: “{shorten(block.text)}”"
            plan.tell("Left out", f"The opening of {node.name}", detail)
    return loose


def _as_memories(plan: Plan, node: Node, blocks: list[Block]) -> list[Entry]:
    """A free-form passage becomes an entry. Its headings become the category and a prefix."""
    (when,) = users_time(plan, [node.when])
    entries = []
    for block in blocks:
        first, *more = block.text.split("\n")
        text = "\n".join([without_bullet(first) if block.is_item else first, *more])
        kind = slug("".join(block.headings[:1])) or "note"
        memory = LogEntry(when, kind, ": ".join([*block.headings[1:], text]))
        entries.append(Entry.of(memory, MEMORY_FILE))
    return entries


def _tasks(text: str) -> list[Entry]:
    entries = []
    for block in _TASK.split(text)[1:]:
        key = (Markdown(block).value("Task ID") or "").strip("`") or " ".join(block.split())
        written = "\n".join(["", *block.strip().splitlines(), ""])
        entries.append(Entry(datetime.min, written, (key,)))  # noqa: DTZ901
    return entries
