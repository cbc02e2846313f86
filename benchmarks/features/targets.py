"""The cost of reaching a model, and what a year of use adds to it."""

import json
import statistics
import subprocess
import sys
import time
from collections import defaultdict

import psutil

from benchmarks.features import year
from benchmarks.features.home import LAST_WORD, Home, scratch_home
from benchmarks.features.timing import Table, milliseconds
from benchmarks.memory_scale import MODELS, Prose

LAUNCHES = 5
ROUNDS = 12
TURNS = 3


def ask(home: Home, text: str) -> dict[str, float]:
    """Seconds of the processor and on the clock, from process start to the reply's first word."""
    home.server.reply(LAST_WORD, hold=True)
    launched = time.perf_counter()
    with home.launch("ask", "--json", text) as process:
        line = next((each for each in process.stdout if LAST_WORD in each), "")
        took = {"clock": time.perf_counter() - launched}
        took["cpu"] = sum(psutil.Process(process.pid).cpu_times()[:4])
        process.terminate()  # As Stop would, since the reply is held open.
        rest, _ = process.communicate()
    assert "text_delta" in line, line + rest
    return took


def use_app(home: Home, unit: str, messages: list[str]) -> dict:
    program = [sys.executable, "-m", "benchmarks.features.launching"]
    where = [home.folder, home.paths.models, str(time.time()), unit]
    output = subprocess.check_output([*program, *where, *messages], env=home.environment())
    return json.loads(output)


def time_asking() -> None:
    table = Table({"From launch to the first word": 34}, ("Processor", "Clock", "Target"))
    for provider, target in (("openai-compatible", "950 ms"), ("anthropic", "")):
        with scratch_home() as home:
            home.set_up(provider)
            runs = [ask(home, "Hello") for _ in range(LAUNCHES + 1)][1:]
        medians = (statistics.median(run[unit] for run in runs) for unit in ("cpu", "clock"))
        table.row(f"`sidekin ask`, {provider}", *map(milliseconds, medians), target)


def time_a_year(words: list[str], seed: int, *, cpu: bool, meaning: bool) -> None:
    """The two homes take turns, so that whatever else the machine does falls on both."""
    models, unit = MODELS if meaning else None, "cpu" if cpu else "clock"
    times: defaultdict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    with scratch_home(models) as fresh, scratch_home(models) as aged:
        fresh.set_up()
        year.age(aged, Prose(words, seed), f"year-{seed}{'-meaning' * meaning}")
        prose = Prose(words, seed + 1)
        for number in range(ROUNDS):
            first, *messages = (f"{prose.sentence(4, 20)}?" for _ in range(TURNS + 1))
            # Each step's pair is back to back, and each home goes first as often as the other.
            homes = [*enumerate((fresh, aged))][:: -1 if number % 2 else 1]
            for side, home in homes:
                used = use_app(home, unit, messages)
                times["Launch to a drawn window"][side].append(used["start"])
                opening, *later = used["turns"]
                times["Enter to the word shown: first turn"][side].append(opening["shown"])
                for turn in later:
                    times["Enter to the word shown: later turns"][side].append(turn["shown"])
                    times["Enter to its event: later turns"][side].append(turn["event"])
            for side, home in homes:
                times["`sidekin ask` to the first word"][side].append(ask(home, first)[unit])
    table = Table({"With a model that answers at once": 38}, ("Fresh", "A year", "Ratio"))
    for step, sides in times.items():
        new, old = map(statistics.median, sides)
        table.row(step, milliseconds(new), milliseconds(old), f"{old / new:.2f}")
