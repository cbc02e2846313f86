"""Forgetting beside work in flight, other copies, kills, Undo, imports and the user's own files."""

import asyncio
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from sidekin.agent.scope import Scope
from sidekin.assistant import Assistant
from sidekin.core.actions import Effect, Result
from sidekin.core.errors import SidekinError
from sidekin.core.events import CardChanged, MemoryChanged, MessagesRemoved
from sidekin.core.tools import tool
from sidekin.home.paths import Paths
from sidekin.upkeep.forgetting import gate, sweep
from sidekin.upkeep.profiles import ModelChoice
from tests.support.diary import Diary
from tests.support.obedient import tree
from tests.support.skill_files import write_tree, write_zip
from tests.support.traces import MARKER, names, places_holding
from tests.support.waiting import soon

FACT = f"I bank with {MARKER}"


async def forget(agent, phrase=MARKER, *, everywhere=True):
    return await agent.assistant.forgetting.forget(phrase, everywhere=everywhere)


async def memory_id(agent, text):
    passages = await agent.assistant.index.browse(("memory",))
    return next(each.id for each in passages if each.text == text)


@pytest.mark.parametrize("work", ["reply", "job", "consolidation"])
async def test_a_forgotten_fact_does_not_return_from_work_in_flight(
    agent, server, clock, paths, work
):
    diary = Diary(agent, clock)
    await agent.chat(("remember", {"fact": FACT}), say=f"{FACT}, and have done for years.")
    if work == "job":
        diary.write_job("brief")
        agent.script({"action_sets": ["notes"]}, ("memory_search", {"query": "bank"}))
    server.reply(f"Noted: {FACT}", calls=[("remember", {"fact": f"{FACT} still"})], hold=True)
    if work == "reply":
        await agent.user.send("Where do I bank?")
    else:
        await diary.look()
        clock.advance(**{"hours": 1} if work == "job" else {"hours": 18})
        await agent.assistant.scheduler.step()
    await soon(server.holding.is_set)
    assert MARKER in json.dumps(server.requests[-1].body)

    await forget(agent)

    server.release()
    server.requests.clear()
    server.otherwise = "Done."
    await diary.look()
    await agent.user.ask("Where do I bank?")
    assert await agent.assistant.index.search(MARKER) == []
    assert places_holding(paths.home) == []
    assert MARKER not in agent.sent()


async def test_a_task_that_waits_for_an_answer_about_it_is_stopped(agent, paths):
    plan = ("task_plan", {"requirements": ["Pay"], "steps": [f"Ring {MARKER}"]})
    agent.script(plan, ("ask_user", {"question": "Which account?"}))
    await agent.start_task(f"Pay in at {MARKER}", "complex")
    await agent.assistant.chat.wait()
    assert (await agent.task()).status == "question"
    await forget(agent)
    assert (await agent.task()).status == "stopped"
    assert places_holding(paths.home) == []


async def test_it_is_refused_while_another_copy_has_a_run(agent, server, start, monkeypatch):
    monkeypatch.setattr(gate, "PATIENCE_SECONDS", 0.1)
    await agent.chat(("remember", {"fact": FACT}))
    server.reply(FACT, hold=True)
    await agent.user.send("Where do I bank?")
    other = (await start()).assistant
    with pytest.raises(SidekinError, match="still running in another copy"):
        await other.forgetting.forget(MARKER, everywhere=True)
    assert FACT in (agent.own / "MEMORY.md").read_text()

    monkeypatch.setattr(gate, "PATIENCE_SECONDS", 30)
    (begun := other.paths.locks / "forgetting.begun").unlink()
    waiting = asyncio.create_task(other.forgetting.forget(MARKER, everywhere=True))
    await soon(begun.exists)
    agent.user.new_chat()
    with pytest.raises(SidekinError, match="is forgetting something"):
        await agent.user.send("Hello")
    server.release()
    await waiting
    await agent.assistant.chat.wait()
    assert places_holding(other.paths.home) == []
    assert await agent.chat() == []


