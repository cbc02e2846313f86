"""Each program's folder is recognised and mapped, and nothing in it arrives switched on."""

import json
import os
from datetime import time

import pytest

from sidekin.core.errors import SidekinError
from sidekin.home.logs import read_entries
from sidekin.home.proactive.reading import read_proactive
from sidekin.upkeep.profiles import ModelChoice
from tests.support.driver import files_holding
from tests.support.imports import (
    AXIOM,
    CLOTHO,
    CRAFTBOT,
    KEY,
    STARTER,
    axiom_database,
    snapshot,
    told,
    turns,
)
from tests.support.skill_files import skill_text, write_tree, write_zip

TREES = pytest.mark.parametrize(
    "tree", [CRAFTBOT, AXIOM, CLOTHO, STARTER], ids=["craftbot", "axiom", "clotho", "starter"]
)


@pytest.mark.parametrize(
    ("tree", "top", "chosen", "name"),
    [
        (CRAFTBOT, "code/bot", "code/bot", "CraftBot"),
        (CRAFTBOT, "code/bot", "code/bot/agent_file_system", "CraftBot"),
        (CRAFTBOT, "code/bot", "", "CraftBot"),
        (AXIOM, "data", "", "Axiom"),
        (AXIOM, "data", "data/config", "Axiom"),
        (AXIOM, "data", "data/memory", "Axiom"),
        (CLOTHO, ".clotho", "", "Clotho"),
        (CLOTHO, ".clotho", ".clotho/workspace", "Clotho"),
        (STARTER, "agent", "agent/memory", "a file memory starter"),
        (STARTER, "agent", "", "a file memory starter"),
    ],
)
async def test_the_folder_above_or_inside_means_the_same(home, tree, top, chosen, name):
    write_tree(home.source / top, tree)
    report = await home.transfer.preview(home.source / chosen)
    assert (report.source, report.place) == (name, str(home.source / top))


@TREES
async def test_a_zip_of_the_folder_gives_the_same(home, tree, tmp_path):
    wrapped = {f"copy/{name}": text for name, text in tree.items()} | {"__MACOSX/._copy": ""}
    zipped = await home.transfer.preview(write_zip(tmp_path / "agent.zip", wrapped))
    assert zipped.items == (await home.transfer.preview(write_tree(home.source, tree))).items


async def test_anything_else_is_refused_in_plain_words(home, tmp_path):
    write_tree(tmp_path, {"photos/README.md": "", "photos/AGENTS.md": "", "a.txt": "", "a.zip": ""})
    write_tree(tmp_path / "two/a", STARTER), write_tree(tmp_path / "two/b", CLOTHO)
    refusals = {
        "photos": "nothing to import in photos. Choose the folder of CraftBot",
        "missing": "no folder or file",
        "a.txt": "neither a folder nor a zip",
        "a.zip": "damaged",
        "two": "more than one assistant in it. Choose one of: a, b",
        "home/agent_file_system": "Sidekin's own folder",
    }
    for name, message in refusals.items():
        with pytest.raises(SidekinError, match=message):
            await home.transfer.bring_in(tmp_path / name)


@TREES
async def test_a_preview_is_exact_and_a_second_import_changes_nothing(home, tree):
    write_tree(home.source, tree)
    before, source = home.state(), snapshot(home.source)
    preview = await home.transfer.preview(home.source)
    assert home.state() == before
    assert (await home.bring()).items == preview.items
    after = home.state()
    assert after != before
    second = await home.bring()
    assert (second.changes_anything, second.backup, home.state()) == (False, None, after)
    assert snapshot(home.source) == source
    assert files_holding(home.paths.home, KEY) == []
    assert KEY not in repr(preview)


@TREES
async def test_nothing_is_added_twice_even_if_the_record_is_lost(home, tree):
    await home.bring(tree)
    (home.paths.home / "imports.json").write_text("{")
    after = home.state("imports.json", "backups")
    await home.bring()
    assert home.state("imports.json", "backups") == after


