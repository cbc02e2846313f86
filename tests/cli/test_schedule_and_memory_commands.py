"""The schedule and memory through the real program, with kills and two copies at once."""

import json
import subprocess
from datetime import datetime, timedelta

import pytest

from sidekin.home.settings import MemoryOptions, SettingsFile
from tests.cli.test_commands import environment, run, run_here, set_up  # noqa: F401
from tests.support.desktop import SIDEKIN
from tests.support.driver import files_holding
from tests.support.fakes import AT_NOON
from tests.support.waiting import until

END = "<!-- PROACTIVE_TASKS_END -->"


@pytest.fixture(autouse=True)
def home(server, paths):
    set_up(server)
    run_here("files", "set", "USER.md", "Timezone", AT_NOON)
    by_keyword = MemoryOptions(search_by_meaning=False)
    SettingsFile(paths).update(lambda now: now.model_copy(update={"memory": by_keyword}))


def write_job(paths, job_id, keys):
    file = paths.agent_files / "PROACTIVE.md"
    block = f"### [DAILY] {job_id}\n```yaml\nid: {job_id}\nfrequency: daily\n{keys}\n```\n"
    file.write_text(file.read_text().replace(END, block + END))


def just_now():
    return f"{datetime.now(AT_NOON) - timedelta(minutes=1):%H:%M}"


def test_occurrences_keep_to_the_wall_clock_and_a_broken_task_is_named(paths):
    run_here("files", "set", "USER.md", "Timezone", "Europe/Berlin")
    write_job(paths, "work", "time: 09:00\nconditions: [weekdays_only]\ninstruction: Go")
    write_job(paths, "bad", "time: teatime\ninstruction: Go")
    done = run("schedule", "list", "--from", "2027-03-26", "--to", "2027-03-29T08:00Z", "--json")
    assert json.loads(done.stdout) == [
        {"id": "work", "title": "work", "at": "2027-03-26T09:00:00+01:00"},
        {"id": "work", "title": "work", "at": "2027-03-29T09:00:00+02:00"},
    ]
    assert "PROACTIVE.md, line" in done.stderr
    assert "not a time" in run_here("schedule", "list", "--from", "soon", status=1).stderr


def test_two_copies_deliver_a_slot_once(server, paths):
    write_job(paths, "water", f"time: {just_now()}\naction: injection\ninstruction: Drink water")
    write_job(paths, "digest", f"time: {just_now()}\ninstruction: Write the digest")
    server.otherwise = "STATUS: completed\nSUMMARY: Your digest."
    command = (SIDEKIN, "schedule", "run-due")
    copies = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    said = "".join(copy.communicate()[0] for copy in copies) + run(*command[1:]).stdout
    assert (said.count("Drink water"), said.count("Your digest.")) == (1, 1)
    assert json.loads(run_here("usage", "--json").stdout)["by_job"][0]["name"] == "digest"


def test_a_run_that_is_killed_is_shown_as_interrupted_and_not_repeated(server, paths):
    write_job(paths, "digest", f"time: {just_now()}\ninstruction: Write the digest")
    server.reply("{}")
    server.reply("STATUS: completed", hold=True)
    killed = subprocess.Popen((SIDEKIN, "schedule", "run-due"))
    until(server.holding.is_set)
    killed.kill()
    killed.wait()
    assert "digest (interrupted)" in run("schedule", "run-due", status=1).stderr
    assert run("schedule", "run-due").stdout == ""
    assert len(server.requests) == 2
    assert "success: false" in (paths.agent_files / "PROACTIVE.md").read_text()


def test_a_reminder_is_set_listed_exported_and_deleted(tmp_path):
    made = run("schedule", "remind", "tomorrow at noon", "Pay", "rent").stdout
    (listed,) = json.loads(run_here("schedule", "list", "--json").stdout)
    assert (listed["title"], listed["id"] in made) == ("Pay rent", True)
    run_here("schedule", "export", str(tmp_path / "all.ics"))
    assert "SUMMARY:Pay rent" in (tmp_path / "all.ics").read_text()
    run_here("schedule", "delete", listed["id"])
    assert run_here("schedule", "list").stdout == ""


def test_memories_are_added_and_searched_a_query_a_line():
    run_here("memory", "add", "My dog is called Biscuit")
    run_here("memory", "add", "--topic", "Garden", "The roses need pruning in March")
    lines = run("memory", "search", "-k", "1", "--json", "-", stdin="dog\n\nrose\n").stdout
    dog, nothing, roses = map(json.loads, lines.splitlines())
    assert set(dog[0]) == {"id", "text", "source", "when"}
    assert (dog[0]["source"], nothing, roses[0]["source"]) == ("MEMORY.md", [], "memory/garden.md")


def test_a_private_question_leaves_nothing(server, paths):
    server.reply("A quokka is a marsupial.")
    assert "marsupial" in run("ask", "--private", "What is a quokka?").stdout
    assert files_holding(paths.home, "quokka") == []


def test_a_phrase_is_forgotten_only_on_a_yes_and_a_memory_by_its_id(server, paths):
    server.otherwise = "Zorblax it is."
    run("ask", "I work at Zorblax")
    run_here("memory", "add", "Zorblax pays monthly")
    run_here("memory", "add", "My dog is called Biscuit")
    assert "Zorblax pays monthly" in run("memory", "forget", "zorblax", status=1).stdout
    run("memory", "forget", "--yes", "--everywhere", "zorblax")
    assert files_holding(paths.home, "Zorblax") == []
    (dog,) = json.loads(run_here("memory", "list", "--json").stdout)
    run_here("memory", "forget", dog["id"])
    assert files_holding(paths.home, "Biscuit") == []
    assert "gone already" in run_here("memory", "forget", dog["id"], status=1).stderr
