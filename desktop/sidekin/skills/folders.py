"""The skills in one folder on disk: listing them, and changing them all or not at all."""

import os
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.skills.skill import Skill, is_inside, is_skill_file
from sidekin.skills.skill_md import (
    LARGEST_SKILL_FILE,
    SKILL_FILE,
    SkillText,
    read_skill_text,
    skill_name,
)
from sidekin.skills.sources import Package


def skills_in(parent: Path, *, built_in: bool) -> dict[str, Skill]:
    """By name. A skill has the name that it gives itself, unless another has a claim to that."""
    folders = [path for path in parent.glob("*/") if not path.name.startswith((".", "__"))]
    folders.sort(key=lambda folder: (folder.name != skill_name(folder.name), folder.name))
    claimed = {skill_name(folder.name) for folder in folders}
    skills: dict[str, Skill] = {}
    for folder in folders:
        skill = _load(folder, built_in)
        if not skill.name or skill.name in claimed or skill.name in skills:
            skill = replace(skill, name=skill_name(folder.name))
        if not skill.name or skill.name in skills:
            problem = skill.problem or "It needs a name of its own. Rename its folder."
            skill = replace(skill, name=folder.name, problem=problem)
        skills[skill.name] = skill
    return skills


def swap(parent: Path, old: list[Path], new: dict[str, Package], backups: Path) -> None:
    """Move the old folders to `backups` and put the new skills in place, or change nothing."""
    try:
        parent.mkdir(exist_ok=True)
        backups.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=parent) as staging, ExitStack() as undo:
            for name, package in new.items():
                _unpack(package, Path(staging, name))
            moves = [(folder, _unused(backups, folder.name)) for folder in old]
            for source, target in moves:
                shutil.move(source, target)
                undo.callback(shutil.move, target, source)
            for name in new:
                Path(staging, name).rename(parent / name)
                undo.callback((parent / name).rename, Path(staging, name))
            undo.pop_all()
    except OSError as error:
        reason = error.strerror or "a folder could not be moved"
        raise SidekinError(f"The skills were left as they were: {reason}.") from error


def _unpack(package: Package, folder: Path) -> None:
    for relative, packed in package.items():
        path = folder / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o755 if packed.executable else 0o644, exist_ok=False)
        path.write_bytes(packed.data)


def _unused(backups: Path, name: str) -> Path:
    paths = (backups / f"{name}-{number}" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _load(folder: Path, built_in: bool) -> Skill:
    try:
        text = _text_in(folder)
    except OSError as error:
        return Skill("", "", folder, built_in, problem=f"It cannot be read: {error.strerror}.")
    except SidekinError as error:
        return Skill("", "", folder, built_in, problem=str(error))
    return Skill(folder=folder, built_in=built_in, **vars(text))


def _text_in(folder: Path) -> SkillText:
    file = min((path for path in folder.iterdir() if is_skill_file(path.name)), default=None)
    if not file or not file.is_file():
        raise SidekinError(f"Its folder has no {SKILL_FILE}.")
    if file.is_symlink() and not is_inside(file, folder):
        raise SidekinError(f"{SKILL_FILE} is a link that leaves the skill's folder.")
    status = file.stat()
    return _read(file, (status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size))


@lru_cache(maxsize=2048)
def _read(file: Path, version: tuple[int, ...]) -> SkillText:
    """`version` changes with any edit, which is what empties the cache."""
    with file.open("rb") as stream:
        return read_skill_text(stream.read(LARGEST_SKILL_FILE + 1))
