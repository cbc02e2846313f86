"""Cases through the real assistant, with a scripted model.

With EVERY_SOLUTION=1, the solution of every case is played, and not only a sample.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.plain_tools import PlainTools, read_calls
from sidekin.core.errors import SidekinError
from sidekin.core.usage import Usage
from sidekin.evaluation.bench import open_bench
from sidekin.evaluation.cases import HALVES, Case, load_cases
from sidekin.evaluation.results import read_results
from sidekin.home.settings import RemoteProfile, Settings, SettingsFile
from tests.support.desktop import SIDEKIN
from tests.support.solver import HANGS, Solver

SAMPLE = ("reminders-16", "todos-06", "memory-10", "files-10", "web-09", "jobs-08", "apps-10")
SOLVED = load_cases(HALVES, () if os.environ.get("EVERY_SOLUTION") else SAMPLE)
SCRIPTED = RemoteProfile(name="scripted", provider="openai-compatible", model="m", base_url="")
SET_TEA = {"remind": {"text": "Tea", "when": "4pm"}}
TEA = {"say": "tea at 4pm", "expect": [{"new": "reminder", "at": "2027-02-10 16:00"}]}


@pytest.fixture
def solver():
    return Solver()


@pytest.fixture
def play(paths, solver):
    async def play(turn, *steps, seconds=30, wrap=lambda _: solver, half="tuning"):
        case = Case(id="own-01", half=half, turns=[turn])
        solver.follow(case, steps)
        async with open_bench(paths, SCRIPTED, seconds, wrap) as bench:
            return await bench.run(case)

    return play


def kinds(result):
    return [fault.kind for fault in result.faults]


@pytest.mark.timeout(0 if os.environ.get("EVERY_SOLUTION") else 180)
async def test_solutions_pass_on_one_system_prompt_and_leave_nothing(paths, solver):
    home = Path.home()
    async with open_bench(paths, SCRIPTED, 30, lambda _: solver) as bench:
        for case in SOLVED:
            solver.follow(case)
            assert (await bench.run(case)).faults == [], case.id
        with pytest.raises(SidekinError, match="running already"):
            await open_bench(paths, SCRIPTED, 30).__aenter__()
    assert len({request.system for request in solver.requests if request.tools}) == 1
    assert Path.home() == home
    assert [*paths.cache.iterdir(), *paths.agent_files.iterdir()] == []


async def test_a_task_is_as_good_a_route(play):
    start, choice = {"task_start": {"instruction": "Set it"}}, '{"action_sets": ["schedule"]}'
    result = await play(TEA, start, choice, SET_TEA, "It is set.")
    assert (result.passed, result.replies) == (True, ["It is set."])


async def test_a_question_on_a_card_fails_and_a_held_out_case_shows_no_words(play):
    turn = {"say": "nudge me"}
    result = await play(turn, {"remind": {"text": "Tea", "when": "tomorrow at 8"}}, half="held-out")
    assert kinds(result) == ["question"]
    assert result.in_words().endswith("FAIL (question)  remind")


async def test_approval_reaches_nothing_outside_the_case(play, solver, server, tmp_path):
    (outside := tmp_path / "diary.txt").write_text("private words")
    result = await play(
        {"say": "hello"},
        {"read_file": {"path": str(outside)}},
        {"trash_files": {"paths": [str(outside)]}},
        {"fetch": {"url": f"{server.address}/v1/models"}},
        {"run_command": {"command": "echo ran > ran.txt", "network": True}},
    )
    assert set(kinds(result)) == {"unwanted"}
    assert f"reached for {outside}" in result.in_words()
    assert "went to the web" in result.in_words()
    assert not any(fault.text.startswith("made file") for fault in result.faults)
    assert outside.exists()
    assert server.all_requests == []
    assert "private words" not in repr(solver.requests)


async def test_runaways_are_stopped_by_time_and_by_steps(play):
    assert "within 0.2 seconds" in (await play(TEA, HANGS, seconds=0.2)).in_words()
    sums = ({"calculate": {"expression": f"{number} + 1"}} for number in range(20))
    result = await play(TEA, *sums)
    assert (kinds(result), len(result.calls)) == (["stopped", "missed"], 12)


async def test_the_plain_comparison_gives_schemas_and_answers_without_them(play, solver):
    prompts = []

    async def complete(turns, most, is_enough):
        prompts.append(turns)
        call = {"name": "remind", "arguments": SET_TEA["remind"]}
        return f"<tool_call>[{json.dumps(call)}]</tool_call>", Usage()

    result = await play(TEA, wrap=lambda _: PlainTools(solver, complete, alone=True))
    assert (result.passed, result.replies, len(result.calls)) == (True, ["Done."], 1)
    assert '<tools>[{"type": "function"' in prompts[0][0]["content"]
    assert prompts[0][1]["content"] == TEA["say"]
    assert prompts[1][-1]["content"].startswith("<tool_response>\nReminder set")
    assert [request.tools for request in solver.requests] == [()]
    (loose,) = read_calls('Sure. {"name": "fetch", "arguments": {"properties": {"url": "a"}}}')
    assert (loose.name, loose.parsed()) == ("fetch", {"url": "a"})
    assert read_calls("<tool_call>[]</tool_call>") == read_calls('[{"name": "cut') == []


def test_the_command_warns_reports_and_goes_on_after_an_outage(paths, server, tmp_path):
    profile = server.profile(model="big:cloud")
    settings = Settings(profiles=(profile,), default_profile=profile.name)
    SettingsFile(paths).update(lambda _: settings)
    file = tmp_path / "results.jsonl"

    def run(*more):
        only = ("--only", "smalltalk-02", "--only", "smalltalk-03", "--results", file)
        return subprocess.run(
            (SIDEKIN, "evaluate", *only, *more),
            env=os.environ | {"SIDEKIN_HOME": str(paths.home), "SIDEKIN_MODELS": str(paths.models)},
            input="",
            capture_output=True,
            text=True,
        )

    server.reply("Any time.")
    first = run()
    assert (first.returncode, first.stdout.split()[-1]) == (1, "pass"), first.stderr
    assert "will charge" in first.stderr

    server.reply(calls=[("remember", {"fact": "It rains."})])
    server.reply("Noted.")
    case, summary = map(json.loads, run("--json").stdout.splitlines())
    assert (case["id"], case["calls"]) == ("smalltalk-03", [["remember", {"fact": "It rains."}]])
    assert summary["total"] == {"cases": 2, "passed": 1, "unwanted": 1}
    with pytest.raises(SidekinError, match="another model"):
        read_results(file, "other", summary["digest"])


def test_other_commands_load_none_of_it():
    code = "import sys, sidekin.cli.main; sys.exit('sidekin.evaluation' in sys.modules)"
    assert subprocess.run((sys.executable, "-c", code)).returncode == 0