async def test_craftbot(home):
    manual, explanations = home.text("AGENT.md"), home.text("PROACTIVE.md").split("<!--")[0]
    report = await home.bring(CRAFTBOT)
    assert home.text("AGENT.md") == manual
    assert home.text("PROACTIVE.md").startswith(explanations)
    assert "Their own account" not in home.text("PROACTIVE.md")
    assert "time: 18:00  # before supper\nenabled: false\ncolour: teal" in home.text("PROACTIVE.md")
    jobs = home.jobs()
    assert {title: job.enabled for title, job in jobs.items()} == dict.fromkeys(
        ["Tide table", "Rigging check", "Bilge"], False
    )
    assert (jobs["Bilge"].timing.day, jobs["Bilge"].timing.time) == (6, time(17))
    goals = read_proactive(home.text("PROACTIVE.md")).goals
    assert [*filter(None, goals.values())] == ["Sail to the Azores."]

    answers = await home.assistant.onboarding.current()
    user = answers.user
    assert (user.name, user.timezone, user.email) == ("Ada King", "Atlantic/Azores", "")
    assert (user.life_goals, answers.soul.name) == ("Own a ketch.", "Bosun")
    assert "Salty" in home.text("SOUL.md")
    assert home.text("FORMAT.md") == CRAFTBOT["agent_file_system/FORMAT.md"]
    assert home.log() == [
        ("user", "What is a ketch?"),
        ("agent", "A boat.\n\n# Masts\nIt has two."),
    ]
    assert "\n  # Masts\n" in home.text("CONVERSATION_HISTORY.md")
    assert home.log("EVENT_UNPROCESSED.md") == []
    assert home.text("MEMORY.md").endswith("[2026-05-01 08:00:00] [preference] Likes oolong\n")
    assert "### Task: Chart" in home.text("TASK_HISTORY.md")
    files = [name for name, data in snapshot(home.paths.workspace).items() if data]
    assert sorted(files) == ["missions/refit/INDEX.md", "route.csv"]

    skills = {each.name: each.enabled for each in home.assistant.skills.survey()}
    assert (skills["knots"], skills["flags"]) == (True, False)
    (server,) = (await home.assistant.settings()).mcp_servers
    assert (server.name, server.enabled, server.args) == ("charts", False, ("--token", "[hidden]"))
    for name in ("AGENT.md", "workspace/tmp/", ".env", "unused", "Pulse", "keys in app/config"):
        assert name in told(report, "Left out")


async def test_a_server_whose_keys_stayed_behind_asks_for_them(home):
    await home.bring(CRAFTBOT)
    await home.assistant.mcp.set_enabled("charts", True)
    assert "add the server again" in (await home.assistant.mcp.tools())[1][0]


async def test_axiom(home):
    axiom_database(home.source / "db/axiom.db")
    untouched = home.text("HANDOFF.md"), home.text("TASKS.md")
    report = await home.bring(AXIOM)
    assert home.text("AGENTS.md") == AXIOM["config/AGENTS.md"]
    assert (home.text("HANDOFF.md"), home.text("TASKS.md")) == untouched
    assert "barometer" in home.text("HEARTBEAT.md")
    assert not (await home.assistant.settings()).schedule.heartbeat.enabled
    user = home.user()
    assert (user.name, user.location, user.timezone) == ("Ada King", "", "Asia/Tokyo")
    assert home.text("USER.md").endswith("- Boat: Petrel\n\n## Crew\n\n- Name: the mate\n")
    assert set(home.log("MEMORY.md")) == {
        ("lessons", "Grease the winch\n  - twice a year"),
        ("lessons", "Engine: Bleed it with:"),
        ("lessons", "Engine: ```\n## not a heading\npump --prime\n```"),
        ("fact", "Moors at berth 9"),
    }
    assert home.text("memory/harbours.md") == AXIOM["memory/wiki/harbours.md"]
    for name in ("memory/daily/2026-05-01.md", "memory/sources/articles/2026-05-01-tides.md"):
        assert home.text(name) == AXIOM[name]
    assert home.log() == [("user", "Wind?"), ("agent", "West.")]
    assert str(read_entries(home.text("CONVERSATION_HISTORY.md"))[0].when) == "2026-05-02 08:00:00"
    water = home.jobs()["Water"]
    assert (water.enabled, water.action, water.timing.cron) == (False, "injection", "0 * * * *")
    assert home.assistant.skills.find("splices")
    assert [each.provider for each in await home.transfer.waiting_models()] == ["gemini"]
    assert "guest.md" in told(report, "Left out")
    assert files_holding(home.paths.home, KEY) + files_holding(home.paths.home, "A guest") == []


