"""The append-only logs. An entry is a stamped line, and its further lines are indented."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sidekin.home.disk import append_whole, decode, write_atomically
from sidekin.home.files import AgentFiles
from sidekin.home.markdown import Markdown, name_key, split_label
from sidekin.home.paths import bundled

EVENTS = "EVENT.md"
UNPROCESSED_EVENTS = "EVENT_UNPROCESSED.md"
CONVERSATION_HISTORY = "CONVERSATION_HISTORY.md"
LOGS = (EVENTS, UNPROCESSED_EVENTS, CONVERSATION_HISTORY)
ROTATE_AT_BYTES = 10 * 2**20

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_ISO = "{}-{:0>2}-{:0>2} {:0>2}:{:0>2}:{:0>2}"
_STAMPED = re.compile(
    r"(?:[-*] )?\[(\d{4})[/-](\d\d?)[/-](\d\d?)(?:[\sT](\d\d?):(\d\d)(?::(\d\d)[.\d]*)?)?\]"
    r"\s*\[([^\]\n]+)\](:?)\s?(.*)"
)


@dataclass(frozen=True)
class LogEntry:
    when: datetime
    """Wall-clock time in the user's zone."""
    kind: str
    text: str

    def __str__(self) -> str:
        # splitlines knows every character that some reader takes for a line break.
        text = "\n  ".join(self.text.splitlines())
        return f"[{self.when:%Y/%m/%d %H:%M:%S}] [{self.kind}]: {text}\n"


@dataclass(frozen=True)
class Located:
    entry: LogEntry
    start: int
    end: int
    """Its place in the text, with its line end."""


def read_entries(text: str) -> list[LogEntry]:
    return [each.entry for each in locate_entries(text)]


def locate_entries(text: str) -> list[Located]:
    """Other agents do not indent a message's further lines, so those run on to the next stamp.

    In MEMORY.md, whose entries have no colon, a line that is not indented belongs to no entry.
    """
    found: list[tuple[datetime, str, list[str], list[int]]] = []
    is_open = is_message = False
    for whole in _LINE.finditer(text):
        line = whole[1]
        if stamped := _STAMPED.match(line):
            *stamp, kind, colon, first = stamped.groups("0")
            try:
                when = datetime.fromisoformat(_ISO.format(*stamp))
            except ValueError:
                is_open = False
                continue
            found.append((when, kind, [first], [*whole.span()]))
            is_open, is_message = True, bool(colon)
        elif is_open and (is_message or line.startswith((" ", "\t"))):
            found[-1][2].append(re.sub(r"^(?:  ?|\t)", "", line))
            if line.strip():
                found[-1][3][1] = whole.end()
        else:
            is_open = False
    return [
        Located(LogEntry(when, kind, "\n".join(lines).rstrip()), *span)
        for when, kind, lines, span in found
    ]


def without_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in sorted(spans):
        kept.append(text[position:start])
        position = max(position, end)
    return "".join([*kept, text[position:]])


def read_task_history(document: Markdown) -> list[dict[str, str]]:
    """For each block of TASK_HISTORY.md, its name under "Task" and its values by their labels."""
    tasks = []
    for heading in document.headings():
        label, name = split_label(heading.name)
        if label.casefold() == "task":
            values = {each.label: each.text for each in document.labelled(heading.alone)}
            values |= {key: values[key].strip("`") for key in values if name_key(key) == "taskid"}
            tasks.append({"Task": name.text} | values)
    return tasks


def next_offset(files: AgentFiles, name: str, now: datetime) -> int:
    """Make the log ready for an entry, and say where that will start. Hold `files.lock`."""
    path = files.path(name)
    if name == EVENTS and path.exists() and path.stat().st_size >= ROTATE_AT_BYTES:
        archive = files.path(f"archive/EVENT-{now:%Y%m%d-%H%M%S}.md")
        archive.parent.mkdir(exist_ok=True)
        path.rename(archive)
    if not path.exists():
        write_atomically(path, (bundled("templates") / name).read_bytes())
    with path.open("rb") as file:
        saved_as_utf8 = json.detect_encoding(file.read(4)).startswith("utf-8")
    if not saved_as_utf8:  # Appending would otherwise mix two encodings.
        write_atomically(path, decode(path.read_bytes(), name).encode())
    with path.open("a+b") as file:
        file.seek(max(0, file.tell() - 1))
        if file.read(1) not in (b"\n", b""):
            file.write(b"\n")
        return file.tell()


def complete_entry(files: AgentFiles, name: str, entry: str, offset: int) -> bool:
    """Write whatever of the entry is not yet at `offset`, so repeating this after a kill is safe.

    False if the file has since been edited, and the entry needs a new offset.
    """
    data = entry.encode()
    with files.path(name).open("a+b") as file:
        size = file.tell()
        file.seek(offset)
        present = file.read(len(data))
    if size < offset or not data.startswith(present):
        return False
    append_whole(files.path(name), data[len(present) :])
    return True
