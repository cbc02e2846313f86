"""The index's SQLite file. Everything in it comes from the user's files, and can be made again."""

import asyncio
import sqlite3
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TypeVar, get_args

from filelock import FileLock

from sidekin.core.errors import Remedy, SidekinError
from sidekin.memory.passage import Kind, Passage

INDEX_FILE = "index.db"
VERSION = 2
"""Raise it when the tables, the terms or the vectors change. The index is then rebuilt."""
PATIENCE_SECONDS = 60
COLUMNS = "id, text, source, kind, at, label, origin, inferred, replaces"

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE files (name TEXT PRIMARY KEY, stamp TEXT, offset INT, checksum INT, place INT);
CREATE TABLE passages (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT, place INT, fingerprint INT, id TEXT, kind TEXT, at TEXT, label TEXT,
    speaker TEXT, origin TEXT, inferred INT, replaces TEXT, terms TEXT, text TEXT
);
CREATE INDEX by_place ON passages (source, place, fingerprint);
CREATE INDEX by_id ON passages (id);
CREATE INDEX by_kind ON passages (kind, at, source);
CREATE INDEX by_speaker ON passages (speaker) WHERE speaker != '';
CREATE INDEX replacing ON passages (at, replaces) WHERE replaces != '';
CREATE VIRTUAL TABLE words USING fts5 (
    terms, content = passages, content_rowid = row, tokenize = ascii
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (words, row);
CREATE TABLE vectors (
    serial INTEGER PRIMARY KEY AUTOINCREMENT, row INT UNIQUE, kind TEXT, pieces BLOB
);
CREATE TABLE unembedded (row INTEGER PRIMARY KEY, is_urgent INT);
CREATE INDEX by_urgency ON unembedded (is_urgent);
CREATE TABLE totals (passages INT, removals INT);
-- A worker reloads its vectors when `removals` differs, as it must for a new index too.
INSERT INTO totals VALUES (0, random() / 2);
PRAGMA user_version = {VERSION};
COMMIT;
"""

T = TypeVar("T")


def connect(path: Path) -> sqlite3.Connection:
    """To an index that exists."""
    address = f"{path.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(address, PATIENCE_SECONDS, isolation_level=None, uri=True)
    try:
        # Without the last, sorting and VACUUM would write the user's text outside the home.
        for setting in ("synchronous = NORMAL", "secure_delete = ON", "temp_store = MEMORY"):
            connection.execute(f"PRAGMA {setting}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@contextmanager
def transaction(connection: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[None]:
    connection.execute(f"BEGIN {mode}")
    with connection:
        yield


def as_passage(row: sqlite3.Row) -> Passage:
    """From the values of COLUMNS."""
    id, text, source, kind, at, label, origin, inferred, replaces = row
    when = datetime.fromisoformat(at) if at else None
    return Passage(id, text, source, kind, when, label, origin, bool(inferred), replaces)


def of_kinds(kinds: Collection[Kind]) -> str:
    """A condition in SQL."""
    return f"kind IN ({', '.join(repr(kind) for kind in get_args(Kind) if kind in kinds)})"


class DamagedError(SidekinError):
    """The index has been thrown away, and must be filled again."""


class IndexFile:
    """One thread's connection. It follows the file if that is deleted or made again."""

    def __init__(self, path: Path, lock: Path) -> None:
        self._path, self._lock = path, FileLock(lock)
        self._connection: sqlite3.Connection | None = None
        self._inode = 0

    def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return work(self._open())
        except (sqlite3.Error, OSError) as error:
            self.disconnect()
            message = f"The search index in {self._path.parent} cannot be used ({error})."
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE or "no such" in str(error):
                with self._lock:
                    if self._current_inode() == self._inode:  # Or another copy has mended it.
                        self._remove()
                raise DamagedError(message, Remedy.RETRY) from error
            advice = "Check that the disk has room, and that you may write there."
            raise SidekinError(f"{message} {advice}", Remedy.RETRY) from error

    def _open(self) -> sqlite3.Connection:
        if self._connection and self._current_inode() == self._inode:
            return self._connection
        self.disconnect()
        with self._lock:
            self._inode = self._current_inode()
            if not self._inode or self._version() != VERSION:
                self._remove()
                self._path.parent.mkdir(mode=0o700, exist_ok=True)
                with closing(sqlite3.connect(self._path)) as new:
                    new.executescript(_SCHEMA)
            self._inode, self._connection = self._current_inode(), connect(self._path)
        return self._connection

    def _version(self) -> int:
        with closing(connect(self._path)) as connection:
            return int(connection.execute("PRAGMA user_version").fetchone()[0])

    def _current_inode(self) -> int:
        try:
            return self._path.stat().st_ino
        except FileNotFoundError:
            return 0

    def disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _remove(self) -> None:
        for ending in ("", "-wal", "-shm"):
            Path(f"{self._path}{ending}").unlink(missing_ok=True)


class Desk:
    """A thread that works on the index, so that the core's loop never waits for the disk."""

    def __init__(self, path: Path, lock: Path) -> None:
        self._file = IndexFile(path, lock)
        self._thread = ThreadPoolExecutor(1, "index")
        self._is_used = self._is_closed = False

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._is_closed:
            raise SidekinError("Sidekin is closing.")
        self._is_used = True
        return await asyncio.wrap_future(self._thread.submit(self._file.run, work))

    async def close(self) -> None:
        was_closed, self._is_closed = self._is_closed, True
        if self._is_used and not was_closed:
            await asyncio.wrap_future(self._thread.submit(self._file.disconnect))
            self._thread.shutdown(wait=False)
