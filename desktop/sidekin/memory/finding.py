"""The steps of a search: read the query, gather by words and by meaning, then rank."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from typing import TypeVar

from sidekin.core.clock import Clock
from sidekin.memory import candidates, ranking, relevance, superseded
from sidekin.memory.candidates import Candidate
from sidekin.memory.embedder import Embedder
from sidekin.memory.passage import Kind, Passage
from sidekin.memory.query import Query, read_query
from sidekin.memory.tables import Desk

SEEDS = 25
"""From each way of finding. Their neighbouring turns are ranked too."""
DATE_SEEDS = 10
RECALL_SEEDS = 20
MOST_RESULTS = 500
SEARCH_PATIENCE_SECONDS = 30
RECALL_PATIENCE_SECONDS = 5

_TURNS: tuple[Kind, ...] = ("said", "reply")
T = TypeVar("T")


class Finding:
    """One search. With no worker, or one that does not answer in time, it goes by keyword."""

    def __init__(
        self, desk: Desk, worker: Embedder | None, kinds: Collection[Kind], clock: Clock
    ) -> None:
        self._desk, self._worker, self._kinds, self._clock = desk, worker, kinds, clock
        self._patience = SEARCH_PATIENCE_SECONDS

    async def best(self, text: str, most: int) -> list[Passage]:
        most = min(most, MOST_RESULTS)
        query = await self._desk.run(partial(read_query, text=text, clock=self._clock))
        ways = [self._seeds(query, self._kinds, max(SEEDS, most))]
        if len({*_TURNS} & {*self._kinds}) == 1:  # An answer is found by the other side's question.
            ways.append(self._seeds(query, _TURNS, SEEDS))
        if query.periods:
            ways.append(self._seeds_by_date(query, max(DATE_SEEDS, most)))
        # Together, so that SQLite is at work while the worker embeds the query.
        rows = [row for each in await asyncio.gather(*ways) for row in each]
        found = await self._desk.run(partial(candidates.load, rows=rows, with_neighbours=True))
        cosines = await self._cosines(query, found)

        def choose(index: sqlite3.Connection) -> list[Passage]:
            ranked = ranking.rank(query, ranking.match(query, found, cosines))
            ranked = [each for each in ranked if each.passage.kind in self._kinds][: 2 * most]
            later = superseded.successors(index, ranked)
            return self._once_each(superseded.with_successors_first(ranked, later))[:most]

        return await self._desk.run(choose)

    async def relevant(self, text: str, most: int, *, wait: bool) -> list[Passage]:
        self._patience = RECALL_PATIENCE_SECONDS

        def prepare(index: sqlite3.Connection) -> Query | None:
            is_any = candidates.any_of_kinds(index, self._kinds)
            return read_query(index, text, self._clock) if is_any else None

        query = await self._desk.run(prepare)
        if query is None:
            return []
        if self._worker and query.meaning and not wait and not self._worker.is_warm:
            self._worker.warm_up()
            self._worker = None
        # Apart, or a question that is often asked would crowd out the memory that answers it.
        groups = ({*self._kinds} - {"said"}, {*self._kinds} & {"said"})
        by_meaning, by_words = await asyncio.gather(
            asyncio.gather(*(self._nearest(query, kinds, RECALL_SEEDS) for kinds in groups)),
            self._desk.run(
                lambda index: candidates.by_words_apart(index, query, groups, RECALL_SEEDS)
            ),
        )
        rows = [row for each in (*by_words, *by_meaning) for row in each]
        found = await self._desk.run(partial(candidates.load, rows=rows))
        cosines = await self._cosines(query, found)

        def choose(index: sqlite3.Connection) -> list[Passage]:
            strong = relevance.strongly_relevant(query, ranking.match(query, found, cosines))
            later = superseded.successors(index, strong)
            current = superseded.with_successors_first(strong, later)
            return self._once_each([each for each in current if each.row not in later])[:most]

        return await self._desk.run(choose)

    async def _seeds(
        self, query: Query, kinds: Collection[Kind], most: int, among: list[int] | None = None
    ) -> list[int]:
        if not kinds:
            return []
        by_meaning, by_words = await asyncio.gather(
            self._nearest(query, kinds, most, among),
            self._desk.run(lambda index: candidates.by_words(index, query, kinds, most, among)),
        )
        return by_words + by_meaning

    async def _nearest(
        self, query: Query, kinds: Collection[Kind], most: int, among: list[int] | None = None
    ) -> list[int]:
        if not kinds:
            return []
        return await self._ask(query, lambda w: w.nearest(query.meaning, kinds, most, among)) or []

    async def _seeds_by_date(self, query: Query, most: int) -> list[int]:
        def look(index: sqlite3.Connection) -> tuple[list[int], list[int]]:
            within = candidates.in_periods(index, query, self._kinds)
            return within, candidates.giving_the_date(index, query, most)

        within, naming = await self._desk.run(look)
        return naming + (await self._seeds(query, self._kinds, most, within) or within[:most])

    async def _cosines(self, query: Query, found: list[Candidate]) -> dict[int, float]:
        rows = [each.row for each in found]
        return await self._ask(query, lambda worker: worker.compare(query.meaning, rows)) or {}

    async def _ask(self, query: Query, question: Callable[[Embedder], Awaitable[T]]) -> T | None:
        if self._worker and query.meaning:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._patience):
                    return await question(self._worker)
            self._worker = None
        return None

    def _once_each(self, ranked: list[Candidate]) -> list[Passage]:
        passages: dict[str, Passage] = {}
        for passage in (each.passage for each in ranked if each.passage.kind in self._kinds):
            if passage.id not in passages or passage.kind in ("memory", "note"):
                passages[passage.id] = passage
        return [*passages.values()]
