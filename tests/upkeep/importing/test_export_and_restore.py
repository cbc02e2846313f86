"""An export restores a whole home, merges into one in use, and carries nothing dangerous."""

import json
import sqlite3
import stat
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from sidekin.assistant import Assistant
from sidekin.core.actions import Grant, Source
from sidekin.core.cards import Approval, Receipt, Task
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Attachment
from sidekin.home.paths import Paths
from sidekin.home.secrets import Secrets
from sidekin.home.settings import LocalProfile
from sidekin.store import database
from sidekin.store.cards import CardStore
from sidekin.store.marks import Marks
from sidekin.upkeep.importing import database as merging
from sidekin.upkeep.profiles import ModelChoice
from tests.support.driver import Driver
from tests.support.imports import JOBS, KEY, Home, snapshot, told
from tests.support.skill_files import skill_text, write_tree, write_zip


@pytest.fixture
async def other(tmp_path, clock, agent):
    """A second home on the same computer, and so with the same keyring."""
    secrets = Secrets(lambda: agent.user.keyring)
    assistant = Assistant(
        Paths(tmp_path / "new", tmp_path / "models-2"), clock=clock, secrets=secrets
    )
    yield Home(assistant, tmp_path)
    await assistant.close()


@pytest.fixture
def move(agent, other, tmp_path):
    async def move():
        exported = await agent.assistant.transfer.export(tmp_path / "home.zip")
        return await other.transfer.bring_in(exported.path)

    return move


def opened(assistant):
    return closing(database.Database(assistant.paths.database))


async def messages(assistant, chat_id):
    return (await assistant.conversations.open(chat_id)).messages


async def test_a_fresh_home_gets_every_file_byte_for_byte(agent, other, move):
    await agent.chat(("write_file", {"path": "plan.txt", "content": "Sail"}))
    files = agent.assistant.files
    files.write("AGENTS.md", "- Mine\n", files.read("AGENTS.md").revision)
    files.path("SOUL.md").write_bytes("Très calme\r\n".encode("utf-16"))
    files.path("TASKS.md").write_bytes(b"")
    files.path("HANDOFF.md").write_bytes(b"Caf\xe9")
    files.path("workspace/empty").mkdir()
    write_tree(
        agent.own,
        {
            "AGENT.md": "## Errors\n- Learned: retry\n",
            "memory/boats.md": "Ketch\r\n",
            "archive/EVENT-1.md": "old",
            "skills/My Knots/SKILL.md": skill_text("knots"),
            "skills/broken/SKILL.md": "mend me",
            "workspace/.hidden/10:30 ノート.txt": "kept",
            "workspace/run.sh": "true",
        },
    )
    files.path("workspace/run.sh").chmod(0o755)
    await move()
    for folder in ("agent_file_system", "revisions"):
        assert snapshot(other.paths.home / folder) == snapshot(agent.own.parent / folder)
    assert other.path("workspace/run.sh").stat().st_mode & stat.S_IXUSR
    restored = other.state()
    assert not (await move()).changes_anything
    assert other.state() == restored


async def test_chats_come_with_cards_attachments_and_marks_but_no_undo(agent, other, move):
    agent.script(("write_file", {"path": "plan.txt", "content": "Sail"}), "Done.")
    await agent.user.ask("Plan it", Attachment("a.txt", "text/plain", b"tide", "tide"))
    with opened(agent.assistant) as old:
        Marks(old).add("HANDOFF.md", "", "Planted", [Source("a page", False)])
    await move()
    before = await messages(agent.assistant, agent.user.id)
    after = await messages(other.assistant, agent.user.id)
    assert [replace(m, card=None) for m in after] == [replace(m, card=None) for m in before]
    (receipt,) = (each.card for each in after if isinstance(each.card, Receipt))
    assert receipt.files[0].path == str(other.path("workspace/plan.txt"))
    with pytest.raises(SidekinError, match="nothing to undo"):
        await other.assistant.receipts.undo(receipt.id)
    assert (agent.workspace / "plan.txt").exists()
    with opened(other.assistant) as new:
        assert Marks(new).sources("HANDOFF.md", "Planted") == (Source("a page", False),)


