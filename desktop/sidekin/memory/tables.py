"""The index's SQLite file. Everything in it comes from the user's files, and can be made again."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from sidekin.core.errors import Remedy, SidekinError
from sidekin.memory.passage import Passage

INDEX_FILE = "index.db"
VERSION = 1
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
    origin TEXT, inferred INT, replaces TEXT, terms TEXT, text TEXT
);
CREATE INDEX by_place ON passages (source, place, fingerprint);
CREATE INDEX by_id ON passages (id);
CREATE INDEX by_kind ON passages (kind, at, source);
CREATE INDEX replacing ON passages (at) WHERE replaces != '';
CREATE VIRTUAL TABLE words USING fts5 (
    terms, content = passages, content_rowid = row, tokenize = ascii
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (words, row);
CREATE TABLE vectors (serial INTEGER PRIMARY KEY AUTOINCREMENT, row INT UNIQUE, kind TEXT, pieces BLOB);
CREATE TABLE unembedded (row INTEGER PRIMARY KEY);
CREATE TABLE totals (passages INT, removals INT);
INSERT INTO totals VALUES (0, 0);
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


class DamagedError(SidekinError):
    """The index has been thrown away, and must be filled again."""


class Desk:
    """A thread with a connection of its own, so that the core's loop never waits on the disk."""

    def __init__(self, path: Path, lock: Path) -> None:
        self._path, self._lock = path, FileLock(lock)
        self._thread = ThreadPoolExecutor(1, "index")
        self._connection: sqlite3.Connection | None = None
        self._inode = 0

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._run, work)

    async def release(self) -> None:
        """The next work opens the file again."""
        if self._connection:
            await asyncio.get_running_loop().run_in_executor(self._thread, self._disconnect)

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return work(self._open())
        except (sqlite3.Error, OSError) as error:
            self._disconnect()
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
        self._disconnect()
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

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _remove(self) -> None:
        for ending in ("", "-wal", "-shm"):
            Path(f"{self._path}{ending}").unlink(missing_ok=True)
