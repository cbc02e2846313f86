"""The SQLite file, and the steps that bring it up to date."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from sidekin.core.errors import DiskFullError, SidekinError, is_disk_full

# Step N takes `user_version` from N to N + 1. A released step is never edited.
MIGRATIONS = (
    """
    CREATE TABLE conversations (
        id TEXT PRIMARY KEY,
        title TEXT NOT NULL,
        profile TEXT NOT NULL,
        updated TEXT NOT NULL,
        may_leave_machine INTEGER NOT NULL
    );
    CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        conversation_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
        role TEXT NOT NULL,
        folded_text TEXT NOT NULL,
        body TEXT NOT NULL
    );
    CREATE INDEX messages_by_conversation ON messages (conversation_id, id);
    CREATE TABLE attachments (
        message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
        name TEXT NOT NULL,
        media_type TEXT NOT NULL,
        data BLOB NOT NULL
    );
    CREATE INDEX attachments_by_message ON attachments (message_id);
    CREATE TABLE summaries (
        last_message_id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
        conversation_id TEXT NOT NULL,
        text TEXT NOT NULL
    );
    CREATE TABLE last_requests (
        conversation_id TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
        body TEXT NOT NULL
    );
    CREATE TABLE log_queue (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        file TEXT NOT NULL,
        entry TEXT NOT NULL,
        file_offset INTEGER
    );
    """,
    """
    ALTER TABLE conversations ADD parent_id TEXT REFERENCES conversations ON DELETE CASCADE;
    CREATE INDEX conversations_by_parent ON conversations (parent_id);
    ALTER TABLE attachments ADD text TEXT NOT NULL DEFAULT '';
    UPDATE attachments SET text = CAST(data AS TEXT) WHERE media_type = 'text/plain';
    CREATE TABLE cards (
        id TEXT PRIMARY KEY,
        chat_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
        kind TEXT NOT NULL,
        body TEXT NOT NULL
    );
    CREATE INDEX cards_by_chat ON cards (chat_id, kind);
    ALTER TABLE messages ADD card_id TEXT;
    CREATE TABLE grants (
        kind TEXT NOT NULL,
        subject TEXT NOT NULL,
        given TEXT NOT NULL,
        PRIMARY KEY (kind, subject)
    );
    CREATE TABLE marked_lines (
        file TEXT NOT NULL,
        digest TEXT NOT NULL,
        source TEXT NOT NULL,
        private INTEGER NOT NULL,
        PRIMARY KEY (file, digest, source)
    );
    """,
    """
    ALTER TABLE conversations ADD job_id TEXT NOT NULL DEFAULT '';
    ALTER TABLE conversations ADD hidden INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE usage (
        day TEXT NOT NULL,
        profile TEXT NOT NULL,
        remote INTEGER NOT NULL,
        purpose TEXT NOT NULL,
        title TEXT NOT NULL,
        input INTEGER NOT NULL,
        output INTEGER NOT NULL,
        cached INTEGER NOT NULL,
        estimated INTEGER NOT NULL,
        calls INTEGER NOT NULL,
        PRIMARY KEY (day, profile, remote, purpose)
    );
    CREATE TABLE alerts (
        id TEXT PRIMARY KEY,
        state TEXT NOT NULL,
        at REAL NOT NULL,
        body TEXT NOT NULL
    );
    CREATE INDEX alerts_by_state ON alerts (state, at);
    CREATE TABLE slots (
        job_id TEXT NOT NULL,
        key TEXT NOT NULL,
        at REAL NOT NULL,
        title TEXT NOT NULL,
        state TEXT NOT NULL,
        late INTEGER NOT NULL,
        chat_id TEXT NOT NULL,
        result TEXT NOT NULL,
        PRIMARY KEY (job_id, key)
    );
    CREATE INDEX slots_by_time ON slots (at);
    CREATE INDEX slots_by_state ON slots (state);
    CREATE TABLE job_progress (
        job_id TEXT PRIMARY KEY,
        timing TEXT NOT NULL,
        since REAL NOT NULL
    );
    CREATE TABLE job_notes (
        job_id TEXT NOT NULL,
        name TEXT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (job_id, name)
    );
    CREATE TABLE job_approvals (
        job_id TEXT PRIMARY KEY,
        digest TEXT NOT NULL,
        body TEXT NOT NULL
    );
    CREATE TABLE suggestions (
        id TEXT PRIMARY KEY,
        state TEXT NOT NULL,
        made REAL NOT NULL,
        body TEXT NOT NULL
    );
    """,
    """
    ALTER TABLE conversations ADD private INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE memory_questions (
        id TEXT PRIMARY KEY,
        body TEXT NOT NULL
    );
    """,
    """
    CREATE TABLE outbox (
        digest TEXT PRIMARY KEY,
        at REAL NOT NULL,
        confirmed INTEGER NOT NULL
    );
    CREATE TABLE mail_numberings (
        folder TEXT PRIMARY KEY,
        numbering TEXT NOT NULL
    );
    """,
    """
    CREATE TABLE phone_notes (
        key TEXT PRIMARY KEY,
        value TEXT NOT NULL
    );
    CREATE TABLE phone_posts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT NOT NULL,
        chat_id TEXT REFERENCES conversations ON DELETE CASCADE,
        body TEXT,
        message_id INTEGER
    );
    """,
    """
    CREATE INDEX cards_by_kind ON cards (kind);
    CREATE INDEX cards_by_state ON cards (kind, json_extract(body, '$.state'));
    CREATE INDEX cards_by_status ON cards (kind, json_extract(body, '$.status'));
    CREATE INDEX conversations_by_time ON conversations (parent_id, hidden, updated);
    """,
    """
    DROP INDEX slots_by_time;
    CREATE INDEX slots_by_time ON slots (at, job_id, state);
    """,
)


@contextmanager
def _naming_a_full_disk() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if is_disk_full(error):
            raise DiskFullError from error
        raise


class Database:
    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)
        self._held: dict[int, list[Callable[[], object]]] = {}
        """For the thread that is in a transaction, what waits for its commit."""
        # Opened by whoever starts the app, and from then on used by the core's thread alone.
        self._connection = sqlite3.connect(
            path, timeout=30, isolation_level=None, check_same_thread=False
        )
        try:
            with FileLock(path.with_suffix(".lock")), _naming_a_full_disk():
                self._prepare(path)
        except DiskFullError:
            self.close()
            raise
        except sqlite3.DatabaseError as error:
            self.close()
            raise SidekinError(
                f"{path} cannot be opened: {error}. Move it away to start without the old chats."
            ) from error

    def _prepare(self, path: Path) -> None:
        (version,) = self.run("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            self.close()
            raise SidekinError(f"{path} is from a newer Sidekin. Please upgrade.")
        self._connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
        )
        for number, step in enumerate(MIGRATIONS[version:], start=version + 1):
            self._connection.executescript(f"BEGIN; {step}; PRAGMA user_version = {number}; COMMIT")

    def run(self, statement: str, *values: Any) -> sqlite3.Cursor:
        with _naming_a_full_disk():
            return self._connection.execute(statement, values)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. An inner transaction joins the outer one."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        held = self._held[threading.get_ident()] = []
        try:
            with _naming_a_full_disk(), self._connection:
                yield
        finally:
            self._held.clear()
        for announce in held:
            announce()

    def once_stored(self, announce: Callable[[], object]) -> None:
        """At once, or inside a transaction after its commit. If that fails, never."""
        if (held := self._held.get(threading.get_ident())) is None:
            announce()
        else:
            held.append(announce)

    def close(self) -> None:
        self._connection.close()
