"""One server's life: started when it is needed, then ready or failed, and stopped at the end."""

import asyncio
import importlib
import json
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sidekin.connectors.mcp.launch import Launch
from sidekin.connectors.mcp.status import Limits, ServerHungError, ServerTool, State
from sidekin.core.errors import SidekinError, unexpected
from sidekin.home.secrets import KeyringUnavailableError, Secrets
from sidekin.home.settings import McpServer

if TYPE_CHECKING:
    from sidekin.connectors.mcp.session import Session

_log = logging.getLogger(__name__)


class Connection:
    def __init__(
        self,
        server: McpServer,
        secrets: Secrets,
        folder: Path,
        limits: Limits,
        changed: Callable[[], None],
    ) -> None:
        self.server = server
        self.state: State = "not started"
        self.failure: SidekinError | None = None
        self.tools: tuple[ServerTool, ...] = ()
        self._secrets, self._folder, self._limits, self._changed = secrets, folder, limits, changed
        self._session: Session | None = None
        self._task: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()
        self._since = 0.0
        self._retired = False

    @property
    def problem(self) -> str:
        """A line for the model. What the server itself said is untrusted, and is left out."""
        name = self.server.name
        if self._retired:
            return f"The {name} server was turned off, removed or replaced."
        if self.failure:
            reason = str(self.failure).splitlines()[0]
            return f"The {name} server is not working. {reason} See Settings, Connected tools."
        return f"The {name} server is still starting. Try again in a minute."

    async def connect(self, seconds: float | None = None) -> None:
        """The wait counts from the start, so a server that hangs costs it only once."""
        rested = time.monotonic() - self._since >= self._limits.rest_seconds
        if self.state == "not started" or (
            self.failure and rested and not isinstance(self.failure, ServerHungError)
        ):
            self._start()
        if self.state == "starting":
            patience = self._limits.wait_seconds if seconds is None else seconds
            try:
                async with asyncio.timeout(self._since + patience - time.monotonic()):
                    await self._settled.wait()
            except TimeoutError:
                return

    async def restart(self) -> None:
        self._stop()
        await self.ended()
        self._start()
        await self.connect()

    def retire(self) -> None:
        """It never starts again, so a tool that a chat still holds cannot revive it."""
        self._retired = True
        self._stop()

    async def ended(self) -> None:
        if self._task:
            await asyncio.wait([self._task])  # Unlike awaiting it, this cannot cancel it.

    async def call(self, tool: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        """The answer, and whether it is an error."""
        await self.connect()
        for may_repeat in (True, False):
            if self._retired or self.state != "ready" or self._session is None:
                break
            task = self._task
            assert task is not None
            try:
                return await self._session.call(tool, arguments)
            except ConnectionError as error:
                await asyncio.wait([task], timeout=self._limits.wait_seconds)
                if not (may_repeat and isinstance(error, ConnectionResetError)):
                    return f"No answer came, but it may have been done. {self.problem}", True
                self._start()
                await self.connect()
        return self.problem, True

    def _start(self) -> None:
        if not self._retired and (self._task is None or self._task.done()):
            self._session = None
            self._task = asyncio.create_task(self._live())
            self._task.add_done_callback(self._note_end)
            self._enter("starting")

    def _stop(self) -> None:
        if self._session:
            self._session.stop()
        elif self._task:
            self._task.cancel()

    async def _live(self) -> None:
        launch = await self._launch()
        await asyncio.to_thread(importlib.import_module, "sidekin.connectors.mcp.session")
        from sidekin.connectors.mcp.session import Session

        self._session = Session(launch, self._folder, self._limits, self._note_tools)
        await self._session.run()

    async def _launch(self) -> Launch:
        server = self.server
        if not server.secret_id:
            return Launch(server.command, list(server.args), server.cwd, server.url)
        try:
            kept = json.loads(await self._secrets.get(server.secret_id))
        except KeyringUnavailableError:
            raise SidekinError(
                "Its keys are not in the system keyring, or the keyring is locked. "
                "Unlock it and retry, or add the server again."
            ) from None
        if kept["public"] != server.target:
            raise SidekinError(
                "Its command or address was edited in settings.json, and its keys go only to the "
                "one that they were given for. Add the server again."
            )
        return Launch(**kept["launch"])

    def _note_tools(self, tools: tuple[ServerTool, ...]) -> None:
        if (self.state, self.tools) != ("ready", tools):
            self.tools = tools
            self._enter("ready")

    def _note_end(self, task: asyncio.Task[None]) -> None:
        error = None if task.cancelled() else task.exception()
        if task is not self._task:
            return
        if isinstance(error, SidekinError):
            self._enter("failed", error)
        elif isinstance(error, Exception):
            _log.error("The %s server met a %s", self.server.name, type(error).__name__)
            self._enter("failed", unexpected(error))
        else:
            self._enter("not started")

    def _enter(self, state: State, failure: SidekinError | None = None) -> None:
        self.state, self.failure, self._since = state, failure, time.monotonic()
        if state == "starting":
            self._settled.clear()
        else:
            self._settled.set()
        self._changed()