async def test_a_tool_has_it_forgotten_once_its_own_run_has_ended(start, server, paths):
    @tool(Effect.READS)
    async def erase(scope: Scope, phrase: str) -> Result:
        """Forget."""
        forgetting = user.assistant.forgetting
        work = partial(forgetting.forget, phrase, everywhere=True)
        forgetting.after_run(scope.run.transcript.id, work)
        return Result("Soon.")

    user = await start(server.profile(), tools=(erase,))
    server.reply(calls=[("erase", {"phrase": MARKER})])
    server.reply(f"{MARKER} will be forgotten.")
    await user.ask(f"Forget {MARKER}")
    await user.assistant.forgetting.wait()
    assert "Old chats (2)" in (await user.notices())[-1]
    assert places_holding(paths.home) == []


async def test_calls_keep_their_results_and_no_amount_is_left_around_the_hole(agent, server):
    agent.put("pay.txt", "85,417")
    server.reply(reasoning="Look.", calls=[("read_file", {"path": "pay.txt", "search": "salary"})])
    server.reply("Noted.")
    await agent.user.ask("The sum of 85,417 pounds is what they pay me each year as a salary. Yes.")
    server.reply("They earn 85,417.")
    await agent.user.chat.compact(agent.user.id)
    await agent.user.chat.wait()

    await forget(agent, "salary")

    await agent.chat()
    sent = server.requests[-1].body["messages"]
    assert [each["role"] for each in sent[1:]] == ["user", "assistant", "tool", "assistant", "user"]
    assert sent[2]["tool_calls"][0]["id"] == sent[3]["tool_call_id"]
    assert places_holding(agent.assistant.paths.home, "85,417") == [
        "agent_file_system/workspace/pay.txt"
    ]
    assert agent.user.seen(MessagesRemoved)[-1].message_ids == (1,)
    assert agent.user.seen(MemoryChanged)


async def test_one_memory_goes_with_its_copies_but_not_its_neighbours(agent, paths):
    other = f"{FACT} in Leeds only on Fridays"
    await agent.chat(("remember", {"fact": FACT}), say=f"Remember that {FACT}")
    files = agent.assistant.files
    text = files.read("MEMORY.md")
    added = (
        f"[2027-01-01 08:00:00] [fact] {other}\n[2027-01-01 08:00:00] [fact] {MARKER} is a bird\n"
    )
    files.write("MEMORY.md", text.text + added, text.revision)
    await agent.chat(("memory_search", {"query": "bank"}), say="Where do I bank?")
    id = await memory_id(agent, FACT)
    found = await agent.assistant.forgetting.find_passage(id)
    assert {"Memories", "Earlier versions of files"} < names(found.places)

    await agent.assistant.forgetting.forget_passage(id)

    texts = {each.text for each in await agent.assistant.index.search(MARKER)}
    assert texts == {other, f"{MARKER} is a bird"}
    assert places_holding(paths.revisions) == []
    assert ("user", f"Remember that {FACT}") in await agent.user.said()
    await agent.chat()
    assert MARKER not in json.dumps(agent.server.requests[-1].body)
    with pytest.raises(SidekinError, match="has that id"):
        await agent.assistant.forgetting.forget_passage(id)


@pytest.mark.parametrize("kind", ["said", "task", "job", "profile", "source", "daily"])
async def test_any_search_result_can_be_forgotten_by_its_id(agent, clock, kind):
    Diary(agent, clock).write_job("brief", f"Ask about {MARKER}. Be brief.")
    agent.put("../memory/sources/letter.txt", f"Dear all,\n\n{FACT}\nas **ever**.\n\nYours\n")
    with (agent.own / "USER.md").open("a") as profile:
        profile.write(f"\n- {FACT} too\n")
    await agent.work(say=f"Write to {MARKER} today")
    index = agent.assistant.index
    (passage,) = await index.search(MARKER, kinds=(kind,))
    await agent.assistant.forgetting.forget_passage(passage.id)
    assert await index.search(MARKER, kinds=(kind,)) == []
    assert await index.search(MARKER)


async def test_undo_that_lost_its_copy_says_so_and_other_undo_still_works(agent):
    agent.user.answer = "allowed"
    plan, other = agent.put("plan.txt", FACT), agent.put("other.txt", "Old")
    for name in ("plan.txt", "other.txt"):
        await agent.chat(
            ("read_file", {"path": name}), ("write_file", {"path": name, "content": "New"})
        )
    await agent.chat(("remind", {"text": FACT, "when": "tomorrow at 17:00"}))
    await agent.work(("change_reminder", {"reminder": FACT, "cancel": True}), say="Cancel")
    lost, kept, *_, cancelled = await agent.receipts()

    await forget(agent, everywhere=False)

    with pytest.raises(SidekinError, match=r"no longer be undone.*forgotten"):
        await agent.assistant.receipts.undo(lost.id)
    await agent.assistant.receipts.undo(kept.id)
    assert (plan.read_text(), other.read_text()) == ("New", "Old")
    shown = [e.card for e in agent.user.seen(CardChanged) if e.card.id == cancelled.id][-1]
    assert not shown.can_undo
    assert "no longer be undone" in shown.lines[-1]