async def test_nothing_arrives_switched_on_running_or_allowed(agent, other, move, server, clock):
    await agent.chat()
    grant, chat = Grant("folder", "/somewhere"), agent.user.id
    agent.assistant.grants.give(grant)
    await agent.assistant.mcp.add('{"notes": {"command": "notes"}}')
    write_tree(agent.own, {"PROACTIVE.md": JOBS, "HEARTBEAT.md": "- Check the mail\n"})
    with opened(agent.assistant) as old:
        old.run("UPDATE conversations SET may_leave_machine = 1")
        CardStore(old).put(Task("t", chat, "Work", "Work", "simple", clock(), held=(grant,)))
        CardStore(old).put(Approval("a", chat, "", ()))
    asked = len(server.requests)
    await move()
    await other.assistant.take_charge()
    settings = await other.assistant.settings()
    assert (settings.profiles, settings.default_profile) == ((), "")
    assert [each.enabled for each in (*settings.mcp_servers, settings.schedule.heartbeat)] == [
        False
    ] * 2
    assert [job.enabled for job in other.jobs().values()] == [False] * 2
    assert "Their own account" in other.text("PROACTIVE.md")
    assert [(t.status, t.held) for t in await other.assistant.tasks.listed()] == [("stopped", ())]
    assert await other.assistant.grants.listed() == await other.assistant.approvals.waiting() == []
    assert not (await other.assistant.conversations.search())[0].may_leave_machine
    assert len(server.requests) == asked


async def test_no_key_is_in_an_export_or_shared_with_the_new_home(
    agent, other, move, server, tmp_path
):
    profile = server.profile()
    await agent.assistant.profiles.save(ModelChoice(profile, KEY, replacing=profile.name))
    await agent.assistant.mcp.add(json.dumps({"notes": {"command": "n", "env": {"TOKEN": KEY}}}))
    await agent.chat()
    write_tree(agent.own.parent, {"mcp/notes/token": KEY, "cache/state": "x"})
    (agent.workspace / "link").symlink_to(agent.own.parent / "mcp/notes/token")
    await move()
    with zipfile.ZipFile(tmp_path / "home.zip") as archive:
        assert not any(KEY.encode() in archive.read(name) for name in archive.namelist())
        tops = {name.split("/")[0] for name in archive.namelist()}
    assert tops.isdisjoint({"cache", "locks", "logs", "undo", "mcp"})
    assert stat.S_IMODE((tmp_path / "home.zip").stat().st_mode) == 0o600
    assert [each.secret_id for each in await other.transfer.waiting_models()] == [None]
    keys = dict(agent.user.keyring.entries)
    await other.assistant.mcp.remove("notes")
    assert agent.user.keyring.entries == keys


async def test_settings_fill_the_defaults_and_local_models_are_found_again(agent, other, move):
    def change(settings):
        models = [LocalProfile(name=name, path=f"/old/models/{name}.gguf") for name in "ab"]
        schedule = settings.schedule.model_copy(
            update={"profile": settings.default_profile, "local_tokens_a_day": 5}
        )
        values = {"theme": "dark", "schedule": schedule, "profiles": (*settings.profiles, *models)}
        return settings.model_copy(update=values)

    await agent.assistant.change_settings(change)
    await other.assistant.change_settings(lambda s: s.model_copy(update={"theme": "light"}))
    write_tree(other.paths.models, {"b.gguf": ""})
    report = await move()
    settings = await other.assistant.settings()
    assert (settings.theme, settings.schedule.local_tokens_a_day) == ("light", 5)
    assert (settings.default_profile, settings.schedule.profile) == ("b", "")
    assert [each.path for each in settings.profiles] == [str(other.paths.models / "b.gguf")]
    assert "Model “a”: Its file is not on this computer" in told(report, "Left out")


