"""Bad input is refused or left out with its reason, and a failure leaves the home whole."""

import asyncio
import errno
import os
import stat
import threading
import zipfile

import pytest

from sidekin.core.errors import SidekinError
from sidekin.home import files as agent_files
from sidekin.upkeep.importing import applying, copying
from tests.support.driver import files_holding
from tests.support.imports import AXIOM, CLOTHO, CRAFTBOT, STARTER, told
from tests.support.skill_files import read_tree, skill_text, write_tree, write_zip


@pytest.mark.parametrize(
    "name", ["../out.md", "memory/../../out.md", "/out.md", "..\\out.md", "C:/x"]
)
async def test_a_zip_with_a_path_that_leaves_it_is_refused_whole(home, tmp_path, name):
    before = home.state()
    with pytest.raises(SidekinError, match="points outside"):
        await home.transfer.bring_in(write_zip(tmp_path / "a.zip", STARTER | {name: "x"}))
    assert home.state() == before


async def test_a_zip_bomb_is_refused(home, tmp_path):
    bomb = write_zip(tmp_path / "a.zip", STARTER)
    with zipfile.ZipFile(bomb, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("memory/zeros", bytes(1000))
        archive.getinfo("memory/zeros").file_size = 2**31
    with pytest.raises(SidekinError, match="would unpack to 2 GB"):
        await home.transfer.bring_in(bomb)


async def test_a_zip_that_is_damaged_inside_imports_nothing(home, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for name, text in STARTER.items():
            archive.writestr(name, text)
    path.write_bytes(path.read_bytes().replace(b"ferries", b"berries"))
    before = home.state()
    with pytest.raises(SidekinError, match=r"travel\.md in the zip is damaged"):
        await home.transfer.bring_in(path)
    assert home.state() == before


async def test_links_and_special_files_are_left_out(home, tmp_path):
    outside = write_tree(tmp_path / "outside", {"private.md": "Not for import"})
    write_tree(home.source, STARTER)
    (home.source / "profile.md").unlink()
    for name in ("profile.md", "memory/file.md"):
        (home.source / name).symlink_to(outside / "private.md")
    (home.source / "memory/folder").symlink_to(outside)
    os.mkfifo(home.source / "memory/pipe.md")
    left_out = told(await home.bring(), "Left out")
    assert left_out.count("It is a link") == 3
    assert "pipe.md: It is not an ordinary file" in left_out

    link = zipfile.ZipInfo("memory/zipped.md")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    zipped = write_zip(tmp_path / "a.zip", STARTER | {link: str(outside / "private.md")})
    assert "zipped.md: It is a link" in told(await home.transfer.bring_in(zipped), "Left out")
    assert files_holding(home.paths.home, "Not for import") == []


async def test_nothing_is_written_through_a_link_in_our_workspace(home, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    home.path("workspace/missions/refit").symlink_to(tmp_path / "elsewhere")
    assert "is a link or a file" in told(await home.bring(CRAFTBOT), "Left out")
    assert list((tmp_path / "elsewhere").iterdir()) == []


async def test_unreadable_files_are_left_out_and_come_once_mended(home):
    write_tree(home.source, CLOTHO | {"config.json": "{\n,", "jobs/log.yaml": "[", "odd.bin": "x"})
    (home.source / "workspace/PERSONALITY.md").write_bytes("Fine\nCafé".encode("cp1252"))
    for name, size in {"AGENTS.md": 2**25, "film.mp4": copying.LARGEST_FILE + 1}.items():
        with (home.source / "workspace" / name).open("wb") as file:
            file.truncate(size)
    left_out = told(await home.bring(), "Left out")
    for reason in (
        "PERSONALITY.md: It is not Unicode text (see line 2)",
        "AGENTS.md: It is larger than 16 MB",
        "film.mp4: It is larger than 256 MB",
        "config.json: It is not valid JSON (see line 2)",
        "log.yaml: It is not valid YAML",
        "odd.bin: Sidekin has no place",
    ):
        assert reason in left_out
    assert home.user().name == "Ada King"
    await home.bring(CLOTHO)
    assert "biscuit" in home.text("SOUL.md")


async def test_a_file_of_ours_that_cannot_be_read_is_not_written_over(home):
    home.path("SOUL.md").write_bytes(b"Caf\xe9")
    assert "Your own SOUL.md is not Unicode" in told(await home.bring(CLOTHO), "Left out")
    assert home.path("SOUL.md").read_bytes() == b"Caf\xe9"


@pytest.mark.parametrize("name", ["USER.md", "HEARTBEAT.md", "MEMORY.md"])
async def test_a_full_disk_midway_leaves_the_home_as_it_was(home, monkeypatch, name):
    def write(path, data, real=applying.write_atomically):
        if path == home.path(name):
            raise OSError(errno.ENOSPC, "No space left on device")
        real(path, data)

    before = home.state("backups", "revisions")
    with monkeypatch.context() as patch:
        patch.setattr(applying, "write_atomically", write)
        patch.setattr(agent_files, "write_atomically", write)
        with pytest.raises(SidekinError, match=r"Nothing was imported\..*(No space|is full)"):
            await home.bring(AXIOM)
    assert home.state("backups", "revisions") == before
    await home.bring()
    assert home.log("MEMORY.md")


@pytest.mark.parametrize("copies", [1, 2, 3])
async def test_importing_again_finishes_what_a_kill_cut_short(home, monkeypatch, copies):
    skill = {f"knots/{name}": skill_text("knots") for name in ("SKILL.md", "a.md", "b.md")}
    done = []

    def copy(node, target, undo, real=applying._copy):
        real(node, target, undo)
        done.append(target)
        if len(done) == copies:
            undo.pop_all()  # A kill takes nothing back.
            raise OSError

    monkeypatch.setattr(applying, "_copy", copy)
    with pytest.raises(SidekinError):
        await home.bring(skill)
    await home.bring()
    assert read_tree(home.path("skills")) == skill


async def test_cancelling_midway_takes_everything_back(home, monkeypatch):
    copied, go_on = threading.Event(), threading.Event()

    def copy(*arguments, real=applying._copy):
        real(*arguments)
        copied.set()
        go_on.wait(30)

    monkeypatch.setattr(applying, "_copy", copy)
    before = home.state("backups")
    importing = asyncio.create_task(home.bring(AXIOM))
    await asyncio.to_thread(copied.wait, 30)
    importing.cancel()
    await asyncio.sleep(0)
    go_on.set()
    with pytest.raises(asyncio.CancelledError):
        await importing
    assert home.state("backups") == before
