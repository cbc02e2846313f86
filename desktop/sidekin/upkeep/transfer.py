"""Import and export for the interfaces. The work is done on a thread, and can be cancelled."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.core.events import ConversationsChanged, Emit, ServersChanged, SettingsChanged
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.home.settings import RemoteProfile, SettingsFile
from sidekin.store.log_queue import LogQueue

if TYPE_CHECKING:
    from sidekin.upkeep.export import Exported
    from sidekin.upkeep.importing.report import Report

T = TypeVar("T")
Checkpoint = Callable[[], None]


class _StoppedError(Exception):
    """Raised on the thread once the user has cancelled, so that it takes back what it did."""


class Transfer:
    def __init__(
        self, paths: Paths, files: AgentFiles, logs: LogQueue, clock: Clock, emit: Emit
    ) -> None:
        self._paths, self._files, self._logs = paths, files, logs
        self._clock, self._emit = clock, emit

    async def preview(self, source: Path, *, again: bool = False) -> "Report":
        """What `bring_in` would do. Nothing is changed."""
        return await self._import(source, preview=True, again=again)

    async def bring_in(self, source: Path, *, again: bool = False) -> "Report":
        try:
            return await self._import(source, preview=False, again=again)
        finally:  # Also if it was cancelled too late.
            for event in (SettingsChanged(), ConversationsChanged(), ServersChanged()):
                self._emit(event)

    async def export(self, target: Path) -> "Exported":
        def work(checkpoint: Checkpoint) -> "Exported":
            from sidekin.upkeep.export import export_home

            return export_home(self._paths, self._files, target, self._clock(), checkpoint)

        return await self._on_a_thread(work)

    async def waiting_models(self) -> list[RemoteProfile]:
        """Imported, and not set up yet. None has the name of a model that is in use."""
        from sidekin.upkeep.importing.record import ImportRecord, is_same_model

        settings = SettingsFile(self._paths).read()
        waiting = []
        for profile in ImportRecord.read(self._paths.home).waiting_models:
            if not any(is_same_model(profile, each) for each in settings.profiles):
                names = (f"{profile.name} ({n})" if n > 1 else profile.name for n in count(1))
                name = next(name for name in names if not settings.profile(name))
                waiting.append(profile.model_copy(update={"name": name}))
        return waiting

    async def dismiss_model(self, profile: RemoteProfile) -> None:
        def work(checkpoint: Checkpoint) -> None:
            from sidekin.upkeep.importing.record import ImportRecord, is_same_model, record_lock

            with record_lock(self._paths):
                record = ImportRecord.read(self._paths.home)
                others = [m for m in record.waiting_models if not is_same_model(profile, m)]
                record.waiting_models = others
                record.save(self._paths.home)

        await self._on_a_thread(work)
        self._emit(SettingsChanged())

    async def _import(self, source: Path, *, preview: bool, again: bool) -> "Report":
        def work(checkpoint: Checkpoint) -> "Report":
            from sidekin.upkeep.importing.importer import import_from

            place = (source, self._paths, self._files, self._clock(), checkpoint)
            return import_from(*place, preview=preview, again=again)

        return await self._on_a_thread(work)

    async def _on_a_thread(self, work: Callable[[Checkpoint], T]) -> T:
        cancelled = threading.Event()

        def checkpoint() -> None:
            if cancelled.is_set():
                raise _StoppedError

        self._logs.flush()
        running = asyncio.get_running_loop().run_in_executor(None, work, checkpoint)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            cancelled.set()
            with suppress(_StoppedError, SidekinError):
                await running
            raise