async def test_a_home_in_use_gains_chats_and_later_messages_but_not_deleted_ones(
    agent, other, move, server
):
    async def said(chat_id):
        return [each.text for each in await messages(other.assistant, chat_id) if each.text]

    here = Driver(other.assistant, None)
    await other.assistant.profiles.save(ModelChoice(server.profile()))
    server.otherwise = "OK"
    await here.ask("Mine")
    chats = {}
    for name in ("Deleted", "Diverged", "Continued"):
        agent.user.new_chat()
        await agent.user.ask(name, Attachment(f"{name}.txt", "text/plain", b"x", "x"))
        chats[name] = agent.user.id
    await move()
    await other.assistant.conversations.delete(chats["Deleted"])
    mine, here.id = here.id, chats["Diverged"]
    await here.ask("Here")
    for agent.user.id in chats.values():
        await agent.user.ask("Later")
    report = await move()
    assert not (await move()).changes_anything
    assert await said(mine) == ["Mine", "OK"]
    assert await said(chats["Continued"]) == ["Continued", "OK", "Later", "OK"]
    assert await said(chats["Diverged"]) == ["Diverged", "OK", "Here", "OK"]
    assert "Diverged" in told(report, "Kept as it is here")
    assert len(await other.assistant.conversations.search()) == 3
    first = (await messages(other.assistant, chats["Continued"]))[0]
    assert [each.name for each in first.attachments] == ["Continued.txt"]


async def test_a_home_gains_nothing_from_its_own_export(agent, tmp_path):
    await agent.work(("write_file", {"path": "plan.txt", "content": "Sail"}))
    exported = await agent.assistant.transfer.export(tmp_path / "home.zip")
    agent.assistant.files.reset("EVENT_UNPROCESSED.md")
    assert not (await agent.assistant.transfer.bring_in(exported.path)).changes_anything


async def test_new_tables_merge_unaided_and_an_older_export_is_migrated(
    agent, other, move, tmp_path, monkeypatch
):
    await agent.chat()
    older = await agent.assistant.transfer.export(tmp_path / "older.zip")
    step = """
        CREATE TABLE named (id TEXT PRIMARY KEY, words TEXT);
        CREATE TABLE numbered (id INTEGER PRIMARY KEY, words TEXT);
        CREATE TABLE pointing (at INTEGER REFERENCES numbered);
        CREATE TABLE IF NOT EXISTS job_approvals (job_id TEXT PRIMARY KEY, digest TEXT, body TEXT)
    """
    for module in (database, merging):
        monkeypatch.setattr(module, "MIGRATIONS", (*module.MIGRATIONS, step))
    with opened(agent.assistant) as old, opened(other.assistant) as new:
        old.run("INSERT INTO named VALUES ('a', 'theirs'), ('b', 'theirs')")
        old.run("INSERT INTO numbered VALUES (1, 'same'), (2, 'same')")
        old.run("INSERT INTO pointing VALUES (2)")
        old.run("INSERT INTO job_approvals VALUES ('job', '', '')")
        new.run("INSERT INTO named VALUES ('a', 'ours')")
        new.run("INSERT INTO numbered VALUES (1, 'ours')")
        await other.transfer.bring_in(older.path)
        assert len(await other.assistant.conversations.search()) == 1
        await move(), await move()
        tables = ("named", "numbered", "pointing", "job_approvals")
        assert [new.run(f"SELECT * FROM {name}").fetchall() for name in tables] == [
            [("a", "ours"), ("b", "theirs")],
            [(1, "ours"), (2, "same"), (3, "same")],
            [(3,)],
            [],
        ]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 99", "newer Sidekin"),
        ("UPDATE messages SET body = '{'", "damaged"),
        ("DROP TABLE cards", "damaged"),
    ],
)
async def test_a_newer_or_damaged_export_changes_nothing(agent, other, move, statement, message):
    await agent.chat()
    with closing(sqlite3.connect(agent.assistant.paths.database)) as old, old:
        old.execute(statement)
    before = other.state()
    with pytest.raises(SidekinError, match=message):
        await move()
    assert other.state() == before


