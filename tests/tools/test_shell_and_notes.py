"""The shell, the agent's notes, and its edits to its own instructions."""

import json

import pytest

from sidekin.computer import shell
from sidekin.core import events
from tests.support.obedient import tree
from tests.support.waiting import soon


async def test_a_command_asks_every_time_sees_only_the_workspace_and_can_be_undone(agent):
    agent.put("keep.txt", "precious")
    secret = agent.put("~/Documents/diary.txt", "private words")
    before = tree(agent.workspace)
    agent.user.answer = "allowed"
    command = f"rm keep.txt; echo new > made.txt; cat {secret} ../../settings.json; echo end"
    result, _ = await agent.work(
        ("run_command", {"command": command}), ("run_command", {"command": "true"})
    )
    assert [card.grant for card in agent.user.asked] == ["", ""]
    assert command in agent.cards()[0]
    assert result.count("No such file") == 2
    receipt = (await agent.receipts())[0]
    assert {"Deleted keep.txt", "Created made.txt"} < set(receipt.headlines)
    await agent.assistant.receipts.undo(receipt.id)
    assert tree(agent.workspace) == before


async def test_the_card_says_when_there_is_no_sandbox_or_there_is_a_network(agent, monkeypatch):
    await agent.work(("run_command", {"command": "echo \u202ea\x1b[2K", "network": True}))
    (card,) = agent.cards()
    assert "network access" in card
    assert "echo \\u202ea\\x1b[2K" in card
    monkeypatch.setattr(shell.shutil, "which", lambda name: None)
    await agent.work(("run_command", {"command": "touch ran"}))
    (card,) = agent.cards()
    assert "NO SANDBOX" in card
    assert "cannot be undone" in card
    assert not (agent.workspace / "ran").exists()


async def test_stop_everything_ends_a_command_and_keeps_its_receipt(agent):
    agent.user.answer = "allowed"
    agent.script(("run_command", {"command": "touch begun; sleep 600"}))
    await agent.start_task()
    await soon((agent.workspace / "begun").exists)
    await agent.assistant.stop_everything()
    assert (await agent.task()).status == "stopped"
    assert "Created begun" in (await agent.receipts())[0].headlines


async def test_a_command_has_a_time_limit(agent):
    await agent.assistant.change_settings(
        lambda s: s.model_copy(update={"agent": s.agent.model_copy(update={"command_seconds": 1})})
    )
    agent.user.answer = "allowed"
    (result,) = await agent.work(("run_command", {"command": "echo early; sleep 600"}))
    assert result == "It was stopped at its limit of 1 second.\nearly\n"


async def test_todos_and_notes_are_kept_unasked_and_open_the_next_task(agent):
    await agent.chat(("add_todo", {"title": "Renew passport"}))
    await agent.work(
        (
            "save_todo",
            {"title": "renew passport", "status": "waiting", "next_action": "Get photos"},
        ),
        ("update_handoff", {"note": "The form is half filled in", "section": "unfinished"}),
        ("save_mission", {"name": "New Flat", "goal": "Move by June", "findings": "Rents fell"}),
    )
    assert agent.cards() == []
    (todo,) = json.loads((agent.own / "tasks.json").read_text())["tasks"]
    assert (todo["status"], todo["next_action"]) == ("waiting", "Get photos")
    assert (await agent.receipts())[0].headlines == ["Saved the to-do: Renew passport"]
    (mission,) = await agent.assistant.agenda.missions()
    assert (mission.name, mission.goal) == ("new-flat", "Move by June")
    assert "Rents fell" in mission.path.read_text()

    agent.user.new_chat()
    await agent.work()
    brief = agent.server.requests[-1].body["messages"][1]["content"]
    assert "Get photos" in brief
    assert "half filled in" in brief


