"""The database: every row of every table, and then its free pages and its write-ahead log."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.wording import one_line
from sidekin.upkeep.forgetting.phrase import MARK, Phrase
from sidekin.upkeep.forgetting.rows import Change, Row, Rules
from sidekin.upkeep.forgetting.tally import Tally

OLD_CHATS = "Old chats"
PATIENCE_SECONDS = 30

_PLACES = {
    "conversations": "Titles of chats",
    "messages": "Tool calls, reasoning and recalled memories in chats",
    "attachments": "Attachments",
    "summaries": "Summaries of chats",
    "last_requests": "The last request of each chat",
    "cards": "Receipts, approvals and tasks",
    "alerts": "Reminders and news",
    "slots": "Past runs of jobs",
    "suggestions": "Suggestions",
    "memory_questions": "Questions about memories",
}
_OTHER_PLACE = "Sidekin's own records"
# Only runs write these, and none is going on, so reading them need not hold up other writers.
_LARGE = ("messages", "attachments", "cards", "last_requests")

_Planned = list[tuple[str, int, Row, Change]]


@dataclass
class Rewritten:
    """What a window may be showing, or a note may quote."""

    messages: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    cards: list[str] = field(default_factory=list)
    titles: set[str] = field(default_factory=set)


def scrub_database(path: Path, tally: Tally) -> Rewritten:
    """On a connection of its own, because the assistant's belongs to the core's thread."""
    rewritten = Rewritten()
    try:
        with closing(sqlite3.connect(path, PATIENCE_SECONDS, isolation_level=None)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            rules = Rules(tally.phrase, everywhere=tally.everywhere)
            for table, rowid, row, change in _scrub(connection, rules, removes=tally.removes):
                place = OLD_CHATS if change.is_old else _PLACES.get(table, _OTHER_PLACE)
                tally.add(place, [change.found], is_old=change.is_old)
                if table == "cards":
                    rewritten.cards.append(row["id"])
                elif table == "conversations":
                    rewritten.titles.add(row["title"])
                elif change.is_old and tally.everywhere:
                    rewritten.messages[row["conversation_id"]].append(rowid)
            if tally.removes:
                _wipe(connection)
    except sqlite3.Error as error:
        raise SidekinError(
            f"Forgetting is not finished, because the chats cannot be changed ({error}). "
            "Check that the disk has room, and try again.",
            Remedy.RETRY,
        ) from error
    return rewritten


def scrub_copy(connection: sqlite3.Connection, phrase: Phrase, *, removes: bool) -> list[str]:
    """A backup, which may be from an earlier release. Returns the texts that held the phrase."""
    planned = _scrub(connection, Rules(phrase, everywhere=True), removes=removes)
    return [change.found for *_, change in planned]


def _scrub(connection: sqlite3.Connection, rules: Rules, *, removes: bool) -> _Planned:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    tables = [name for (name,) in connection.execute(query)]
    planned = _plan(connection, rules, [table for table in tables if table in _LARGE])
    connection.execute("BEGIN IMMEDIATE" if removes else "BEGIN")
    with connection:
        planned += _plan(connection, rules, [table for table in tables if table not in _LARGE])
        planned += _cut_titles(connection, planned)
        for table, rowid, _, change in planned if removes else ():
            if change.values is None:
                connection.execute(f'DELETE FROM "{table}" WHERE rowid = ?', (rowid,))
            else:
                columns = ", ".join(f'"{column}" = ?' for column in change.values)
                update = f'UPDATE OR REPLACE "{table}" SET {columns} WHERE rowid = ?'
                connection.execute(update, (*change.values.values(), rowid))
        if removes:
            _follow_up(connection, planned)
    return planned


def _plan(connection: sqlite3.Connection, rules: Rules, tables: list[str]) -> _Planned:
    planned = []
    for table in tables:
        rows = connection.execute(f'SELECT rowid, * FROM "{table}"')
        columns = [each[0] for each in rows.description[1:]]
        for rowid, *values in rows:
            row = dict(zip(columns, values, strict=True))
            if change := rules.change(table, row):
                planned.append((table, rowid, row | {"data": b""}, change))
    return planned


def _cut_titles(connection: sqlite3.Connection, planned: _Planned) -> _Planned:
    """A title is the opening of a message, and may tell the fact without reaching the phrase."""
    done = {rowid for table, rowid, *_ in planned if table == "conversations"}
    query = (
        "SELECT rowid, title FROM conversations WHERE id = ? AND title LIKE '%_…'"
        " AND instr(?, rtrim(title, '…')) = 1"
    )
    openings = {
        (r["conversation_id"], one_line(c.found[:1000])) for *_, r, c in planned if c.is_old
    }
    titles = {each for opening in openings for each in connection.execute(query, opening)}
    return [
        ("conversations", rowid, {"title": title}, Change({"title": MARK}, title))
        for rowid, title in titles
        if rowid not in done
    ]


def _follow_up(connection: sqlite3.Connection, planned: _Planned) -> None:
    """What was made from a message may retell it in other words."""
    run = connection.execute
    for table, rowid, row, change in planned:
        if table not in ("messages", "attachments") or not change.values:
            continue
        message_id = row.get("message_id", rowid)
        chat = run("SELECT conversation_id FROM messages WHERE id = ?", (message_id,)).fetchone()
        if not chat:
            continue
        later = "DELETE FROM summaries WHERE conversation_id = ? AND last_message_id >= ?"
        run(later, (*chat, message_id))
        run("DELETE FROM last_requests WHERE conversation_id = ?", chat)
        if table == "messages":
            before, after = json.loads(row["body"]), json.loads(change.values["body"])
            _drop_results(connection, chat[0], rowid, before, after)


def _drop_results(
    connection: sqlite3.Connection, chat_id: str, message_id: int, before: Row, after: Row
) -> None:
    """A search for "salary" may answer with the amount alone."""
    for call, left in zip(before.get("tool_calls", ()), after.get("tool_calls", ()), strict=True):
        if call != left:
            connection.execute(
                "UPDATE messages SET folded_text = ?, body = json_set(body, '$.text', ?)"
                " WHERE id = (SELECT id FROM messages WHERE conversation_id = ? AND id > ?"
                " AND json_extract(body, '$.answers_call') = ? ORDER BY id LIMIT 1)",
                (MARK, MARK, chat_id, message_id, call["id"]),
            )


def _wipe(connection: sqlite3.Connection) -> None:
    """Even with secure_delete, a page that was rearranged keeps scraps of its old rows."""
    connection.execute("VACUUM")
    if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise SidekinError(
            "Forgetting is not finished, because another program is reading the chats. "
            "Close it, and try again.",
            Remedy.RETRY,
        )
