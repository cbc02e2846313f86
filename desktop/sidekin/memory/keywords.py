"""Finding passages by their words."""

import json
import sqlite3
from collections.abc import Collection

from sidekin.memory.passage import Kind, Passage
from sidekin.memory.tables import COLUMNS, as_passage
from sidekin.memory.words import telling_terms, terms_of


def matching(
    index: sqlite3.Connection, text: str, kinds: Collection[Kind], most: int
) -> list[Passage]:
    terms = sorted(telling_terms(text[:2000]) or terms_of(text[:2000]))
    if not terms:
        return []
    rows = index.execute(
        f"SELECT {COLUMNS} FROM words JOIN passages ON row = words.rowid WHERE words MATCH ? "
        "AND kind IN (SELECT value FROM json_each(?)) ORDER BY rank LIMIT ?",
        (" OR ".join(f'"{term}"' for term in terms), json.dumps([*kinds]), max(most, 0)),
    )
    return [as_passage(row) for row in rows]
