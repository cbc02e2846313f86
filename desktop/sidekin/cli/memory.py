"""`sidekin memory`: adding, searching, correcting, consolidating and forgetting."""

import argparse
import json
import re
import sys
from typing import get_args

from sidekin.assistant import Assistant
from sidekin.cli.schedule import follow_runs
from sidekin.cli.terminal import Commands, printable, read_answer, show_status
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.home.disk import decode
from sidekin.memory.passage import Passage
from sidekin.schedule.routines import CONSOLIDATION
from sidekin.upkeep.remembering import Verdict

MOST_RESULTS = 1000


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("memory", help="what Sidekin remembers")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    listing = argparse.ArgumentParser(add_help=False)
    listing.add_argument("--json", action="store_true", help="print JSON")
    listing.add_argument("-k", type=_count, default=10, metavar="N", help="how many at most")

    command = actions.add_parser("add", help="remember a fact")
    command.set_defaults(run=_add)
    command.add_argument("--topic", default="", help="the note to keep it in")
    command.add_argument("text", nargs="+", metavar="TEXT")

    command = actions.add_parser("search", parents=[listing], help="memories, notes and past chats")
    command.set_defaults(run=_search)
    command.add_argument("query", nargs="+", metavar="QUERY", help="- reads a query a line")
    actions.add_parser("list", parents=[listing], help="the newest").set_defaults(run=_list)

    command = actions.add_parser("correct", help="put new words in place of a memory")
    command.set_defaults(run=_correct)
    command.add_argument("id", metavar="ID")
    command.add_argument("text", nargs="+", metavar="TEXT")

    command = actions.add_parser("forget", help="erase a phrase, or one memory")
    command.set_defaults(run=_forget)
    command.add_argument("--yes", action="store_true", help="do not ask first")
    command.add_argument("--everywhere", action="store_true", help="from old chats and logs too")
    command.add_argument("phrase", nargs="+", metavar="PHRASE_OR_ID")

    command = actions.add_parser("consolidate", help="distil new events now")
    command.set_defaults(run=_consolidate)
    actions.add_parser("questions", help="what waits for your word").set_defaults(run=_questions)
    command = actions.add_parser("answer", help="answer one of the questions")
    command.set_defaults(run=_answer)
    command.add_argument("id", metavar="ID")
    command.add_argument("verdict", choices=get_args(Verdict))


async def _add(assistant: Assistant, arguments: argparse.Namespace) -> int:
    memory = await assistant.memory.add(" ".join(arguments.text), arguments.topic)
    print(f"Remembered ({memory.id})" if memory else "That is remembered already.")
    return 0


async def _search(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await _prepare_index(assistant)
    lines = (decode(line, "Standard input") for line in sys.stdin.buffer)
    for query in lines if arguments.query == ["-"] else [" ".join(arguments.query)]:
        _print(await assistant.index.search(query, arguments.k), as_json=arguments.json)
    return 0


async def _list(assistant: Assistant, arguments: argparse.Namespace) -> int:
    newest = await assistant.index.browse(("memory", "note"), most=arguments.k)
    _print(newest, as_json=arguments.json)
    return 0


async def _correct(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await assistant.memory.correct(arguments.id, " ".join(arguments.text))
    return 0


async def _forget(assistant: Assistant, arguments: argparse.Namespace) -> int:
    """An id names one thing that was listed, so it is not asked about."""
    forgetting, wanted = assistant.forgetting, " ".join(arguments.phrase)
    if await assistant.index.get(wanted):
        traces = await forgetting.forget_passage(wanted, everywhere=arguments.everywhere)
    elif re.fullmatch(r"[0-9a-f]{12}", wanted) and not arguments.yes:
        raise SidekinError("Nothing that is remembered has that id. It may be gone already.")
    else:
        if not arguments.yes:
            print(printable(str(await forgetting.find(wanted))))
            question = "Forget it? This cannot be undone. [y/N] "
            if not sys.stdin.isatty() or await read_answer(question) not in ("y", "yes"):
                raise SidekinError("Nothing was forgotten. Add --yes to forget it unasked.")
        traces = await forgetting.forget(wanted, everywhere=arguments.everywhere)
    print(printable(str(traces)))
    return int(bool(traces.missed))


async def _consolidate(assistant: Assistant, arguments: argparse.Namespace) -> int:
    return await follow_runs(assistant, assistant.calendar.run_now(CONSOLIDATION))


async def _questions(assistant: Assistant, arguments: argparse.Namespace) -> int:
    for each in await assistant.memory.questions():
        print(printable(f"{each.id}  {each.question}"))
    return 0


async def _answer(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await assistant.memory.answer(arguments.id, arguments.verdict)
    return 0


async def _prepare_index(assistant: Assistant) -> None:
    """The first search fetches the small model that searches by meaning."""
    if (await assistant.index.status()).model == "missing":
        try:
            await assistant.index.fetch_model()
        except SidekinError as error:
            print(f"sidekin: Searching by keyword alone. {error}", file=sys.stderr)
    show_status("Indexing…")
    await assistant.index.settle()
    show_status("")


def _print(passages: list[Passage], *, as_json: bool) -> None:
    if as_json:
        rows = [
            {"id": p.id, "text": p.text, "source": p.source, "when": p.when and p.when.isoformat()}
            for p in passages
        ]
        print(json.dumps(rows), flush=True)
    for each in () if as_json else passages:
        when = f"{each.when:%Y-%m-%d}" if each.when else ""
        print(printable(f"{each.id}  {when:<10}  {shorten(each.text, 300)}  ({each.source})"))


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MOST_RESULTS:
        raise argparse.ArgumentTypeError(f"give a number from 1 to {MOST_RESULTS}")
    return int(text)
