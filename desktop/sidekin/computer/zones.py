"""Which zone a resolved path is in.

Whatever forbids is matched in any letter case and by identity on disk. Whatever permits is matched
exactly. So another spelling of a path can only ever be treated more strictly.
"""

import os
import stat
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from pathlib import Path

from sidekin.computer import sensitive
from sidekin.computer.sensitive import folded, is_sensitive
from sidekin.home.logs import LOGS
from sidekin.home.paths import Paths

APPS_FOLDER = "living_ui"
SCRATCH_FOLDER = "tmp"
_RECORDS = {folded(name) for name in (*LOGS, "TASK_HISTORY.md", "MEMORY.md", "memory", "archive")}


class Zone(Enum):
    WORKSPACE = "workspace"
    APPS = "apps"
    """Readable, and written only by the app tools."""
    INSTRUCTIONS = "instructions"
    RECORDS = "records"
    """Written by code, and they hold other chats."""
    OUTSIDE = "outside"
    SENSITIVE = "sensitive"


def real(path: Path) -> Path:
    """Path.resolve would raise for a loop of links."""
    return Path(os.path.realpath(path))


def status_of(path: Path) -> os.stat_result | None:
    """Of a link itself. None for what is missing, and alike for what may not be looked at."""
    try:
        return path.lstat()
    except OSError:
        return None


def _spelling(path: Path) -> str:
    return folded(path.as_posix()).rstrip("/") + "/"


def is_within(path: Path, folder: Path) -> bool:
    """In any letter case."""
    return _spelling(path).startswith(_spelling(folder))


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


class Zones:
    """It remembers what it sees on disk, so each look-up or search makes its own."""

    def __init__(self, paths: Paths) -> None:
        self.user_home = real(Path.home())
        self.agent_files = real(paths.agent_files)
        self.workspace = real(paths.workspace)
        self._apps = real(self.workspace / APPS_FOLDER)
        data = Path(os.environ.get("XDG_DATA_HOME") or self.user_home / ".local/share")
        own = (paths.home, paths.settings, paths.database, paths.logs, paths.cache, paths.undo)
        keyrings = (
            *(self.user_home / name for name in sensitive.KEYRINGS_IN_HOME),
            *(data / name for name in sensitive.KEYRINGS_IN_DATA_FOLDER),
        )
        # Resolved one by one, because the user may have linked any of them to another place.
        self.private = [real(path) for path in (*own, paths.revisions, paths.backups, *keyrings)]
        system = map(Path, sensitive.SYSTEM_FOLDERS)
        self._spellings = tuple(map(_spelling, (*self.private, *system)))
        self._identities = {_identity(found) for found in map(status_of, self.private) if found}
        self._aliases: dict[Path, bool] = {}

    def of(self, path: Path) -> Zone | None:
        """None for what is out of reach."""
        zone = self._by_place(path)
        status = status_of(path)
        if zone is None or status is None or stat.S_ISDIR(status.st_mode):
            return zone
        if not stat.S_ISREG(status.st_mode) and not stat.S_ISLNK(status.st_mode):
            return None
        return self._hard_linked.get(_identity(status), zone) if status.st_nlink > 1 else zone

    def _by_place(self, path: Path) -> Zone | None:
        if path.is_relative_to(self.workspace):
            named = is_within(path, self.workspace / APPS_FOLDER)
            return Zone.APPS if named or is_within(path, self._apps) else Zone.WORKSPACE
        if path.is_relative_to(self.agent_files):
            first = folded("".join(path.relative_to(self.agent_files).parts[:1]))
            if first == "workspace":
                # The real one was matched above, so this is the link to it, or another spelling.
                return None
            # A dotfile here is a draft, which may be of a record.
            return Zone.RECORDS if first in _RECORDS or first[:1] == "." else Zone.INSTRUCTIONS
        if _spelling(path).startswith(self._spellings) or self._is_alias(path):
            return None
        if is_within(path, self._apps):
            return Zone.APPS
        return Zone.SENSITIVE if is_sensitive(path, self.user_home) else Zone.OUTSIDE

    def _is_alias(self, path: Path) -> bool:
        """Whether it is in a private folder that is also mounted here."""
        for step in (path, *path.parents):
            if step not in self._aliases:
                status = status_of(step)
                self._aliases[step] = status is not None and _identity(status) in self._identities
            if self._aliases[step]:
                return True
        return False

    @cached_property
    def _hard_linked(self) -> dict[tuple[int, int], Zone | None]:
        """The guarded files that have a second name somewhere."""
        return {
            _identity(status): zone
            for path in self._guarded_files()
            if (status := status_of(path)) and status.st_nlink > 1
            if (zone := self._by_place(path)) in (None, Zone.RECORDS)
        }

    def _guarded_files(self) -> Iterator[Path]:
        for top in self.private:
            yield top
            for folder, folders, names in os.walk(top):
                folders[:] = [name for name in folders if Path(folder, name) != self.workspace]
                yield from (Path(folder, name) for name in names)
