"""One run of the SDK's client against one server. Whatever leaves here has its secrets hidden."""

import asyncio
import json
import logging
import math
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import anyio
import httpx2
import mcp.types as types
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError

from sidekin.connectors.mcp.launch import Launch
from sidekin.connectors.mcp.process import Program, ProgramEndedError
from sidekin.connectors.mcp.schemas import LONGEST_DESCRIPTION, trim_schema
from sidekin.connectors.mcp.status import Limits, ServerHungError, ServerTool
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten

MOST_TOOLS = 500
LONGEST_RESULT = 1_000_000
LONGEST_QUOTE = 500
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")

# With no handler, Python would print the SDK's complaints, which quote what the server sent.
for _name in ("mcp", "client"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class Session:
    def __init__(
        self,
        launch: Launch,
        folder: Path,
        limits: Limits,
        listed: Callable[[tuple[ServerTool, ...]], None],
    ) -> None:
        self._launch, self._folder, self._limits, self._listed = launch, folder, limits, listed
        self._client: Client | None = None
        self._program: Program | None = None
        self._http_status = 0
        self._lost: Exception | None = None
        self._stale = asyncio.Event()
        # Cancelling the task instead could cut short the SDK's ending of the program.
        self._scope = anyio.CancelScope()

    def stop(self) -> None:
        self._scope.cancel()

    async def run(self) -> None:
        """Returns once stopped. If the server fails, it raises a SidekinError that says why."""
        # Many programs exit on the newest protocol's opening request, so they get the older one.
        modes = ["auto"] if self._launch.url else ["legacy", "auto"]
        with self._scope:
            for mode in modes:
                try:
                    await self._serve(mode)
                except Exception as raised:
                    error = _first_cause(raised)
                    refused_greeting = type(error) is MCPError and self._client is None
                    if mode == modes[-1] or not refused_greeting:
                        raise self._explain(error) from None

    async def call(self, tool: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        """The answer, and whether it is an error.

        Raises ConnectionError if the server is lost, and ConnectionResetError if it has merely
        forgotten us, and so did not act. In both cases `run` then ends.
        """
        assert self._client is not None
        try:
            with anyio.fail_after(self._limits.call_seconds):
                result = await self._client.call_tool(tool, arguments)
        except TimeoutError:
            self._stale.set()  # Listing its tools shows whether it answers at all.
            seconds = self._limits.call_seconds
            return f"No answer came in {seconds:g} seconds. It may still have been done.", True
        except (ConnectionClosedError, SessionNotFoundError) as error:
            self._lost = error
            self._stale.set()
            forgotten = isinstance(error, SessionNotFoundError)
            raise (ConnectionResetError if forgotten else ConnectionError) from None
        except MCPError as error:
            return self._http_problem() or f"The call failed: {self._quote(error.message)}", True
        except (ValueError, RuntimeError):
            return "The server's answer could not be understood.", True
        text = self._launch.hide(_as_text(result))
        if len(text) > LONGEST_RESULT:
            text = f"{text[:LONGEST_RESULT]}\n[Cut at {LONGEST_RESULT:,} characters.]"
        return text, result.is_error

    async def _serve(self, mode: str) -> None:
        if not self._launch.url:
            self._program = Program(self._launch, self._folder)
        # With no callbacks given, the SDK offers no sampling, roots or elicitation.
        client = Client(
            self._program.transport() if self._program else self._http_transport(),
            mode=mode,
            cache=None,
            message_handler=self._hear,
            validate_tool_results=False,
            client_info=types.Implementation(name="Sidekin", version=version("sidekin")),
        )
        with anyio.fail_after(self._limits.start_seconds) as patience:
            async with client, anyio.create_task_group() as tasks:
                offered = client.server_capabilities.tools
                if offered and offered.list_changed:
                    tasks.start_soon(self._subscribe, client)
                while not self._lost:
                    self._stale.clear()
                    tools = await self._list(client) if offered else ()
                    patience.deadline = math.inf
                    self._client = client
                    self._listed(tools)
                    await self._stale.wait()
                    await anyio.sleep(0.1)  # Changes come in bursts.
                    patience.deadline = anyio.current_time() + self._limits.call_seconds
                raise self._lost

    @asynccontextmanager
    async def _http_transport(self) -> AsyncIterator[Any]:
        async def note(response: httpx2.Response) -> None:
            if response.request.method == "POST":  # The SDK's errors leave the status out.
                self._http_status = response.status_code

        http = await asyncio.to_thread(  # It reads the certificates from disk.
            httpx2.AsyncClient,
            headers=self._launch.headers,
            timeout=httpx2.Timeout(15, read=None),
            event_hooks={"response": [note]},
        )
        async with http, streamable_http_client(self._launch.url, http_client=http) as streams:
            yield streams

    async def _hear(self, message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self._stale.set()

    async def _subscribe(self, client: Client) -> None:
        """Newer servers announce changes only to those who ask. Older ones reach `_hear`."""
        with suppress(ListenNotSupportedError, MCPError):
            while True:
                with suppress(SubscriptionLost):
                    async with client.listen(tools_list_changed=True) as changes:
                        self._stale.set()  # For whatever changed while nobody listened.
                        async for _ in changes:
                            self._stale.set()
                await anyio.sleep(self._limits.rest_seconds)

    async def _list(self, client: Client) -> tuple[ServerTool, ...]:
        tools: dict[str, types.Tool] = {}
        cursors: list[str | None] = [None]
        while len(tools) <= MOST_TOOLS and len(cursors) <= MOST_TOOLS:
            page = await client.list_tools(cursor=cursors[-1])
            tools |= {tool.name: tool for tool in page.tools}
            if not page.next_cursor or page.next_cursor in cursors:
                break
            cursors.append(page.next_cursor)
        if max(len(tools), len(cursors)) > MOST_TOOLS:
            raise SidekinError(f"It has more than {MOST_TOOLS} tools. Set it up to offer fewer.")
        return await asyncio.to_thread(lambda: tuple(map(self._read_tool, tools.values())))

    def _read_tool(self, tool: types.Tool) -> ServerTool:
        hints, hide = tool.annotations or types.ToolAnnotations(), self._launch.hide
        return ServerTool(
            tool.name,
            shorten(hide(tool.description or tool.title or ""), LONGEST_DESCRIPTION),
            trim_schema(tool.input_schema, hide),
            tool.input_schema,
            read_only=bool(hints.read_only_hint and not hints.destructive_hint),
            destructive=bool(hints.destructive_hint),
        )

    def _explain(self, error: BaseException) -> SidekinError:
        if isinstance(error, SidekinError):
            return error
        said = self._program.output if self._program else ""
        if isinstance(error, TimeoutError):
            reason = "It stopped answering." if self._client else "It did not answer in time."
        elif isinstance(error, httpx2.HTTPError):
            reason, said = "It cannot be reached. Check the address and the network.", str(error)
        elif problem := self._http_problem():
            reason = problem
        elif isinstance(error, ConnectionClosedError | ProgramEndedError):
            reason = "It stopped unexpectedly." if self._client else "It stopped while starting."
        elif isinstance(error, OSError):
            reason = f"It could not be started: {error.strerror}."
        else:
            reason = "It did not answer as an MCP server should."
            said += f"\n{error.message}" if isinstance(error, MCPError) else ""
        if quoted := self._quote(said):
            reason += f"\n{quoted}"
        return ServerHungError(reason) if isinstance(error, TimeoutError) else SidekinError(reason)

    def _http_problem(self) -> str:
        if self._http_status in (401, 403):
            return (
                "It refused the key, or wants one. Add the server again with a valid key. "
                "Signing in through a browser is not supported."
            )
        if self._http_status in (404, 405) and not self._client:
            return "No streamable HTTP server is at this address. Such addresses often end in /mcp."
        if self._http_status == 429 or self._http_status >= 500:
            return f"It is busy or out of order (status {self._http_status}). Try again later."
        return ""

    def _quote(self, output: str) -> str:
        """The last few lines, without the indented ones that make up a stack trace."""
        text = self._launch.hide(_TERMINAL_CODES.sub("", output))
        lines = [line for line in text.splitlines() if re.search(r"\w", line)]
        plain = [line for line in lines if not re.match(r"\s|Traceback \(", line)]
        return "\n".join((plain or lines)[-5:])[-LONGEST_QUOTE:].strip()


def _first_cause(error: BaseException) -> BaseException:
    return _first_cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _as_text(result: types.CallToolResult) -> str:
    lines = [_describe(block) for block in result.content]
    has_text = any(isinstance(block, types.TextContent) for block in result.content)
    if result.structured_content is not None and not has_text:
        lines.append(json.dumps(result.structured_content, ensure_ascii=False))
    return "\n".join(lines) or ("It failed, and gave no reason." if result.is_error else "Done.")


def _describe(block: types.ContentBlock) -> str:
    if isinstance(block, types.TextContent):
        return block.text
    if isinstance(block, types.ResourceLink):
        return f"[Link to {block.name}: {block.uri}]"
    if not isinstance(block, types.EmbeddedResource):
        return f"[An {block.type} ({block.mime_type}), which cannot be shown here.]"
    if isinstance(block.resource, types.TextResourceContents):
        return block.resource.text
    return f"[A file ({block.resource.uri}), which cannot be shown here.]"
