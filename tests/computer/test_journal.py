"""The journal across restarts, kills and time, and what it knows of who wrote a file."""

import multiprocessing
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sidekin.computer import undo
from sidekin.computer.ledger import Ledger
from sidekin.computer.undo import Journal
from sidekin.core.errors import SidekinError
from sidekin.home.paths import Paths
from tests.computer.trees import make, picture

# Other tests leave threads behind, which a forked child never uses.
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
KILLED = 9


def in_child(work):
    if sys.platform != "linux":
        pytest.skip("It needs fork.")
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    return child


def finished(child):
    child.join()
    return child.exitcode


def die_at(number):
    """End this process just before, or just after, one of its writes to the journal."""
    left = iter(range(number))

    def dying(method):
        def call(*arguments):
            if next(left, None) is None:
                os._exit(KILLED)
            method(*arguments)
            if next(left, None) is None:
                os._exit(KILLED)

        return call

    Ledger.push, Ledger.pop = dying(Ledger.push), dying(Ledger.pop)


def holds(paths, text):
    return any(text in path.read_bytes() for path in paths.undo.rglob("*") if path.is_file())


def without_drafts(folder):
    return {name: item for name, item in picture(folder).items() if ".sidekin-" not in name}


@pytest.mark.parametrize("moment", range(20))
def test_a_kill_while_changing_or_undoing_loses_nothing(paths, clock, workspace, moment):
    make(workspace, {"a": "first", "b": "b"})
    before, note = picture(workspace), paths.cache / "id"

    def work():
        journal = Journal(paths, clock)
        changes = journal.begin()
        note.write_text(changes.id)
        die_at(moment)
        changes.write(workspace / "a", b"second")
        changes.write(workspace / "a", b"third")
        changes.move(workspace / "a", workspace / "new/a")
        changes.trash(workspace / "b")
        journal.undo(changes.id)

    assert finished(in_child(work)) == KILLED
    if 0 < moment < 19:  # At the first and the last, there is nothing to undo.
        Journal(paths, clock).undo(note.read_text())
    assert without_drafts(workspace) == before


def test_a_kill_during_a_command_gives_the_earlier_files_back(journal, paths, clock, workspace):
    make(workspace, {"edited.txt": "old", "folder/gone.txt": "kept", "same": "same"})

    def work():
        changes = Journal(paths, clock).begin()
        (workspace / "tmp/id").write_text(changes.id)
        with changes.watching(workspace):
            (workspace / "edited.txt").write_text("new")
            (workspace / "folder/gone.txt").unlink()
            os._exit(KILLED)

    assert finished(in_child(work)) == KILLED
    journal.prune()
    with pytest.raises(SidekinError, match="brought back 2 files"):
        journal.undo((workspace / "tmp/id").read_text())
    texts = {path.name: path.read_text() for path in workspace.rglob("*.txt")}
    assert texts == {"edited.txt": "new", "edited (before).txt": "old", "gone.txt": "kept"}
    assert journal.touched(workspace / "edited.txt")


def test_two_processes_and_their_threads_share_the_journal(journal, paths, clock, workspace):
    make(workspace, {f"{side}/{number}": f"{side}{number}" for side in "ab" for number in range(8)})
    before = picture(workspace)

    def work(side):
        own = Journal(paths, clock)

        def change(path):
            changes = own.begin()
            changes.write(path, b"new")
            own.prune()
            return changes.id

        with ThreadPoolExecutor(3) as threads:
            ids = threads.map(change, list((workspace / side).iterdir()))
        (paths.cache / side).write_text(" ".join(ids))

    children = [in_child(lambda side=side: work(side)) for side in "ab"]
    assert [finished(child) for child in children] == [0, 0]
    for side in "ab":
        for changes_id in (paths.cache / side).read_text().split():
            journal.undo(changes_id)
    assert picture(workspace) == before


def test_undo_survives_a_torn_line_and_a_move_of_the_home(journal, paths, clock, workspace):
    make(workspace, {"a": "old"})
    changes = journal.begin()
    assert not list(paths.undo.iterdir())
    changes.write(workspace / "a", b"new")
    with (paths.undo / "sets" / changes.id).open("a") as file:
        file.write('\n[["move", "agent_f')
    changes.write(workspace / "a", b"newer")
    moved = Paths(paths.home.rename(paths.home.with_name("moved")), paths.models)
    Journal(moved, clock).undo(changes.id)
    assert (moved.workspace / "a").read_text() == "old"


def test_a_damaged_copy_is_not_restored(journal, paths, workspace):
    make(workspace, {"a": "old"})
    changes = journal.begin()
    changes.write(workspace / "a", b"new")
    next((paths.undo / "bytes").iterdir()).write_text("bad")
    with pytest.raises(SidekinError, match="no saved copy"):
        journal.undo(changes.id)
    with pytest.raises(SidekinError, match="no such change"):
        journal.forget("../../settings.json")


def test_undo_expires_by_age_and_by_size(journal, paths, clock, workspace, monkeypatch):
    make(workspace, {"a": "oldest", "b": "middle", "c": "newest"})
    sets = []
    for name in "abc":
        sets.append(journal.begin())
        sets[-1].write(workspace / name, b"x")
        clock.advance(days=11)
    journal.prune()
    assert (holds(paths, b"oldest"), holds(paths, b"middle")) == (False, True)
    with pytest.raises(SidekinError, match="lasts 30 days"):
        journal.undo(sets[0].id)
    monkeypatch.setattr(undo, "MOST_BYTES_KEPT", 10)
    journal.prune()
    with pytest.raises(SidekinError, match="expired early"):
        journal.undo(sets[1].id)
    journal.undo(sets[2].id)
    assert journal.touched(workspace / "a")


def test_forgetting_a_set_drops_its_bytes_and_spares_the_others(journal, paths, workspace):
    make(workspace, {"a": "first secret", "b": "wanted"})
    secret, other = journal.begin(), journal.begin()
    with secret.watching(workspace):
        make(workspace, {"a": "second secret"})
    with other.watching(workspace):
        make(workspace, {"b": "new"})
    assert holds(paths, b"first secret")
    assert holds(paths, b"second secret")
    journal.forget(secret.id)
    assert not holds(paths, b"secret")
    journal.undo(other.id)
    assert (workspace / "b").read_text() == "wanted"


def test_the_agents_writing_is_known_wherever_it_goes(journal, workspace):
    make(workspace, {"users": "mine", "edited": "mine too", "tmp/a": "unwatched"})
    changes = journal.begin()
    changes.write(workspace / "folder/a", b"composed")
    changes.write(workspace / "edited", b"composed too")
    changes.move(workspace / "folder", workspace / "moved")
    with changes.watching(workspace):
        make(workspace, {"shell": "printed"})
        (workspace / "users").rename(workspace / "renamed")

    def touched(*names):
        return [journal.touched(workspace / name) for name in names]

    assert all(touched("moved/a", "edited", "shell", "tmp/a"))
    assert not any(touched("renamed", "missing", "moved"))
    journal.undo(changes.id)
    assert not any(touched("edited", "users"))
