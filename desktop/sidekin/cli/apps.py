"""`sidekin apps`: list, create, serve, export, import, delete and restore."""

import argparse
import asyncio
import json
import sys
from dataclasses import asdict

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, printable
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, slug
from sidekin.home.paths import typed_path
from sidekin.living_ui.layout import DAYS_KEPT, HasScriptError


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

    command = actions.add_parser("export", help="a whole app to a .zip, or a list to a .csv")
    command.set_defaults(run=_export)
    command.add_argument("name", metavar="NAME")
    command.add_argument("path", type=typed_path, metavar="FILE")
    command.add_argument("--list", default="", metavar="LIST", help="for a .csv, if not the first")

    command = actions.add_parser("import", help="an exported .zip, as a new app")
    command.set_defaults(run=_import)
    command.add_argument("path", type=typed_path, metavar="FILE")
    command.add_argument("--allow-script", action="store_true", help="even with a custom view")

    command = actions.add_parser("delete", help=f"it can be restored for {DAYS_KEPT} days")
    command.set_defaults(run=_delete)
    command.add_argument("name", metavar="NAME")

    command = actions.add_parser("restore", help="bring back a deleted app")
    command.set_defaults(run=_restore)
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


async def _export(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await assistant.apps.export(arguments.name, arguments.path, arguments.list)
    print(f"Exported to {arguments.path}")
    return 0


async def _import(assistant: Assistant, arguments: argparse.Namespace) -> int:
    try:
        name = await assistant.apps.bring_in(arguments.path, allow_script=arguments.allow_script)
    except SidekinError as error:
        advice = " Add --allow-script if you trust it." * isinstance(error, HasScriptError)
        raise SidekinError(printable(f"Nothing was imported. {error}{advice}")) from None
    print(f"Imported {name}. Open it with: sidekin apps serve {name}")
    return 0


async def _delete(assistant: Assistant, arguments: argparse.Namespace) -> int:
    name = (await assistant.apps.delete(arguments.name)).name
    print(f"Deleted {name}. For {DAYS_KEPT} days, this undoes it: sidekin apps restore {name}")
    return 0


async def _restore(assistant: Assistant, arguments: argparse.Namespace) -> int:
    deleted = assistant.apps.library.deleted()
    kept = next((each for each in deleted if slug(each.name) == slug(arguments.name)), None)
    if kept is None:
        raise SidekinError(
            f"No app named {arguments.name} was deleted in the last {DAYS_KEPT} days."
        )
    print(f"Restored {await assistant.apps.restore(kept)}.")
    return 0
