"""`sidekin mcp`: the servers that give the agent more tools."""

import argparse
import json
import sys
from typing import Any

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, printable, show_status
from sidekin.connectors.mcp.naming import tool_name
from sidekin.connectors.mcp.pasted import LONGEST_BLOCK
from sidekin.connectors.mcp.status import ServerStatus
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.home.disk import decode
from sidekin.home.paths import typed_path

_MOST_BYTES = 4 * LONGEST_BLOCK


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("mcp", help="servers that give the agent more tools")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    command = actions.add_parser("add", help="add the servers in an mcpServers block")
    command.set_defaults(run=_add)
    command.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="- or nothing reads standard input"
    )

    command = actions.add_parser("list", help="start the servers, and show their status and tools")
    command.set_defaults(run=_list)
    command.add_argument("--json", action="store_true", help="print JSON")
    command.add_argument(
        "--wait", type=int, default=30, metavar="SECONDS", help="for a slow start (default: 30)"
    )

    for word, summary, defaults in (
        ("remove", "remove a server and its keys", {"run": _remove}),
        ("enable", "turn a server on", {"run": _switch, "on": True}),
        ("disable", "turn a server off", {"run": _switch, "on": False}),
    ):
        command = actions.add_parser(word, help=summary)
        command.set_defaults(**defaults)
        command.add_argument("name", metavar="NAME")


async def _add(assistant: Assistant, arguments: argparse.Namespace) -> int:
    text = _read(arguments.file)
    previews = await assistant.mcp.preview(text)
    await assistant.mcp.add(text)
    for each in previews:
        done = "Replaced" if each.replaces else "Added"
        does = "runs, with your rights" if each.is_program else "connects to"
        print(printable(f"{done} {each.name}, which {does}: {each.target}"))
    return 0


def _read(file: str) -> str:
    if file == "-":
        if sys.stdin.isatty():
            print("Paste the block, then press Enter and Ctrl+D.", file=sys.stderr)
        data = sys.stdin.buffer.read(_MOST_BYTES + 1)
    else:
        try:
            with typed_path(file).open("rb") as opened:
                data = opened.read(_MOST_BYTES + 1)
        except OSError as error:
            raise SidekinError(f"The file cannot be read: {error.strerror}.") from error
    if len(data) > _MOST_BYTES:
        raise SidekinError(f"That is too long. A block can have {LONGEST_BLOCK:,} characters.")
    return decode(data, "The block")


async def _list(assistant: Assistant, arguments: argparse.Namespace) -> int:
    show_status("Starting the servers…")
    await assistant.mcp.connect_all(arguments.wait)
    show_status("")
    statuses = await assistant.mcp.statuses()
    if arguments.json:
        print(json.dumps([_as_json(each) for each in statuses]))
    else:
        text = "\n".join(map(_as_text, statuses))
        print(printable(text) or "There are no servers. Add one with: sidekin mcp add FILE")
    return 0 if all(each.state in ("ready", "off") for each in statuses) else 1


def _as_text(status: ServerStatus) -> str:
    lines = [f"{status.name}: {status.state} ({status.target})", *status.reason.splitlines()]
    if status.state == "starting":
        lines.append("It has not answered yet. A first download can take longer: try --wait 180.")
    lines += [f"{tool.name}  {shorten(tool.description, 80)}" for tool in status.tools]
    return "\n  ".join(lines)


def _as_json(status: ServerStatus) -> dict[str, Any]:
    tools = [
        {
            "name": tool.name,
            "id": tool_name(status.name, tool.name),
            "description": tool.description,
            "read_only": tool.read_only,
            "destructive": tool.destructive,
        }
        for tool in status.tools
    ]
    return vars(status) | {"tools": tools}


async def _remove(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await assistant.mcp.remove(arguments.name)
    print(f"Removed {arguments.name}.")
    return 0


async def _switch(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await assistant.mcp.set_enabled(arguments.name, arguments.on)
    print(f"{arguments.name} is {'on' if arguments.on else 'off'}.")
    return 0
