"""`sidekin mail`, and adding a mailbox."""

import argparse
import json
from dataclasses import asdict
from typing import get_args

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, printable, read_secret
from sidekin.connectors.mail.letters import Query, listing_in_words
from sidekin.connectors.mail.presets import new_account
from sidekin.core.errors import SidekinError
from sidekin.home.accounts.mail import Security

MOST_LISTED = 1000


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("mail", help="list and read mail, without a model")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    command = actions.add_parser("list", help="show the newest messages, or search")
    command.set_defaults(run=_list)
    command.add_argument("words", nargs="*", metavar="WORD", help="or from:, to: or subject:WORD")
    command.add_argument("--today", action="store_true", help="only since midnight")
    command.add_argument("--unread", action="store_true", help="only unread messages")
    command.add_argument("--folder", default="", metavar="NAME", help="such as Sent or Drafts")
    command.add_argument("--limit", type=int, default=50, metavar="N", help="at most N (50)")
    command.add_argument("--json", action="store_true", help="print JSON")

    command = actions.add_parser("read", help="show a message, and leave it unread")
    command.set_defaults(run=_read)
    command.add_argument("id", metavar="ID", help="as listed")
    command.add_argument("--attachment", default="", metavar="NAME", help="show its text instead")


def add_account_command(kinds: Commands) -> None:
    command = kinds.add_parser("mail", help="a mailbox; the password is asked for, or piped in")
    command.set_defaults(run=_add)
    command.add_argument("address", metavar="ADDRESS")
    command.add_argument("--imap", default="", metavar="HOST[:PORT]", help="the incoming server")
    command.add_argument("--smtp", default="", metavar="HOST[:PORT]", help="the outgoing server")
    for server in ("imap", "smtp"):
        command.add_argument(
            f"--{server}-security", choices=get_args(Security), help="if the port does not tell"
        )
    command.add_argument("--user", default="", metavar="NAME", help="if it is not the address")
    command.add_argument("--sender-name", default="", metavar="NAME", help="what recipients see")


async def _add(assistant: Assistant, arguments: argparse.Namespace) -> int:
    account = new_account(
        arguments.address,
        (arguments.imap, arguments.imap_security),
        (arguments.smtp, arguments.smtp_security),
        arguments.user,
        arguments.sender_name,
    )
    password = read_secret("Password")
    found = await assistant.mail.test(account, password)
    await assistant.mail.save(
        account, password, account.name * bool(assistant.mail.find(account.name))
    )
    print(printable(f"Added {account.name}. {found}"))
    return 0


async def _list(assistant: Assistant, arguments: argparse.Namespace) -> int:
    if not 0 < arguments.limit <= MOST_LISTED:
        raise SidekinError(f"The limit can be from 1 to {MOST_LISTED:,}.")
    now = assistant.now()
    since = now.replace(hour=0, minute=0, second=0, microsecond=0) if arguments.today else None
    words = " ".join(arguments.words)
    found = await assistant.mail.search(
        Query(words, since, arguments.unread, arguments.folder, arguments.limit)
    )
    if arguments.json:
        print(json.dumps(asdict(found), default=lambda at: at.astimezone(now.tzinfo).isoformat()))
    else:
        print(printable(listing_in_words(found, now)))
    return int(bool(found.problems))


async def _read(assistant: Assistant, arguments: argparse.Namespace) -> int:
    letter = await assistant.mail.read(arguments.id)
    print(printable(letter.in_words(arguments.attachment)))
    return 0
