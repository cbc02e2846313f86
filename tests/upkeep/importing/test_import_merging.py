"""What is here already is never lost, and what was changed after an import stays changed."""

import json
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.agent.approvals.policy import raised_kinds
from sidekin.home.markdown import split_lines
from sidekin.home.proactive.reading import read_proactive
from sidekin.home.todos import read_todos
from sidekin.memory.notebook import Notebook, new_memory
from sidekin.upkeep.importing import applying
from sidekin.upkeep.importing.blocks import blocks_in, with_blocks
from tests.support.imports import AXIOM, CLOTHO, CRAFTBOT, JOBS, KEY, STARTER, told
from tests.support.skill_files import write_tree

HISTORY = "CONVERSATION_HISTORY.md"


async def answer(home, soul=None, **user):
    before = await home.assistant.onboarding.current()
    after = replace(
        before,
        user=replace(before.user, full_name="Ada", **user),
        soul=replace(before.soul, **soul or {}),
    )
    await home.assistant.onboarding.finish(before, after, None)


async def test_a_changed_file_gains_lines_and_keeps_its_bytes_in_history_and_backup(home):
    mine = "## Red Lines\r\n* Mind the cat\r\n\r\n## Mine\r\n<!-- keep -->\r\n".encode("utf-16")
    home.path("AGENTS.md").write_bytes(mine)
    rules = "## red lines\n- Mind the **cat**\n- Never reef late.\n\n## Theirs\nBe brief.\n"
    report = await home.bring(AXIOM | {"config/AGENTS.md": rules})
    assert home.path("AGENTS.md").read_bytes() == (
        "## Red Lines\r\n* Mind the cat\r\n- Never reef late.\r\n\r\n## Mine\r\n<!-- keep -->\r\n"
        "\r\n## Theirs\r\n\r\nBe brief.\r\n"
    ).encode("utf-16")
    assert "AGENTS.md" in told(report, "Merged")
    assert "SOUL.md" in told(report, "Replaced")
    assert home.assistant.files.history("AGENTS.md")[0].path.read_bytes() == mine
    with zipfile.ZipFile(report.backup) as backup:
        assert backup.read("AGENTS.md") == mine


_LINES = st.sampled_from(["# T", "## A", "## B", "### C", "- x", "  - y", "words", "", "> q"])
_DOCUMENTS = st.lists(_LINES, max_size=12).map(lambda lines: "".join(f"{x}\n" for x in lines))


@given(_DOCUMENTS, _DOCUMENTS)
def test_merging_keeps_every_line_of_ours_in_order_and_adds_every_passage(ours, theirs):
    added = [block for block in blocks_in(theirs) if block.text]
    merged = with_blocks(ours, added)
    rest = iter(split_lines(merged))
    assert all(line in rest for line in split_lines(ours))
    assert all(block.text in merged for block in added)


async def test_a_changed_style_is_kept_and_the_other_set_aside(home):
    home.path("FORMAT.md").write_text("## global\nMine\n")
    report = await home.bring(CRAFTBOT)
    assert home.text("FORMAT.md") == "## global\nMine\n"
    assert home.text("workspace/imported/FORMAT.md") == CRAFTBOT["agent_file_system/FORMAT.md"]
    assert "workspace/imported/FORMAT.md" in told(report, "Kept as it is here")


async def test_the_name_chosen_here_outlasts_a_new_character(home):
    await answer(home, {"name": "Pip"})
    await home.bring(CRAFTBOT)
    assert (await home.assistant.onboarding.current()).soul.name == "Pip"
    assert "Salty" in home.text("SOUL.md")
    assert "Calm" not in home.text("SOUL.md")


async def test_answers_given_here_stay_and_the_others_are_reported(home):
    await answer(home, email="ada@example.org", life_goals="Rest.")
    report = await home.bring(CRAFTBOT)
    user = home.user()
    assert (user.full_name, user.email, user.timezone) == (
        "Ada",
        "ada@example.org",
        "Atlantic/Azores",
    )
    assert user.life_goals == "Rest.\n\nOwn a ketch."
    assert "Ada King" in told(report, "Kept as it is here")


