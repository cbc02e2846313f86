"""The short version of benchmarks/sturdiness.py. It forks, so it gets a process of its own."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.sturdiness import small_disk

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Needs fork and bubblewrap")

KILLS = 5
FILLS = 3


def has_small_disk(folder):
    try:
        return not subprocess.run([*small_disk(folder, 1), "true"], capture_output=True).returncode
    except FileNotFoundError:
        return False


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    fills = FILLS if has_small_disk(tmp_path_factory.mktemp("disk")) else 0
    options = f"--json --seed 1 --kills {KILLS} --fills {fills} --sabotage writes ledger queue"
    command = [sys.executable, "-m", "benchmarks.sturdiness", *options.split()]
    ended = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=170
    )
    assert ended.stdout, ended.stderr
    return json.loads(ended.stdout)


def test_kills_lose_nothing_tear_nothing_and_repeat_nothing(results):
    assert results["kills"]["faults"] == []
    assert sum(results["kills"]["kills"].values()) == KILLS


def test_a_full_disk_is_refused_plainly_and_all_works_again_with_room(results):
    if "fills" not in results:
        pytest.skip("Bubblewrap cannot make a small file system here")
    assert results["fills"]["faults"] == []
    assert results["fills"]["refused"]


@pytest.mark.parametrize(
    ("broken", "fault"),
    [("writes", "settings.json"), ("ledger", "Ran twice"), ("queue", "not in memory")],
)
def test_the_checks_notice_a_safeguard_that_is_broken(results, broken, fault):
    assert fault in "\n".join(results[broken]["faults"])