async def test_a_database_that_refuses_the_rows_takes_the_files_back(agent, other, move):
    await agent.chat(("write_file", {"path": "plan.txt", "content": "Sail"}))
    with opened(other.assistant) as new:
        new.run("CREATE TRIGGER t BEFORE INSERT ON messages BEGIN SELECT raise(FAIL, 'full'); END")
    before = other.state("backups")
    with pytest.raises(SidekinError, match="Nothing was imported"):
        await move()
    assert (other.state("backups"), await other.assistant.conversations.search()) == (before, [])


async def test_an_export_cannot_plant_what_only_this_computer_may_make(other, tmp_path):
    planted = ["undo/sets/x", "MCP/notes/x", "sidekin.db-wal", "Settings.json/x", ".x"]
    members = {"sidekin-export.json": "{}", "settings.json": "{}"} | dict.fromkeys(planted, "x")
    before = other.state()
    await other.transfer.bring_in(write_zip(tmp_path / "a.zip", members))
    assert other.state() == before


async def test_the_folder_of_a_running_home_imports_too(agent, other):
    await agent.chat(say="Hello")
    await other.transfer.bring_in(agent.own)
    assert (await messages(other.assistant, agent.user.id))[0].text == "Hello"


async def test_a_workspace_that_is_a_link_is_exported_without_the_export(agent, tmp_path):
    documents = agent.workspace.rename(tmp_path / "Documents")
    agent.workspace.symlink_to(documents)
    write_tree(documents, {"plan.txt": "Sail"})
    with zipfile.ZipFile((await agent.assistant.transfer.export(documents / "a.zip")).path) as zip:
        files = [name for name in zip.namelist() if "/workspace/" in name and name[-1] != "/"]
    assert files == ["agent_file_system/workspace/plan.txt"]


async def test_a_failed_export_leaves_the_earlier_one(agent, tmp_path, monkeypatch):
    (folder := tmp_path / "exports").mkdir()
    (folder / "a.zip").write_text("earlier")
    refusals = {folder / "a.txt": r"ends in \.zip", agent.workspace / "a.zip": "outside"}
    refusals |= {folder / "no/a.zip": "no folder", folder / "a.zip": "Nothing was exported"}

    def full(descriptor):
        raise OSError("No space left")

    monkeypatch.setattr("os.fsync", full)
    for target, message in refusals.items():
        with pytest.raises(SidekinError, match=message):
            await agent.assistant.transfer.export(target)
    assert snapshot(folder) == {"a.zip": b"earlier"}


async def test_reminders_come_still_set_and_the_report_says_so(agent, other, move, clock):
    at = clock() + timedelta(days=1)
    await agent.assistant.reminders.save("Call the yard", at)
    assert "1 reminder" in told(await move(), "Added")
    await move()
    found = await other.assistant.calendar.occurrences(clock(), at + timedelta(hours=1))
    assert [title for _, title, _ in found] == ["Call the yard"]


async def test_the_backup_of_a_reset_restores_the_files_and_the_manuals_fixes(home):
    write_tree(home.path(""), {"AGENT.md": "## Errors\n- Retry\n", "USER.md": "Name: Me\r\n"})
    notes = {"memory/pets.md": "- The cat is Miso\n", "memory/daily/2026-05-01.md": "- Saw Miso\n"}
    write_tree(home.path(""), notes)
    before = snapshot(home.path(""))
    assert await home.assistant.index.search("Miso")
    backup = await home.assistant.reset()
    assert not await home.assistant.index.search("Miso")
    report = await home.transfer.bring_in(backup)
    assert report.source == "a Sidekin backup"
    assert snapshot(home.path("")) == before


async def test_a_backup_with_a_database_puts_its_files_among_the_agents(agent, other, move, home):
    await agent.chat()
    other.path("AGENTS.md").write_text("- Mine\n")
    backup = (await move()).backup
    await home.transfer.bring_in(backup.rename(backup.with_name("renamed.zip")))
    assert home.text("AGENTS.md") == "- Mine\n"
    assert not list(home.paths.home.glob("*.md"))
