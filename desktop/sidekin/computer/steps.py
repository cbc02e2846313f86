"""The steps that a set of changes is made of, and how a receipt lists them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sidekin.computer.states import State


@dataclass(frozen=True)
class Swap:
    """A path goes from one state to another of the same kind. None is for nothing there."""

    path: Path
    before: State | None
    after: State | None
    listed: bool = True
    """False for a folder that was changed only for the sake of what is in it."""
    observed: bool = False
    """It was found after a command, and so may have been the user's own doing meanwhile."""


@dataclass(frozen=True)
class Move:
    path: Path
    to: Path


@dataclass(frozen=True)
class Trashing:
    path: Path
    inode: int
    likeness: str
    """Enough to know the item again, because the trash renames it and inodes are reused."""


Step = Swap | Move | Trashing


@dataclass(frozen=True)
class Change:
    verb: Literal["created", "changed", "moved", "trashed", "deleted"]
    path: Path
    to: Path | None = None


def receipt(steps: Iterable[Step]) -> list[Change]:
    """A file that was written several times running is listed once."""
    changes = []
    written: set[Path] = set()
    for step in steps:
        if isinstance(step, Move):
            changes.append(Change("moved", step.path, step.to))
            written.clear()
        elif isinstance(step, Trashing):
            changes.append(Change("trashed", step.path))
        elif step.listed and not step.after:
            changes.append(Change("deleted", step.path))
        elif step.listed and not (step.before and step.path in written):
            changes.append(Change("changed" if step.before else "created", step.path))
            written.add(step.path)
    return changes
