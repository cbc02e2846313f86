"""The user's apps, as the window and the command line see them."""

import asyncio
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sidekin.living_ui.library import Library
from sidekin.upkeep.app_summary import AppSummary

if TYPE_CHECKING:
    from sidekin.living_ui.serving.server import AppServer
    from sidekin.upkeep.app_shelf import Shelf

T = TypeVar("T")
IDLE_SECONDS = 30 * 60


class Apps:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._servers: dict[str, AppServer] = {}

    async def summaries(self) -> list[AppSummary]:
        return await self._use(lambda shelf: shelf.summaries())

    async def create(self, title: str, starter: str, *, numbered: bool = False) -> str:
        """Returns its name. A title that is taken is refused, or else gets a number."""
        return await self._change(lambda shelf: shelf.create(title, starter, numbered))

    async def export(self, name: str, target: Path, collection: str = "") -> None:
        """As a zip, or one collection as CSV, going by the target's name."""
        await self._use(lambda shelf: shelf.export(name, target, collection))

    async def bring_in(self, source: Path, *, allow_script: bool = False) -> str:
        """Raises `HasScriptError` for an app with a custom view, unless that is allowed."""
        return await self._change(lambda shelf: shelf.bring_in(source, allow_script))

    async def delete(self, name: str) -> Path:
        """Returns where it is kept, for `restore`."""
        return await self._change(lambda _: self.library.delete(name))

    async def restore(self, kept: Path) -> str:
        return await self._change(lambda _: self.library.restore(kept))

    async def address(self, name: str, idle_seconds: float | None = IDLE_SECONDS) -> str:
        """Starts its server if need be. The address holds the token, so it is for the user only."""
        app = await asyncio.to_thread(self.library.app, name)
        identity = await asyncio.to_thread(app.identity)
        serving = await asyncio.to_thread(import_module, "sidekin.living_ui.serving.server")
        server = self._servers.get(key := f"{app.name}/{identity}")
        if server is None or not server.is_running:
            app.expected = identity
            server = self._servers[key] = serving.AppServer(app, self.library.files, idle_seconds)
            await server.start()
        server.stay_awake()
        return server.address

    def take_back(self, name: str, before: str) -> None:
        """For the Undo on a receipt."""
        from sidekin.living_ui.undoing import take_back

        take_back(self.library, name, before)
        self.library.announce()

    async def close(self) -> None:
        await asyncio.gather(*(server.stop() for server in self._servers.values()))

    async def _use(self, work: Callable[["Shelf"], T]) -> T:
        def load_and_work() -> T:
            from sidekin.upkeep.app_shelf import Shelf

            return work(Shelf(self.library))

        return await asyncio.to_thread(load_and_work)

    async def _change(self, work: Callable[["Shelf"], T]) -> T:
        result = await self._use(work)
        self.library.announce()
        return result
