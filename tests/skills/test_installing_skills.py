"""Installing from folders, files and zips: all or nothing, and never outside the skill's folder."""

import os
import stat
import zipfile

import pytest

from sidekin.core.errors import SidekinError
from sidekin.core.events import SettingsChanged
from sidekin.skills.library import SkillExistsError
from sidekin.skills.skill import MOST_BYTES, MOST_FILES
from tests.support.skill_files import read_tree, skill_text, write_tree, write_zip

PLAN = {"SKILL.md": skill_text("plan"), "notes/é.md": "A\r\n"}


def inside(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def member(name, mode):
    made = zipfile.ZipInfo(name)
    made.external_attr = mode << 16
    return made


@pytest.mark.parametrize(
    "make",
    [
        lambda root: write_tree(root / "any name", PLAN | {".git/config": "", ".DS_Store": ""}),
        lambda root: write_tree(root / "plan", PLAN) / "SKILL.md",
        lambda root: write_zip(root / "a.skill", PLAN),
        lambda root: write_zip(root / "a.ZIP", inside("x", PLAN) | {"__MACOSX/x/SKILL.md": ""}),
        lambda root: write_zip(root / "a.zip", {n.replace("/", "\\"): PLAN[n] for n in PLAN}),
    ],
)
async def test_a_skill_arrives_unchanged(skills, tmp_path, events, make):
    assert await skills.install(make(tmp_path)) == ["plan"]
    assert read_tree(skills.folder) == inside("plan", PLAN)
    assert events == [SettingsChanged()]


async def test_a_lone_file_does_not_bring_the_rest_of_downloads(skills, tmp_path):
    await skills.install(write_tree(tmp_path / "Downloads", PLAN) / "SKILL.md")
    assert list(read_tree(skills.folder)) == ["plan/SKILL.md"]


async def test_a_repository_gives_each_of_its_skills(skills, tmp_path):
    repository = inside("repo/skills/plan", PLAN) | inside("repo/.agents/skills/plan", PLAN)
    repository |= {
        "repo/README.md": "",
        member("repo/link", stat.S_IFLNK): "../..",
        "repo/Trip/skill.md": "---\ndescription: Unnamed\n---\n",
        "repo/Trip/example/SKILL.md": skill_text("inner"),
        member("repo/Trip/run.sh", stat.S_IFREG | 0o4755): "echo",
        member("repo/Trip/alias", stat.S_IFLNK): "run.sh",
    }
    assert await skills.install(write_zip(tmp_path / "a.zip", repository)) == ["plan", "trip"]
    assert skills.find("trip").files() == ["alias", "example/SKILL.md", "run.sh"]
    assert skills.find("trip").file_bytes("alias") == b"echo"
    assert (skills.folder / "trip/run.sh").stat().st_mode & 0o7100 == 0o100


async def test_a_name_cannot_lead_out(skills, tmp_path):
    await skills.install(write_zip(tmp_path / "a.zip", {"SKILL.md": skill_text("../../up")}))
    assert list(read_tree(skills.folder)) == ["up/SKILL.md"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (lambda _: {"plan/../../escaped": ""}, "not safe"),
        (lambda _: {"plan\\..\\..\\escaped": ""}, "not safe"),
        (lambda root: {f"{root}/escaped": ""}, "not safe"),
        (lambda _: {"plan/C:escaped": ""}, "not safe"),
        (lambda root: {member("plan/d", stat.S_IFLNK): str(root), "plan/d/escaped": ""}, "link"),
        (lambda _: {"plan/skill.md": skill_text("plan")}, "twice"),
        (lambda _: {"plan/notes": "a file where a folder is"}, "left as they were"),
        (lambda _: {"other/SKILL.md": "No front matter"}, "In other: SKILL.md must begin"),
        (lambda _: {"other/SKILL.md": skill_text("plan", "Differs")}, "Two different"),
        (lambda _: {"plan/big": bytes(MOST_BYTES)}, "limit"),
        (lambda _: {f"plan/{number}": "" for number in range(MOST_FILES)}, "limit"),
    ],
)
async def test_one_bad_entry_installs_nothing(skills, tmp_path, events, more, message):
    source = write_zip(tmp_path / "a.zip", inside("plan", PLAN) | more(tmp_path))
    with pytest.raises(SidekinError, match=message):
        await skills.install(source)
    assert list(skills.folder.iterdir()) == list(tmp_path.rglob("*escaped")) == events == []


@pytest.mark.parametrize("make", [os.mkfifo, lambda path: path.symlink_to("../secret")])
async def test_a_folder_with_a_pipe_or_a_link_out_is_refused(skills, tmp_path, make):
    (tmp_path / "secret").write_text("S")
    make(write_tree(tmp_path / "plan", PLAN) / "odd")
    with pytest.raises(SidekinError, match="odd is not a file"):
        await skills.install(tmp_path / "plan")


async def test_what_is_not_a_skill_is_explained(skills, tmp_path):
    root = write_tree(tmp_path / "in", {"a.zip": "not a zip", "a.pdf": ""})
    whole = write_zip(root / "b.zip", PLAN).read_bytes()
    (root / "b.zip").write_bytes(whole[:45] + b"\xff" * 8 + whole[53:])
    cases = {"": "no SKILL.md", "a.zip": "damaged", "b.zip": "damaged", "a.pdf": "Choose"}
    for name, message in (cases | {"gone": "no file or folder"}).items():
        with pytest.raises(SidekinError, match=message):
            await skills.install(root / name)


async def test_replacing_needs_consent_and_keeps_a_backup_that_installs(skills, tmp_path):
    write_tree(skills.folder / "my plan", PLAN)
    newer = {f"{name}/SKILL.md": skill_text(name, "New") for name in ("a", "plan", "tidy-folder")}
    source = write_zip(tmp_path / "a.zip", newer)
    with pytest.raises(SkillExistsError, match="plan, tidy-folder"):
        await skills.install(source)
    assert read_tree(skills.folder) == inside("my plan", PLAN)
    await skills.install(source, replace=True)
    assert read_tree(skills.folder) == newer
    await skills.install(skills.backups / "my plan-1", replace=True)
    assert read_tree(skills.folder / "plan") == PLAN


async def test_a_failure_half_way_puts_the_old_skills_back(skills, tmp_path):
    before = inside("plan", PLAN) | {"trip": "A file is in the way"}
    write_tree(skills.folder, before)
    newer = {f"{name}/SKILL.md": skill_text(name, "New") for name in ("plan", "trip")}
    with pytest.raises(SidekinError, match="left as they were"):
        await skills.install(write_zip(tmp_path / "a.zip", newer), replace=True)
    assert read_tree(skills.folder) == before
