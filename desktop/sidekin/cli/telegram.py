"""`sidekin telegram`, and adding the bot."""

import argparse
from typing import get_args

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, printable, read_secret
from sidekin.connectors.telegram.bots import CODE_MINUTES
from sidekin.home.accounts.telegram import API_ADDRESS, Others, TelegramBot
from sidekin.telegram.preference import prefer_telegram, prefers_telegram

_OTHERS = {"ignore": "ignored", "forward": "forwarded to you"}


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("telegram", help="pair the bot with your phone")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    actions.add_parser("pair", help="show a one-time code").set_defaults(run=_pair)
    actions.add_parser("unpair", help="obey nobody until paired again").set_defaults(run=_unpair)
    actions.add_parser("status", help="show who it is paired with").set_defaults(run=_status)

    command = actions.add_parser("others", help="what becomes of other people's messages")
    command.set_defaults(run=_others)
    command.add_argument("choice", choices=get_args(Others))

    command = actions.add_parser("notices", help="send reminders and job results to the phone")
    command.set_defaults(run=_notices)
    command.add_argument("choice", choices=("on", "off"))


def add_account_command(kinds: Commands) -> None:
    command = kinds.add_parser("telegram", help="a bot; its token is asked for, or piped in")
    command.set_defaults(run=_add)
    command.add_argument("--api-address", metavar="URL", help=f"if it is not {API_ADDRESS}")


async def _add(assistant: Assistant, arguments: argparse.Namespace) -> int:
    bots = assistant.bots
    old = next(iter(bots.all()), None)
    bot = old or TelegramBot()
    bot = bot.model_copy(update={"api_address": arguments.api_address or bot.api_address})
    token = read_secret("Token from @BotFather").strip()
    print(printable(await bots.test(bot, token)))
    await bots.save(bot, token, old.name if old else "")
    is_ready_to_pair = bot.enabled and not bots.only().owner
    return await (_pair if is_ready_to_pair else _status)(assistant, arguments)


async def _pair(assistant: Assistant, arguments: argparse.Namespace) -> int:
    invitation = await assistant.bots.invite(assistant.now())
    said = (
        f"Send {invitation.code} to @{invitation.username}, or open {invitation.link}\n"
        f"The code works once, within {CODE_MINUTES} minutes, while the Sidekin app is running."
    )
    print(printable(said))
    return 0


async def _unpair(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await assistant.bots.unpair()
    return await _status(assistant, arguments)


async def _others(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await assistant.bots.set_others(arguments.choice)
    return await _status(assistant, arguments)


async def _notices(assistant: Assistant, arguments: argparse.Namespace) -> int:
    assistant.bots.only()
    prefer_telegram(assistant.files, arguments.choice == "on")
    return await _status(assistant, arguments)


async def _status(assistant: Assistant, arguments: argparse.Namespace) -> int:
    bot, status = assistant.bots.only(), assistant.bots.status(assistant.now())
    is_notified = status.state == "paired" and prefers_telegram(assistant.files)
    lines = (
        status.text,
        f"Other people's messages are {_OTHERS[bot.others]}.",
        f"Notices {'also go to the phone' if is_notified else 'stay on this computer'}.",
    )
    print(printable("\n".join(lines)))
    return 0
