"""Wires Sidekin together. It is the one door for the window, the command line and the tests.

Make it anywhere, then use it from one asyncio loop. Commands are coroutines on its parts, and what
happens is announced as events.
"""

import asyncio
import logging
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from pathlib import Path

from sidekin.agent.chat import Chat
from sidekin.agent.conversations import Conversations
from sidekin.agent.selection import ModelSelection
from sidekin.agent.transcript import Records
from sidekin.connectors.mcp.servers import McpServers
from sidekin.context.registry import load_installed_prompts
from sidekin.core.clock import Clock, system_clock
from sidekin.core.errors import SidekinError
from sidekin.core.events import Emit, Event, SettingsChanged
from sidekin.core.tools import Tool
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.home.secrets import Secrets
from sidekin.home.settings import Settings, SettingsFile
from sidekin.models.pool import ModelPool
from sidekin.skills.library import Skills
from sidekin.store.conversations import ConversationStore
from sidekin.store.database import Database
from sidekin.store.log_queue import LogQueue
from sidekin.upkeep.doctor import Doctor
from sidekin.upkeep.onboarding import Onboarding
from sidekin.upkeep.profiles import Profiles
from sidekin.upkeep.reset import reset_files

_log = logging.getLogger("sidekin")


class Assistant:
    def __init__(
        self,
        paths: Paths,
        *,
        clock: Clock = system_clock,
        secrets: Secrets | None = None,
        tools: tuple[Tool, ...] = (),
    ) -> None:
        self.paths = paths
        self._clock = clock
        self._listeners: list[Emit] = []
        paths.create()
        try:
            self.files = AgentFiles(paths, clock)
            self.files.seed()
            self._database = Database(paths.database)
        except OSError as error:
            raise SidekinError(f"Sidekin cannot use {paths.home}: {error.strerror}.") from error
        self._log_file = _open_log(paths.logs / "sidekin.log")
        load_installed_prompts()

        secrets = secrets or Secrets()
        self._settings = settings = SettingsFile(paths)
        store = ConversationStore(self._database, clock)
        self._logs = LogQueue(self._database, self.files, clock)
        self._logs.flush()  # Whatever a kill left behind.
        self._pool = pool = ModelPool(paths, settings, secrets)
        records = Records(store, self._logs, self.files, clock, paths.locks)
        selection = ModelSelection(settings, store, pool, self.files)

        self.skills = Skills(self.files, settings, self._emit)
        self.mcp = McpServers(settings, secrets, paths, self._emit)
        self.chat = Chat(records, selection, tools, self._emit)
        self.conversations = Conversations(records, self.chat, pool, self._emit)
        self.profiles = Profiles(settings, secrets, pool, store, self._emit)
        self.onboarding = Onboarding(self.files, self.profiles, self._emit)
        self.doctor = Doctor(settings, self.profiles, secrets, self.files)

    def listen(self, listener: Emit) -> None:
        self._listeners.append(listener)

    async def settings(self) -> Settings:
        return self._settings.read()

    async def change_settings(self, change: Callable[[Settings], Settings]) -> None:
        self._settings.update(change)
        self._emit(SettingsChanged())

    async def reset(self) -> Path:
        """Put the templates back, and return the backup of what was there."""
        self._logs.flush()
        backup = await asyncio.to_thread(reset_files, self.files, self.paths.backups, self._clock())
        self._emit(SettingsChanged())
        return backup

    async def set_paused(self, paused: bool) -> None:
        """Pausing stops every reply and frees the local model's memory."""
        self.chat.drafts.paused = paused
        if paused:
            await self.chat.stop_all()
            await self._pool.close()

    async def close(self) -> None:
        await self.set_paused(True)
        await self.mcp.close()
        self._database.close()
        _log.removeHandler(self._log_file)
        self._log_file.close()

    def _emit(self, event: Event) -> None:
        for listener in self._listeners:
            listener(event)


def _open_log(path: Path) -> logging.Handler:
    """Only our own loggers write here. The SDKs' could hold a request's headers."""
    handler = RotatingFileHandler(path, maxBytes=2**20, backupCount=3, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    _log.addHandler(handler)
    _log.setLevel(logging.INFO)
    return handler
