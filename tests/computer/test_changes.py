"""Writing, moving and trashing, and taking each back."""

import errno
import os

import pytest

from sidekin.computer import reversal
from sidekin.computer.changes import Change, plan_moves
from sidekin.core.errors import SidekinError
from tests.computer.trees import listed, make, picture


def test_writes_are_listed_once_and_undone_exactly(journal, workspace):
    make(workspace, {"old": b"\xff\r\n", "ordinary": ""})
    (workspace / "old").chmod(0o750)
    os.utime(workspace / "old", (5, 5))
    before, changes = picture(workspace), journal.begin()
    for data in (b"one", b"two"):
        changes.write(workspace / "old", data)
        changes.write(workspace / "a/b" / ("n" * 255), data)
    changes.write(workspace / "ordinary", b"")
    assert listed(changes, workspace) == [("changed", "old"), ("created", "a/b/" + "n" * 255)]
    assert picture(workspace)["old"] == (before["old"][0], b"two")
    assert picture(workspace)["a/b/" + "n" * 255][0] == before["ordinary"][0]
    journal.undo(changes.id)
    assert picture(workspace) == before
    assert (workspace / "old").stat().st_mtime == 5
    with pytest.raises(SidekinError, match="already been undone"):
        journal.undo(changes.id)


def test_a_refused_change_leaves_no_trace(journal, workspace, user):
    make(workspace, {"a": "a", "b": "b", "locked": "x", "folder/": ""})
    (workspace / "locked").chmod(0o444)
    (workspace / "link").symlink_to(user.path)
    before, changes = picture(workspace), journal.begin()
    for attempt, message in [
        (lambda: changes.move(workspace / "a", workspace / "b"), "b already exists"),
        (lambda: changes.move(workspace / "gone", workspace / "new/c"), "not there"),
        (lambda: changes.move(workspace / "folder", workspace / "folder/x/y"), "into itself"),
        (lambda: changes.move(workspace / "a", workspace / "link/a"), "through a link"),
        (lambda: changes.write(workspace / "link/a", b""), "through a link"),
        (lambda: changes.write(workspace / "link", b""), "is a link"),
        (lambda: changes.write(workspace / "folder", b""), "is a folder"),
        (lambda: changes.write(workspace / "a/x", b""), "not a folder"),
        (lambda: changes.write(workspace / "locked", b""), "read-only"),
        (lambda: changes.write(workspace / "new" / ("n" * 300), b""), "too long"),
        (lambda: changes.trash(workspace / "gone"), "not there"),
    ]:
        with pytest.raises(SidekinError, match=message):
            attempt()
    assert picture(workspace) == before
    assert changes.entries == journal.entries(changes.id) == []
    assert not list(user.path.iterdir())


def test_hundreds_of_folders_go_to_the_trash_and_return_with_one_undo(journal, user):
    folder = user.path / "Projects"
    make(folder, {f"{number}/same/a.txt": str(number) for number in range(200)})
    before, changes = picture(folder), journal.begin()
    for number in range(200):
        changes.trash(folder / f"{number}/same")
    assert len(user.trashed()) == len(changes.entries) == 200
    journal.undo(changes.id)
    assert picture(folder) == before
    assert list(picture(user.trash).keys() - {"files", "info"}) == []


def test_trashing_a_link_leaves_what_it_leads_to(journal, workspace, user):
    make(workspace, {"folder/a": "a"})
    (workspace / "link").symlink_to("folder")
    (workspace / "broken").symlink_to("nowhere")
    before, changes = picture(workspace), journal.begin()
    changes.trash(workspace / "link")
    changes.trash(workspace / "broken")
    assert before.keys() - picture(workspace).keys() == {"link", "broken"}
    assert user.trashed() == ["link"]
    journal.undo(changes.id)
    assert picture(workspace) == before


def test_without_a_trash_nothing_is_deleted(journal, workspace, user):
    make(workspace, {"a": "a"})
    make(user.path, {".local/share/Trash": "a file in its place"})
    changes = journal.begin()
    with pytest.raises(SidekinError, match="a cannot be put in the trash"):
        changes.trash(workspace / "a")
    assert (workspace / "a").read_text() == "a"
    assert changes.entries == []


def test_an_emptied_trash_is_named_and_a_namesake_is_not_restored(journal, workspace, user):
    make(workspace, {"a": "first"})
    first = journal.begin()
    first.trash(workspace / "a")
    for item in list(user.trash.glob("*/*")):
        item.unlink()
    make(workspace, {"a": "the second"})
    journal.begin().trash(workspace / "a")
    with pytest.raises(SidekinError, match="a is no longer in the trash"):
        journal.undo(first.id)


def test_a_trash_on_another_disk_gives_its_copy_back(journal, user, other_disk, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(other_disk))
    make(user.path, {"my folder/a": "a"})
    before, changes = picture(user.path), journal.begin()
    changes.trash(user.path / "my folder")
    assert list(other_disk.glob("Trash/files/my folder*/a"))
    journal.undo(changes.id)
    assert picture(user.path) == before


def test_moves_cross_disks_with_links_and_permissions(journal, workspace, other_disk):
    make(workspace, {"folder/inner/a": "a", "file": "b"})
    (workspace / "folder/link").symlink_to("inner")
    (workspace / "file").chmod(0o751)
    before, inside, changes = picture(workspace), picture(workspace / "folder"), journal.begin()
    for name in ("folder", "file"):
        changes.move(workspace / name, other_disk / "new" / name)
    changes.write(other_disk / "new/extra", b"x")
    assert picture(other_disk / "new/folder") == inside
    assert set(picture(workspace)) == {"tmp", "missions", "living_ui"}
    journal.undo(changes.id)
    assert (picture(workspace), picture(other_disk)) == (before, {})


