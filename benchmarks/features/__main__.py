"""Times each feature in the window and on the command line, and then the targets for a turn."""

import argparse
import asyncio
import os
import statistics

from benchmarks.features import chats, day, files, memory, own_files, targets
from benchmarks.features.app import running
from benchmarks.features.feature import Feature
from benchmarks.features.home import scratch_home
from benchmarks.features.timing import Stopwatch, Table, milliseconds
from benchmarks.memory_scale import Prose, english_words

FEATURES: tuple[type[Feature], ...] = (
    *(chats.LongChat, chats.LongReply, chats.History),
    *(own_files.Editor, own_files.Export, own_files.Import),
    *(files.ReadDocument, files.WritePdf, files.WriteWord, files.Table),
    *(files.SearchFiles, files.SortFiles, day.Remind, day.Calendar),
    *(memory.Search, memory.Forget, day.Apps, own_files.Skills, day.Mail, day.Brief),
)
NAMES = (*dict.fromkeys(feature.name for feature in FEATURES), "ask", "year")
INTERFACES = ("window", "command")


def measure(
    kind: type[Feature], interface: str, size: int, prose: Prose, runs: int, watch: Stopwatch
) -> None:
    with scratch_home() as home:
        home.set_up()
        feature = kind(home, prose, size, watch.lap)
        feature.fill()
        for _ in range(runs if kind.is_repeatable else 1):
            if interface == "command":
                feature.on_command_line()
                continue
            (home.paths.home / "window.ini").unlink(missing_ok=True)
            with running(home) as app:
                feature.in_window(app)


def time_features(options: argparse.Namespace, words: list[str]) -> None:
    def seconds(kind: type[Feature], interface: str, size: int, runs: int) -> float:
        watch = Stopwatch(cpu=options.cpu)
        measure(kind, interface, size, Prose(words, options.seed), runs, watch)
        return statistics.median(watch.laps)

    if not (chosen := [kind for kind in FEATURES if kind.name in options.names]):
        return
    table = Table({"Feature": 48, "Interface": 9}, ("Usual", "10x", "Ratio"))
    for kind in chosen:
        # Not counted, or the usual size alone would pay for what this process imports only once.
        seconds(kind, "window", kind.usual, runs=1)
        for interface in INTERFACES:
            usual, large = (seconds(kind, interface, n * kind.usual, options.runs) for n in (1, 10))
            title = f"{kind.name}: {kind.act.format(f'{kind.usual:,}')}"
            table.row(title, interface, *map(milliseconds, (usual, large)), f"{large / usual:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--seed", type=int, default=1, help="another gives other inputs")
    parser.add_argument("--runs", type=int, default=1, help="of each feature, for their median")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    parser.add_argument("--meaning", action="store_true", help="recall by meaning in the year")
    options = parser.parse_args()
    options.names = options.names or NAMES
    if unknown := [name for name in options.names if name not in NAMES]:
        parser.error(f"There is no {unknown[0]}. Choose from {', '.join(NAMES)}.")
    if options.runs < 1:
        parser.error("It takes at least one run.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed Sidekin is compiled.
    with scratch_home() as home:
        home.set_up()
        home.command("ask", "Hello")

    words = asyncio.run(english_words())
    print(f"Seed {options.seed}, in {'processor' if options.cpu else 'clock'} time")
    time_features(options, words)
    if "ask" in options.names:
        targets.time_asking()
    if "year" in options.names:
        targets.time_a_year(words, options.seed, cpu=options.cpu, meaning=options.meaning)


if __name__ == "__main__":
    main()
