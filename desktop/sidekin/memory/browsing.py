"""Listing what the index holds."""

import sqlite3
from collections.abc import Collection
from datetime import date, datetime
from typing import Literal

from sidekin.memory.passage import Kind, Passage
from sidekin.memory.tables import COLUMNS, as_passage, of_kinds

Period = Literal["day", "month"]


def get(index: sqlite3.Connection, id: str) -> Passage | None:
    """A memory shares its id with the turn in which it was said, and comes first."""
    order = "kind NOT IN ('memory', 'note'), kind IN ('said', 'reply', 'event')"
    query = f"SELECT {COLUMNS} FROM passages WHERE id = ? ORDER BY {order}"
    row = index.execute(query, (id.encode(errors="replace").decode(),)).fetchone()
    return as_passage(row) if row else None


def browse(
    index: sqlite3.Connection,
    kinds: Collection[Kind],
    source: str,
    before: datetime | None,
    offset: int,
    most: int,
) -> list[Passage]:
    rows = index.execute(
        f"SELECT row FROM passages WHERE {of_kinds(kinds)} AND :source IN ('', source) "
        "AND (:before = '' OR at > '' AND at < :before) "
        "ORDER BY at DESC, source, CASE at WHEN '' THEN place ELSE -place END "
        "LIMIT :most OFFSET :offset",
        {
            "source": source,
            "before": before.replace(tzinfo=None).isoformat(" ") if before else "",
            "most": max(most, 0),
            "offset": offset,
        },
    )
    query = f"SELECT {COLUMNS} FROM passages WHERE row = ?"
    return [as_passage(index.execute(query, row).fetchone()) for row in rows]


def topics(index: sqlite3.Connection) -> list[tuple[str, Kind, int]]:
    return index.execute("SELECT source, kind, count(*) FROM passages GROUP BY 1, 2").fetchall()


def dates(index: sqlite3.Connection, kinds: Collection[Kind], by: Period) -> list[tuple[date, int]]:
    day = "substr(at, 1, 10)" if by == "day" else "substr(at, 1, 8) || '01'"
    rows = index.execute(
        f"SELECT {day}, count(*) FROM passages WHERE {of_kinds(kinds)} AND at > '' "
        "GROUP BY 1 ORDER BY 1 DESC",
    )
    return [(date.fromisoformat(start), count) for start, count in rows]


def counts(index: sqlite3.Connection) -> tuple[int, int]:
    """Of the passages, and of those that have vectors."""
    query = "SELECT passages, passages - (SELECT count(*) FROM unembedded) FROM totals"
    passages, with_vectors = index.execute(query).fetchone()
    return passages, with_vectors