async def test_neither_a_restored_version_nor_a_second_import_brings_it_back(agent, tmp_path):
    theirs = {
        "agent_file_system/SOUL.md": f"## Tone\n- Never mention {MARKER}\n- Be brief\n",
        "agent_file_system/MEMORY.md": f"[2026-05-01 08:00:00] [fact] {FACT}\n",
        "agent_file_system/CONVERSATION_HISTORY.md": f"[2026/05/01 08:00:00] [user]: {FACT}\n",
        f"agent_file_system/{MARKER}.md": "The number is 85,417.\n",
    }
    agent.put(f"../memory/{MARKER}.md", "Mine.\n")
    assistant, folder = agent.assistant, write_tree(tmp_path / "theirs", theirs)
    await assistant.transfer.bring_in(folder)
    await assistant.editing.restore("SOUL.md", None)

    await forget(agent)

    await assistant.editing.restore("SOUL.md", (await assistant.editing.history("SOUL.md"))[0])
    assert "Be brief" in (agent.own / "SOUL.md").read_text()
    write_tree(folder, {"agent_file_system/tea.md": "Green.\n"})
    await assistant.transfer.bring_in(folder)
    assert (agent.own / "memory/tea.md").exists()
    assert places_holding(assistant.paths.home) == []


async def test_a_withheld_turn_stays_out_of_search_in_an_exported_home(agent, tmp_path):
    await agent.chat(say=FACT)
    await forget(agent, everywhere=False)
    await agent.assistant.transfer.export(tmp_path / "export.zip")
    elsewhere = Assistant(Paths(tmp_path / "elsewhere", tmp_path / "models"))
    try:
        await elsewhere.transfer.bring_in(tmp_path / "export.zip")
        assert FACT in elsewhere.files.read("CONVERSATION_HISTORY.md").text
        assert await elsewhere.index.search(MARKER) == []
    finally:
        await elsewhere.close()


async def test_the_users_own_documents_are_listed_and_left_alone(agent, tmp_path):
    for name in ("letter.docx", "letter.pdf", "clean.pdf"):
        content = "Nothing." if name == "clean.pdf" else f"{FACT}."
        await agent.chat(("write_file", {"path": name, "content": content}))
    agent.put("notes.txt", FACT.encode("utf-16"))
    agent.put(f"{MARKER}/figures.csv", "1,2")
    agent.put("broken.zip", b"PK\3\4 and no more")
    write_zip(agent.workspace / "old.zip", {"a.txt": FACT})
    outside = write_tree(tmp_path / "outside", {"diary.md": FACT})
    (agent.workspace / "tmp/link").symlink_to(outside)
    (agent.own / "memory/diary.md").symlink_to(outside / "diary.md")
    (agent.own / "linked").symlink_to(outside)
    agent.assistant.paths.backups.rmdir()
    agent.assistant.paths.backups.symlink_to(outside)
    before = tree(agent.workspace)

    done = await forget(agent)

    inside = (f"{MARKER}/figures.csv", "letter.docx", "letter.pdf", "notes.txt", "old.zip")
    linked = (f"{folder}/diary.md" for folder in ("backups", "linked", "memory"))
    assert done.documents == (*linked, *(f"workspace/{name}" for name in inside))
    assert done.missed == ("workspace/broken.zip: It is damaged, or has a password.",)
    assert tree(agent.workspace) == before
    assert (outside / "diary.md").read_text() == FACT
    assert "letter.pdf" in str(done)
    assert MARKER not in done.summary
    assert (await agent.assistant.forgetting.find("parent")).documents == ()


@pytest.mark.parametrize("name", ["Ada", MARKER])
async def test_a_database_in_the_workspace_is_listed(agent, name):
    with closing(sqlite3.connect(agent.workspace / "guests.db")) as guests, guests:
        guests.execute("CREATE TABLE guests (body TEXT)")
        guests.execute("INSERT INTO guests VALUES (?)", (json.dumps({"name": name}),))
    assert (await forget(agent, name)).documents == ("workspace/guests.db",)


