"""`sidekin apps`, through the real parser and core."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from sidekin.cli.main import run_command
from tests.support.desktop import SIDEKIN
from tests.support.small_apps import add


@pytest.fixture
def run(paths, monkeypatch, capsys):
    monkeypatch.setenv("SIDEKIN_HOME", str(paths.home))

    def run(*words, status=0):
        with ThreadPoolExecutor() as elsewhere:
            assert elsewhere.submit(run_command, ["apps", *map(str, words)]).result() == status
        return capsys.readouterr()[bool(status)]

    return run


def test_an_app_is_made_exported_deleted_imported_and_restored(run, tmp_path):
    run("create", "House move", "--from", "kanban")
    assert "already" in run("create", "house-move", "--from", "todo", status=1)
    assert "todo, kanban" in run("create", "x", "--from", "diary", status=1)
    assert "a letter or a digit" in run("create", "../..", "--from", "todo", status=1)
    run("export", "House move", tmp_path / "move.zip")
    run("delete", "house-move")
    assert "no app named" in run("serve", "house-move", status=1)
    run("import", tmp_path / "move.zip")
    run("restore", "house-move")
    listed = json.loads(run("list", "--json"))
    assert [each["name"] for each in listed] == ["house-move", "house-move-2"]


def test_serve_prints_an_address_that_shows_what_another_process_writes(paths, books):
    command, pipe = [SIDEKIN, "apps", "serve", "books"], subprocess.PIPE
    environment = os.environ | {"SIDEKIN_HOME": str(paths.home)}
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, env=environment, text=True) as serving:
        try:
            address = serving.stdout.readline().strip()
            with httpx2.stream("GET", f"{address}api/events?since=1", trust_env=False) as events:
                add(books, title="Dune")
                assert any("Dune" in line for line in events.iter_lines())
        finally:
            serving.send_signal(signal.SIGINT)
        assert "Traceback" not in serving.communicate(timeout=30)[1]
