"""Recording what something else changes."""

import asyncio
import hashlib
import os
import shutil
import time

import pytest

from sidekin.computer import snapshots, states
from sidekin.computer.ledger import Ledger
from sidekin.core.errors import SidekinError
from tests.computer.trees import listed, make, picture


def test_every_kind_of_difference_is_recorded_even_after_an_error(journal, workspace):
    make(workspace, {"edit": "a", "gone/deep/a": "a", "kind": "a", "mode": "a", "same": "a"})
    make(workspace, {"shut/a": "a"})
    (workspace / "link").symlink_to("edit")
    (workspace / "shut").chmod(0o555)
    before, changes = picture(workspace), journal.begin()

    def command():
        (workspace / "kind").unlink()
        (workspace / "link").unlink()
        (workspace / "link").symlink_to("same")
        make(workspace, {"edit": "b", "kind/a": "b", "shut/a": "b", "tmp/scratch": "b"})
        (workspace / "kind").chmod(0o500)
        (workspace / "mode").chmod(0o700)
        os.mkfifo(workspace / "pipe")
        shutil.rmtree(workspace / "gone")
        raise KeyError

    with pytest.raises(KeyError), changes.watching(workspace):
        command()
    assert sorted(listed(changes, workspace)) == [
        *(("changed", name) for name in ("edit", "link", "mode", "shut/a")),
        *(("created", name) for name in ("kind/a", "pipe")),
        *(("deleted", name) for name in ("gone/deep/a", "kind")),
    ]
    journal.undo(changes.id)
    (workspace / "tmp/scratch").unlink()
    assert picture(workspace) == before


def test_an_edit_through_agent_files_is_undone_behind_a_link(journal, files, user):
    make(user.path, {"soul.md": "Kind."})
    files.path("SOUL.md").unlink()
    files.path("SOUL.md").symlink_to(user.path / "soul.md")
    changes = journal.begin()
    with changes.watching(files.path("SOUL.md")):
        files.write("SOUL.md", "Curt.", files.read("SOUL.md").revision)
    assert journal.touched(files.path("SOUL.md"))
    journal.undo(changes.id)
    assert files.read("SOUL.md").text == "Kind."


def test_unchanged_files_are_not_read_again(journal, workspace, monkeypatch):
    make(workspace, {"still": "a", "sly": "a"})
    time.sleep(0.1)  # A file is only trusted once its clock has ticked.
    with journal.begin().watching(workspace):
        pass
    read, keep, file_digest = [], Ledger.keep, hashlib.file_digest
    monkeypatch.setattr(Ledger, "keep", lambda *given: read.append(given[1]) or keep(*given))
    monkeypatch.setattr(
        hashlib, "file_digest", lambda file, name: read.append(file.name) or file_digest(file, name)
    )
    journal.prune()
    changes, was = journal.begin(), (workspace / "sly").stat()
    with changes.watching(workspace):
        (workspace / "sly").write_text("b")
        os.utime(workspace / "sly", ns=(was.st_atime_ns, was.st_mtime_ns))
    assert read == [str(workspace / "sly")]
    assert listed(changes, workspace) == [("changed", "sly")]


@pytest.mark.parametrize(
    ("module", "limit"), [(states, "LARGEST_KEPT"), (snapshots, "MOST_WATCHED")]
)
def test_a_tree_past_the_limit_is_refused_but_one_that_grows_is_undone(
    journal, workspace, monkeypatch, module, limit
):
    monkeypatch.setattr(module, limit, 5)
    before, changes = picture(workspace), journal.begin()
    with changes.watching(workspace):
        make(workspace, dict.fromkeys("abcdef", "0123456789"))
    with pytest.raises(SidekinError, match="too large"), journal.begin().watching(workspace):
        pytest.fail("It ran with no snapshot.")
    journal.undo(changes.id)
    assert picture(workspace) == before


async def test_a_cancelled_command_is_still_recorded(journal, workspace):
    changes, started = journal.begin(), asyncio.Event()

    async def command():
        async with changes.watching_async(workspace):
            make(workspace, {"a": "a"})
            started.set()
            await asyncio.Event().wait()

    task = asyncio.create_task(command())
    await started.wait()
    with pytest.raises(SidekinError, match="still being changed"):
        journal.undo(changes.id)
    assert journal.touched(workspace / "a")
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert listed(changes, workspace) == [("created", "a")]
