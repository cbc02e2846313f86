"""Kills the app in mid-work and fills its disk, and checks that nothing acknowledged is lost.

.venv/bin/python -m benchmarks.sturdiness [--seed N] [--kills N] [--fills N] [--sabotage NAME]

It needs Linux, and bubblewrap for the small disk. The status is 1 if a fault was found.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.scratch_home import ScratchHome

# For a new home. Each filling's work adds less than a megabyte.
DISK_MEGABYTES = 16


def small_disk(folder: Path, megabytes: int) -> list[str]:
    """Put before a command, which then finds a file system of that size at `folder`."""
    size = ("--size", str(megabytes * 2**20), "--tmpfs", str(folder))
    return ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", *size]


def summary(trial) -> dict:
    acknowledged = trial.promises.acknowledged
    return {
        "kills": trial.kills,
        "refused": dict(trial.refusals),
        "acknowledged": {kind: len(values) for kind, values in acknowledged.items()},
        "slots run": len(trial.promises.runs),
        "faults": [f"Life {life}: {fault}" for fault, life in trial.faults.items()],
    }


def run(options: argparse.Namespace, folder: Path) -> dict:
    from tests.sturdy.life import ACTIVITIES
    from tests.sturdy.sabotage import SABOTAGE
    from tests.sturdy.trial import FILLINGS, Trial

    results = {}
    if options.kills or options.sabotage:
        with Trial(folder / "kills", options.seed).begun() as trial:
            for activity in itertools.islice(itertools.cycle(ACTIVITIES), options.kills):
                trial.kill(activity)
            trial.live_on()
            results["kills"] = summary(trial)
            for name in filter(options.sabotage.__contains__, SABOTAGE):
                known = len(trial.faults)
                SABOTAGE[name](trial)
                results[name] = {"faults": summary(trial)["faults"][known:]}
    if options.fills:
        with Trial(options.disk, options.seed).begun() as trial:
            for when in itertools.islice(itertools.cycle(FILLINGS), options.fills):
                trial.fill(when)
        results["fills"] = summary(trial)
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--fills", type=int, default=60)
    parser.add_argument("--sabotage", nargs="+", default=[], choices=("writes", "ledger", "queue"))
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--disk", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.fills and not options.disk:
            again = [sys.executable, "-m", "benchmarks.sturdiness", *sys.argv[1:], "--disk", name]
            return subprocess.call([*small_disk(folder, DISK_MEGABYTES + options.fills), *again])
        os.environ.update(ScratchHome(folder / "user").environment())
        results = run(options, folder)
    print(json.dumps(results) if options.json else "\n".join(lines(results)))
    return any(result["faults"] for result in results.values())


def lines(results: dict):
    for name, result in results.items():
        yield f"{name}: {len(result['faults'])} faults"
        for label, value in result.items():
            if label == "faults":
                yield from (f"  {fault}" for fault in value)
            elif value:
                yield f"  {label}: {json.dumps(value)}"


if __name__ == "__main__":
    sys.exit(main())
