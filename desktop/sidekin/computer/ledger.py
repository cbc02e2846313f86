"""What the journal keeps on disk. Hold `lock` around each use.

sets/ID      a stack of steps, as lines that are only ever added: each pushes some or pops one
bytes/HASH   earlier contents, shared between sets
written      the digest of everything that the agent has written
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any

from filelock import FileLock

from sidekin.computer.states import State, draft_in, flush_folder, status_at
from sidekin.computer.steps import Move, Step, Swap, Trashing
from sidekin.computer.zones import real
from sidekin.core.errors import SidekinError
from sidekin.home.disk import write_atomically
from sidekin.home.paths import Paths

SET_ID = re.compile(r"\d{1,20}-[0-9a-f]{8}")
_POP = "pop"
_ERASED = "erased"


class Ledger:
    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self.lock = FileLock(paths.locks / "undo.lock")
        self._home = real(paths.home)

    def folder(self, name: str) -> Path:
        folder = self.paths.undo / name
        folder.mkdir(0o700, parents=True, exist_ok=True)
        return folder

    def stored(self, path: Path) -> str:
        """Relative inside the home, which can be moved as a whole."""
        return str(path.relative_to(self._home) if path.is_relative_to(self._home) else path)

    def restored(self, text: str) -> Path:
        return self._home / text

    def set_file(self, changes_id: str) -> Path:
        if not SET_ID.fullmatch(changes_id):
            raise SidekinError("There is no such change to undo.")
        return self.folder("sets") / changes_id

    def set_ids(self) -> list[str]:
        """Oldest first."""
        names = (path.name for path in self.folder("sets").iterdir())
        return sorted(filter(SET_ID.fullmatch, names))

    def push(self, changes_id: str, steps: Sequence[Step]) -> None:
        _append(self.set_file(changes_id), json.dumps([self._encode(step) for step in steps]))

    def pop(self, changes_id: str) -> None:
        # If a power cut loses this, Undo only finds that the step is not there to take back.
        _append(self.set_file(changes_id), _POP, flush=False)

    def erase(self, changes_id: str) -> None:
        """All that stays is that it was forgotten."""
        write_atomically(self.set_file(changes_id), _ERASED.encode())

    def is_erased(self, changes_id: str) -> bool:
        return next(_lines(self.set_file(changes_id)), "") == _ERASED

    def steps(self, changes_id: str, *, popped_too: bool = False) -> list[Step]:
        steps: list[Step] = []
        for line in _lines(self.set_file(changes_id)):
            if line != _POP:
                # A line that a kill cut short is of a step that was never made.
                with suppress(ValueError, TypeError):
                    steps += [self._decode(*row) for row in json.loads(line)]
            elif steps and not popped_too:
                steps.pop()
        return steps

    def _encode(self, step: Step) -> list[Any]:
        path = self.stored(step.path)
        if isinstance(step, Move):
            return ["move", path, self.stored(step.to)]
        if isinstance(step, Trashing):
            return ["trash", path, step.inode, step.likeness]
        states = [astuple(state) if state else None for state in (step.before, step.after)]
        return ["swap", path, *states, step.listed, step.observed]

    def _decode(self, kind: str, path: str, *rest: Any) -> Step:
        if kind == "move":
            return Move(self.restored(path), self.restored(*rest))
        if kind == "trash":
            return Trashing(self.restored(path), *rest)
        before, after, *flags = rest
        states = [State(*state) if state else None for state in (before, after)]
        return Swap(self.restored(path), states[0], states[1], *flags)

    def copy_of(self, digest: str) -> Path:
        return self.paths.undo / "bytes" / digest

    def has_copy(self, digest: str, size: int) -> bool:
        status = status_at(self.copy_of(digest))
        return status is not None and status.st_size == size

    def keep(self, path: Path) -> str:
        """Copy a file. The digest is of what was copied, even if the file is changing."""
        digest = hashlib.sha256()
        with draft_in(self.folder("bytes")) as draft:
            with path.open("rb") as source, draft.open("wb") as copy:
                while block := source.read(2**20):
                    digest.update(block)
                    copy.write(block)
            draft.replace(self.copy_of(digest.hexdigest()))
        return digest.hexdigest()

    def secure(self, digests: Iterable[str]) -> None:
        """Flush the copies that have become the only ones. Most of a snapshot never does."""
        for digest in digests:
            with suppress(FileNotFoundError), self.copy_of(digest).open("r+b") as copy:
                os.fsync(copy.fileno())
        flush_folder(self.folder("bytes"))

    def note_written(self, digests: Iterable[str]) -> None:
        if text := "\n".join(digests):
            _append(self.paths.undo / "written", text)

    def was_written(self, digest: str) -> bool:
        return digest in _lines(self.paths.undo / "written")


def digests_in(states: Iterable[State | None]) -> set[str]:
    return {state.content for state in states if state and state.kind == "file"}


def _append(path: Path, line: str, *, flush: bool = True) -> None:
    is_new = not path.exists()
    with path.open("ab") as file:
        # The break comes first, so that a line cut short cannot spoil the next.
        file.write(f"\n{line}".encode())
        if flush:
            file.flush()
            os.fsync(file.fileno())
    if is_new:
        flush_folder(path.parent)


def _lines(path: Path) -> Iterator[str]:
    with suppress(FileNotFoundError), path.open(encoding="ascii", errors="replace") as file:
        yield from (line.rstrip("\n") for line in file)
