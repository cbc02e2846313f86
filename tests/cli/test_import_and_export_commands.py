"""`sidekin import` and `sidekin export`, from a script and before any setup."""

import os
import shlex
import subprocess

from tests.support.desktop import SIDEKIN
from tests.support.imports import CLOTHO
from tests.support.skill_files import write_tree


def run(home, *words, status=0, stdin=""):
    places = {"SIDEKIN_HOME": str(home), "SIDEKIN_MODELS": str(home.parent / "models")}
    command = (SIDEKIN, *map(str, words))
    done = subprocess.run(
        command, input=stdin, capture_output=True, text=True, env=os.environ | places
    )
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def test_a_folder_goes_in_and_the_home_moves_on(tmp_path, server):
    first, second = tmp_path / "first", tmp_path / "second"
    model = f'{{"provider": "ollama", "model": "small", "base_url": "{server.base_url}"}}'
    more = {"profiles.json": f'{{"profiles": {{"my own": {model}}}}}', "\x1b[2J.txt": "x"}
    source = write_tree(tmp_path / ".clotho", CLOTHO | more)
    preview = run(first, "import", "--dry-run", source)
    assert "Ready to import from Clotho" in preview
    assert "\x1b" not in preview
    assert "biscuit" not in (first / "agent_file_system/SOUL.md").read_text()
    report = run(first, "import", source)
    assert all(words in report for words in ("Replaced", "Switched off", "Left out", "import-"))
    assert "Exported" in run(first, "export", tmp_path / "home.zip")
    run(second, "import", tmp_path / "home.zip")
    assert "biscuit" in (second / "agent_file_system/SOUL.md").read_text()
    advice = shlex.split(report.partition("To use my own: sidekin ")[2])
    assert "ready, with my own" in run(second, *advice)
    assert "no folder or file" in run(second, "import", tmp_path / "missing", status=1)