@pytest.mark.parametrize(
    "theirs",
    [
        "- **Approval Required For:** nothing",
        "- **Approval Required For:**",
        "- **Approval Required For:** reminders",
        "- Rules\n  - **Approval Required For:** none",
        "- Approval Required For: web access\n- Approval Required For: none",
    ],
)
async def test_what_needs_approval_can_only_grow(home, theirs):
    mine = "## Moved\n- **Approval Required For:** web access\n\n## Agent Interaction\n"
    home.path("USER.md").write_text(mine)
    await home.bring({"USER.md": f"## Agent Interaction\n{theirs}\n"})
    expected = "web access, reminders" if "reminders" in theirs else "web access"
    assert raised_kinds(home.user().approval_required_for) == raised_kinds(expected)


@pytest.mark.parametrize(
    "profile",
    [
        "\ufeff* **full name**: Ada King\r\n* **Time zone**: Asia/Tokyo (JST)\r\n",
        "# Me\n\nName: Ada King\nTimezone: Asia/Tokyo",
        "About me\n--------\n• Name: Ada King\n• Timezone: asia/tokyo\n",
        "## Identity\n1. __Name:__ Ada King <!-- legal -->\n2. __Timezone:__ Asia/Tokyo\n",
    ],
)
async def test_a_profile_reads_the_same_however_it_is_typed(home, profile):
    await home.bring({"profile.md": profile})
    assert (home.user().name, home.user().timezone) == ("Ada King", "Asia/Tokyo")


async def test_a_second_import_undoes_no_edit_but_brings_what_is_new(home):
    await home.bring(CRAFTBOT)
    home.change("SOUL.md", "- Salty\n", "")
    home.change("USER.md", "file deletion", "")
    home.change("MEMORY.md", "[2026-05-01 08:00:00] [preference] Likes oolong\n", "")
    home.change("PROACTIVE.md", "enabled: false\ncolour", "enabled: true\ncolour")
    home.assistant.files.reset("FORMAT.md")
    home.path("workspace/route.csv").unlink()
    await home.assistant.skills.remove("knots")
    await home.assistant.mcp.remove("charts")
    await home.transfer.dismiss_model(*await home.transfer.waiting_models())
    edited = home.state()
    await home.bring()
    assert home.state() == edited

    memory = "agent_file_system/MEMORY.md"
    await home.bring({memory: CRAFTBOT[memory] + "\n[2026-06-01 08:00:00] [fact] Owns a dinghy"})
    assert home.log("MEMORY.md") == [("fact", "Owns a dinghy")]
    await home.bring(again=True)
    assert len(home.log("MEMORY.md")) == 2
    assert home.path("workspace/route.csv").exists()
    assert home.jobs()["Tide table"].enabled


async def test_after_a_reset_the_same_folder_imports_again(home):
    await home.bring(CLOTHO)
    await home.assistant.reset()
    await home.bring()
    assert (home.text("SOUL.md"), len(home.log())) == (CLOTHO["workspace/PERSONALITY.md"], 3)


async def test_a_long_history_comes_whole_in_order_and_before_our_own(start, home, server):
    server.reply("Hello")
    await (await start(server.profile())).ask("Hi")
    queued = home.text("EVENT_UNPROCESSED.md")
    said = [("user", "yes") if n % 3 else ("agent", f"Turn {n}\nand more") for n in range(6000)]
    # Many share a second, and the clock goes back in between.
    stamps = [f"[2026/0{1 + n // 2500 % 2}/01 10:{n // 100:02}:00]" for n in range(6000)]
    lines = (f"{at} [{who}]: {text}\n" for at, (who, text) in zip(stamps, said, strict=True))
    await home.bring({HISTORY: "".join(lines)})
    await home.bring(again=True)
    assert home.log() == [*said, ("user", "Hi"), ("agent", "Hello")]
    assert home.text("EVENT_UNPROCESSED.md") == queued


async def test_text_that_is_no_entry_is_not_lost(home):
    memory = "[2026-05-01 08:00:00] [fact] Stamped\0\n\n## By hand\n- Unstamped\n"
    report = await home.bring({HISTORY: "## Chats\nMe: hello\n", "MEMORY.md": memory})
    assert set(home.log("MEMORY.md")) == {("fact", "Stamped"), ("by-hand", "Unstamped")}
    assert "Me: hello" in home.text(f"workspace/imported/{HISTORY}")
    assert "not in the form of a log" in told(report, "Left out")


