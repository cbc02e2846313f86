"""The search index over everything that Sidekin remembers. It follows the files by itself."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Collection
from datetime import date, datetime
from typing import TypeVar, get_args

from sidekin.core.errors import SidekinError
from sidekin.core.events import Emit, MemoryChanged
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.home.settings import SettingsFile
from sidekin.memory import browsing, indexing, keywords
from sidekin.memory.passage import Kind, Passage
from sidekin.memory.status import IndexStatus
from sidekin.memory.tables import INDEX_FILE, DamagedError, Desk
from sidekin.memory.words import telling_terms
from sidekin.models.protocol import Waiting

__all__ = ["IndexStatus", "MemoryIndex"]

T = TypeVar("T")
Report = Callable[[Waiting], None]
_log = logging.getLogger(__name__)


class MemoryIndex:
    def __init__(self, paths: Paths, files: AgentFiles, settings: SettingsFile, emit: Emit) -> None:
        self._root, self._settings, self._emit = files.path(""), settings, emit
        place = (paths.cache / INDEX_FILE, paths.locks / "index.lock")
        self._writer, self._reader = Desk(*place), Desk(*place)
        self._refreshing: asyncio.Task[None] | None = None
        self._look_again = self._is_closed = False

    async def search(
        self, query: str, k: int = 10, kinds: Collection[Kind] | None = None
    ) -> list[Passage]:
        """Best first."""
        wanted = get_args(Kind) if kinds is None else kinds
        return await self._read(lambda index: keywords.matching(index, query, wanted, k))

    async def relevant(
        self, text: str, most: int, kinds: Collection[Kind], *, wait: bool = True
    ) -> list[Passage]:
        """Only what is strongly relevant, which is usually nothing."""
        terms = telling_terms(text)
        return [
            each
            for each in await self.search(text, most * 5, kinds)
            if len(terms & telling_terms(f"{each.text} {each.replaces}")) > len(terms) / 2
            and "?" not in each.text
        ][:most]

    async def get(self, id: str) -> Passage | None:
        return await self._read(lambda index: browsing.get(index, id))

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
        self._look_again = True
        if not self._is_closed and (not self._refreshing or self._refreshing.done()):
            self._refreshing = asyncio.create_task(self._refresh())

    async def settle(self, progress: Report | None = None) -> None:
        """Until everything is indexed."""
        await self._take_in()

    async def status(self) -> IndexStatus:
        is_on = self._settings.read().memory.search_by_meaning
        return IndexStatus(*await self._read(browsing.counts), "missing" if is_on else "off")

    async def fetch_model(self, progress: Report | None = None) -> None:
        raise SidekinError("This version of Sidekin searches by keyword only.")

    async def purge(self) -> None:
        """After forgetting: leave no trace of what the files no longer hold."""
        await self._take_in()
        await self._writer.run(indexing.scrub)

    async def close(self) -> None:
        self._is_closed = True
        if self._refreshing:
            await self._refreshing
        await self._reader.release()
        await self._writer.release()

    async def _refresh(self) -> None:
        while self._look_again and not self._is_closed:
            self._look_again = False
            try:
                await self._take_in()
            except SidekinError as error:
                _log.warning("%s", error)

    async def _take_in(self) -> None:
        def work(index: sqlite3.Connection) -> bool:
            return indexing.take_in(index, self._root, lambda: self._is_closed)

        try:
            changed = await self._writer.run(work)
        except DamagedError:
            changed = await self._writer.run(work)
        if changed:
            self._emit(MemoryChanged())

    async def _read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        await self._take_in()
        try:
            return await self._reader.run(work)
        except DamagedError:
            await self._take_in()
            return await self._reader.run(work)
