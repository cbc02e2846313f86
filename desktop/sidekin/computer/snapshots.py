"""Recording changes that something else makes, by comparing a tree before and after.

watches/ID.N   a snapshot whose change is still under way, or was cut short by a kill
seen/HASH      the last snapshot of a tree, so that unchanged files are not read again
"""

import hashlib
import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from sidekin.computer import states
from sidekin.computer.failures import plainly
from sidekin.computer.ledger import Ledger, digests_in
from sidekin.computer.states import State, describe, kind_of, status_at
from sidekin.computer.steps import Swap
from sidekin.computer.zones import SCRATCH_FOLDER, real
from sidekin.core.errors import SidekinError
from sidekin.core.wording import size_in_words, visible
from sidekin.home.disk import write_atomically

MOST_WATCHED = 50_000
_OPEN = 0o700

Tree = dict[Path, State]


@dataclass(frozen=True)
class Snapshot:
    root: Path
    tree: Tree
    stamps: dict[Path, str]
    """While a file has this stamp, it has the digest that the tree gives."""
    taker: str
    """The process that took it."""

    def save(self, ledger: Ledger, file: Path) -> None:
        rows = [
            (str(path.relative_to(self.root)), astuple(state), self.stamps.get(path, ""))
            for path, state in self.tree.items()
        ]
        write_atomically(file, json.dumps([ledger.stored(self.root), self.taker, rows]).encode())

    @classmethod
    def load(cls, ledger: Ledger, file: Path) -> "Snapshot | None":
        try:
            stored_root, taker, rows = json.loads(file.read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        snapshot = cls(ledger.restored(stored_root), {}, {}, taker)
        for name, state, stamp in rows:
            path = snapshot.root / name
            snapshot.tree[path], snapshot.stamps[path] = State(*state), stamp
        return snapshot

    @property
    def is_abandoned(self) -> bool:
        return _process_name(int(self.taker.partition("@")[0])) != self.taker


def saved_snapshots(ledger: Ledger, folder: str, prefix: str = "") -> dict[Path, Snapshot]:
    files = sorted(ledger.folder(folder).glob(f"{prefix}[!.]*"))
    return {file: snapshot for file in files if (snapshot := Snapshot.load(ledger, file))}


def close_abandoned(ledger: Ledger, file: Path, snapshot: Snapshot) -> None:
    """Whatever is new since a snapshot that was never compared may be the agent's writing."""
    below = (Path(top, name) for top, _, names in os.walk(snapshot.root) for name in names)
    present = digests_in(map(states.state_at, (snapshot.root, *below)))
    ledger.note_written(present - digests_in(snapshot.tree.values()))
    file.unlink()


class Watch:
    """Making one takes the first snapshot. Hold the ledger's lock for that, and for `finish`."""

    def __init__(self, ledger: Ledger, changes_id: str, root: Path) -> None:
        self._ledger, self._id, self._root = ledger, changes_id, root
        name = hashlib.sha256(os.fsencode(ledger.stored(root))).hexdigest()
        self._seen = ledger.folder("seen") / name
        self._file = ledger.folder("watches") / f"{changes_id}.{secrets.token_hex(4)}"
        self._before = self._take(Snapshot.load(ledger, self._seen), keeping=True)
        self._before.save(ledger, self._file)

    def finish(self) -> list[Swap]:
        after = self._take(self._before, keeping=False)
        steps = differences(self._before.tree, after.tree)
        if self._root == real(self._ledger.paths.workspace):
            steps = [replace(step, observed=True) for step in steps]
        if steps:
            self._ledger.secure(digests_in(step.before for step in steps))
            # A file that was only copied or renamed is not the agent's writing.
            written = digests_in(after.tree.values()) - digests_in(self._before.tree.values())
            self._ledger.note_written(written)
            self._ledger.push(self._id, steps)
        self._file.unlink(missing_ok=True)
        after.save(self._ledger, self._seen)
        return steps

    def _take(self, last: Snapshot | None, *, keeping: bool) -> Snapshot:
        started = time.time_ns()
        found = self._survey_within_limits() if keeping else dict(self._survey(strict=False))
        snapshot = Snapshot(self._root, {}, {}, _process_name(os.getpid()))
        for path, status in found.items():
            stamp = _stamp(status, started)
            known = last and stamp and last.stamps.get(path) == stamp
            digest = last.tree[path].content if last and known else ""
            failure = f"{visible(path.name)} cannot be saved for Undo"
            with plainly(failure), suppress(FileNotFoundError):
                copied = digest and self._ledger.has_copy(digest, status.st_size)
                if keeping and kind_of(status) == "file" and not copied:
                    digest = self._ledger.keep(path)
                snapshot.tree[path] = describe(path, status, digest)
                snapshot.stamps[path] = stamp
        return snapshot

    def _survey_within_limits(self) -> dict[Path, os.stat_result]:
        found, size = {}, 0
        for path, status in self._survey(strict=True):
            found[path] = status
            size += status.st_size if kind_of(status) == "file" else 0
            if size > states.LARGEST_KEPT or len(found) > MOST_WATCHED:
                raise SidekinError(
                    f"{visible(self._root.name)} is too large to save for Undo (the limit is "
                    f"{size_in_words(states.LARGEST_KEPT)} and {MOST_WATCHED:,} items), so "
                    "nothing was done. Move something out of it first."
                )
        return found

    def _survey(self, *, strict: bool) -> Iterator[tuple[Path, os.stat_result]]:
        scratch = real(self._ledger.paths.workspace) / SCRATCH_FOLDER
        waiting = [self._root]
        while waiting:
            path = waiting.pop()
            try:
                with plainly(f"{visible(path.name)} cannot be saved for Undo"):
                    if path != scratch and (status := status_at(path)):
                        yield path, status
                        if kind_of(status) == "folder":
                            waiting += path.iterdir()
            except SidekinError:
                # Afterwards it is too late to refuse, and the rest must still be recorded.
                if strict:
                    raise


def _stamp(status: os.stat_result, now: int) -> str:
    """Empty for a file so fresh that another write could leave its times as they are."""
    latest = max(status.st_mtime_ns, status.st_ctime_ns)
    tick = 2_000_000_000 if latest % 10_000_000 == 0 else 20_000_000
    if abs(now - latest) <= tick or abs(now - status.st_ctime_ns) <= tick:
        return ""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _process_name(pid: int) -> str:
    import psutil

    try:
        return f"{pid}@{psutil.Process(pid).create_time()}"
    except psutil.Error:
        return ""


def differences(before: Tree, after: Tree) -> list[Swap]:
    """Steps in an order that could have happened, so that their reverse can happen too."""
    changed = sorted(path for path in {*before, *after} if before.get(path) != after.get(path))
    parents = {path.parent for path in changed}
    opening, going, coming, closing = [], [], [], []
    for path in sorted({*changed, *parents}):
        old, new = before.get(path), after.get(path)
        # Nothing can be put back into a read-only folder, so it is open for the steps between.
        if old != (open_old := _opened(old)):
            opening.append(Swap(path, old, open_old, listed=False))
        if new != (open_new := _opened(new)):
            closing.append(Swap(path, open_new, new, listed=False))
        if old and new and old.kind == new.kind:
            if old != new:
                coming.append(Swap(path, open_old, open_new))
            continue
        if old:
            listed = old.kind != "folder" or path not in parents
            going.append(Swap(path, open_old, None, listed))
        if new:
            listed = new.kind != "folder" or path not in parents
            coming.append(Swap(path, None, open_new, listed))
    return [*opening, *reversed(going), *coming, *reversed(closing)]


def _opened(state: State | None) -> State | None:
    return replace(state, mode=state.mode | _OPEN) if state and state.kind == "folder" else state
