"""Skills, each by itself: one that is broken, or whose name is taken, holds up no other."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.skills.folders import skills_in
from sidekin.skills.skill import MOST_BYTES, MOST_FILES, is_skill_file
from sidekin.skills.skill_md import (
    LARGEST_SKILL_FILE,
    SKILL_FILE,
    SKILLS_FOLDER,
    read_skill_text,
    skill_name,
)
from sidekin.upkeep.importing.copying import check_place, copy_file, copy_quietly, holds
from sidekin.upkeep.importing.plan import Plan
from sidekin.upkeep.importing.settings import switch_skills_off
from sidekin.upkeep.importing.source import CLUTTER, Node

# Deep enough for a repository that keeps its skills by owner or by subject.
DEEPEST_SKILL = 3


def skill_folders(folder: Node, depth: int = DEEPEST_SKILL) -> Iterator[Node]:
    with suppress(SidekinError):  # A folder that cannot be read is reported as unused.
        if folder.find(SKILL_FILE):
            yield folder
        elif depth:
            for node in folder.children:
                if node.is_folder and node.name[0] != "." and node.name.casefold() not in CLUTTER:
                    yield from skill_folders(node, depth - 1)


def bring_skills(
    plan: Plan, parent: Node | None, is_off: Callable[[str], bool] = lambda name: False
) -> None:
    """`is_off` says which were not in use where they come from."""
    folder = plan.files.path(SKILLS_FOLDER)
    ours = {name: skill.folder for name, skill in skills_in(folder, built_in=False).items()}
    off = []
    for node in skill_folders(parent, 1 if plan.is_restore else DEEPEST_SKILL) if parent else ():
        with plan.reading(node):
            name = _bring_skill(plan, node, ours)
            if name and (is_off(node.name) or is_off(name)):
                off.append(name)
                plan.tell(
                    "Switched off", f"Skill {name}", "Switch on in Settings any that you want."
                )
            elif name:
                plan.tell("Added", f"Skill {name}")
        node.used = True
    switch_skills_off(plan, off)


def _bring_skill(plan: Plan, folder: Node, ours: dict[str, Path]) -> str:
    """Its name, if it is added."""
    file = folder.find(SKILL_FILE)
    assert file
    data = file.data(file.size if plan.is_restore else LARGEST_SKILL_FILE)
    file.used = False  # It is still to be copied.
    name = _name(plan, folder, data)
    target = plan.files.path(SKILLS_FOLDER) / (folder.name if plan.is_restore else name)
    if not plan.is_new(SKILLS_FOLDER, name, data):
        return ""
    own = ours.get(name, target) / file.name
    beside = (*own.parent.glob("*"), *target.glob("*"))
    if own in plan.copies or any(is_skill_file(path.name) for path in beside):
        if not holds(own, len(data), hashlib.sha256(data).digest()):
            plan.tell("Kept as it is here", f"Skill {name}", "There is one of that name already.")
        return ""
    _check_size(plan, folder)
    check_place(plan, target / file.name)
    copy_quietly(plan, folder, target, partial(copy_file, even_if_removed=True))
    # Last, so that a skill that a kill cuts short is not taken for a whole one.
    plan.copies[target / file.name] = plan.copies.pop(target / file.name, file)
    return name


def _name(plan: Plan, folder: Node, data: bytes) -> str:
    """A broken skill of the user's own is restored as it was, to be mended."""
    try:
        name = read_skill_text(data).name or skill_name(folder.name)
    except SidekinError:
        if not plan.is_restore:
            raise
        name = folder.name
    if not name:
        raise SidekinError(f"Its {SKILL_FILE} needs a name.")
    return name


def _check_size(plan: Plan, folder: Node) -> None:
    pending, files, size = [] if plan.is_restore else [folder], 0, 0
    while pending:
        for node in pending.pop().children:
            if node.is_folder and node.name[0] != "." and node.name != "node_modules":
                pending.append(node)
            files, size = files + 1, size + (0 if node.is_folder else node.size)
        if files > MOST_FILES or size > MOST_BYTES:
            raise SidekinError(f"A skill can have {MOST_FILES:,} files and {MOST_BYTES >> 20} MB.")
