"""`sidekin skills`, through the real parser and core."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from sidekin.cli.main import run_command
from tests.support.skill_files import skill_text, write_tree, write_zip


@pytest.fixture
def run(paths, monkeypatch, capsys):
    monkeypatch.setenv("SIDEKIN_HOME", str(paths.home))
    monkeypatch.setenv("SIDEKIN_MODELS", str(paths.models))

    def run(*words, status=0):
        with ThreadPoolExecutor() as elsewhere:  # This thread's event loop is pytest's to manage.
            assert elsewhere.submit(run_command, ["skills", *map(str, words)]).result() == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_a_skill_is_installed_switched_and_removed(run, tmp_path):
    def mine():
        listed = json.loads(run("list", "--json"))
        return [(each["name"], each["enabled"]) for each in listed if not each["built_in"]]

    source = write_zip(tmp_path / "plan.zip", {"SKILL.md": skill_text("plan")})
    assert run("install", source) == "Installed /plan\n"
    assert "--replace" in run("install", source, status=1)
    run("install", source, "--replace")
    run("disable", "plan")
    assert mine() == [("plan", False)]
    run("enable", "plan")
    assert mine() == [("plan", True)]
    assert "backups" in run("remove", "plan")
    assert mine() == []
    assert "No skill has that name" in run("enable", "plan", status=1)


def test_the_list_shows_problems_and_no_escape_codes(run, paths):
    loud = "---\ndescription: Loud\x1b[2J\n---\n"
    write_tree(paths.agent_files / "skills", {"bad/SKILL.md": "x", "loud/SKILL.md": loud})
    bad, loud, *_ = run("list").splitlines()
    assert bad.split()[:5] == ["/bad", "broken", "yours", "SKILL.md", "must"]
    assert loud.split() == ["/loud", "on", "yours", "Loud[2J"]
