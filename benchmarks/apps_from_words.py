"""Whether a small local model makes and uses an app from plain words, through the real chat.

    .venv/bin/python benchmarks/apps_from_words.py [--model ID_OR_GGUF] [--stories 0,1]

A step counts only if the stored app shows it, or for a question if the reply has the answer.
"""

import argparse
import asyncio
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.offline import ask_before_the_web
from sidekin.assistant import Assistant
from sidekin.core.events import ToolStarted
from sidekin.home.paths import Paths
from sidekin.living_ui.app import App
from tests.support.desktop import SIDEKIN
from tests.support.driver import Driver

Check = Callable[[App, str], bool]


def has_types(*wanted: str) -> Check:
    def check(app: App, reply: str) -> bool:
        types = {field.type for each in app.outline().collections for field in each.fields}
        return all(types & set(options.split("|")) for options in wanted)

    return check


def has_record(*patterns: str) -> Check:
    def check(app: App, reply: str) -> bool:
        with app.reading() as (_, store):
            records = [[*map(str, record.values.values())] for record in store.everything()]
        return any(
            all(any(re.fullmatch(each, value, re.I) for value in values) for each in patterns)
            for values in records
        )

    return check


def says(pattern: str) -> Check:
    return lambda app, reply: bool(re.search(pattern, reply, re.I))


# The prompts and the code were written with the first story in view, and with none of the others.
STORIES: list[list[tuple[str, Check]]] = [
    [
        ("make me a tracker for the books I read, with a rating", has_types("text", "rating")),
        ("add Dune, 5 stars", has_record("Dune", "5")),
        ("which books have I read?", says("Dune")),
    ],
    [
        ("I'd like an app to log my runs: date, distance and how it felt", has_types("number")),
        ("Log a run of 8 km today", has_record("8")),
    ],
    [
        ("Can you build me a board for the house move?", has_types("choice")),
        ("Put 'book the van' on the board", has_record(".*van.*")),
    ],
    [
        ("make me a habit tracker", has_types("reference")),
    ],
    [
        ("Create a catalogue of my wines with year and price", has_types("money|number")),
        ("Add a Rioja from 2019 that cost 14.50", has_record(".*Rioja.*", "14.5")),
        ("How much did the Rioja cost?", says(r"14\.5")),
    ],
]


async def tell(paths: Paths, story: list[tuple[str, Check]]) -> int:
    """Returns how many steps failed. Each story starts with no app."""
    user, failures = Driver(Assistant(paths), None), 0
    library = user.assistant.apps.library
    assert not library.apps(), "The home must have no apps"
    try:
        for text, check in story:
            began = time.monotonic()
            user.events.clear()
            reply = (await user.ask(text)).text
            is_done = any(check(app, reply) for app in library.apps())
            failures += not is_done
            print(f"{'done' if is_done else 'FAILED':<7}{time.monotonic() - began:4.0f} s  {text}")
            for call in user.seen(ToolStarted):
                print(f"    {call.tool} {call.arguments}")
            print(f"    {reply[:200]!r}", flush=True)
        for name, spec in library.outlines().items():
            fields = (f"{f.name}:{f.type}" for each in spec.collections for f in each.fields)
            print(f"    {name}: {' '.join(fields)}", flush=True)
    finally:
        for app in library.apps():
            library.delete(app.name)
        await user.assistant.close()
    return failures


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--stories", default=",".join(map(str, range(len(STORIES)))))
    parser.add_argument("--home", help="a scratch home to keep, with the prompt already read")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.home or scratch
        paths = Paths(Path(folder), Paths.from_environment().models)
        subprocess.run(
            [SIDEKIN, "setup", "--name", "Sam", "--local", arguments.model],
            env=os.environ | {"SIDEKIN_HOME": folder},
            check=True,
        )
        ask_before_the_web(paths)
        chosen = (STORIES[int(number)] for number in arguments.stories.split(","))
        return int(sum(asyncio.run(tell(paths, story)) for story in chosen) > 0)


if __name__ == "__main__":
    sys.exit(main())
