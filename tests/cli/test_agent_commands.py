"""Approvals, Undo and tasks through the real program, and a task killed in mid-step."""

import json
import os
import pty
import subprocess

import pytest

from tests.cli.test_commands import environment, run, run_here, set_up  # noqa: F401
from tests.support.desktop import SIDEKIN
from tests.support.scratch_home import use_scratch_home
from tests.support.waiting import until


@pytest.fixture
def home(tmp_path, monkeypatch, server):
    set_up(server)
    return use_scratch_home(tmp_path / "user", monkeypatch).path


def in_terminal(*words, typing):
    """The running program, with those lines typed ahead."""
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typing.encode())
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    process = subprocess.Popen((SIDEKIN, *words), stdin=terminal, **output)
    os.close(terminal)
    return process, keyboard


def test_no_terminal_means_no_and_a_terminal_is_asked(server, home):
    calls = [("write_file", {"path": "~/Documents/a.txt", "content": "new words"})]
    server.otherwise = "Done."
    server.reply(calls=calls)
    assert "no terminal to ask: Create ~/Documents/a.txt" in run("ask", "Write", stdin="y\n").stderr
    assert not (home / "Documents").exists()

    server.reply(calls=calls)
    server.reply(calls=[("list_files", {"folder": "~/Documents"})])
    process, keyboard = in_terminal("ask", "Write", typing="y\na\n")
    said = process.communicate()[0]
    os.close(keyboard)
    assert "+new words" in said
    assert "Created ~/Documents/a.txt (sidekin undo " in said
    assert json.loads(run_here("grants", "--json").stdout) == [
        {"kind": "folder", "subject": str(home / "Documents")}
    ]
    run_here("grants", "--revoke", "~/Documents")
    assert run_here("grants").stdout == ""
    assert run("undo").stdout == "Undone: Created ~/Documents/a.txt\n"
    assert not (home / "Documents").exists()
    assert "nothing to undo" in run_here("undo", status=1).stderr


def test_a_task_is_followed_to_its_report_and_then_accepted(server, home):
    server.reply(calls=[("task_start", {"instruction": "Plan a trip", "mode": "complex"})])
    server.reply("{}")
    server.reply(calls=[("read_file", {"path": "missing.txt"})])
    server.reply("Go to Porto.")
    done = run("ask", "Plan a trip")
    assert done.stdout == "Go to Porto.\n"
    (task,) = json.loads(run_here("tasks", "list", "--json").stdout)
    assert f"sidekin tasks accept {task['id'][:8]}" in done.stderr
    run("tasks", "accept", task["id"][:8])
    assert "completed" in run_here("tasks", "list").stdout
    assert "no action set" in run("tasks", "start", "--action-set", "x", "Go", status=1).stderr


def test_a_killed_task_resumes_without_repeating_a_side_effect(server, home, paths):
    log = paths.workspace / "log.txt"
    log.write_text("")
    calls = [
        ("edit_file", {"path": "log.txt", "old": "", "new": "first\n"}),
        ("run_command", {"command": "echo second >> log.txt; sleep 600"}),
        ("edit_file", {"path": "log.txt", "old": "", "new": "third\n"}),
    ]
    server.reply(calls=calls)
    words = ("tasks", "start", "--skill", "", "--action-set", "files", "Log")
    process, keyboard = in_terminal(*words, typing="y\n")
    until(lambda: "second" in log.read_text())
    process.kill()
    process.communicate()
    os.close(keyboard)

    server.reply(calls=calls)  # The model has forgotten, and asks for it all again.
    server.reply("Logged.")
    (task,) = json.loads(run_here("tasks", "list", "--json").stdout)
    assert run("tasks", "resume", task["id"]).stdout == "Logged.\n"
    assert log.read_text() == "first\nsecond\nthird\n"
    assert "may or may not have taken effect" in str(server.requests[1].body)
    assert "in the middle of a step" in run_here("undo", "--list").stdout
