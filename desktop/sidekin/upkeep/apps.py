"""The user's apps, as the window and the command line see them."""

import asyncio
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.core.events import Emit
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.living_ui.app import App
from sidekin.living_ui.library import Library
from sidekin.living_ui.spec_file import checked_spec, plain, spec_text, starter

if TYPE_CHECKING:
    from sidekin.living_ui.serving.server import AppServer

IDLE_SECONDS = 30 * 60


@dataclass(frozen=True)
class AppSummary:
    name: str
    title: str
    description: str
    records: int
    folder: str
    problem: str


class Apps:
    def __init__(self, paths: Paths, files: AgentFiles, clock: Clock, emit: Emit) -> None:
        self.library = Library(paths, files, clock)
        self._emit = emit
        self._servers: dict[str, AppServer] = {}

    async def summaries(self) -> list[AppSummary]:
        return await asyncio.to_thread(lambda: [_summary(app) for app in self.library.apps()])

    async def create(self, title: str, starter_name: str) -> str:
        """Returns its name."""
        spec = checked_spec(plain(starter(starter_name)) | {"title": title})
        return (await asyncio.to_thread(self.library.create, title, spec_text(spec))).name

    async def address(self, name: str, idle_seconds: float | None = IDLE_SECONDS) -> str:
        """Starts its server if need be. The address holds the token, so it is for the user only."""
        app = self.library.app(name)
        await asyncio.to_thread(app.state)
        serving = await asyncio.to_thread(import_module, "sidekin.living_ui.serving.server")
        server = self._servers.get(app.name)
        if server is None or not server.is_running:
            server = serving.AppServer(app, self.library.files, idle_seconds)
            self._servers[app.name] = server
            await server.start()
        server.stay_awake()
        return server.address

    async def close(self) -> None:
        await asyncio.gather(*(server.stop() for server in self._servers.values()))


def _summary(app: App) -> AppSummary:
    try:
        problem = app.state().problem
        with app.reading() as (spec, store):
            counts = store.counts()
    except SidekinError as error:
        return AppSummary(app.name, app.name, "", 0, str(app.folder), str(error))
    records = sum(counts.get(each.name, 0) for each in spec.collections)
    return AppSummary(app.name, spec.title, spec.description, records, str(app.folder), problem)
