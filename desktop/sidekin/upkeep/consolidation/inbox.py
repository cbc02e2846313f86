"""What waits to be consolidated, and clearing it away once it is stored."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from sidekin.agent.diary import CATEGORY
from sidekin.agent.services import Services
from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line
from sidekin.home.logs import UNPROCESSED_EVENTS, LogEntry, locate_entries, without_spans
from sidekin.home.memories import DAILY_FOLDER, SOURCES_FOLDER, locate_memories
from sidekin.memory.credentials import holds_credential
from sidekin.schedule.routines import CONSOLIDATION

DAILY_NOTES_KEPT = timedelta(days=7)
LONGEST_SHOWN = 600
SHORTEST_BYTES = 10


@dataclass(frozen=True)
class Said:
    """A piece of an event, or a line that someone added to a daily note."""

    when: datetime
    text: str
    event: LogEntry | None = None
    """None unless these are the user's own words."""


class Inbox:
    def __init__(self, services: Services) -> None:
        self._files = services.records.files
        self._notebook = services.notebook
        self._ledger = services.schedule.ledger
        self._today = services.records.now().date()

    def events(self) -> list[LogEntry]:
        text = self._files.read(UNPROCESSED_EVENTS).text
        return [each.entry for each in locate_entries(text)]

    def has_anything(self) -> bool:
        with suppress(SidekinError):  # `doctor` reports a file that cannot be read.
            return bool(self.events() or self.daily_lines())
        return False

    def daily_lines(self) -> list[Said]:
        seen = self._ledger.note(CONSOLIDATION, "daily lines").split()
        return [said for said in self._recent_lines() if digest(said) not in seen]

    def still_holds(self, batch: Iterable[Said]) -> list[Said]:
        """Something may have been forgotten while the model was reading it."""
        events, lines = set(self.events()), set(self._recent_lines())
        return [said for said in batch if said.event in events or said in lines]

    def clear(self, events: Iterable[LogEntry], lines: Iterable[Said] = ()) -> None:
        """EVENT.md has them all, so no copy is kept in history."""
        left = Counter(events)

        def without(text: str) -> str:
            spans = []
            for each in locate_entries(text):
                if left[each.entry]:
                    left[each.entry] -= 1
                    spans.append((each.start, each.end))
            return without_spans(text, spans)

        self._notebook.edit(UNPROCESSED_EVENTS, without, remember=False)
        if done := set(lines):
            waiting = set(self.daily_lines()) - done
            seen = (digest(said) for said in self._recent_lines() if said not in waiting)
            self._ledger.set_note(CONSOLIDATION, "daily lines", " ".join(seen))

    def trim_daily_notes(self) -> int:
        """Old ones go. What anyone else wrote in them is kept, among the sources."""
        trimmed = 0
        for day, name in self._daily_notes():
            if self._today - day > DAILY_NOTES_KEPT:
                with suppress(SidekinError, OSError), self._files.lock:
                    rest = self._without_ours(name)
                    if _lines(rest):
                        kept = f"{SOURCES_FOLDER}/daily-{day}-{_hash(rest)[:4]}.md"
                        self._files.write(kept, rest, self._files.read(kept).revision)
                    self._files.path(name).unlink()
                    trimmed += 1
        return trimmed

    def _recent_lines(self) -> list[Said]:
        said = []
        for day, name in self._daily_notes():
            if self._today - day <= DAILY_NOTES_KEPT:
                with suppress(SidekinError):
                    lines = filter(is_worth_reading, _lines(self._without_ours(name)))
                    said += [Said(datetime.combine(day, time()), x[:LONGEST_SHOWN]) for x in lines]
        return said

    def _daily_notes(self) -> list[tuple[date, str]]:
        notes = []
        for path in sorted(self._files.path(DAILY_FOLDER).glob("*.md")):
            with suppress(ValueError):
                notes.append((date.fromisoformat(path.stem), f"{DAILY_FOLDER}/{path.name}"))
        return notes

    def _without_ours(self, name: str) -> str:
        text = self._files.read(name).text
        ours = (
            at for entry, at in locate_memories(text) if entry.category == CATEGORY and entry.origin
        )
        return without_spans(text, ((each.start, each.end) for each in ours))


def own_words(event: LogEntry) -> list[Said]:
    """No model is shown anyone else's, so text planted in a page or a reply can change nothing."""
    if event.kind.casefold().replace("_", " ") not in ("user message", "user"):
        return []
    sentences = re.split(r"(?<=[.!?。])\s+|\n", event.text[: 20 * LONGEST_SHOWN])
    pieces, before = [""], ""
    for sentence in map(one_line, sentences):
        # "Here is my password. It is …" takes two sentences.
        is_secret = holds_credential(f"{before} {sentence}")
        before = "" if is_secret else sentence
        if not is_secret and not sentence.startswith("(attached "):
            if pieces[-1] and len(pieces[-1]) + len(sentence) > LONGEST_SHOWN:
                pieces.append("")
            pieces[-1] = f"{pieces[-1]} {sentence[:LONGEST_SHOWN]}".strip()
    return [Said(event.when, piece, event) for piece in pieces if is_worth_reading(piece)]


def is_worth_reading(text: str) -> bool:
    return len(text.encode(errors="replace")) >= SHORTEST_BYTES and not holds_credential(text)


def _lines(text: str) -> list[str]:
    lines = (line for line in text.splitlines() if not line.startswith("#"))
    return [words for line in lines if (words := one_line(line).lstrip("-*• "))]


def digest(said: Said) -> str:
    return _hash(f"{said.when} {said.text}")


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
