"""`make bench` is run by hand, so this keeps its machinery working."""

import re
import subprocess
import sys
from pathlib import Path


def test_a_named_feature_is_timed_in_both_interfaces_and_no_other_is():
    command = [sys.executable, "-m", "benchmarks.features", "--seed", "7", "tables"]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True)
    rows = re.findall(r"^\| (\w+): .*\| (\w+) +\|.* ms \|.* ms \| +[\d.]+ \|$", output, re.M)
    assert rows == [("tables", "window"), ("tables", "command")]
