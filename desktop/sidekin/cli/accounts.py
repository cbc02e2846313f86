"""`sidekin accounts`: mailboxes, calendars and the Telegram bot."""

import argparse
import asyncio
import json
from typing import Any

from sidekin.assistant import Assistant
from sidekin.cli import events, mail, telegram
from sidekin.cli.terminal import Commands, printable
from sidekin.connectors.accounts import Accounts
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.home.accounts.account import Account

Listed = tuple[Accounts[Any], Account]


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("accounts", help="mailboxes, calendars and the Telegram bot")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    adding = actions.add_parser("add", help="test an account, and keep it")
    kinds = adding.add_subparsers(title="kinds", metavar="KIND", required=True)
    for family in (mail, events, telegram):
        family.add_account_command(kinds)

    command = actions.add_parser("list", help="show the accounts")
    command.set_defaults(run=_list)
    command.add_argument("--json", action="store_true", help="print JSON")

    command = actions.add_parser("test", help="sign in to one account, or to all that are on")
    command.set_defaults(run=_test)
    command.add_argument("name", nargs="?", metavar="NAME")

    for word, summary, defaults in (
        ("remove", "remove an account and its secret", {"run": _remove}),
        ("enable", "turn an account on", {"run": _switch, "on": True}),
        ("disable", "turn an account off", {"run": _switch, "on": False}),
    ):
        command = actions.add_parser(word, help=summary)
        command.set_defaults(**defaults)
        command.add_argument("name", metavar="NAME", help="or KIND:NAME, as listed")


def _all(assistant: Assistant) -> dict[str, Listed]:
    kinds: dict[str, Accounts[Any]] = {
        "mail": assistant.mail,
        "calendar": assistant.calendars,
        "telegram": assistant.bots,
    }
    return {
        f"{kind}:{account.name}": (keeper, account)
        for kind, keeper in kinds.items()
        for account in keeper.all()
    }


def _named(assistant: Assistant, name: str) -> Listed:
    found = {
        key: listed
        for key, listed in _all(assistant).items()
        if name.casefold() in (key.casefold(), listed[1].name.casefold())
    }
    if len(found) > 1:
        raise SidekinError(f"Say which: {' or '.join(found)}.")
    if not found:
        raise SidekinError(f"There is no account named {shorten(name)}.")
    return found.popitem()[1]


async def _list(assistant: Assistant, arguments: argparse.Namespace) -> int:
    accounts = {key: account for key, (_, account) in _all(assistant).items()}
    if arguments.json:
        rows = [
            {
                "kind": key.partition(":")[0],
                "name": a.name,
                "enabled": a.enabled,
                "about": a.summary,
            }
            for key, a in accounts.items()
        ]
        print(json.dumps(rows))
    else:
        lines = (f"{k}{'' if a.enabled else ' (off)'}  {a.summary}" for k, a in accounts.items())
        print(printable("\n".join(lines)) or "There are no accounts. See: sidekin accounts add -h")
    return 0


async def _test(assistant: Assistant, arguments: argparse.Namespace) -> int:
    async def works(keeper: Accounts[Any], account: Account) -> bool:
        try:
            said, worked = await keeper.test(account, replacing=account.name), True
        except SidekinError as error:
            said, worked = str(error), False
        print(printable(f"{account.name}: {said}"))
        return worked

    chosen = [each for each in _all(assistant).values() if each[1].enabled]
    if arguments.name:
        chosen = [_named(assistant, arguments.name)]
    elif not chosen:
        print("No account is on.")
    return 0 if all(await asyncio.gather(*(works(*each) for each in chosen))) else 1


async def _remove(assistant: Assistant, arguments: argparse.Namespace) -> int:
    keeper, account = _named(assistant, arguments.name)
    await keeper.remove(account.name)
    print(printable(f"Removed {account.name}."))
    return 0


async def _switch(assistant: Assistant, arguments: argparse.Namespace) -> int:
    keeper, account = _named(assistant, arguments.name)
    await keeper.set_enabled(account.name, arguments.on)
    print(printable(f"{account.name} is {'on' if arguments.on else 'off'}."))
    return 0
