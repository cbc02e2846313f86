"""Bringing the index into line with the files. A passage that has not changed keeps its row."""

import hashlib
import logging
import sqlite3
from collections.abc import Callable, Iterable
from datetime import timedelta
from pathlib import Path

from sidekin.core.errors import Remedy, SidekinError
from sidekin.home.logs import CONVERSATION_HISTORY, UNPROCESSED_EVENTS
from sidekin.home.memories import passage_id
from sidekin.memory.passage import Passage
from sidekin.memory.reading import read_passages
from sidekin.memory.sources import Bookmark, Reading, Source, list_sources
from sidekin.memory.tables import COLUMNS, as_passage, transaction
from sidekin.memory.withheld import withheld_ids, withheld_lists
from sidekin.memory.words import stem, terms_of, words_of

MOST_SEARCHED_CHARACTERS = 200_000
"""Of one passage."""
SAME_TURN_SECONDS = 2
"""Other agents stamp a turn and its event separately."""

_EMBEDDED_FIRST = ("memory", "note", "profile")
_log = logging.getLogger(__name__)


def take_in(index: sqlite3.Connection, root: Path, should_stop: Callable[[], bool]) -> None:
    sources = list_sources(root)
    stamps = dict(index.execute("SELECT name, stamp FROM files"))
    lists = {f"/{path.name}" for path in withheld_lists(root)}
    changed = bool(lists - stamps.keys()) and _withhold(index, root, lists)
    for name in stamps.keys() - {source.name for source in sources} - lists:
        with transaction(index):
            changed |= _remove(index, name, _rows_from(index, name, 0).values())
            index.execute("DELETE FROM files WHERE name = ?", (name,))
    for source in sources:
        is_stale = not source.stamp or stamps.get(source.name) != source.stamp
        if (is_stale or (changed and source.kind == "event")) and not should_stop():
            changed |= _Update(index, source, root).run(should_stop)


def edition(index: sqlite3.Connection) -> tuple[int, int]:
    """Differs once any copy of Sidekin has added or removed a passage."""
    passages, removals = index.execute("SELECT passages, removals FROM totals").fetchone()
    return passages, removals


def distrust_stamps(index: sqlite3.Connection) -> None:
    index.execute("UPDATE files SET stamp = ''")


def scrub(index: sqlite3.Connection) -> None:
    """Removed text lingers in the segments of the word index, in free pages and in the log."""
    stem.cache_clear()
    index.execute("INSERT INTO words (words) VALUES ('rebuild')")
    index.execute("VACUUM")
    if index.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        message = "The search index is in use elsewhere, so it was not wiped. Try again."
        raise SidekinError(message, Remedy.RETRY)


def _withhold(index: sqlite3.Connection, root: Path, lists: set[str]) -> bool:
    """The lists are noted as files, so that each is applied once."""
    query = "SELECT row, place FROM passages WHERE id = ? AND +kind IN ('said', 'reply', 'task')"
    with transaction(index):
        index.executemany("REPLACE INTO files VALUES (?, '', 0, 0, 0)", [[each] for each in lists])
        found = [row for id in withheld_ids(root) for row in index.execute(query, (id,))]
        return _remove(index, "", found)


