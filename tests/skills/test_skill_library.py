"""Finding, reading, switching and removing skills."""

import pytest

from sidekin.core.errors import SidekinError
from sidekin.core.events import SettingsChanged
from tests.support.skill_files import read_tree, skill_text, write_tree


def test_the_built_in_skills_are_sound_and_short(skills):
    assert len(skills.survey()) == 5
    assert skills.available() == skills.survey()
    for skill in skills.available():
        assert skill.built_in
        assert skill.name == skill.folder.name
        assert skill.action_sets
        assert len(skill.instructions()) < 900


def test_outside_edits_are_seen_at_once(skills):
    assert skills.find("plan") is None
    write_tree(skills.folder, {"plan/skill.md": skill_text("plan", "First")})
    assert skills.find("/Plan").instructions() == "First"
    write_tree(skills.folder, {"plan/skill.md": skill_text("plan", "Second")})
    assert skills.find("plan").instructions() == "Second"
    (skills.folder / "plan/skill.md").unlink()
    assert skills.find("plan") is None


def test_arguments_fill_their_place_or_follow(skills):
    bodies = {"a": "Plan $ARGUMENTS today", "b": "Plan"}
    write_tree(skills.folder, {f"{n}/SKILL.md": skill_text(n, bodies[n]) for n in bodies})
    assert skills.find("a").instructions(r"\1 $ARGUMENTS") == r"Plan \1 $ARGUMENTS today"
    assert skills.find("b").instructions("lunch") == "Plan\n\nRequest: lunch"


def test_copies_and_broken_skills_are_listed_and_spoil_no_other(skills, tmp_path):
    same = skill_text("plan")
    tree = {f"{name}/SKILL.md": same for name in ("plan", "Plan copy", "plan!")}
    tree |= {"trip-main/SKILL.md": skill_text("trip"), "bad/SKILL.md": "x", "linked/a.txt": ""}
    write_tree(skills.folder, tree | {"loose.txt": ""})
    (skills.folder / "linked/SKILL.md").symlink_to(skills.folder / "plan/SKILL.md")
    problems = {skill.name: skill.problem for skill in skills.survey() if not skill.built_in}
    assert [name for name in problems if problems[name]] == ["bad", "linked", "plan!"]
    usable = [skill.name for skill in skills.available() if not skill.built_in]
    assert usable == ["plan", "plan-copy", "trip"]


def test_supporting_files_are_read_only_from_inside(skills, tmp_path):
    tree = {"SKILL.md": skill_text("a"), "notes/b.md": "B", ".env": "hidden"}
    folder = write_tree(skills.folder / "a", tree)
    secret = write_tree(tmp_path / "outside", {"secret": "S"}) / "secret"
    (folder / "link").symlink_to(secret)
    (folder / "door").symlink_to(secret.parent)
    skill = skills.find("a")
    assert skill.files() == ["notes/b.md"]
    assert skill.file_bytes("./Notes\\B.md") == b"B"
    for name in ("link", "door/secret", str(secret), "../../../../outside/secret", ".env", "\0"):
        with pytest.raises(SidekinError, match=r"It has: notes/b\.md"):
            skill.file_bytes(name)


async def test_a_skill_that_is_off_is_surveyed_but_not_found(skills, events):
    await skills.set_enabled("tidy-folder", False)
    assert skills.find("tidy-folder") is None
    assert [skill.name for skill in skills.survey() if not skill.enabled] == ["tidy-folder"]
    await skills.set_enabled("/Tidy-Folder", True)
    assert skills.find("tidy-folder")
    assert events == [SettingsChanged()] * 2


async def test_the_users_skill_wins_until_it_is_removed_to_the_backups(skills, paths, events):
    mine = {"SKILL.md": skill_text("tidy-folder", "Mine")}
    write_tree(skills.folder / "tidy-folder", mine)
    assert skills.find("tidy-folder").instructions() == "Mine"
    await skills.remove("tidy-folder")
    assert skills.find("tidy-folder").built_in
    assert read_tree(paths.backups / "skills/tidy-folder-1") == mine
    assert events == [SettingsChanged()]
    with pytest.raises(SidekinError, match="built in"):
        await skills.remove("tidy-folder")
    with pytest.raises(SidekinError, match="No skill has that name"):
        await skills.remove("../workspace")


async def test_removing_a_linked_skill_leaves_its_files_and_forgets_its_switch(skills, tmp_path):
    elsewhere = write_tree(tmp_path / "elsewhere", {"SKILL.md": skill_text("a")})
    (skills.folder / "a").symlink_to(elsewhere)
    await skills.set_enabled("a", False)
    await skills.remove("a")
    assert await skills.install(elsewhere) == ["a"]
    assert skills.find("a")