async def test_a_key_that_was_pasted_into_a_chat_or_a_note_stays_behind(home):
    said = f"[2026/05/01 08:00:00] [user]: Use {KEY} for task-management-in-2026-and-beyond\n"
    report = await home.bring({HISTORY: said, "memory/keys.md": f"It is {KEY}.\n"})
    assert home.log() == [("user", "Use [key removed] for task-management-in-2026-and-beyond")]
    assert home.text("memory/keys.md") == "It is [key removed].\n"
    assert "Keys written in memory/keys.md" in told(report, "Left out")


async def test_todos_merge_by_id(home):
    def listed(*todos):
        return json.dumps(
            {"tasks": [dict(zip(("id", "title", "status"), t, strict=True)) for t in todos]}
        )

    home.path("tasks.json").write_text(listed(("a", "Pack", "done"), ("b", "Shop", "open")))
    theirs = [("a", "Pack", "open"), ("b", "Book", "open")]
    await home.bring({"tasks.json": listed(*theirs, ("c", "Row", "open"))})
    await home.bring({"tasks.json": listed(*theirs, ("c", "Row", "done"))})
    assert [(t.id, t.title, t.status) for t in read_todos(home.text("tasks.json"))] == [
        *(("a", "Pack", "done"), ("b", "Shop", "open")),
        *(("b-2", "Book", "open"), ("c", "Row", "done")),
    ]


async def test_notes_join_and_other_files_of_the_same_name_stand_side_by_side(home):
    home.path("memory/travel.md").write_text("- Likes trains\n")
    home.path("memory/sources/page.md").write_text("Ours")
    await home.bring(STARTER | {"memory/sources/page.md": "Theirs"})
    assert home.text("memory/travel.md").startswith("- Likes trains\n")
    assert "- Dislikes ferries" in home.text("memory/travel.md")
    assert home.text("memory/sources/page.md") == "Ours"
    assert home.text("memory/sources/page (imported).md") == "Theirs"


async def test_a_job_never_replaces_ours_and_a_broken_one_is_off_once_mended(home):
    home.path("PROACTIVE.md").write_text(JOBS.replace("Tide table", "Mine"))
    broken = JOBS.replace("id: rigging", "id: ropes").replace("List what", '"List what')
    await home.bring({"PROACTIVE.md": broken})
    assert len(read_proactive(home.text("PROACTIVE.md")).broken) == 1
    home.change("PROACTIVE.md", '"List', "List")
    jobs = read_proactive(home.text("PROACTIVE.md")).jobs
    assert {job.id: job.enabled for job in jobs} == {
        **{"tides": True, "rigging": True},
        **{"tide_table": False, "ropes": False},
    }


async def test_a_finished_task_with_hard_spaces_in_its_heading_is_not_lost(home):
    history = "###\xa0Task:\xa0Sail\n- **Task ID:** one\n\n### Task: Row\n- **Task ID:** two\n"
    assert "2 entries" in told(await home.bring({"TASK_HISTORY.md": history}), "Merged")


async def test_the_app_can_write_during_an_import_and_loses_nothing(home, tmp_path, monkeypatch):
    theirs = {
        "agent_file_system/SOUL.md": "## Tone\n- Be brief\n",
        "agent_file_system/MEMORY.md": "[2026-05-01 08:00:00] [fact] Likes oolong\n",
        "agent_file_system/workspace/notes.txt": "Notes",
    }
    files, copy, unwritten = home.assistant.files, applying._copy, ["I keep bees"]

    def copy_while_the_user_writes(*arguments):
        assert not files.lock.is_locked
        if unwritten:
            Notebook(files, tuple).add(new_memory(unwritten.pop(), home.assistant.now(), "you"))
        copy(*arguments)

    monkeypatch.setattr(applying, "_copy", copy_while_the_user_writes)
    await home.assistant.transfer.bring_in(write_tree(tmp_path / "theirs", theirs))
    memory = files.read("MEMORY.md").text
    assert (memory.count("I keep bees"), memory.count("Likes oolong")) == (1, 1)
    assert [each.name for each in files.path("workspace").glob("notes*")] == ["notes.txt"]
    assert len([*home.assistant.paths.backups.iterdir()]) == 1
