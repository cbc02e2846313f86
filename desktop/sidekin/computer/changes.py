"""Changing files so that it can be undone. Each step is journalled before it is made."""

import asyncio
import os
import stat
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path

from sidekin.computer import states
from sidekin.computer.failures import plainly
from sidekin.computer.ledger import Ledger, digests_in
from sidekin.computer.moves import plan_moves as plan_moves
from sidekin.computer.reach import Reach
from sidekin.computer.snapshots import Watch
from sidekin.computer.states import State, describe, draft_in, fill, kind_of, relocate, status_at
from sidekin.computer.steps import Change as Change
from sidekin.computer.steps import Move, Step, Swap, Trashing, receipt
from sidekin.computer.trash import likeness, send_to_trash
from sidekin.computer.zones import real
from sidekin.core.errors import SidekinError
from sidekin.core.wording import size_in_words


class Changes:
    """All that one Undo takes back.

    Paths are resolved ones, as a `Place` has. A link on the way has therefore appeared since the
    path was judged, and is refused.
    """

    def __init__(self, ledger: Ledger, changes_id: str) -> None:
        self.id = changes_id
        self._ledger = ledger
        self._shown = Reach(ledger.paths).shown
        self._steps: list[Step] = []

    @property
    def entries(self) -> list[Change]:
        return receipt(self._steps[:])

    @property
    def steps_taken(self) -> int:
        """A file that is changed a second time adds a step, and no entry."""
        return len(self._steps)

    def write(self, path: Path, data: bytes) -> None:
        with self._changing(path, "written") as path:
            before = self._save(path)
            self._make_folders(path.parent)
            with draft_in(path.parent) as draft:
                fill(draft, BytesIO(data), before.mode if before else None)
                after = describe(draft, draft.lstat())
                if after != before:
                    self._ledger.note_written([after.content])
                    self._make(Swap(path, before, after), lambda: draft.replace(path))

    def move(self, source: Path, target: Path, *, as_written: bool = False) -> None:
        """`as_written` counts all that moves among what the agent wrote."""
        with self._changing(source, "moved") as source:
            target = self._unlinked(target)
            source.lstat()
            if status_at(target) and not states.is_respelling(source, target):
                raise self._taken(target)
            if source in target.parents:
                raise SidekinError(f"{self._shown(source)} cannot be moved into itself.")
            if as_written:
                found = map(states.state_at, (source, *source.rglob("*")))
                self._ledger.note_written(digests_in(found))
            self._make_folders(target.parent)
            self._make(Move(source, target), lambda: relocate(source, target))

    def copy(self, source: Path, target: Path, *, as_written: bool = False) -> None:
        """One file, link or bare folder. `as_written` counts it among what the agent wrote."""
        with self._changing(source, "copied") as source:
            target, status = self._unlinked(target), source.lstat()
            if status_at(target):
                raise self._taken(target)
            self._make_folders(target.parent)
            if kind_of(status) == "folder":
                # It stays as private as it was, but has to take what is copied into it.
                make = partial(target.mkdir, stat.S_IMODE(status.st_mode) | stat.S_IRWXU)
                self._make(Swap(target, None, State("folder")), make)
                return
            with draft_in(target.parent) as draft:
                states.copy_durably(str(source), str(draft))
                after = describe(draft, draft.lstat())
                if as_written:
                    self._ledger.note_written([after.content])
                self._make(Swap(target, None, after), lambda: relocate(draft, target))

    def trash(self, path: Path) -> None:
        with self._changing(path, "put in the trash, and was left alone") as path:
            status = path.lstat()
            if kind_of(status) == "link" and not os.access(path, os.W_OK):
                # Send2Trash refuses a broken link. The journal holds all that there is to one.
                self._make(Swap(path, describe(path, status), None), path.unlink)
            else:
                step = Trashing(path, status.st_ino, likeness(status))
                self._make(step, lambda: send_to_trash(path))

    @contextmanager
    def watching(self, path: Path) -> Iterator[None]:
        """Record whatever happens to a file or a folder meanwhile, whoever does it."""
        watch = self._start(path)
        try:
            yield
        finally:
            self._finish(watch)

    @asynccontextmanager
    async def watching_async(self, path: Path) -> AsyncIterator[None]:
        """As `watching`, with the snapshots taken off the event loop."""
        starting = asyncio.ensure_future(asyncio.to_thread(self._start, path))
        try:
            await asyncio.shield(starting)
            yield
        finally:
            await asyncio.shield(asyncio.to_thread(self._finish, await starting))

    def _start(self, path: Path) -> Watch:
        with plainly("The files cannot be saved for Undo"), self._ledger.lock:
            return Watch(self._ledger, self.id, real(path))

    def _finish(self, watch: Watch) -> None:
        with plainly("The changes cannot be recorded for Undo"), self._ledger.lock:
            self._steps += watch.finish()

    @contextmanager
    def _changing(self, path: Path, done: str) -> Iterator[Path]:
        with plainly(f"{self._shown(path)} cannot be {done}"), self._ledger.lock:
            start = len(self._steps)
            try:
                yield self._unlinked(path)
            except (OSError, SidekinError):
                with suppress(OSError):  # The folders that were made for it.
                    while len(self._steps) > start:
                        self._steps[-1].path.rmdir()
                        self._ledger.pop(self.id)
                        self._steps.pop()
                raise

    def _make(self, step: Step, act: Callable[[], object]) -> None:
        self._ledger.push(self.id, [step])
        try:
            act()
        except OSError:
            self._ledger.pop(self.id)
            raise
        self._steps.append(step)

    def _taken(self, target: Path) -> SidekinError:
        return SidekinError(f"{self._shown(target)} already exists. Use another name.")

    def _make_folders(self, folder: Path) -> None:
        for path in (*reversed(folder.parents), folder):
            if not (status := status_at(path)):
                self._make(Swap(path, None, State("folder"), listed=False), path.mkdir)
            elif kind_of(status) != "folder":
                raise SidekinError(f"{self._shown(path)} already exists, and is not a folder.")

    def _save(self, path: Path) -> State | None:
        """Keep the file that is about to be replaced."""
        if not (status := status_at(path)):
            return None
        if kind_of(status) != "file":
            what = {"folder": "a folder", "link": "a link"}.get(kind_of(status), "not a file")
            raise SidekinError(f"{self._shown(path)} is {what}, so it cannot be written.")
        if not status.st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
            raise SidekinError(f"{self._shown(path)} is read-only, so it was left alone.")
        if status.st_size > states.LARGEST_KEPT:
            raise SidekinError(
                f"{self._shown(path)} is over {size_in_words(states.LARGEST_KEPT)}, too large to "
                "save for Undo, so it was left alone."
            )
        digest = self._ledger.keep(path)
        self._ledger.secure([digest])
        return describe(path, status, digest)

    def _unlinked(self, path: Path) -> Path:
        paths = self._ledger.paths
        # These two may be links by the user's own arrangement.
        for top in (paths.workspace, paths.agent_files):
            if path.is_relative_to(top):
                path = real(top) / path.relative_to(top)
                break
        if real(path.parent) != path.parent or path.name == "..":
            raise SidekinError(f"{self._shown(path)} leads through a link to another place.")
        return path
