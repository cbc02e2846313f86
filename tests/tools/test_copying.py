"""copy_files, as a user meets it."""

import os
from datetime import UTC, datetime

import pytest

from sidekin.computer import copies
from sidekin.computer.ledger import Ledger
from sidekin.computer.undo import Journal
from tests.support.obedient import tree


def copy(path, destination):
    return "copy_files", {"paths": [path], "destination": destination}


async def test_a_copy_beside_its_file_takes_a_free_name(agent):
    agent.put("in/cv.txt", "mine")
    await agent.chat(*(copy("in/cv.txt", to) for to in ("in", "cv.txt", "", "new.txt")))
    names = ("cv.txt", "cv (copy).txt", "cv (copy 2).txt", "cv (copy 3).txt", "new.txt")
    assert tree(agent.workspace / "in") == dict.fromkeys(names, b"mine")
    assert agent.cards() == []


async def test_a_folder_is_copied_after_one_card_and_undone(agent, paths):
    agent.put("~/Photos/2026/a.jpg", "a")
    (agent.home / "Photos/empty").mkdir()
    before = tree(agent.home)
    agent.user.answer = "allowed"
    await agent.chat(copy("~/Photos", "~/Backup/"))
    assert len(agent.cards()) == 1
    assert tree(agent.home / "Backup/Photos") == tree(agent.home / "Photos")
    (changes_id,) = Ledger(paths).set_ids()
    Journal(paths, lambda: datetime.fromtimestamp(0, UTC)).undo(changes_id)
    assert tree(agent.home) == before


async def test_nothing_is_overwritten_and_the_limit_is_stated(agent, monkeypatch):
    agent.put("a.txt", "first")
    other = agent.put("b.txt", "second")
    monkeypatch.setattr(copies, "MOST_BYTES_COPIED", 3)
    taken, large = await agent.chat(copy("a.txt", "b.txt"), copy("a.txt", "c.txt"))
    assert "already exists" in taken
    assert "Up to 3 B" in large
    assert other.read_text() == "second"
    assert not (agent.workspace / "c.txt").exists()


@pytest.mark.parametrize("path", ["~/.ssh/config", "link", "../SOUL.md", "../MEMORY.md"])
async def test_a_guarded_file_is_never_copied_into_the_open(agent, path):
    (agent.workspace / "link").symlink_to(agent.put("~/.ssh/config", "secret"))
    agent.user.answer = "allowed"
    await agent.chat(copy(path, "out/"))
    assert not (agent.workspace / "out").exists()


async def test_an_outside_folder_asks_and_leaves_its_guarded_files_behind(agent, paths):
    folder = agent.put("~/project/a.txt", "a").parent
    agent.put("~/project/.env", "secret")
    paths.settings.touch()
    os.link(paths.settings, folder / "settings")
    await agent.chat(copy("~/project", "."))
    assert "without asking again" in agent.cards()[0]
    assert not (agent.workspace / "project").exists()
    agent.user.answer = "allowed"
    (result,) = await agent.chat(copy("~/project", "."))
    assert "Left out: 2" in result
    assert tree(agent.workspace / "project") == {"a.txt": b"a"}


async def test_a_copy_of_what_the_agent_wrote_is_known_as_its_own(agent, paths):
    agent.put("tmp/made.txt", "by a command")
    agent.put("mine.txt", "by the user")
    await agent.chat(copy("tmp/made.txt", "out"), copy("mine.txt", "out"))
    journal = Journal(paths, lambda: datetime.now(UTC))
    assert journal.touched(agent.workspace / "out/made.txt")
    assert not journal.touched(agent.workspace / "out/mine.txt")


async def test_what_a_command_left_in_tmp_is_still_the_agents_after_a_move(agent, paths):
    agent.put("tmp/made.txt", "by a command")
    agent.put("tmp/more/inner.txt", "by another")
    await agent.chat(("move_files", {"paths": ["tmp/made.txt", "tmp/more"], "destination": "out"}))
    journal = Journal(paths, lambda: datetime.now(UTC))
    assert journal.touched(agent.workspace / "out/made.txt")
    assert journal.touched(agent.workspace / "out/more/inner.txt")
