"""The search index over everything that Sidekin remembers. It follows the files by itself."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable, Collection, Coroutine
from datetime import date, datetime
from typing import Any, TypeVar, get_args

from sidekin.core.clock import Clock, system_clock
from sidekin.core.errors import SidekinError
from sidekin.core.events import Emit, MemoryChanged
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.home.settings import SettingsFile
from sidekin.memory import browsing, indexing, relevance
from sidekin.memory.finding import Finding
from sidekin.memory.meaning import Meaning
from sidekin.memory.passage import Kind, Passage
from sidekin.memory.status import IndexStatus
from sidekin.memory.tables import INDEX_FILE, DamagedError, Desk
from sidekin.models.local.progress import Report
from sidekin.models.protocol import Waiting

__all__ = ["IndexStatus", "MemoryIndex"]

PATIENCE_SECONDS = 3
"""How long a chat waits for a large import to be indexed, before it makes do with what is there."""

T = TypeVar("T")
_log = logging.getLogger(__name__)


class MemoryIndex:
    def __init__(
        self,
        paths: Paths,
        files: AgentFiles,
        settings: SettingsFile,
        emit: Emit,
        give_way: Callable[[], Awaitable[None]],
        clock: Clock = system_clock,
    ) -> None:
        """`give_way` returns once the processor is free for embedding."""
        self._give_way = give_way
        self._root, self._emit, self._clock = files.path(""), emit, clock
        place = (paths.cache / INDEX_FILE, paths.locks / "index.lock")
        self._writer, self._reader = Desk(*place), Desk(*place)
        self._meaning = Meaning(paths, settings, place, self._announce)
        self._tasks: set[asyncio.Task[None]] = set()
        self._edition: tuple[int, int] | None = None
        self._is_refreshing = self._is_filling = self._is_closed = False

    @property
    def is_warm(self) -> bool:
        """Whether `relevant` would find the same with and without `wait`."""
        return not self._meaning.is_ready or self._meaning.worker.is_warm

    async def search(
        self, query: str, k: int = 10, kinds: Collection[Kind] | None = None
    ) -> list[Passage]:
        """Best first."""
        if k <= 0 or not query.strip():
            return []
        wanted = get_args(Kind) if kinds is None else kinds
        found = await self._up_to_date(lambda: self._finding(wanted).best(query, k))
        self._fill_soon()
        return found

    async def relevant(
        self, text: str, most: int, kinds: Collection[Kind], *, wait: bool = True
    ) -> list[Passage]:
        """Only what is strongly relevant, which is usually nothing. It never fails a turn.

        Without `wait`, a worker that is not running is started but not waited for.
        """
        if most <= 0 or not relevance.could_recall(text):
            return []
        try:
            found = await self._up_to_date(
                lambda: self._finding(kinds).relevant(text, most, wait=wait), PATIENCE_SECONDS
            )
        except SidekinError as error:
            _log.warning("Nothing could be recalled. %s", error)
            return []
        if self._meaning.worker.is_warm:  # The earlier turns of this chat have no vectors yet.
            self._fill_soon()
        return found

    async def get(self, id: str) -> Passage | None:
        return await self._read(lambda index: browsing.get(index, id))

    async def still_has(self, ids: Collection[str]) -> bool:
        return not ids or await self._read(lambda index: all(browsing.get(index, id) for id in ids))

    async def browse(
        self,
        kinds: Collection[Kind],
        source: str = "",
        before: datetime | None = None,
        offset: int = 0,
        most: int = 50,
    ) -> list[Passage]:
        """Newest first. Passages with no date come last, and never with `before`."""
        wanted = (kinds, source, before, offset, most)
        return await self._read(lambda index: browsing.browse(index, *wanted))

    async def topics(self) -> list[tuple[str, Kind, int]]:
        """Each file, with a kind of passage and how many it has of that kind."""
        return await self._read(browsing.topics)

    async def dates(
        self, kinds: Collection[Kind], by: browsing.Period = "month"
    ) -> list[tuple[date, int]]:
        """The first day of each period that has passages, and how many. Newest first."""
        return await self._read(lambda index: browsing.dates(index, kinds, by))

    def refresh(self) -> None:
        """Something may have changed. MemoryChanged follows if it has."""

        async def look() -> None:
            self._is_refreshing = False
            await self._take_in()
            self._fill_soon()

        if not self._is_refreshing and not self._is_closed:
            self._is_refreshing = True
            self._start(look())

    async def settle(self, progress: Report | None = None) -> None:
        """Until everything is indexed, with its vectors too if the model is there."""
        await self._take_in()
        await self._fill(progress)

    async def status(self) -> IndexStatus:
        counts = await self._up_to_date(lambda: self._reader.run(browsing.counts), PATIENCE_SECONDS)
        return self._meaning.status(*counts)

    async def fetch_model(self, progress: Report | None = None) -> None:
        """The one download. It also gives a model that has failed another try."""
        await self._meaning.fetch(progress)
        self.refresh()

    async def purge(self) -> None:
        """After forgetting: leave no trace of what the files no longer hold."""

        async def wipe() -> None:
            await self._writer.run(indexing.distrust_stamps)
            await self._take_in()
            await self._meaning.worker.stop()
            await self._writer.run(indexing.scrub)

        await self._up_to_date(wipe)

    async def set_paused(self, paused: bool) -> None:
        """Pausing ends the worker, and search goes by keyword meanwhile."""
        was_paused, self._meaning.is_paused = self._meaning.is_paused, paused
        if paused:
            await self._meaning.worker.stop()
        elif was_paused:
            self._fill_soon()

    async def close(self) -> None:
        self._is_closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._reader.close()
        await self._writer.close()
        await self._meaning.worker.stop()

    def _finding(self, kinds: Collection[Kind]) -> Finding:
        worker = self._meaning.worker if self._meaning.is_ready else None
        return Finding(self._reader, worker, kinds, self._clock)

    async def _read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return await self._up_to_date(lambda: self._reader.run(work))

    async def _up_to_date(
        self, use: Callable[[], Awaitable[T]], patience: float | None = None
    ) -> T:
        """Take in the files first, and once more if the index turns out to be damaged."""

        async def attempt() -> T:
            taking_in = self._start(self._take_in())
            if (await asyncio.wait([taking_in], timeout=patience))[0] and not self._is_closed:
                taking_in.result()
            return await use()

        try:
            return await attempt()
        except DamagedError:
            return await attempt()

    async def _take_in(self) -> None:
        def work(index: sqlite3.Connection) -> tuple[tuple[int, int], tuple[int, int]]:
            before = indexing.edition(index)
            indexing.take_in(index, self._root, lambda: self._is_closed)
            return before, indexing.edition(index)

        try:
            before, after = await self._writer.run(work)
        except DamagedError:
            before, after = await self._writer.run(work)
        known, self._edition = self._edition or before, after
        if after != known:
            self._announce()

    def _fill_soon(self) -> None:
        async def fill() -> None:
            try:
                await self._fill(lambda waiting: self._announce())
            finally:
                self._is_filling = False

        if not self._is_filling and not self._is_closed:
            self._is_filling = True
            self._start(fill())

    async def _fill(self, progress: Report | None) -> None:
        """Have the worker embed whatever has no vectors yet."""
        worker, has_begun = self._meaning.worker, False
        while self._meaning.is_ready:
            passages, done = await self._reader.run(browsing.counts)
            if has_begun and progress:
                progress(
                    Waiting(f"Indexing memories: {done:,} of {passages:,}", done / (passages or 1))
                )
            if done == passages:
                return
            await self._give_way()
            if has_begun := self._meaning.is_ready:  # It may have been paused meanwhile.
                await worker.ask(op="fill")
        if not self._meaning.is_on:
            await worker.stop()

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                _log.warning("The search index could not be brought up to date.", exc_info=error)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    def _announce(self) -> None:
        self._emit(MemoryChanged())
