"""One skill: its instructions, and the supporting files in its folder."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.skills.skill_md import SKILL_FILE

MOST_FILES = 2000
MOST_BYTES = 50 * 2**20
_FILES_NAMED_IN_AN_ERROR = 20


def is_skill_file(name: str) -> bool:
    return name.lower() == SKILL_FILE.lower()


def is_inside(path: Path, folder: Path) -> bool:
    """Wherever its links lead."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    folder: Path
    built_in: bool
    action_sets: tuple[str, ...] | None = None
    """None if the skill does not say which it needs."""
    model_may_choose: bool = True
    body: str = field(default="", repr=False)
    enabled: bool = True
    problem: str = ""
    """Why it cannot be used."""

    def instructions(self, arguments: str = "") -> str:
        """Arguments follow the body if it has no place for them, so they are never lost."""
        body, arguments = self.body or self.description, arguments.strip()
        if "$ARGUMENTS" in body:
            return body.replace("$ARGUMENTS", arguments)
        return f"{body}\n\nRequest: {arguments}" if arguments else body

    def files(self) -> list[str]:
        """Hidden files, and links that leave the folder, are not among them."""
        return sorted(islice(self._supporting_files(), MOST_FILES))

    def file_bytes(self, relative: str) -> bytes:
        """Only what `files` lists can be read, so no spelling of a path leads outside."""
        files, wanted = self.files(), relative.strip().replace("\\", "/").removeprefix("./")
        found = [name for name in files if name.casefold() == wanted.casefold()]
        if not found:
            known = ", ".join(files[:_FILES_NAMED_IN_AN_ERROR]) or "none"
            raise SidekinError(f"The skill {self.name} has no such file. It has: {known}.")
        path = self.folder / (wanted if wanted in found else found[0])
        try:
            if path.stat().st_size > MOST_BYTES:
                raise SidekinError(f"{wanted} is larger than {MOST_BYTES // 2**20} MB.")
            return path.read_bytes()
        except OSError as error:
            raise SidekinError(f"{wanted} cannot be read: {error.strerror}.") from error

    def _supporting_files(self) -> Iterator[str]:
        for parent, folders, names in os.walk(self.folder):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for path in (Path(parent, name) for name in names if not name.startswith(".")):
                relative = path.relative_to(self.folder).as_posix()
                # Unlike Path.is_file, this is false for what may not be looked at.
                usable = is_inside(path, self.folder) and os.path.isfile(path)  # noqa: PTH113
                if usable and not is_skill_file(relative):
                    yield relative
