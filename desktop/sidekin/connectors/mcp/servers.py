"""The user's MCP servers: adding and removing them, their status, and their tools."""

import asyncio
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from urllib.parse import urlsplit

from sidekin.connectors.mcp.connection import Connection
from sidekin.connectors.mcp.launch import describe_target
from sidekin.connectors.mcp.naming import tool_prefix
from sidekin.connectors.mcp.pasted import Pasted, read_block
from sidekin.connectors.mcp.status import Limits, Preview, ServerStatus
from sidekin.connectors.mcp.tools import as_tool
from sidekin.core.errors import SidekinError
from sidekin.core.events import Emit, ServersChanged
from sidekin.core.tools import Tool
from sidekin.home.paths import Paths
from sidekin.home.secrets import KeyringUnavailableError, Secrets
from sidekin.home.settings import McpServer, Settings, SettingsFile

MOST_SERVERS = 50

Saved = dict[str, McpServer]


class McpServers:
    """Settings are read afresh each time, because the command line may have changed them."""

    def __init__(self, settings: SettingsFile, secrets: Secrets, paths: Paths, emit: Emit) -> None:
        self.on_forget: Callable[[str], None] = lambda prefix: None
        """Told the prefix of a server's tool names before another program can have them."""
        self.limits = Limits()
        self._settings, self._secrets, self._paths = settings, secrets, paths
        self._changed = partial(emit, ServersChanged())
        self._connections: dict[str, Connection] = {}
        self._endings: set[asyncio.Task[None]] = set()
        self._closed = False

    def names(self) -> list[str]:
        """The servers that are turned on. It starts nothing."""
        return [name for name, server in self._saved().items() if server.enabled]

    async def statuses(self) -> list[ServerStatus]:
        connections, statuses = self._current(), []
        for name, server in self._saved().items():
            target = describe_target(server)
            if each := connections.get(name):
                tools = each.tools if each.state == "ready" else ()
                status = ServerStatus(name, each.state, target, str(each.failure or ""), tools)
            else:
                status = ServerStatus(name, "off", target)
            statuses.append(status)
        return statuses

    async def tools(self, server: str = "") -> tuple[list[Tool], list[str]]:
        """The tools of one server or of all, and a line for each server that did not answer."""
        try:
            connections = [self._connection(server)] if server else list(self._current().values())
        except SidekinError as error:
            return [], [str(error)]
        await asyncio.gather(*(each.connect() for each in connections))
        tools = [
            as_tool(each, tool, partial(self._in_use, each))
            for each in connections
            if each.state == "ready"
            for tool in each.tools
        ]
        return tools, [each.problem for each in connections if each.state != "ready"]

    async def connect_all(self, seconds: float | None = None) -> None:
        await asyncio.gather(*(each.connect(seconds) for each in self._current().values()))

    async def retry(self, name: str) -> None:
        await self._connection(name).restart()

    async def preview(self, text: str) -> list[Preview]:
        """What `add` would do. Nothing is saved or started."""
        saved = self._saved()
        return [_preview(each, each.name in saved) for each in read_block(text)]

    async def add(self, text: str, *, until_quit: bool = False) -> list[str]:
        """Saves every server in a pasted block, or none, and returns their names.

        One with a name in use replaces the old one. `until_quit` keeps secrets in memory only.
        """
        pasted = read_block(text)
        if len({*self._saved(), *(each.name for each in pasted)}) > MOST_SERVERS:
            raise SidekinError(f"Sidekin can have {MOST_SERVERS} servers. Remove some first.")
        added: Saved = {}
        try:
            for each in pasted:
                added[each.name] = await self._keep_secrets(each, until_quit)
            for name in added:
                self.on_forget(tool_prefix(name))
            before = self._save(lambda saved: saved | added)
        except BaseException:
            await self._discard_secrets(added.values())
            raise
        await self._discard_secrets(before[name] for name in added if name in before)
        return list(added)

    async def remove(self, name: str) -> None:
        server = self._find(name)
        self.on_forget(tool_prefix(name))
        self._save(lambda saved: {key: each for key, each in saved.items() if key != name})
        await self._discard_secrets([server])
        await self._ended()

    async def set_enabled(self, name: str, on: bool) -> None:
        server = self._find(name).model_copy(update={"enabled": on})
        self._save(lambda saved: saved | {name: server})
        await self._ended()

    async def close(self) -> None:
        self._closed = True
        for name in list(self._connections):
            self._retire(name)
        await self._ended()

    def _saved(self) -> Saved:
        return _by_name(self._settings.read())

    def _find(self, name: str) -> McpServer:
        saved = self._saved()
        if name not in saved:
            known = f"There is: {', '.join(saved)}." if saved else "None has been added."
            raise SidekinError(f"No server is called {name}. {known}")
        return saved[name]

    def _connection(self, name: str) -> Connection:
        self._find(name)
        if connection := self._current().get(name):
            return connection
        raise SidekinError(f"The {name} server is turned off in Settings.")

    def _in_use(self, connection: Connection) -> bool:
        return connection in self._current().values()

    def _current(self) -> dict[str, Connection]:
        """A connection for each server that is on. Any other is stopped."""
        saved = self._saved()
        for name, connection in list(self._connections.items()):
            if saved.get(name) != connection.server:
                self._retire(name)
                if name not in saved or saved[name].target != connection.server.target:
                    self.on_forget(tool_prefix(name))  # settings.json may have been edited.
        for name, server in saved.items():
            if server.enabled and name not in self._connections and not self._closed:
                # Not the workspace: npx would run what the agent had written there.
                folder = self._paths.home / "mcp" / name
                self._connections[name] = Connection(
                    server, self._secrets, folder, self.limits, self._changed
                )
        return {name: self._connections[name] for name in saved if name in self._connections}

    def _retire(self, name: str) -> None:
        connection = self._connections.pop(name)
        connection.retire()
        ending = asyncio.create_task(connection.ended())
        self._endings.add(ending)
        ending.add_done_callback(self._endings.discard)

    async def _ended(self) -> None:
        if self._endings:
            await asyncio.wait(self._endings)

    def _save(self, change: Callable[[Saved], Saved]) -> Saved:
        """Returns what was there before."""
        before: Saved = {}

        def apply(settings: Settings) -> Settings:
            before.update(_by_name(settings))
            return settings.model_copy(update={"mcp_servers": tuple(change(before).values())})

        self._settings.update(apply)
        self._current()
        self._changed()
        return before

    async def _keep_secrets(self, pasted: Pasted, until_quit: bool) -> McpServer:
        server, secret_id = pasted.launch.public(pasted.name), None
        if pasted.launch.needs_keyring:
            kept = json.dumps({"public": server.target, "launch": asdict(pasted.launch)})
            secret_id = await self._secrets.add(kept, until_quit=until_quit)
        return server.model_copy(update={"enabled": pasted.enabled, "secret_id": secret_id})

    async def _discard_secrets(self, servers: Iterable[McpServer]) -> None:
        for server in servers:
            if server.secret_id:
                with suppress(KeyringUnavailableError):
                    await self._secrets.remove(server.secret_id)


def _by_name(settings: Settings) -> Saved:
    return {server.name: server for server in settings.mcp_servers}


def _preview(pasted: Pasted, replaces: bool) -> Preview:
    launch = pasted.launch
    address = urlsplit(launch.url)
    is_local = address.hostname in ("localhost", "127.0.0.1", "::1")
    return Preview(
        pasted.name,
        describe_target(launch.public(pasted.name)),
        is_program=not launch.url,
        needs_keyring=launch.needs_keyring,
        variables=(*launch.env, *launch.headers),
        replaces=replaces,
        unencrypted=address.scheme == "http" and not is_local,
    )
