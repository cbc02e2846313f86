"""What the commands share: reading a turn from the arguments, and writing to a terminal safely."""

import argparse
import getpass
import os
import re
import sys
from collections.abc import Sequence
from typing import TypeAlias, TypeVar

from sidekin.agent.attachments import read_attachment
from sidekin.agent.chat import LONGEST_MESSAGE
from sidekin.agent.drafts import Draft
from sidekin.assistant import Assistant
from sidekin.core.cards import Receipt, Task
from sidekin.core.errors import SidekinError
from sidekin.core.messages import new_conversation_id
from sidekin.core.threads import on_daemon_thread
from sidekin.home.disk import decode

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Named = TypeVar("Named", Receipt, Task)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A model's text must not be able to drive the terminal with escape codes."""
    return _CONTROL.sub("", text)


def by_short_id(cards: Sequence[Named], prefix: str, noun: str) -> Named:
    found = [card for card in cards if card.id.startswith(prefix)]
    if len(found) != 1:
        raise SidekinError(f"{'More than one' if found else 'No'} {noun} has an id like {prefix}.")
    return found[0]


async def read_answer(question: str) -> str:
    """On a thread that does not keep the program alive, so that Ctrl+C works at the prompt."""
    print(printable(question), end="", file=sys.stderr, flush=True)
    answer = await on_daemon_thread(lambda: os.read(0, 1024))
    return answer.decode(errors="replace").strip().lower()


def read_secret(what: str) -> str:
    """Never from the command line, which other programs can see."""
    if sys.stdin.isatty():
        return getpass.getpass(f"{what}: ")
    return decode(sys.stdin.buffer.readline(8192), what).rstrip("\r\n")


def show_status(text: str) -> None:
    """One line that each status overwrites. Scripts see nothing."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)


async def latest_conversation(assistant: Assistant) -> str | None:
    chats = await assistant.conversations.search()
    return next((each.id for each in chats if not each.job_id and not each.is_private), None)


async def read_draft(assistant: Assistant, arguments: argparse.Namespace) -> Draft:
    text = " ".join(arguments.text)
    if text == "-":
        data = sys.stdin.buffer.read(4 * LONGEST_MESSAGE + 1)
        if len(data) > 4 * LONGEST_MESSAGE:
            raise SidekinError(f"A message can have up to {LONGEST_MESSAGE:,} characters.")
        text = decode(data, "Standard input")
    if arguments.resume and arguments.private:
        raise SidekinError("A private chat lasts for one command, so it cannot be continued.")
    latest = await latest_conversation(assistant) if arguments.resume else None
    attachments = tuple(read_attachment(path) for path in arguments.attach)
    return Draft(
        latest or new_conversation_id(), text, attachments, arguments.profile, arguments.private
    )
