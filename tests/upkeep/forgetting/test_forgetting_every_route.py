"""A marker word is planted by every route that the product has, and then forgotten."""

import io
import json
import logging
import zipfile

import pytest

from sidekin.agent.attachments import make_attachment
from sidekin.agent.drafts import Draft
from sidekin.context import engine
from sidekin.home import logs
from sidekin.home.settings import LocalProfile
from sidekin.upkeep.unsaved import Unsaved
from tests.support.diary import Diary
from tests.support.skill_files import write_tree
from tests.support.traces import MARKER, names, places_holding

FACT = f"My {MARKER} account holds 85,417 pounds"
OLD_LOGS = ("EVENT", "archive/", "CONVERSATION_HISTORY.md", "TASK_HISTORY.md")


def word_file(text):
    import docx

    document, data = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(data)
    return data.getvalue()


async def plant_in_chats(agent, server):
    user = agent.user
    server.reply(f"So {MARKER.upper()} it is.", reasoning=f"They said {MARKER.lower()}.")
    await user.ask(FACT, make_attachment(f"{MARKER}.docx", word_file(FACT)))
    await agent.chat(("remember", {"fact": FACT}), ("remember", {"fact": "I keep bees"}))
    await agent.chat(("memory_search", {"query": MARKER}))
    await agent.chat(("remind", {"text": f"Close {MARKER}", "when": "tomorrow at 17:00"}))
    await agent.chat(("add_todo", {"title": f"Ring {MARKER}"}), ("add_todo", {"title": "Buy jam"}))
    await agent.chat(("write_file", {"path": "plan.txt", "content": FACT}))
    await agent.chat(("write_file", {"path": "plan.txt", "content": "Nothing."}))
    await agent.chat(("write_file", {"path": f"{MARKER}.txt", "content": "85,417"}))
    (agent.workspace / f"{MARKER}.txt").unlink()
    server.reply(f"They talked of {MARKER}.")
    await user.chat.compact(user.id)
    await user.chat.wait()


async def plant_in_tasks(agent):
    await agent.work(
        ("update_handoff", {"note": FACT}),
        ("save_mission", {"name": f"{MARKER} move", "goal": "Move 85,417 pounds"}),
        ("edit_instructions", {"file": "USER.md", "new": FACT}),
        ("edit_instructions", {"file": "USER.md", "new": "Likes jam"}),
        ("save_skill", {"name": "bank", "description": FACT, "instructions": f"Open {MARKER}."}),
        say=f"Look after {MARKER}",
    )
    agent.script(("write_file", {"path": "tmp/draft.txt", "content": FACT}))
    agent.server.fail(400, f"No {MARKER} here")
    await agent.start_task(f"Draft a note on {MARKER}")
    await agent.assistant.chat.wait()
    agent.put(f"../../backups/tasks/{(await agent.task()).id}/draft.txt", FACT.encode("utf-16"))


async def plant_in_jobs(diary):
    diary.write_job(f"{MARKER.lower()}_check", "Check the account.")
    diary.write_job("brief", time="10:05")
    diary.script_run(summary="It holds 85,417 pounds.")
    diary.script_run(summary=f"{FACT}.")
    await diary.wake_at("2027-01-04T10:06")


async def plant_in_backups(agent, tmp_path, start):
    assistant = agent.assistant
    theirs = {
        "agent_file_system/SOUL.md": f"## Tone\n- Never mention {MARKER}\n",
        "agent_file_system/MEMORY.md": f"[2026-05-01 08:00:00] [fact] Banks with {MARKER}\n",
        f"agent_file_system/{MARKER.lower()}.md": "The number is 85,417.\n",
    }
    await assistant.transfer.bring_in(write_tree(tmp_path / "theirs", theirs))
    # A chat that comes back from an export puts the whole database into a backup.
    await agent.chat(say="A chat to bring back")
    await assistant.transfer.export(tmp_path / "export.zip")
    await assistant.conversations.delete(agent.user.id)
    await assistant.transfer.bring_in(tmp_path / "export.zip")
    with zipfile.ZipFile(
        assistant.paths.backups / "nested.zip", "w", zipfile.ZIP_DEFLATED
    ) as outer:
        outer.write(tmp_path / "export.zip", "export.zip")
    emptied = (*agent.own.glob("*.*"), *agent.own.glob("memory/**/*.md"))
    files = {path: path.read_bytes() for path in emptied}
    await assistant.reset()
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


@pytest.fixture
async def planted(agent, server, clock, tmp_path, start, monkeypatch):
    agent.user.answer = "allowed"
    diary = Diary(agent, clock)
    await plant_in_chats(agent, server)
    agent.first_chat = agent.user.id
    monkeypatch.setattr(logs, "ROTATE_AT_BYTES", 1000)
    await plant_in_tasks(agent)
    monkeypatch.setattr(logs, "ROTATE_AT_BYTES", 2**20)
    await plant_in_jobs(diary)
    agent.user.new_chat()
    await agent.chat(say=f"What does my {MARKER} account hold?")
    agent.user.new_chat()
    await plant_in_backups(agent, tmp_path, start)
    logging.getLogger("sidekin.tests").warning("A file called %s cannot be read", MARKER)
    base = (agent.own / "AGENTS.md").read_text()
    await agent.assistant.editing.keep_unsaved("AGENTS.md", Unsaved(base, f"{base}- {FACT}\n"))
    agent.assistant.editing.close()
    await agent.assistant.index.settle()
    return agent


