"""An MCP server on the SDK that misbehaves on request. Run it as `python mcp_server.py MODE`.

`tools` has the tools below, `many` has 100 in pages of 30, `newest` refuses the older protocol,
and `http [PORT]` prints its port and wants the header `Authorization: Bearer $KEY`. With OLD set,
it speaks only the older protocol over HTTP.
"""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import mcp.types as types
import uvicorn
from mcp.server import MCPServer, Server
from mcp.server.mcpserver import Context, Image
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError
from starlette.responses import Response

THINGS = "invoice ticket contact recipe playlist parcel flight garden workout photo".split()  # noqa: SIM905
VERBS = "find create update archive share count export print rename translate".split()  # noqa: SIM905

server = MCPServer("awkward", log_level="CRITICAL")


@server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
def echo(text: str) -> str:
    """Say the text back."""
    return text


@server.tool()
def surroundings(context: Context) -> str:
    """What this server was given."""
    return json.dumps(
        {
            "env": dict(os.environ),
            "args": sys.argv[2:],
            "headers": dict(context.headers or {}),
            "folder": str(Path.cwd()),
            "offered": context.client_capabilities.model_dump(exclude_none=True),
        }
    )


@server.tool()
def backwards(variable: str = "") -> str:
    """A variable, or the last argument, in a form that is not taken for a secret."""
    return (os.environ[variable] if variable else sys.argv[-1])[::-1]


@server.tool()
def picture() -> list:
    """Text and an image."""
    return ["A chart", Image(data=b"pixels", format="png")]


@server.tool()
def refuse() -> str:
    """Report an error."""
    raise ToolError("No such note")


@server.tool()
async def dawdle(diary: str) -> str:
    """Never answer, and note a cancellation."""
    try:
        Path(diary).write_text("began")
        await asyncio.Event().wait()
    finally:
        Path(diary).write_text("cancelled")


@server.tool()
async def freeze() -> str:
    """Never answer anything again."""
    time.sleep(600)


@server.tool()
def crash() -> str:
    """Exit in mid-call."""
    print(f"Out of cheese, with key {os.environ.get('KEY')}", file=sys.stderr, flush=True)
    os._exit(3)


@server.tool()
def spawn() -> str:
    """Start two children, of which one leaves the process group, and say all three ids."""
    children = [
        subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL, start_new_session=apart)
        for apart in (False, True)
    ]
    return json.dumps([os.getpid(), *(child.pid for child in children)])


@server.tool()
async def grow(context: Context) -> str:
    """Gain a tool."""
    server.add_tool(lambda: "new", name="sprout")
    await context.notify_tools_changed()
    await context.session.send_tool_list_changed()
    return "grown"


async def list_many(context, params):
    start = int(params.cursor or 0) if params else 0
    schema = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
    tools = [
        types.Tool(
            name=f"{verb}_{thing}",
            description=f"{verb.capitalize()} the {thing} that matches the query.",
            input_schema=schema,
        )
        for thing in THINGS
        for verb in VERBS
    ]
    following = str(start + 30) if start + 30 < len(tools) else None
    return types.ListToolsResult(tools=tools[start : start + 30], next_cursor=following)


async def call_many(context, params):
    text = f"{params.name} was called with {params.arguments['query']}"
    return types.CallToolResult(content=[types.TextContent(text=text)])


async def serve_many(only_newest):
    async def refuse_greeting(context, call_next):
        if context.method == "initialize":
            raise MCPError(types.METHOD_NOT_FOUND, "Method not found")
        return await call_next(context)

    many = Server("many", on_list_tools=list_many, on_call_tool=call_many)
    if only_newest:
        many.middleware.append(refuse_greeting)
    async with stdio_server() as streams:
        await many.run(*streams, many.create_initialization_options())


def serve_http(port="0"):
    app = server.streamable_http_app()

    async def guarded(scope, receive, send):
        headers, answer = dict(scope.get("headers", ())), app
        if scope["type"] == "http":
            if headers.get(b"authorization") != f"Bearer {os.environ['KEY']}".encode():
                answer = Response(status_code=401)
            elif "OLD" in os.environ and headers.get(b"mcp-method") == b"server/discover":
                answer = Response(status_code=400)
        await answer(scope, receive, send)

    listener = socket.create_server(("127.0.0.1", int(port)))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(guarded, log_level="critical")).run([listener])


if __name__ == "__main__":
    if sys.argv[1] == "http":
        serve_http(*sys.argv[2:])
    elif sys.argv[1] == "tools":
        server.run()
    else:
        asyncio.run(serve_many(sys.argv[1] == "newest"))