async def test_a_provider_is_named_only_once_something_was_sent_to_it(agent, server):
    async def outside():
        return " ".join((await agent.assistant.forgetting.find(MARKER)).unreachable)

    await agent.chat(say=FACT)
    assert "exports" in await outside()
    assert "Test" not in await outside()
    # A server on this computer passes such a model's requests on.
    relayed = server.profile(name="Relay", model="large:cloud")
    await agent.assistant.profiles.save(ModelChoice(relayed))
    await agent.user.chat.switch_profile(agent.user.id, "Relay", agreed=True)
    await agent.chat()
    assert "sent to Relay (127.0.0.1)" in await outside()


async def test_a_table_that_it_has_never_heard_of_and_free_pages_are_covered(agent, paths):
    with closing(sqlite3.connect(paths.database, isolation_level=None)) as database:
        database.execute("PRAGMA secure_delete = OFF")
        database.execute("CREATE TABLE later (id TEXT, body TEXT)")
        rows = [("a", json.dumps({"deep": [FACT]})), ("b", "Tea"), ("c", FACT * 9000)]
        database.executemany("INSERT INTO later VALUES (?, ?)", rows)
        database.execute("DELETE FROM later WHERE id = 'c'")
        await forget(agent)
        assert database.execute("SELECT id FROM later").fetchall() == [("b",)]
    assert places_holding(paths.home) == []


async def test_a_file_that_cannot_be_written_is_named_and_holds_up_no_other(agent, monkeypatch):
    def write(path, data, write=sweep.write_atomically):
        if path.name == "HANDOFF.md":
            raise OSError(28, "No space left on device")
        write(path, data)

    for name in ("HANDOFF.md", "SOUL.md"):
        agent.put(f"../{name}", f"- {FACT}\n")
    monkeypatch.setattr(sweep, "write_atomically", write)
    assert (await forget(agent)).missed == ("HANDOFF.md: No space left on device.",)
    assert places_holding(agent.own) == ["HANDOFF.md"]


KILLED = """
import asyncio, os, pathlib, sys
from sidekin.assistant import Assistant
from sidekin.home.paths import Paths

def replace(draft, path, replace=pathlib.Path.replace):
    if sys.argv[2] in str(path):
        os._exit(9)
    replace(draft, path)

async def main():
    assistant = Assistant(Paths.from_environment())
    pathlib.Path.replace = replace
    await assistant.forgetting.forget_passage(sys.argv[1], everywhere=True)

asyncio.run(main())
"""


async def test_after_a_kill_the_home_is_whole_and_a_second_try_finishes(agent, paths, clock):
    await agent.chat(("remember", {"fact": FACT}), ("remember", {"fact": "I keep bees"}), say=FACT)
    memories = (agent.own / "MEMORY.md").read_bytes()
    await agent.assistant.reset()
    (agent.own / "MEMORY.md").write_bytes(memories)
    await agent.chat(say=FACT)
    id = await memory_id(agent, FACT)
    environment = os.environ | {
        "SIDEKIN_HOME": str(paths.home),
        "SIDEKIN_MODELS": str(paths.models),
    }

    for moment in (".zip", "MEMORY.md"):
        command = [sys.executable, "-c", KILLED, id, moment]
        killed = await asyncio.to_thread(subprocess.run, command, env=environment, timeout=60)
        assert killed.returncode == 9
        assert (agent.own / "MEMORY.md").read_bytes() == memories
        assert await agent.chat() == []

    await agent.assistant.forgetting.forget_passage(id, everywhere=True)
    assert places_holding(paths.home) == []
    assert "I keep bees" in (agent.own / "MEMORY.md").read_text()


async def test_no_receipt_offers_to_undo_what_was_forgotten(agent):
    await agent.chat(("remember", {"fact": "I keep bees"}))
    await agent.chat(("remember", {"fact": FACT}))
    await agent.chat(("remind", {"text": FACT, "when": "tomorrow at 17:00"}))
    await agent.chat(("remind", {"text": FACT, "when": "every day at 17:00"}))
    await agent.chat(("add_todo", {"title": FACT}))
    assert len(await agent.assistant.receipts.undoable()) == 5

    await forget(agent, everywhere=False)

    offered = await agent.assistant.receipts.undoable()
    assert [each.lines for each in offered] == [("Remembered: I keep bees",)]
