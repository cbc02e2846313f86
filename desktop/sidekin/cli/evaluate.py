"""`sidekin evaluate`: how dependable a model is as the assistant."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, printable, read_answer, show_status
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted
from sidekin.home.settings import Profile

if TYPE_CHECKING:
    from sidekin.evaluation.bench import Wrap

USUAL_SECONDS = 240
# A guess for the warning: two or three calls, each with the system prompt and the tools.
TOKENS_A_CASE = 4000


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("evaluate", help="try a model on everyday requests")
    parser.set_defaults(run=evaluate)
    add_arguments(parser)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", default="", metavar="NAME", help="the model to try")
    parser.add_argument("--half", choices=("tuning", "held-out", "both"), default="tuning")
    parser.add_argument(
        "--only", action="append", default=[], metavar="TOPIC", help="or a case's id; repeatable"
    )
    parser.add_argument(
        "--results", type=Path, metavar="FILE", help="add each result, and skip those in it"
    )
    parser.add_argument(
        "--seconds", type=float, default=USUAL_SECONDS, metavar="N", help="the limit for a message"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


async def evaluate(
    assistant: Assistant, arguments: argparse.Namespace, wrap: "Wrap | None" = None, label: str = ""
) -> int:
    """With `wrap`, the `label` keeps its results apart from the model's own."""
    from sidekin.evaluation.bench import open_bench
    from sidekin.evaluation.cases import HALVES, digest, load_cases
    from sidekin.evaluation.results import Result, Summary, add_result, read_results, summaries

    def show(shown: Result | Summary, place: str = "") -> None:
        text = shown.model_dump_json() if arguments.json else place + printable(shown.in_words())
        print(text, flush=True)

    if not arguments.seconds > 0:
        raise SidekinError("--seconds must be above zero.")
    cases = load_cases(HALVES if arguments.half == "both" else [arguments.half], arguments.only)
    profile = await _chosen(assistant, arguments.profile)
    profile = profile.model_copy(update={"name": profile.name + label})
    file = arguments.results
    results = read_results(file, profile.name, digest()) if file else {}
    left = [case for case in cases if case.id not in results]
    if left and not await _may_begin(profile, len(left)):
        return 1
    async with open_bench(assistant.paths, profile, arguments.seconds, wrap) as bench:
        for number, case in enumerate(left, start=len(cases) - len(left) + 1):
            place = f"{number:>3}/{len(cases)}  "
            show_status(f"{place}{case.id}…")
            try:
                results[case.id] = result = await bench.run(case)
            finally:
                show_status("")
            if file:
                add_result(file, result)
            show(result, place)
    for summary in summaries([results[case.id] for case in cases]):
        show(summary)
    return 0


async def _chosen(assistant: Assistant, name: str) -> Profile:
    if not name:
        return await assistant.chat.profile("")
    settings = await assistant.settings()
    if profile := settings.profile(name):
        return profile
    names = ", ".join(each.name for each in settings.profiles) or "none"
    raise SidekinError(f"There is no model profile named “{name}”. There are: {names}.")


async def _may_begin(profile: Profile, cases: int) -> bool:
    plan = f"{counted(cases, 'case')} for {profile.name}, with made-up files and web pages."
    print(printable(plan), file=sys.stderr)
    if profile.on_this_machine:
        return True
    cost = f"This model is online, and will charge for roughly {cases * TOKENS_A_CASE:,} tokens."
    print(cost, file=sys.stderr)
    return not sys.stdin.isatty() or await read_answer("Go on? [y/N] ") in ("y", "yes")
