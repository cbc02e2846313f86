"""`sidekin apps`: list, create, serve, export, import and delete."""

import argparse
import asyncio
import json
import sys
from dataclasses import asdict

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, printable
from sidekin.core.wording import counted


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("apps", help="list, create, open, export or import small apps")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    command = actions.add_parser("list", help="every app, with any problem")
    command.set_defaults(run=_list)
    command.add_argument("--json", action="store_true", help="print JSON")

    command = actions.add_parser("create", help="make an app from a starter")
    command.set_defaults(run=_create)
    command.add_argument("name", metavar="NAME")
    starters = "todo, kanban, habits, expenses or contacts"
    command.add_argument("--from", dest="starter", required=True, metavar="STARTER", help=starters)

    command = actions.add_parser("serve", help="print an app's address, and serve it until Ctrl+C")
    command.set_defaults(run=_serve)
    command.add_argument("name", metavar="NAME")


async def _list(assistant: Assistant, arguments: argparse.Namespace) -> int:
    apps = await assistant.apps.summaries()
    if arguments.json:
        print(json.dumps([asdict(app) for app in apps]))
        return 0
    width = max((len(app.name) for app in apps), default=0)
    for app in apps:
        detail = app.problem or f"{app.title}, {counted(app.records, 'item')}"
        print(printable(f"{app.name:<{width}}  {detail}"))
    return 0


async def _create(assistant: Assistant, arguments: argparse.Namespace) -> int:
    name = await assistant.apps.create(arguments.name, arguments.starter)
    print(f"Made {name}. Open it with: sidekin apps serve {name}")
    return 0


async def _serve(assistant: Assistant, arguments: argparse.Namespace) -> int:
    print(await assistant.apps.address(arguments.name, idle_seconds=None), flush=True)
    print("Open that address in your browser. Ctrl+C stops the app.", file=sys.stderr)
    await asyncio.Event().wait()
    return 0