class _Update:
    def __init__(self, index: sqlite3.Connection, source: Source, root: Path) -> None:
        self._index, self._source = index, source
        self._withheld = withheld_ids(root) if source.kind in ("said", "task") else set()
        self._changed = False

    def run(self, should_stop: Callable[[], bool]) -> bool:
        index, source = self._index, self._source
        with transaction(index):
            query = "SELECT stamp, offset, checksum, place FROM files WHERE name = ?"
            known = index.execute(query, (source.name,)).fetchone() or ("", 0, 0, 0)
            stamp, offset, checksum, place = known
            if stamp and stamp == source.stamp:  # Another copy of Sidekin was quicker.
                return False
            try:
                self._read(Reading(source, Bookmark(offset, checksum)), place, should_stop)
            except (SidekinError, OSError, UnicodeError) as error:
                _log.warning("A file is left out of the search (%s).", type(error).__name__)
                self._changed |= _remove(
                    index, source.name, _rows_from(index, source.name, 0).values()
                )
                self._note(source.stamp, Bookmark(), 0)
        return self._changed

    def _read(self, reading: Reading, place: int, should_stop: Callable[[], bool]) -> None:
        index, source = self._index, self._source
        place = place if reading.resumes else 0
        old, seen = _rows_from(index, source.name, place), set()
        for text, bookmark in reading.parts():
            if should_stop():  # What was added stays, and the next pass finds it there.
                self._note("", Bookmark(), 0)
                return
            self._note("", bookmark, place)
            # SQLite's text functions stop at a zero byte.
            for passage in read_passages(text.replace("\0", " "), source.name, source.kind):
                if passage.id in self._withheld:
                    continue
                fingerprint = _fingerprint(passage)
                if fingerprint in seen or (source.kind == "event" and _is_a_turn(index, passage)):
                    continue
                seen.add(fingerprint)
                if fingerprint not in old:
                    self._add(passage, place, fingerprint)
                elif (found := old.pop(fingerprint))[1] != place:
                    index.execute("UPDATE passages SET place = ? WHERE row = ?", (place, found[0]))
                place += 1
        self._changed |= _remove(index, source.name, old.values())
        index.execute("UPDATE files SET stamp = ? WHERE name = ?", (source.stamp, source.name))
        if self._changed and source.name == CONVERSATION_HISTORY:
            self._drop_events_that_are_turns()

    def _note(self, stamp: str, bookmark: Bookmark, place: int) -> None:
        values = (self._source.name, stamp, bookmark.offset, bookmark.checksum, place)
        self._index.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", values)

    def _add(self, passage: Passage, place: int, fingerprint: int) -> None:
        each, index = passage, self._index
        terms = " ".join(terms_of(searched_text(each)))
        at = each.when.isoformat(" ") if each.when else ""
        about = (each.kind, at, each.label, each.origin, each.inferred, each.replaces)
        speaker = "".join(words_of(each.label)[:1]) if each.kind == "reply" else ""
        row = index.execute(
            f"INSERT INTO passages ({COLUMNS}, place, fingerprint, speaker, terms) "
            f"VALUES (?{', ?' * 12})",
            (each.id, each.text, each.source, *about, place, fingerprint, speaker, terms),
        ).lastrowid
        index.execute("INSERT INTO words (rowid, terms) VALUES (?, ?)", (row, terms))
        index.execute("INSERT INTO unembedded VALUES (?, ?)", (row, each.kind in _EMBEDDED_FIRST))
        index.execute("UPDATE totals SET passages = passages + 1")
        self._changed = True

    def _drop_events_that_are_turns(self) -> None:
        index = self._index
        query = (
            f"SELECT row, {COLUMNS} FROM passages WHERE kind = 'event' AND label LIKE '%message%'"
        )
        events = index.execute(query).fetchall()
        twins = [(event[0], 0) for event in events if _is_a_turn(index, as_passage(event[1:]))]
        _remove(index, UNPROCESSED_EVENTS, twins)


def searched_text(passage: Passage) -> str:
    """With the heading or category that it stands under, and the fact that it replaced."""
    heading = "" if passage.kind in ("said", "reply", "event", "task") else passage.label
    parts = (heading, passage.text[:MOST_SEARCHED_CHARACTERS], passage.replaces)
    return "\n".join(filter(None, parts))


def _fingerprint(passage: Passage) -> int:
    return int.from_bytes(hashlib.sha256(repr(passage).encode()).digest()[:8], signed=True)


def _rows_from(index: sqlite3.Connection, name: str, place: int) -> dict[int, tuple[int, int]]:
    """The row and place for each fingerprint."""
    query = "SELECT fingerprint, row, place FROM passages WHERE source = ? AND place >= ?"
    rows: dict[int, tuple[int, int]] = {}
    for fingerprint, row, at in index.execute(query, (name, place)):
        # Twins that were read in two passes share one, and neither may outlast its text.
        rows[row if fingerprint in rows else fingerprint] = (row, at)
    return rows


def _is_a_turn(index: sqlite3.Connection, event: Passage) -> bool:
    assert event.when is not None
    shifts = sorted(range(-SAME_TURN_SECONDS, SAME_TURN_SECONDS + 1), key=abs)
    ids = (passage_id(event.when + timedelta(seconds=shift), event.text) for shift in shifts)
    query = "SELECT 1 FROM passages WHERE id = ? AND +kind IN ('said', 'reply')"
    return 1 < event.when.year < 9999 and any(index.execute(query, (id,)).fetchone() for id in ids)


def _remove(index: sqlite3.Connection, name: str, found: Iterable[tuple[int, int]]) -> bool:
    rows = [(row,) for row, _ in found]
    if not rows:
        return False
    index.executemany("DELETE FROM words WHERE rowid = ?", rows)
    for table in ("passages", "vectors", "unembedded"):
        index.executemany(f"DELETE FROM {table} WHERE row = ?", rows)
    index.execute("UPDATE totals SET passages = passages - ?, removals = removals + 1", [len(rows)])
    if name == CONVERSATION_HISTORY:  # The events that these turns stood for now count again.
        index.execute(
            "UPDATE files SET stamp = '', offset = 0 WHERE name = ?", [UNPROCESSED_EVENTS]
        )
    return True