async def use_everything(agent, clock):
    """Returns all that the model was sent meanwhile."""
    agent.server.requests.clear()
    agent.server.otherwise = "Done."
    for chat in await agent.assistant.conversations.search():
        agent.user.id = chat.id
        assert (await agent.user.ask("What does my account hold, in pounds?")).text == "Done."
    agent.user.id = agent.first_chat
    await agent.chat(("memory_search", {"query": "account pounds"}), ("memory_search", {}))
    await agent.work(("list_todos", {}), ("list_schedule", {"days": 7}))
    await agent.user.chat.compact(agent.user.id)
    await agent.user.chat.wait()
    diary = Diary(agent, clock)
    diary.set_user(timezone="UTC", proactivity="High")
    await diary.wake_at("2027-01-05T10:06")
    sent = agent.sent().lower()
    assert all(
        each in sent for each in ("i keep bees", "buy jam", "write the brief", "suggestions")
    )
    return sent


async def test_after_forgetting_everywhere_no_byte_of_the_home_holds_it(planted, paths, clock):
    before = " ".join(places_holding(paths.home))
    for place in (
        *("sidekin.db", "cache/index.db", "logs/sidekin.log", "unsaved/", "imports.json"),
        *("revisions/USER.md", "undo/bytes", "undo/sets", "backups/tasks", "archive/EVENT"),
        *(".zip!sidekin.db", ".zip!MEMORY.md", "nested.zip!export.zip!", "backups/reset-"),
        *("memory/daily", "memory/zebrafinch.md", "missions/zebrafinch", "skills/bank"),
        *("tasks.json", "PROACTIVE.md", "HANDOFF.md", "TASK_HISTORY.md", "workspace/tmp"),
    ):
        assert place in before, before
    found = await planted.assistant.forgetting.find(MARKER)
    assert " ".join(places_holding(paths.home)) == before
    assert {"Memories", "Backups", "Attachments", "Summaries of chats"} < names(found.places)
    assert {"Old chats", "The log of events", "The log of tasks"} < names(found.old)

    done = await planted.assistant.forgetting.forget(MARKER.lower(), everywhere=True)

    assert places_holding(paths.home) == []
    assert (done.old, done.documents, done.missed) == ((), (), ())
    assert MARKER.lower() not in str(done).lower()
    assert not (await planted.assistant.forgetting.find(MARKER)).is_found
    assert MARKER.lower() not in await use_everything(planted, clock)
    assert places_holding(paths.home) == []


async def test_by_default_old_chats_keep_it_but_it_never_comes_back(planted, paths, clock, start):
    done = await planted.assistant.forgetting.forget(MARKER, everywhere=False)

    assert "Old chats" in names(done.old)
    planted.user.id = planted.first_chat
    assert ("user", FACT) in await planted.user.said()
    assert FACT in (planted.own / "CONVERSATION_HISTORY.md").read_text()
    assert MARKER.lower() not in await use_everything(planted, clock)
    await planted.assistant.close()
    for index in paths.cache.glob("index.db*"):  # It is built again from the logs.
        index.unlink()
    restarted = (await start()).assistant
    assert await restarted.index.search(MARKER) == []
    for place in places_holding(paths.home):
        inside = place.removeprefix("agent_file_system/")
        assert place.startswith("sidekin.db") or inside.startswith(OLD_LOGS)
        assert "UNPROCESSED" not in place

    await restarted.forgetting.forget(MARKER, everywhere=True)
    assert places_holding(paths.home) == []


async def test_forgetting_sidekins_own_words_leaves_a_working_home(planted, paths, clock):
    assistant = planted.assistant
    chats = len(await assistant.conversations.search())
    stamps = [entry.when for entry in logs.read_entries(assistant.files.read("EVENT.md").text)]
    checked = await assistant.doctor.examine()

    for word in ("user", "memory", "id", "2027", "text", "complete", "fact", "daily", "task"):
        assert not (await assistant.forgetting.forget(word, everywhere=True)).missed

    assert len(await assistant.conversations.search()) == chats
    events = logs.read_entries(assistant.files.read("EVENT.md").text)
    assert [entry.when for entry in events] == stamps
    assert "user message" in {entry.kind for entry in events}
    assert FACT in assistant.files.read("MEMORY.md").text
    assert (planted.own / "memory/daily/2027-01-04.md").read_text().startswith("# Monday 4 Jan")
    assert f"2027-01-04: {FACT}" in assistant.files.read("HANDOFF.md").text
    assert len(json.loads(assistant.files.read("tasks.json").text)["tasks"]) == 2
    assert await assistant.doctor.examine() == checked
    assert FACT.lower() in await use_everything(planted, clock)


@pytest.mark.parametrize("by_another_copy", [False, True])
async def test_a_local_models_saved_and_live_state_go(
    start, small_model, paths, monkeypatch, by_another_copy
):
    from llama_cpp import Llama

    monkeypatch.setattr(engine, "LONGEST_REPLY", 4)
    user = await start(LocalProfile(name="Small", path=str(small_model), context_tokens=2048))
    vocabulary = Llama(str(small_model), vocab_only=True, verbose=False)

    def saved():
        states = (json.loads(path.read_bytes())["tokens"] for path in paths.cache.glob("*.json"))
        return b"".join(map(vocabulary.detokenize, states)).decode()

    for _ in range(2):  # The first chat is saved when the second begins, which stays in memory.
        user.new_chat()
        await user.ask(f"{FACT}. " * 8)
    assert MARKER in saved()

    forgetter = (await start() if by_another_copy else user).assistant
    await forgetter.forgetting.forget(MARKER, everywhere=True)
    assert saved() == ""
    await user.chat.drafts.update(Draft("another", "Hello."))
    await user.chat.drafts._reading
    assert (await user.ask("Say hello.")).text
    await user.assistant.set_paused(True)

    assert "Sidekin" in saved()
    assert MARKER not in saved()
    assert places_holding(paths.home) == []
    vocabulary.close()
