"""Gathering the passages that are worth ranking: by their words, their date or their place."""

import json
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate
from typing import get_args

from sidekin.memory.passage import Kind, Passage
from sidekin.memory.query import Query
from sidekin.memory.tables import COLUMNS, as_passage, of_kinds

SCORED_FOR_EACH = 80
"""Passages that SQLite scores for each one wanted. This is what bounds the time of a search."""
MOST_IN_PERIOD = 2000
NEIGHBOURS = 2
LATE_DAYS = 7
"""People tell of a thing in the days after it."""


@dataclass(frozen=True)
class Candidate:
    row: int
    place: int
    speaker: str
    terms: str
    """With a space on each side of each."""
    passage: Passage

    @property
    def is_turn(self) -> bool:
        return self.passage.kind in ("said", "reply")

    def has(self, term: str) -> bool:
        return f" {term} " in self.terms


def by_words(
    index: sqlite3.Connection,
    query: Query,
    kinds: Collection[Kind],
    most: int,
    among: list[int] | None = None,
) -> list[int]:
    """Rows, best first. Common terms add to a score, but only the rarer ones bring a passage in."""
    scored = SCORED_FOR_EACH * most
    # Passing over a passage outside the period costs far less than scoring it.
    if not (expression := _expression(query, scored if among is None else 10 * scored)):
        return []
    conditions = ["words MATCH :expression"]
    if among is not None:
        conditions.append("+rowid IN (SELECT value FROM json_each(:among))")
    elif set(kinds) != set(get_args(Kind)):
        conditions.append(f"(SELECT {of_kinds(kinds)} FROM passages WHERE row = words.rowid)")
    rows = index.execute(
        f"SELECT row FROM (SELECT rowid AS row, bm25(words) AS score FROM words "
        f"WHERE {' AND '.join(conditions)} ORDER BY rowid DESC LIMIT {scored}) "
        "ORDER BY score, row DESC LIMIT :most",
        {
            "expression": expression,
            "among": json.dumps(among),
            "most": most,
        },
    )
    return [row for (row,) in rows]


def by_words_apart(
    index: sqlite3.Connection, query: Query, groups: Sequence[Collection[Kind]], most: int
) -> list[list[int]]:
    """As `by_words` for each group of kinds, but in one pass over the words where that will do."""
    scored = SCORED_FOR_EACH * most
    rarest = min(filter(None, query.counts.values()), default=0)
    if not 0 < rarest <= scored:  # Beyond that, each group has its own newest passages scored.
        return [by_words(index, query, kinds, most) if kinds else [] for kinds in groups]
    found = index.execute(
        "SELECT row, kind FROM words CROSS JOIN passages ON row = words.rowid WHERE words MATCH ? "
        f"AND +{of_kinds({kind for kinds in groups for kind in kinds})} "
        "ORDER BY bm25(words), row DESC",
        (_expression(query, scored),),
    ).fetchall()
    return [[row for row, kind in found if kind in kinds][:most] for kinds in groups]


def giving_the_date(index: sqlite3.Connection, query: Query, most: int) -> list[int]:
    """Those that have the date in so many words, whenever they were written."""
    if not query.date_terms:
        return []
    expression = " AND ".join(_any_of([term]) for term in query.date_terms)
    select = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?"
    return [row for (row,) in index.execute(select, (expression, most))]


def in_periods(index: sqlite3.Connection, query: Query, kinds: Collection[Kind]) -> list[int]:
    rows = []
    for period in query.periods[:3]:
        found = index.execute(
            f"SELECT row FROM passages WHERE {of_kinds(kinds)} AND at >= :first AND at < :end "
            f"LIMIT {MOST_IN_PERIOD}",
            {
                "first": str(period.first),
                "end": str(period.last + timedelta(LATE_DAYS + 1)),
            },
        )
        rows += [row for (row,) in found]
    return rows


def load(
    index: sqlite3.Connection, rows: Collection[int], *, with_neighbours: bool = False
) -> list[Candidate]:
    wanted = "SELECT value FROM json_each(?1)"
    if with_neighbours:
        wanted += (
            " UNION SELECT near.row FROM json_each(?1) JOIN passages AS seed ON seed.row = value"
            " CROSS JOIN passages AS near WHERE +seed.kind IN ('said', 'reply')"
            " AND near.source = seed.source"
            f" AND near.place BETWEEN seed.place - {NEIGHBOURS} AND seed.place + {NEIGHBOURS}"
        )
    found = index.execute(
        f"SELECT row, place, speaker, ' ' || terms || ' ', {COLUMNS} FROM passages "
        f"WHERE row IN ({wanted})",
        (json.dumps([*rows]),),
    )
    return [Candidate(row[0], row[1], row[2], row[3], as_passage(row[4:])) for row in found]


def any_of_kinds(index: sqlite3.Connection, kinds: Collection[Kind]) -> bool:
    query = f"SELECT 1 FROM passages WHERE {of_kinds(kinds)} LIMIT 1"
    return index.execute(query).fetchone() is not None


def _expression(query: Query, room: int) -> str:
    """It matches no more than `room` passages, unless even the rarest term is in more."""
    if not (terms := [term for term, count in query.counts.items() if count]):
        return ""
    totals = accumulate(query.counts[term] for term in terms)
    rarer = terms[: max(1, sum(total <= room for total in totals))]
    return _any_of(terms) if rarer == terms else f"{_any_of(rarer)} AND {_any_of(terms)}"


def _any_of(terms: list[str]) -> str:
    """A term holds no quotation mark, so inside them it is only ever text."""
    return "({})".format(" OR ".join(f'"{term}"' for term in terms))