async def test_a_heartbeat_with_only_comments_leaves_ours_on(home):
    await home.bring(AXIOM | {"config/HEARTBEAT.md": "# Checks\n\n<!-- later -->\n"})
    assert (await home.assistant.settings()).schedule.heartbeat.enabled


async def test_a_workspace_beside_axioms_data_comes_only_if_it_was_chosen_too(home):
    write_tree(home.source / "data", AXIOM), write_tree(home.source, {"workspace/a.txt": "a"})
    await home.transfer.bring_in(home.source / "data")
    assert not home.path("workspace/a.txt").exists()
    await home.bring()
    assert home.text("workspace/a.txt") == "a"


async def test_clotho(home):
    rules = home.text("AGENTS.md")
    report = await home.bring(CLOTHO)
    assert home.text("SOUL.md") == CLOTHO["workspace/PERSONALITY.md"]
    assert (home.text("HANDOFF.md"), home.text("AGENTS.md")) == (
        CLOTHO["workspace/AGENTS.md"],
        rules,
    )
    assert (home.user().name, home.user().timezone) == ("Ada King", "Asia/Tokyo")
    assert home.text("USER.md").endswith("## Notes\n\nSails at weekends.\n")
    assert home.log() == [("user", "yes"), ("agent", "Sure?"), ("user", "yes")]
    assert (home.jobs()["Log"].enabled, home.jobs()["Log"].timing.cron) == (False, "0 9 * * 1-5")
    assert [(each.name, each.state) for each in await home.assistant.mcp.statuses()] == [
        ("log-book", "off")
    ]
    assert await home.assistant.grants.listed() == []
    assert "Permissions" in told(report, "Left out")


async def test_a_clotho_chat_that_went_on_adds_only_its_new_turns(home):
    await home.bring(CLOTHO)
    more = turns(("compaction", ""), ("user", "yes"), ("assistant", "Done."), ("user", "yes"))
    write_tree(home.source, {"projects/one.jsonl": CLOTHO["projects/one.jsonl"] + more})
    os.utime(home.source / "projects/one.jsonl", (4e9, 4e9))
    await home.bring()
    assert [text for _, text in home.log()] == ["yes", "Sure?", "yes", "Done.", "yes"]


async def test_a_remote_model_is_not_used_until_it_is_set_up(start, home, server):
    profile = {"provider": "openai", "model": "big-3", "base_url": server.base_url, "api_key": KEY}
    await home.bring(CLOTHO | {"profiles.json": json.dumps({"profiles": {"main": profile}})})
    user = await start()
    with pytest.raises(SidekinError, match="No model is set up"):
        await user.ask("Hello")
    assert (server.requests, user.keyring.entries) == ([], {})
    (waiting,) = await home.transfer.waiting_models()
    await user.assistant.profiles.save(ModelChoice(waiting, "typed-key"))
    server.reply("Hi")
    assert (await user.ask("Hello")).text == "Hi"
    assert await home.transfer.waiting_models() == []


async def test_the_starter(home):
    await home.bring(STARTER)
    assert home.user().name == "Ada King"
    assert "- Prefers aisle seats" in home.text("USER.md")
    assert home.text("memory/travel.md") == STARTER["memory/travel.md"]
    assert json.loads(home.text("tasks.json")) == json.loads(STARTER["tasks.json"])


async def test_one_broken_or_taken_skill_holds_up_no_other(home):
    write_tree(home.path("skills"), {"mine/SKILL.md": skill_text("mine", "My way.")})
    write_tree(
        home.source,
        {
            "Good One/SKILL.md": skill_text("good"),
            "Good One/USER.md": "Only one of its files.",
            "Good One/run.sh": "true",
            "broken/SKILL.md": "No front matter",
            "mine/SKILL.md": skill_text("mine", "Their way."),
        },
    )
    (home.source / "Good One/run.sh").chmod(0o755)
    report = await home.bring()
    assert home.assistant.skills.find("good").files() == ["USER.md", "run.sh"]
    assert os.access(home.path("skills/good/run.sh"), os.X_OK)
    assert home.assistant.skills.find("mine").body == "My way."
    assert "Skill mine" in told(report, "Kept as it is here")
    assert "broken/" in told(report, "Left out")
