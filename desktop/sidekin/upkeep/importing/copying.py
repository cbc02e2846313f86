"""Files that are copied as they are. None ever takes the place of one that is here."""

import hashlib
import os
import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path, PurePosixPath

from sidekin.computer.sensitive import is_sensitive
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, size_in_words
from sidekin.upkeep.importing.plan import Plan
from sidekin.upkeep.importing.source import CLUTTER, DEEPEST, MOST_ENTRIES, Node, RefusedError

LARGEST_FILE = 256 * 2**20
SET_ASIDE = "workspace/imported"
_REBUILT = {"node_modules", "venv", "site-packages"}

Bring = Callable[[Plan, Node, Path], Path | None]
"""Deals with one file, and says where it was added, if it was."""


def copy_file(
    plan: Plan, node: Node, target: Path, *, even_if_removed: bool = False
) -> Path | None:
    """If another file has its name, it goes beside that one."""
    if node.size > LARGEST_FILE and not plan.is_restore:
        raise SidekinError(f"It is larger than {size_in_words(LARGEST_FILE)}. Copy it by hand.")
    check_place(plan, target)
    content = hashlib.sha256()
    for chunk in node.chunks():
        plan.checkpoint()
        content.update(chunk)
    name = target.relative_to(plan.paths.home).as_posix()
    if not even_if_removed and not plan.is_new("files", name, content.digest()):
        return None
    for number in count():
        suffix = f" (imported {number})" if number > 1 else " (imported)" * number
        place = target.with_name(f"{target.stem}{suffix}{target.suffix}")
        if place not in plan.copies and not os.path.lexists(place):
            break
        if holds(place, node.size, content.digest()):
            return None
    if place != target:
        detail = "A different file of that name came too. It is beside yours, marked (imported)."
        plan.tell("Kept as it is here", _shown(plan, target), detail)
    plan.copies[place] = node
    return place


def copy_folder(plan: Plan, folder: Node | None, target: Path, bring: Bring = copy_file) -> None:
    if folder and (added := copy_quietly(plan, folder, target, bring)):
        plan.tell("Added", f"{counted(added, 'file')} in {_shown(plan, target)}/")


def copy_quietly(plan: Plan, folder: Node, target: Path, bring: Bring = copy_file) -> int:
    """Everything in it that is not dealt with already. Returns how many files are added."""
    added = 0
    with plan.reading(folder):
        if not folder.is_folder:
            next(folder.chunks(), None)  # Says why, if it is a link.
            raise SidekinError("It is not a folder.")
        if len(target.relative_to(plan.paths.home).parts) > DEEPEST:
            raise SidekinError("It is inside too many folders.")
        if plan.is_restore and not folder.children and not os.path.lexists(target):
            check_place(plan, target)
            if plan.is_new("files", target.relative_to(plan.paths.home).as_posix()):
                plan.copies[target] = folder
        for node in folder.children:
            if node.used or not _is_wanted(plan, node):
                continue
            if node.is_folder:
                added += copy_quietly(plan, node, target / node.name, bring)
            else:
                with plan.reading(node):
                    added += bool(bring(plan, node, target / node.name))
    folder.used = True
    if len(plan.copies) > MOST_ENTRIES:
        raise RefusedError(f"That is over {MOST_ENTRIES:,} files, which is too many to import.")
    return added


def set_aside(plan: Plan, node: Node, text: str) -> str:
    """Keeps a text that has no place in our files, and says where it is."""
    target = plan.files.path(f"{SET_ASIDE}/{node.name}")
    return _shown(plan, copy_file(plan, node.holding(text), target) or target)


def check_place(plan: Plan, target: Path) -> None:
    """The way to it must be plain folders, whatever the agent has made in its workspace."""
    inside = target.relative_to(plan.paths.home)
    if sys.platform == "win32" and any(
        ":" in part or "\\" in part or part != part.rstrip(". ") for part in inside.parts
    ):
        raise SidekinError("Windows does not allow its name.")
    if any(len(os.fsencode(part)) > 240 for part in inside.parts):
        raise SidekinError("Its name is too long.")
    for parent in inside.parents[:-1]:
        path = plan.paths.home / parent
        is_users_own = len(parent.parts) <= 2
        if (path.is_symlink() and not is_users_own) or (
            os.path.lexists(path) and not path.is_dir()
        ):
            raise SidekinError(f"{_shown(plan, path)} here is a link or a file, not a folder.")


def _is_wanted(plan: Plan, node: Node) -> bool:
    if plan.is_restore:
        return True
    if node.name.casefold() in CLUTTER:
        return False
    if is_sensitive(PurePosixPath("/", node.name), PurePosixPath("/nobody")):
        plan.tell("Left out", node, "Hidden files and files of keys are not copied.")
    elif node.is_folder and node.name in _REBUILT:
        plan.tell("Left out", node, "Installed packages are not copied.")
    return not node.used


def holds(path: Path, size: int, sha256: bytes) -> bool:
    try:
        if not path.is_file() or path.stat().st_size != size:
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest() == sha256
    except OSError:
        return False


def _shown(plan: Plan, path: Path) -> str:
    inside = path.is_relative_to(plan.paths.agent_files)
    return path.relative_to(plan.paths.agent_files if inside else plan.paths.home).as_posix()
