"""Where everything lives."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import platformdirs

from sidekin.core.errors import SidekinError


def bundled(folder: Literal["templates", "resources"]) -> Path:
    """A folder that ships with the program: inside the package, or at the top of a checkout."""
    package = Path(__file__).parents[1]
    installed = package / folder
    return installed if installed.is_dir() else package.parents[1] / folder


def typed_path(text: str) -> Path:
    """A path as it is typed or pasted. Path.expanduser would raise for an unknown ~name."""
    return Path(os.path.expanduser(text.strip().strip("\"'"))).absolute()  # noqa: PTH111


@dataclass(frozen=True)
class Paths:
    home: Path
    models: Path

    @classmethod
    def from_environment(cls) -> "Paths":
        def chosen(variable: str, default_name: str) -> Path:
            default = platformdirs.user_data_path(default_name, appauthor=False)
            return typed_path(os.environ.get(variable) or str(default))

        return cls(chosen("SIDEKIN_HOME", "sidekin"), chosen("SIDEKIN_MODELS", "sidekin-models"))

    def create(self) -> None:
        # Each folder is private too, because a home that the user made may not be.
        inner = (self.agent_files, self.logs, self.locks, self.revisions, self.backups)
        try:
            for folder in (self.home, *inner, self.undo, self.cache):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SidekinError(f"{error.filename} cannot be made: {error.strerror}.") from error

    @property
    def agent_files(self) -> Path:
        return self.home / "agent_file_system"

    @property
    def workspace(self) -> Path:
        return self.agent_files / "workspace"

    @property
    def settings(self) -> Path:
        return self.home / "settings.json"

    @property
    def database(self) -> Path:
        return self.home / "sidekin.db"

    @property
    def logs(self) -> Path:
        return self.home / "logs"

    @property
    def locks(self) -> Path:
        return self.home / "locks"

    @property
    def revisions(self) -> Path:
        return self.home / "revisions"

    @property
    def backups(self) -> Path:
        return self.home / "backups"

    @property
    def undo(self) -> Path:
        return self.home / "undo"

    @property
    def cache(self) -> Path:
        return self.home / "cache"
