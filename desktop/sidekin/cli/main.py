"""Parses a command line and runs it against the same core as the window."""

import argparse
import asyncio
import io
import os
import sys
from importlib.metadata import version
from pathlib import Path

from sidekin.assistant import Assistant
from sidekin.cli import (
    accounts,
    apps,
    brief,
    cards,
    evaluate,
    events,
    files,
    importing,
    mail,
    mcp,
    memory,
    render,
    schedule,
    skills,
    tasks,
    telegram,
)
from sidekin.cli.ask import ask
from sidekin.cli.doctor import doctor
from sidekin.cli.prompt import prompt
from sidekin.cli.setup import setup
from sidekin.core.errors import DISK_FULL, SidekinError, is_disk_full
from sidekin.home.paths import Paths
from sidekin.models.remote.providers import PROVIDERS

INTERRUPTED = 130


async def reset(assistant: Assistant, arguments: argparse.Namespace) -> int:
    print(f"The templates are back. What was there is in {await assistant.reset()}")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sidekin", description="A personal agent. With no command, it starts the app."
    )
    parser.add_argument("--toggle", action="store_true", help="show or hide the running app's chat")
    parser.add_argument("--hidden", action="store_true", help="start in the tray, with no window")
    parser.add_argument("--version", action="version", version=version("sidekin"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    command = commands.add_parser("setup", help="onboarding without the wizard")
    command.set_defaults(run=setup)
    command.add_argument("--name", help="your name")
    command.add_argument("--timezone", help="such as Europe/Lisbon (default: the system's)")
    model = command.add_mutually_exclusive_group()
    model.add_argument("--local", metavar="ID_OR_GGUF", help="a catalogue id, or a model on disk")
    model.add_argument("--provider", choices=PROVIDERS, metavar="P", help=", ".join(PROVIDERS))
    command.add_argument("--model", help="the provider's name for the model")
    command.add_argument("--base-url", metavar="URL", help="the server's address")
    command.add_argument(
        "--key-stdin", action="store_true", help="read the key from standard input"
    )
    command.add_argument("--profile", metavar="NAME", help="what to call this model")
    command.add_argument("--context-tokens", type=int, metavar="N", help="its context size")

    turn = argparse.ArgumentParser(add_help=False)
    turn.add_argument("--continue", dest="resume", action="store_true", help="in the latest chat")
    turn.add_argument("--attach", action="append", type=Path, default=[], metavar="FILE")
    turn.add_argument("--profile", default="", metavar="NAME", help="the model to use")
    turn.add_argument("--private", action="store_true", help="neither logged nor remembered")
    turn.add_argument("--json", action="store_true", help="print JSON")

    command = commands.add_parser("ask", parents=[turn], help="one turn")
    command.set_defaults(run=ask)
    command.add_argument("text", nargs="+", metavar="TEXT", help="- reads standard input")

    command = commands.add_parser("prompt", parents=[turn], help="the request, with its tokens")
    command.set_defaults(run=prompt)
    command.add_argument("--last", action="store_true", help="what the latest chat last sent")
    command.add_argument("text", nargs="*", metavar="TEXT")

    command = commands.add_parser("doctor", help="check the model, keyring, tray and files")
    command.set_defaults(run=doctor)
    command.add_argument("--json", action="store_true", help="print JSON")

    own = (files, render, tasks, schedule, memory, apps, cards, skills, importing, evaluate)
    for family in (*own, mcp, accounts, mail, events, telegram, brief):
        family.add_commands(commands)
    commands.add_parser("reset", help="back up, then restore the templates").set_defaults(run=reset)
    return parser


async def _run(arguments: argparse.Namespace) -> int:
    assistant = Assistant(Paths.from_environment())
    try:
        return int(await arguments.run(assistant, arguments))
    finally:
        await assistant.close()


def run_command(words: list[str]) -> int:
    arguments = _parser().parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return asyncio.run(_run(arguments))
    except SidekinError as error:
        print(f"sidekin: {error}", file=sys.stderr)
        return 1
    except (KeyboardInterrupt, asyncio.CancelledError):
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        if not is_disk_full(error):
            raise
        print(f"sidekin: {DISK_FULL}", file=sys.stderr)
        return 1
