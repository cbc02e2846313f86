"""Any sequence of changes, undone in reverse, gives back the same tree."""

import random
import shutil
from contextlib import suppress

import pytest

from sidekin.computer.undo import Journal
from sidekin.core.errors import SidekinError
from tests.computer.trees import picture

NAMES = ("a", "b", "é c")


def any_path(dice, top):
    """Half of the time one that exists, and never one through a link."""
    existing = sorted(picture(top))
    if existing and dice.random() < 0.5:
        return top / dice.choice(existing)
    path = top.joinpath(*dice.choices(NAMES, k=dice.randint(1, 3)))
    return any_path(dice, top) if any(above.is_symlink() for above in path.parents) else path


def meddle(dice, top):
    """As a shell command might."""
    path, action = any_path(dice, top), dice.randrange(7)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if action == 0:
            path.symlink_to(dice.choice(NAMES))
        elif action == 1:
            path.rename(any_path(dice, top))
        elif action == 2:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        elif action == 3:
            path.mkdir()
        elif action == 4:
            path.chmod(dice.choice((0o700, 0o755, 0o555)))
        else:
            path.write_bytes(dice.randbytes(dice.randrange(3)))


def change(dice, top, changes):
    path, action = any_path(dice, top), dice.randrange(5)
    if action == 0:
        with changes.watching(top):
            for _ in range(5):
                meddle(dice, top)
        return
    with suppress(SidekinError):
        if action == 1:
            changes.move(path, any_path(dice, top))
        elif action == 2:
            changes.trash(path)
        else:
            changes.write(path, dice.randbytes(dice.randrange(3)))


@pytest.mark.parametrize("seed", range(25))
def test_random_changes_are_undone_exactly(journal, paths, clock, workspace, user, seed):
    dice, top = random.Random(seed), workspace / "top"
    top.mkdir()
    for _ in range(15):
        meddle(dice, top)
    history = []
    for _ in range(4):
        before, changes = picture(top), journal.begin()
        for _ in range(8):
            change(dice, top, changes)
        if changes.entries or picture(top) != before:
            history.append((changes.id, before))
    assert history
    restarted = Journal(paths, clock)
    restarted.prune()
    for changes_id, before in reversed(history):
        restarted.undo(changes_id)
        assert picture(top) == before
    assert user.trashed() == []
