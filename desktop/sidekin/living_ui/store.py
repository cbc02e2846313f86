"""An app's SQLite file: its records, and the log of changes that Undo and open pages read."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Literal

from sidekin.core.errors import SidekinError
from sidekin.home.disk import write_atomically
from sidekin.living_ui.fields import Value
from sidekin.living_ui.layout import DAYS_KEPT

MOST_RECORDS = 50_000
LARGEST_DATA = 100 * 2**20
CHANGES_KEPT = 1_000
Writer = Literal["user", "agent"]

_TABLES = """
CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection TEXT NOT NULL,
    position REAL NOT NULL,
    created TEXT NOT NULL,
    updated TEXT NOT NULL,
    data TEXT NOT NULL,
    aside TEXT NOT NULL
);
CREATE INDEX records_in_order ON records (collection, position, id);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    writer TEXT NOT NULL,
    edits TEXT NOT NULL
);
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO notes VALUES ('identity', lower(hex(randomblob(8))));
PRAGMA user_version = 1;
"""
_COLUMNS = "id, collection, position, created, updated, data, aside"


@dataclass(frozen=True)
class Record:
    id: int
    collection: str
    position: float
    created: str
    updated: str
    values: dict[str, Value]
    """An empty field is left out."""
    aside: dict[str, Value] = field(default_factory=dict)
    """Values that a change of spec left no place for. They return when they fit again."""


Edit = tuple[Record | None, Record | None]
"""A record before and after. None where it does not exist."""


@dataclass(frozen=True)
class Change:
    id: int
    writer: Writer
    edits: list[Edit]
    """Empty for a change of spec, and for one that was forgotten."""

    @property
    def saved(self) -> list[Record]:
        return [after for _, after in self.edits if after]

    @property
    def deleted(self) -> list[Record]:
        return [before for before, after in self.edits if before and not after]


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=vars)


def create_store(path: Path) -> None:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(_TABLES)
        write_atomically(path, connection.serialize())


def copy_store(path: Path, target: Path) -> None:
    """As it was at its last commit, whoever is writing to it."""
    with closing(sqlite3.connect(path, 30)) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)


@contextmanager
def open_store(path: Path, *, write: bool = False) -> Iterator["Store"]:
    """One transaction, on a connection of its own, so that any thread or process may call."""
    address = f"{path.absolute().as_uri()}?mode=rw"
    try:
        with closing(sqlite3.connect(address, 30, uri=True, isolation_level=None)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with connection:
                yield Store(connection)
    except (sqlite3.Error, json.JSONDecodeError) as error:
        raise SidekinError(f"The data of {path.parent.name} cannot be used: {error}.") from error


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def records(self, collection: str) -> list[Record]:
        return self._select("WHERE collection = ? ORDER BY position, id", collection)

    def everything(self) -> list[Record]:
        return self._select("ORDER BY id")

    def record(self, record_id: int) -> Record | None:
        return next(iter(self._select("WHERE id = ?", record_id)), None)

    def records_json(self, collection: str) -> str:
        """As `to_json(records(...))`, but several times faster: no value is parsed."""
        rows = self._run(
            """SELECT '{"id":' || id || ',"collection":' || json_quote(collection)
                || ',"position":' || position || ',"created":' || json_quote(created)
                || ',"updated":' || json_quote(updated)
                || ',"values":' || data || ',"aside":' || aside || '}'
            FROM records WHERE collection = ? ORDER BY position, id""",
            (collection,),
        )
        return f"[{','.join(row for (row,) in rows)}]"

    def counts(self) -> dict[str, int]:
        return dict(self._run("SELECT collection, count(*) FROM records GROUP BY collection"))

    def size(self) -> int:
        return int(self._one("SELECT total(length(data) + length(aside)) FROM records"))

    def next_id(self) -> int:
        return int(self._one("SELECT max(seq) FROM sqlite_sequence WHERE name = 'records'") + 1)

    def next_position(self, collection: str) -> float:
        last = self._one("SELECT max(position) FROM records WHERE collection = ?", collection)
        return float(int(last) + 1)

    def put(self, record: Record) -> None:
        *plain, values, aside = vars(record).values()
        row = (*plain, to_json(values), to_json(aside))
        self._run(f"REPLACE INTO records ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def remove(self, record_id: int) -> None:
        self._run("DELETE FROM records WHERE id = ?", (record_id,))

    def rename_collection(self, old: str, new: str) -> None:
        self._run("UPDATE records SET collection = ? WHERE collection = ?", (new, old))

    def roll_back(self) -> None:
        self._run("ROLLBACK")

    def note(self, name: str) -> str:
        return str(self._one("SELECT max(value) FROM notes WHERE name = ?", name) or "")

    def set_note(self, name: str, value: str) -> None:
        self._run("REPLACE INTO notes VALUES (?, ?)", (name, value))

    def log(self, edits: list[Edit], writer: Writer, now: datetime) -> Change:
        row = (stamp(now), writer, to_json(edits))
        self._run("INSERT INTO changes (at, writer, edits) VALUES (?, ?, ?)", row)
        latest, oldest = self.latest_change(), stamp(now - timedelta(days=DAYS_KEPT))
        self._run("DELETE FROM changes WHERE id <= ? OR at < ?", (latest - CHANGES_KEPT, oldest))
        return Change(latest, writer, edits)

    def latest_change(self) -> int:
        return int(self._one("SELECT max(id) FROM changes"))

    def change(self, change_id: int) -> Change | None:
        row = self._run("SELECT writer, edits FROM changes WHERE id = ?", (change_id,)).fetchone()
        if row is None:
            return None
        edits = [(old and Record(**old), new and Record(**new)) for old, new in json.loads(row[1])]
        return Change(change_id, row[0], edits)

    def changes(self) -> Iterator[Change]:
        numbers = [number for (number,) in self._run("SELECT id FROM changes")]
        return filter(None, map(self.change, numbers))

    def blank_change(self, change_id: int) -> None:
        self._run("UPDATE changes SET edits = '[]' WHERE id = ?", (change_id,))

    def _one(self, query: str, *values: Any) -> Any:
        return self._run(query, values).fetchone()[0] or 0

    def _select(self, clause: str, *values: Any) -> list[Record]:
        rows = self._run(f"SELECT {_COLUMNS} FROM records {clause}", values)
        return [
            Record(number, collection, position, created, updated, *map(json.loads, texts))
            for number, collection, position, created, updated, *texts in rows
        ]
