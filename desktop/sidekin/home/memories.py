"""MEMORY.md and the notes in memory/: stamped entries, each with where it came from.

[2027-01-04 09:30:00] [fact] I moved to York
  Replaces: I live in Leeds
  Source: you, in chat (observed)
"""

import hashlib
import re
from dataclasses import dataclass, replace
from datetime import date, datetime

from sidekin.core.wording import one_line, slug
from sidekin.home.logs import Located, locate_entries

MEMORY_FILE = "MEMORY.md"
NOTES_FOLDER = "memory"
DAILY_FOLDER = "memory/daily"
SOURCES_FOLDER = "memory/sources"
BETWEEN_FACTS = " | "
MOST_REPLACED = 4

_ABOUT = re.compile(
    r"(?:\nReplaces: (?P<replaces>.*))?"
    r"(?:\nSource: (?P<origin>.*) \((?P<how>observed|inferred)\))?\Z"
)


@dataclass(frozen=True)
class Memory:
    when: datetime
    """Wall-clock time in the user's zone, with no zone attached."""
    category: str
    text: str
    origin: str = ""
    inferred: bool = False
    replaces: str = ""
    """The facts that this one made untrue, the latest first."""

    @property
    def id(self) -> str:
        return passage_id(self.when, self.text)

    def in_place_of(self, old: "Memory") -> "Memory":
        facts = [old.text, *filter(None, old.replaces.split(BETWEEN_FACTS))]
        return replace(self, replaces=BETWEEN_FACTS.join(facts[:MOST_REPLACED]))

    def written(self, newline: str = "\n") -> str:
        """On one line whatever the text holds, so that it cannot forge an entry or a source."""
        how = "inferred" if self.inferred else "observed"
        lines = [
            f"[{self.when:%Y-%m-%d %H:%M:%S}] [{self.category}] {one_line(self.text)}",
            self.replaces and f"  Replaces: {one_line(self.replaces)}",
            self.origin and f"  Source: {one_line(self.origin)} ({how})",
        ]
        return "".join(line + newline for line in lines if line)


def passage_id(when: datetime | None, text: str) -> str:
    """The same wherever the passage stands in its file, and after the index is rebuilt."""
    stamp = f"{when:%Y%m%d%H%M%S}" if when else ""
    return hashlib.sha256(f"{stamp} {one_line(text)}".encode(errors="replace")).hexdigest()[:12]


def topic_file(topic: str) -> str:
    return f"{NOTES_FOLDER}/{name}.md" if (name := slug(topic, 40)) else MEMORY_FILE


def daily_file(day: date) -> str:
    return f"{DAILY_FOLDER}/{day}.md"


def locate_memories(text: str) -> list[tuple[Memory, Located]]:
    return [(_memory(located), located) for located in locate_entries(text)]


def read_memories(text: str) -> list[Memory]:
    return [memory for memory, _ in locate_memories(text)]


def with_memory(text: str, memory: Memory, title: str) -> str:
    """At the end. A file that is still empty gets the title."""
    newline = _newline(text)
    text += "" if text.strip() else f"# {one_line(title)}{newline}"
    text += "" if text.endswith(("\n", "\r")) else newline
    last_line = text[-200:].splitlines()[-1]
    return text + newline * last_line.startswith("#") + memory.written(newline)


def with_replaced(text: str, memory_id: str, new: Memory | None) -> str:
    """None removes it. The text is unchanged if there is no such entry."""
    for memory, located in locate_memories(text):
        if memory.id == memory_id:
            written = new.written(_newline(text)) if new else ""
            return text[: located.start] + written + text[located.end :]
    return text


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _memory(located: Located) -> Memory:
    entry = located.entry
    about = _ABOUT.search(entry.text) if "\n" in entry.text else None
    if not about:
        return Memory(entry.when, entry.kind, entry.text)
    origin, replaces = about["origin"] or "", about["replaces"] or ""
    text = entry.text[: about.start()]
    return Memory(entry.when, entry.kind, text, origin, about["how"] == "inferred", replaces)