def test_a_failed_move_between_disks_leaves_the_source_whole(journal, workspace, other_disk):
    make(workspace, {"folder/a": "a"})
    os.mkfifo(workspace / "folder/pipe")
    before = picture(workspace)
    with pytest.raises(SidekinError, match="folder cannot be moved"):
        journal.begin().move(workspace / "folder", other_disk / "new/folder")
    assert (picture(workspace), picture(other_disk)) == (before, {})


def test_five_hundred_moves_are_planned_made_and_undone(journal, reach, workspace):
    make(workspace, {f"{number}.txt": str(number) for number in range(500)})
    before, changes = picture(workspace), journal.begin()
    sources = [reach.locate(f"{number}.txt") for number in range(500)]
    for source, target in plan_moves(sources, reach.locate("sorted/text"), into=False):
        changes.move(source, target)
    assert changes.entries[7] == Change(
        "moved", workspace / "7.txt", workspace / "sorted/text/7.txt"
    )
    assert len(list((workspace / "sorted/text").iterdir())) == len(changes.entries) == 500
    journal.undo(changes.id)
    assert picture(workspace) == before


def test_a_batch_of_moves_is_checked_up_front(reach, workspace):
    make(workspace, {"a": "", "b": "", "x/a": "", "y/A": "", "z/": ""})

    def plan(sources, destination, into=False):
        places = [reach.locate(name) for name in sources.split()]
        moves = plan_moves(places, reach.locate(destination), into=into)
        return [str(target.relative_to(workspace)) for _, target in moves]

    assert plan("a", "c") == ["c"]
    assert plan("a", "c", into=True) == ["c/a"]
    assert plan("a a", "z") == ["z/a"]
    assert plan("b x x/a z", "z") == ["z/b", "z/x"]
    for sources, destination, message in [
        ("a gone", "z", "gone does not exist"),
        ("a", "b", "b already exists"),
        ("b a", "x", "x/a already exists"),
        ("x/a y/A", "z", "same name"),
        ("x", "x/deeper", "into itself"),
        ("x y", "a/new", "a is a file"),
        ("x/a", "x", "nothing to move"),
    ]:
        with pytest.raises(SidekinError, match=message):
            plan(sources, destination)


def swap_for_link(workspace):
    (workspace / "old").rename(workspace / "elsewhere")
    (workspace / "old").symlink_to("elsewhere")


LATER = {
    "old/edited was changed since": lambda top: (top / "old/edited").write_text("AGENT"),
    "new was changed since": lambda top: (top / "new").chmod(0o700),
    "old/edited is no longer there": lambda top: (top / "old/edited").unlink(),
    "source is in the way": lambda top: (top / "source").symlink_to("nowhere"),
    "binned is in the way": lambda top: (top / "binned").write_text("mine"),
    "target is no longer there": lambda top: (top / "target").unlink(),
    "made/mine was added since": lambda top: (top / "made/mine").touch(),
    "old is now a link": swap_for_link,
}


@pytest.fixture
def mixed(journal, workspace):
    make(workspace, {"old/edited": "user", "source": "s", "binned": "b"})
    changes = journal.begin()
    changes.write(workspace / "old/edited", b"agent")
    changes.write(workspace / "new", b"agent")
    with changes.watching(workspace):
        (workspace / "made").mkdir()
    changes.move(workspace / "source", workspace / "target")
    changes.trash(workspace / "binned")
    changes.write(workspace / "parent/last", b"agent")
    return changes


@pytest.mark.parametrize("problem", LATER)
def test_undo_refuses_whole_rather_than_harm_a_later_edit(journal, workspace, mixed, problem):
    LATER[problem](workspace)
    before = picture(workspace)
    with pytest.raises(SidekinError, match=f"Nothing was undone, because {problem}"):
        journal.undo(mixed.id)
    assert picture(workspace) == before


def test_undo_keeps_later_work_that_is_not_in_its_way(journal, workspace, mixed):
    make(workspace, {"target": "edited", "parent/mine": "mine"})
    (workspace / "new").unlink()
    journal.undo(mixed.id)
    assert (workspace / "source").read_text() == "edited"
    assert list((workspace / "parent").iterdir()) == [workspace / "parent/mine"]


def test_an_undo_that_fails_midway_is_rolled_back(journal, workspace, user, mixed, monkeypatch):
    before, put = (picture(workspace), picture(user.trash)), reversal.put

    def full_disk(path, *rest):
        if path.name == "edited":
            raise OSError(errno.ENOSPC, "Full")
        put(path, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(reversal, "put", full_disk)
        with pytest.raises(SidekinError, match=r"Nothing was undone.*the disk is full"):
            journal.undo(mixed.id)
    assert (picture(workspace), picture(user.trash)) == before
    journal.undo(mixed.id)
    assert (workspace / "old/edited").read_text() == "user"


def test_an_earlier_set_waits_for_the_later_one_that_moved_its_file(journal, workspace):
    first, second = journal.begin(), journal.begin()
    first.write(workspace / "a/new", b"x")
    second.move(workspace / "a", workspace / "b")
    with pytest.raises(SidekinError, match="Undo that one first"):
        journal.undo(first.id)
