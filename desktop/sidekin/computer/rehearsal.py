"""Playing an Undo on a picture of the disk, to learn whether all of it can be done."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from sidekin.computer.ledger import Ledger
from sidekin.computer.states import Kind, State, is_respelling, kind_of, state_at, status_at
from sidekin.computer.steps import Move, Step, Swap, Trashing
from sidekin.computer.trash import Trash, likeness
from sidekin.core.errors import SidekinError


class _Item:
    """Something as it would be at this point of the Undo. The disk is read only when asked."""

    def __init__(self, kind: Kind, origin: Path | None) -> None:
        self.kind = kind
        self.origin = origin
        self.children: dict[str, _Item | None] = {}

    @classmethod
    def at(cls, path: Path) -> "_Item | None":
        status = status_at(path)
        return cls(kind_of(status), path) if status else None

    @cached_property
    def state(self) -> State | None:
        return state_at(self.origin) if self.origin else None

    def child(self, name: str) -> "_Item | None":
        if name not in self.children:
            self.children[name] = _Item.at(self.origin / name) if self.origin else None
        return self.children[name]

    def any_name(self) -> str:
        on_disk = [path.name for path in self.origin.iterdir()] if self.origin else []
        return next((name for name in sorted({*on_disk, *self.children}) if self.child(name)), "")


class Rehearsal:
    def __init__(self, ledger: Ledger, changes_id: str, shown: Callable[[Path], str]) -> None:
        self._ledger, self._id, self._shown = ledger, changes_id, shown
        self._drives: dict[str, _Item] = {}
        self._trash = Trash()

    def reverse(self, step: Step) -> Swap | Move | None:
        """What takes a step back, given the later ones that were reversed. Raises if nothing can.

        None if there is nothing to do: the user took it back, or a kill came before it was made.
        """
        if isinstance(step, Swap):
            return self._reverse_swap(step)
        if isinstance(step, Move):
            return self._reverse_move(step)
        return self._reverse_trashing(step)

    def _reverse_swap(self, step: Swap) -> Swap | None:
        item = self._find(step.path)
        now = item.state if item else None
        if now == step.before:
            if not item and not self._taken_later.isdisjoint((step.path, *step.path.parents)):
                raise self._refusal(step.path, "went in a later change. Undo that one first")
            return None
        if not item and step.after:
            raise self._refusal(step.path, "is no longer there")
        if item and item.kind == "folder" and step.after and step.after.kind == "folder":
            if not step.before and (name := item.any_name()):
                if not step.listed:
                    return None
                raise self._refusal(step.path / name, "was added since")
        elif now != step.after:
            raise self._refusal(step.path, "was changed since" if step.after else "is in the way")
        if step.before and step.before.kind == "file":
            copy = state_at(self._ledger.copy_of(step.before.content))
            if not copy or copy.content != step.before.content:
                raise self._refusal(step.path, "has no saved copy any more")
        if step.before:
            item = item or _Item(step.before.kind, None)
            item.state = step.before
        self._set(step.path, item if step.before else None)
        return Swap(step.path, now, step.before)

    def _reverse_move(self, step: Move) -> Move | None:
        moved, occupant = self._find(step.to), self._find(step.path)
        if not moved:
            if occupant:
                return None
            raise self._refusal(step.to, "is no longer there")
        if occupant and not (occupant.origin and is_respelling(step.to, step.path)):
            raise self._refusal(step.path, "is in the way")
        self._set(step.to, None)
        self._set(step.path, moved)
        return Move(step.to, step.path)

    def _reverse_trashing(self, step: Trashing) -> Move | None:
        found, occupant = self._trash.claim(step), self._find(step.path)
        if not found:
            if occupant and occupant.origin and likeness(occupant.origin.lstat()) == step.likeness:
                return None
            raise self._refusal(step.path, "is no longer in the trash")
        if occupant:
            raise self._refusal(step.path, "is in the way")
        self._set(step.path, _Item.at(found))
        return Move(found, step.path)

    @cached_property
    def _taken_later(self) -> set[Path]:
        later = [other for other in self._ledger.set_ids() if other > self._id]
        steps = (step for other in later for step in self._ledger.steps(other))
        return {step.path for step in steps if not (isinstance(step, Swap) and step.after)}

    def _folder(self, path: Path) -> _Item | None:
        item = self._drives.setdefault(path.anchor, _Item("folder", Path(path.anchor)))
        for depth, name in enumerate(path.parts[1:], 2):
            if not (child := item.child(name)):
                return None
            if child.kind != "folder":
                what = "is now a link" if child.kind == "link" else "is no longer a folder"
                raise self._refusal(Path(*path.parts[:depth]), what)
            item = child
        return item

    def _find(self, path: Path) -> _Item | None:
        folder = self._folder(path.parent)
        return folder.child(path.name) if folder else None

    def _set(self, path: Path, item: _Item | None) -> None:
        if not (folder := self._folder(path.parent)):
            raise self._refusal(path.parent, "is no longer there")
        folder.children[path.name] = item

    def _refusal(self, path: Path, problem: str) -> SidekinError:
        return SidekinError(f"Nothing was undone, because {self._shown(path)} {problem}.")
