"""The journal of the agent's changes to files, which outlasts restarts and is shared by copies."""

import secrets
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from sidekin.computer.changes import Changes
from sidekin.computer.failures import plainly
from sidekin.computer.ledger import Ledger, digests_in
from sidekin.computer.reach import Reach
from sidekin.computer.reversal import rescue, take_back
from sidekin.computer.snapshots import close_abandoned, saved_snapshots
from sidekin.computer.states import State, remove_all, state_at
from sidekin.computer.steps import Change, Swap, receipt
from sidekin.computer.zones import SCRATCH_FOLDER, is_within, real
from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, size_in_words
from sidekin.home.paths import Paths

UNDO_LASTS = timedelta(days=30)
MOST_BYTES_KEPT = 2 * 2**30


class Journal:
    def __init__(self, paths: Paths, clock: Clock) -> None:
        self._paths = paths
        self._clock = clock
        self._ledger = Ledger(paths)

    def begin(self) -> Changes:
        """Writes nothing until it is used."""
        microseconds = round(self._clock().timestamp() * 1e6)
        return Changes(self._ledger, f"{microseconds:017}-{secrets.token_hex(4)}")

    def entries(self, changes_id: str) -> list[Change]:
        """What Undo would take back, also of a set whose process was killed."""
        with plainly("The record of changes cannot be read"), self._ledger.lock:
            return receipt(self._ledger.steps(changes_id))

    def undo(self, changes_id: str) -> None:
        with plainly("Undo failed"), self._ledger.lock:
            is_recorded = self._ledger.set_file(changes_id).exists()
            if self._has_expired(changes_id):
                raise SidekinError(f"Undo has expired for this: it lasts {UNDO_LASTS.days} days.")
            if self._ledger.is_erased(changes_id):
                raise SidekinError(
                    "This can no longer be undone, because what Undo had kept of it was forgotten."
                )
            self._settle_watches(changes_id)
            if not is_recorded:
                raise SidekinError(
                    "There is nothing to undo. No file was changed, or Undo expired early to keep "
                    f"its copies within {size_in_words(MOST_BYTES_KEPT)}."
                )
            if not self._ledger.steps(changes_id):
                raise SidekinError("This has already been undone.")
            take_back(self._ledger, changes_id, Reach(self._paths).shown)

    def touched(self, path: Path) -> bool:
        """Whether the agent wrote what is now at `path`, under this name or any other."""
        path = real(path)
        if is_within(path, real(self._paths.workspace) / SCRATCH_FOLDER):
            return True  # What commands write here is not recorded.
        with plainly("The record of changes cannot be read"):
            state = state_at(path)
            if not state or state.kind != "file":
                return False
            with self._ledger.lock:
                return self._ledger.was_written(state.content) or any(
                    path.is_relative_to(snapshot.root) and snapshot.tree.get(path) != state
                    for snapshot in saved_snapshots(self._ledger, "watches").values()
                )

    def prune(self) -> None:
        """Drop what is too old, and then the oldest, until the saved copies fit."""
        with plainly("Old Undo data cannot be cleared"), self._ledger.lock:
            for file, snapshot in saved_snapshots(self._ledger, "watches").items():
                if self._has_expired(file.stem) and snapshot.is_abandoned:
                    close_abandoned(self._ledger, file, snapshot)
            for file, snapshot in saved_snapshots(self._ledger, "seen").items():
                # Only the workspace is watched often enough to be worth a standing copy.
                if snapshot.root != real(self._paths.workspace):
                    file.unlink()
            sizes: dict[str, int] = {}
            for changes_id in reversed(self._ledger.set_ids()):
                sizes |= {state.content: state.size for state in self._saved_by(changes_id)}
                if self._has_expired(changes_id) or sum(sizes.values()) > MOST_BYTES_KEPT:
                    self._ledger.set_file(changes_id).unlink()
            self._sweep()

    def forget(self, changes_id: str) -> None:
        """Drop a set, and its saved bytes unless another set needs the very same."""
        with plainly("The Undo data cannot be cleared"), self._ledger.lock:
            steps = self._ledger.steps(changes_id, popped_too=True)
            swaps = [step for step in steps if isinstance(step, Swap)]
            unwanted = digests_in(state for swap in swaps for state in (swap.before, swap.after))
            self._ledger.set_file(changes_id).unlink(missing_ok=True)
            watches = saved_snapshots(self._ledger, "watches", f"{changes_id}.")
            for file, snapshot in watches.items():
                close_abandoned(self._ledger, file, snapshot)
            self._sweep(unwanted)

    def _has_expired(self, changes_id: str) -> bool:
        began = int(changes_id.partition("-")[0]) / 1e6
        return self._clock().timestamp() - began > UNDO_LASTS.total_seconds()

    def _settle_watches(self, changes_id: str) -> None:
        watches = saved_snapshots(self._ledger, "watches", f"{changes_id}.")
        if not all(snapshot.is_abandoned for snapshot in watches.values()):
            raise SidekinError("This is still being changed. Stop it, or wait, and then undo it.")
        rescued = sum(rescue(self._ledger, snapshot) for snapshot in watches.values())
        for file, snapshot in watches.items():
            close_abandoned(self._ledger, file, snapshot)
        if rescued:
            raise SidekinError(
                "Sidekin was closed in the middle of this, so it cannot be undone exactly. It "
                f"brought back {counted(rescued, 'file')} and overwrote none: where a file has "
                'changed, its earlier version is beside it, marked "(before)".'
            )

    def _saved_by(self, changes_id: str) -> list[State]:
        befores = (step.before for step in self._ledger.steps(changes_id) if isinstance(step, Swap))
        return [state for state in befores if state and state.kind == "file"]

    def _sweep(self, unwanted: Iterable[str] = ()) -> None:
        """Remove the copies that nothing needs."""

        def in_snapshots(folder: str) -> set[str]:
            snapshots = saved_snapshots(self._ledger, folder).values()
            return digests_in(state for snapshot in snapshots for state in snapshot.tree.values())

        needed = in_snapshots("seen").difference(unwanted) | in_snapshots("watches")
        for changes_id in self._ledger.set_ids():
            needed |= digests_in(self._saved_by(changes_id))
        for copy in self._ledger.folder("bytes").iterdir():
            if copy.name not in needed:
                copy.unlink()
        remove_all(self._ledger.folder("held"))
