"""Another home's database: a copy is made safe, cut down to what is new, and added to ours.

The tables are walked, so a new one needs no code here unless it must never be imported. A row is
known by its primary key or, where that is only a running number, by all else that it holds.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted
from sidekin.store.database import MIGRATIONS, Database
from sidekin.upkeep.importing.chats import drop_diverged_chats, make_safe
from sidekin.upkeep.importing.plan import Plan
from sidekin.upkeep.importing.record import digest
from sidekin.upkeep.importing.source import Node, RefusedError

NEVER_IMPORTED = ("grants", "job_approvals", "log_queue")

_REPORTED = {
    "chats": ("conversations", "parent_id IS NULL"),
    "reminders": ("alerts", "state = 'set'"),
}

Row = dict[str, Any]


@dataclass(frozen=True)
class _Table:
    name: str
    columns: list[str]
    key: list[str]
    number: str
    """The column that holds a running number, which another home has used for other rows."""
    references: dict[str, str]
    """The table that each referring column points into."""

    def rows(self, connection: sqlite3.Connection) -> Iterator[tuple[int, Row]]:
        listed = ", ".join(f'"{column}"' for column in self.columns)
        for rowid, *values in connection.execute(
            f'SELECT rowid, {listed} FROM "{self.name}" ORDER BY rowid'
        ):
            yield rowid, dict(zip(self.columns, values, strict=True))


def copy_of_database(plan: Plan, node: Node) -> Path:
    """With its write-ahead log, which holds the newest changes. The original is never opened."""
    copy = plan.scratch / node.name
    node.copy_to(copy)
    for ending in ("-wal", "-shm"):
        if node.parent and (more := node.parent.find(node.name + ending)):
            more.used = True
            if ending == "-wal":
                more.copy_to(copy.with_name(copy.name + ending))
    return copy


def merge_database(plan: Plan, node: Node, old_home: str) -> None:
    copy = copy_of_database(plan, node)
    try:
        with closing(sqlite3.connect(copy)) as theirs:
            if theirs.execute("PRAGMA user_version").fetchone()[0] > len(MIGRATIONS):
                raise RefusedError("That is from a newer Sidekin. Please upgrade.")
            # Ours has none, and one could undo what makes the copy safe.
            if theirs.execute("SELECT 1 FROM sqlite_master WHERE type = 'trigger'").fetchone():
                raise sqlite3.DatabaseError
        with closing(Database(copy)) as migrated:
            make_safe(plan, migrated, old_home)
        with _connect(copy) as theirs, _connect(plan.paths.database) as ours:
            if theirs.execute("SELECT 1 FROM grants").fetchone():
                plan.tell("Left out", "Permissions", "Sidekin asks again before it relies on one.")
            drop_diverged_chats(plan, theirs, ours)
            new = _choose_rows(plan, theirs, ours)
    except RefusedError:
        raise
    except (SidekinError, sqlite3.Error, ValueError) as error:
        raise RefusedError("The chats in that export are damaged. Export them again.") from error
    if new.total():
        plan.database = copy
        counts = {"chat": new["chats"], "message": new["messages"], "reminder": new["reminders"]}
        words = [counted(count, thing) for thing, count in counts.items() if count]
        plan.tell("Added", ", ".join(words) or "Sidekin's own records")


@contextmanager
def adding_rows(copy: Path, database: Path) -> Iterator[None]:
    """The rows are there once the body has ended well, and otherwise not at all."""
    with _connect(copy) as theirs, _connect(database) as ours:
        ours.execute("BEGIN IMMEDIATE")
        ours.execute("PRAGMA defer_foreign_keys = ON")
        numbers: dict[str, dict[int, int]] = {}
        for table in _tables(ours):
            chosen = "SELECT their_row, our_number FROM chosen_rows WHERE name = ?"
            matches = dict(theirs.execute(chosen, (table.name,)))
            numbers[table.name] = {}
            for rowid, row in table.rows(theirs):
                if rowid in matches:
                    number = matches[rowid] or _insert(ours, table, row, numbers)
                    if table.number:
                        numbers[table.name][rowid] = number
        # A chat that has gained messages moves up the list.
        for row in theirs.execute("SELECT updated, id FROM conversations").fetchall():
            ours.execute("UPDATE conversations SET updated = max(updated, ?) WHERE id = ?", row)
        yield
        ours.execute("COMMIT")


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    """One of our own, because the assistant's belongs to the core's thread."""
    with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as connection:
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
        yield connection


def _tables(connection: sqlite3.Connection) -> list[_Table]:
    """Each after those that it refers to."""
    names = connection.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    ).fetchall()
    tables = {}
    for (name,) in names:
        columns = connection.execute("SELECT name, type, pk FROM pragma_table_info(?)", (name,))
        described = columns.fetchall()
        links = 'SELECT "from", "table" FROM pragma_foreign_key_list(?)'
        references = dict(connection.execute(links, (name,)))
        key = {column: kind for column, kind, in_key in described if in_key}
        is_numbered = [*key.values()] == ["INTEGER"] and not key.keys() & references.keys()
        number = next(iter(key)) if is_numbered else ""
        tables[name] = _Table(name, [each[0] for each in described], [*key], number, references)
    order = TopologicalSorter({n: set(t.references.values()) - {n} for n, t in tables.items()})
    return [tables[name] for name in order.static_order() if name not in NEVER_IMPORTED]


def _identities(
    connection: sqlite3.Connection, table: _Table, known: dict[tuple[str, Any], str]
) -> Iterator[tuple[int, Row, str]]:
    """`known` gathers those of numbered rows, which stand in for the numbers that point at them."""
    by_content = table.number or not table.key
    columns = [c for c in table.columns if c != table.number] if by_content else table.key
    repeats = Counter[str]()
    for rowid, row in table.rows(connection):
        values = (known.get((table.references.get(c, ""), row[c]), row[c]) for c in columns)
        content = digest(table.name, *values)
        repeats[content] += 1
        identity = f"{content}.{repeats[content]}"
        if table.number:
            known[table.name, rowid] = identity
        yield rowid, row, identity


def _choose_rows(plan: Plan, theirs: sqlite3.Connection, ours: sqlite3.Connection) -> Counter[str]:
    """Notes in the copy which rows to add, and which of ours the numbered ones already are."""
    theirs.executescript(
        "DROP TABLE IF EXISTS chosen_rows; BEGIN;"
        "CREATE TABLE chosen_rows (name TEXT, their_row INTEGER, our_number INTEGER)"
    )
    our_known: dict[tuple[str, Any], str] = {}
    their_known: dict[tuple[str, Any], str] = {}
    new = Counter[str]()
    for table in _tables(ours):
        plan.checkpoint()
        here = {identity: rowid for rowid, _, identity in _identities(ours, table, our_known)}
        offered = [(rowid, key) for rowid, _, key in _identities(theirs, table, their_known)]
        fresh = {key for _, key in offered if plan.is_new("database", key)}
        # What was imported before and has been deleted since goes, with all that belongs to it.
        deleted = [(rowid,) for rowid, key in offered if key not in here and key not in fresh]
        theirs.executemany(f'DELETE FROM "{table.name}" WHERE rowid = ?', deleted)
        left = {rowid for (rowid,) in theirs.execute(f'SELECT rowid FROM "{table.name}"')}
        chosen = [(table.name, rowid, here.get(key)) for rowid, key in offered if rowid in left]
        theirs.executemany("INSERT INTO chosen_rows VALUES (?, ?, ?)", chosen)
        new[table.name] = sum(number is None for *_, number in chosen)
    for thing, (name, condition) in _REPORTED.items():
        (new[thing],) = theirs.execute(
            f"SELECT count(*) FROM {name} JOIN chosen_rows ON their_row = {name}.rowid"
            f" WHERE name = '{name}' AND our_number IS NULL AND {condition}"
        ).fetchone()
    theirs.execute("COMMIT")
    return new


def _insert(
    ours: sqlite3.Connection, table: _Table, row: Row, numbers: dict[str, dict[int, int]]
) -> int:
    for column, other in table.references.items():
        row[column] = numbers.get(other, {}).get(row[column], row[column])
    row.pop(table.number, None)
    columns, marks = ", ".join(f'"{column}"' for column in row), ", ".join("?" * len(row))
    insert = f'INSERT INTO "{table.name}" ({columns}) VALUES ({marks}) ON CONFLICT DO NOTHING'
    return ours.execute(insert, [*row.values()]).lastrowid or 0
