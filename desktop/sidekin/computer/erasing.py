"""Forgetting reaches Undo: its copies of files, and the names in its records."""

from collections.abc import Callable
from pathlib import Path

from sidekin.computer.ledger import Ledger, digests_in
from sidekin.computer.snapshots import close_abandoned, saved_snapshots
from sidekin.computer.states import remove_all
from sidekin.computer.steps import Move, Step, Swap
from sidekin.computer.zones import real
from sidekin.home.paths import Paths


class UndoCopies:
    """What of the journal holds something. Making one only looks."""

    def __init__(
        self, paths: Paths, is_named: Callable[[str], bool], holds: Callable[[Path], bool]
    ) -> None:
        self._ledger = ledger = Ledger(paths)
        self._is_named = is_named
        self._tops = (real(paths.home), real(Path.home()))
        self._copies = {copy.name for copy in ledger.folder("bytes").iterdir() if holds(copy)}
        with ledger.lock:
            self._snapshots = {}
            for folder in ("seen", "watches"):
                for file, snapshot in saved_snapshots(ledger, folder).items():
                    if named := [*filter(self._names, snapshot.tree)]:
                        self._copies |= digests_in(snapshot.tree[path] for path in named)
                        self._snapshots[file] = snapshot
            steps = {each: ledger.steps(each, popped_too=True) for each in ledger.set_ids()}
        named_sets = set()
        for changes_id, step in ((each, step) for each in steps for step in steps[each]):
            if self._names(step.path) or (isinstance(step, Move) and self._names(step.to)):
                named_sets.add(changes_id)
                self._copies |= _needed([step])
        self._sets = named_sets | {each for each in steps if _needed(steps[each]) & self._copies}
        self.count = len(named_sets) + sum(ledger.copy_of(each).exists() for each in self._copies)

    def erase(self) -> None:
        """A set is undone whole or not at all, so one that loses a copy can only say so."""
        ledger = self._ledger
        with ledger.lock:
            for digest in self._copies:
                ledger.copy_of(digest).unlink(missing_ok=True)
            for changes_id in self._sets:
                ledger.erase(changes_id)
            for file, snapshot in self._snapshots.items():
                if file.parent.name == "watches":
                    close_abandoned(ledger, file, snapshot)
                else:
                    file.unlink(missing_ok=True)
            remove_all(ledger.folder("held"))

    def _names(self, path: Path) -> bool:
        top = next((top for top in self._tops if path.is_relative_to(top)), path.anchor)
        return self._is_named(path.relative_to(top).as_posix())


def _needed(steps: list[Step]) -> set[str]:
    return digests_in(step.before for step in steps if isinstance(step, Swap))
