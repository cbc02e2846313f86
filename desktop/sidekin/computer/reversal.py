"""Taking a set of changes back: all of it, or none."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sidekin.computer.failures import plainly
from sidekin.computer.ledger import Ledger
from sidekin.computer.rehearsal import Rehearsal
from sidekin.computer.snapshots import Snapshot
from sidekin.computer.states import draft_in, kind_of, put, relocate, state_at, status_at
from sidekin.computer.steps import Move, Step, Swap, Trashing
from sidekin.computer.trash import label_of, send_to_trash
from sidekin.computer.zones import real
from sidekin.core.errors import SidekinError


def take_back(ledger: Ledger, changes_id: str, shown: Callable[[Path], str]) -> None:
    """Each step leaves the journal once it is reversed, so after a kill the rest can follow."""
    rehearsal = Rehearsal(ledger, changes_id, shown)
    plan = []
    for step in reversed(ledger.steps(changes_id)):
        with plainly(f"Nothing was undone, because {shown(step.path)} cannot be read"):
            plan.append((step, rehearsal.reverse(step)))

    with draft_in(ledger.folder("held")) as held:
        held.mkdir()
        done: list[tuple[Step, Swap | Move | None]] = []
        try:
            for step, reverse in plan:
                with plainly(f"Nothing was undone, because {shown(step.path)} cannot be put back"):
                    if reverse:
                        _apply(ledger, reverse, held / str(len(done)))
                    try:
                        ledger.pop(changes_id)
                    except OSError:
                        _unapply(reverse, held / str(len(done)))
                        raise
                done.append((step, reverse))
        except SidekinError:
            with plainly("Only part was undone. Try Undo again once this is put right"):
                for index, (step, reverse) in reversed(list(enumerate(done))):
                    ledger.push(changes_id, [step])
                    _unapply(reverse, held / str(index))
            raise
        _keep_observed(ledger, changes_id, [step for step, _ in done], held)

    for step, reverse in plan:
        if isinstance(step, Trashing) and reverse and (label := label_of(reverse.path)):
            with suppress(OSError):
                label.unlink()


def _keep_observed(ledger: Ledger, changes_id: str, steps: list[Step], held: Path) -> None:
    """The files go to the trash in one folder, or stay in the backups if there is no trash."""
    folder, workspace = (
        ledger.paths.backups / f"Undone {changes_id[-8:]}",
        real(ledger.paths.workspace),
    )
    for index, step in enumerate(steps):
        if isinstance(step, Swap) and step.observed and (spare := held / str(index)).exists():
            with suppress(OSError):  # A file and a folder may have had one name in turn.
                target = folder / step.path.relative_to(workspace)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(spare, target)
    if folder.exists():
        with suppress(OSError):
            send_to_trash(folder)


def _apply(ledger: Ledger, reverse: Swap | Move, spare: Path) -> None:
    """What it replaces is held at `spare`, in case a later step fails."""
    if isinstance(reverse, Move):
        relocate(reverse.path, reverse.to)
        return
    if reverse.before and reverse.before.kind == "file":
        try:
            os.link(reverse.path, spare)
        except OSError:  # It is on another disk.
            shutil.copyfile(reverse.path, spare)
    put(reverse.path, reverse.after, ledger.copy_of(reverse.after.content if reverse.after else ""))


def _unapply(reverse: Swap | Move | None, spare: Path) -> None:
    if isinstance(reverse, Move):
        relocate(reverse.to, reverse.path)
    elif reverse:
        put(reverse.path, reverse.before, spare)


def rescue(ledger: Ledger, snapshot: Snapshot) -> int:
    """Bring back the files of a snapshot whose change was never recorded, and count them.

    Its changes cannot be told from later ones, so an earlier version goes beside a changed file.
    """
    rescued = 0
    for path, state in snapshot.tree.items():
        if state.kind != "file" or not ledger.has_copy(state.content, state.size):
            continue
        folder = path.parent
        for above in path.parents:  # A file or a link may stand where a folder was.
            if (status := status_at(above)) and kind_of(status) != "folder":
                folder = above.parent
        target, number = folder / path.name, 1
        while (now := state_at(target)) and now.content != state.content:
            label = "before" if number == 1 else f"before {number}"
            target, number = folder / f"{path.stem[:50]} ({label}){path.suffix[:10]}", number + 1
        if not now:
            folder.mkdir(parents=True, exist_ok=True)
            put(target, state, ledger.copy_of(state.content))
            rescued += 1
    return rescued
