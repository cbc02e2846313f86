"""A server's tool in the shape of our own, so that one policy judges both."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from sidekin.connectors.mcp.connection import Connection
from sidekin.connectors.mcp.naming import tool_name
from sidekin.connectors.mcp.schemas import check_arguments
from sidekin.connectors.mcp.status import ServerTool
from sidekin.core.actions import Action, Effect, Grant, Result, Source, describe_arguments
from sidekin.core.errors import SidekinError
from sidekin.core.tools import Arguments, Tool
from sidekin.core.wording import shorten


def as_tool(connection: Connection, listed: ServerTool, in_use: Callable[[], bool]) -> Tool:
    """`in_use` says whether settings still hold this very server, turned on."""
    server = connection.server.name
    name = tool_name(server, listed.name)

    def current() -> ServerTool:
        """A chat keeps its tools for a long time, and the server may have changed since."""
        if not in_use():
            raise SidekinError(connection.problem)
        for tool in connection.tools:
            if tool.name == listed.name:
                return tool
        raise SidekinError(f"The {server} server no longer has this tool.")

    async def perform(arguments: Arguments) -> Result:
        current()
        text, failed = await connection.call(listed.name, arguments)
        source = Source(f"the {server} server", private=True, quotable=False)
        return Result(text, sources=(source,), failed=failed)

    async def plan(scope: Any, arguments: Arguments) -> Action:
        tool = current()
        checked = await asyncio.to_thread(check_arguments, tool.schema, arguments)
        grant = None if tool.destructive else Grant("tool", name)
        return Action(
            f"Use {shorten(tool.name, 64)} on {server}",
            partial(perform, checked),
            Effect.IRREVERSIBLE if tool.destructive else Effect.REACHES_OUTSIDE,
            describe_arguments(checked),
            read_only=tool.read_only,
            needs=grant,
            offers=grant,
        )

    return Tool(name, listed.description, listed.parameters, plan)