async def test_the_manual_is_read_by_topic_and_learns(agent):
    _, topic, unknown = await agent.work(
        ("record_fix", {"topic": "errors", "fix": "Use the 2027 form"}),
        ("read_manual", {"topic": "Errors"}),
        ("read_manual", {"topic": "Gardening"}),
    )
    assert "Use the 2027 form" in topic
    assert "## Models" not in topic
    assert "Models" in unknown
    assert "version: 2" in (agent.own / "AGENT.md").read_text()


@pytest.mark.parametrize("file", ["SOUL.md", "USER.md", "FORMAT.md"])
async def test_an_instruction_file_changes_only_once_its_diff_is_approved(agent, file):
    path = agent.own / file
    before = path.read_bytes()
    edit = ("edit_instructions", {"file": file, "new": "Use British spelling"})
    await agent.work(edit)
    assert "+- Use British spelling" in agent.cards()[0]
    assert path.read_bytes() == before
    agent.user.answer = "allowed"
    await agent.work(edit)
    assert "- Use British spelling" in path.read_text()
    assert agent.assistant.files.history(file)[0].path.read_bytes() == before
    await agent.assistant.receipts.undo((await agent.receipts())[0].id)
    assert path.read_bytes() == before


async def test_a_saved_skill_runs_by_name_with_its_arguments(agent):
    agent.user.answer = "allowed"
    skill = {
        "name": "Haiku Maker",
        "description": "Writes: a haiku",
        "instructions": "On $ARGUMENTS.",
    }
    await agent.work(("save_skill", skill))
    assert "/haiku-maker" in agent.cards()[0]
    assert agent.user.seen(events.SettingsChanged)
    agent.put("../skills/haiku-maker/forms/strict.md", "Five, seven, five.")

    agent.user.new_chat()
    read = [("read_skill_file", {"name": name}) for name in ("forms/strict.md", "../../USER.md")]
    agent.script({"action_sets": ["data"]}, read, "Snow.")
    await agent.user.ask("/haiku-maker winter rain")
    first = agent.server.requests[-2].body["messages"][1]["content"]
    assert "On winter rain." in first
    assert "forms/strict.md" in first
    assert "Five, seven" not in first
    inside, outside = agent.results()
    assert inside == "Five, seven, five."
    assert "Identity" not in outside
    assert (await agent.task()).summary == "Snow."


async def test_undoing_a_command_loses_nothing_and_claims_only_what_it_undid(agent):
    agent.user.answer = "allowed"
    agent.put("essay.txt", "old")
    commands = ("echo written meanwhile > essay.txt", "true")
    await agent.work([("run_command", {"command": command}) for command in commands])
    changed, other = await agent.receipts()
    assert (other.headlines, other.can_undo, "Ran true" in changed.headlines) == (
        ["Ran true"],
        False,
        False,
    )
    await agent.assistant.receipts.undo(changed.id)
    assert (agent.workspace / "essay.txt").read_text() == "old"
    (kept,) = agent.scratch_home.trash.glob("files/*/essay.txt")
    assert kept.read_text() == "written meanwhile\n"


@pytest.mark.parametrize(
    ("words", "closed"),
    [
        ("dentist", ["Call the dentist"]),
        ("Ring dentist", ["Call the dentist"]),
        ("Paid the gas bill", ["Pay gas bill"]),
        ("Got the stamps for Gran", ["Buy stamps"]),
        ("bill", []),
        ("Pay phone bill", []),
    ],
)
async def test_loose_words_close_the_one_todo_that_they_fit_and_add_none(agent, words, closed):
    titles = ["Call the dentist", "Pay gas bill", "Pay water bill", "Buy stamps"]
    await agent.chat([("add_todo", {"title": title}) for title in titles])
    await agent.work(("save_todo", {"title": words, "status": "done"}))
    todos = json.loads((agent.own / "tasks.json").read_text())["tasks"]
    assert [todo["title"] for todo in todos] == titles
    assert [todo["title"] for todo in todos if todo["status"] == "done"] == closed
