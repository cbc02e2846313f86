"""imports.json: what earlier imports brought, and the models that wait to be set up.

Whatever was imported once is not imported again, so editing or deleting it lasts. Only digests
are kept, so the record holds none of the text.
"""

import hashlib
import logging
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sidekin.home.disk import write_atomically
from sidekin.home.paths import Paths
from sidekin.home.settings import Profile, RemoteProfile

RECORD_FILE = "imports.json"

_log = logging.getLogger(__name__)


def digest(*parts: object) -> str:
    short = [hashlib.sha256(each).digest() if isinstance(each, bytes) else each for each in parts]
    return hashlib.sha256(ascii(short).encode()).hexdigest()[:16]


def is_same_model(profile: RemoteProfile, other: Profile) -> bool:
    return isinstance(other, RemoteProfile) and (
        (other.base_url, other.model) == (profile.base_url, profile.model)
    )


class ImportRecord(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)

    version: int = 1
    brought: dict[str, set[str]] = Field(default_factory=dict)
    """Digests, by the file that they went into."""
    waiting_models: list[RemoteProfile] = Field(default_factory=list)
    """They are not in the settings, so nothing can choose or call one."""

    @classmethod
    def read(cls, home: Path) -> "ImportRecord":
        try:
            return cls.model_validate_json((home / RECORD_FILE).read_bytes())
        except FileNotFoundError:
            return cls()
        except (OSError, ValidationError):
            # Merging still adds nothing twice. Only what was deleted since could come back.
            _log.warning("%s cannot be read, and is started afresh", RECORD_FILE)
            return cls()

    def key_of(self, name: str) -> str:
        return name if name in self.brought or digest(name) not in self.brought else digest(name)

    def brought_into(self, name: str) -> set[str]:
        return self.brought.get(self.key_of(name), set())

    def hide(self, names: Iterable[str]) -> None:
        """These notes were forgotten, names and all. They must still not be imported again."""
        for name in names:
            self.brought.setdefault(digest(name), set()).update(self.brought.pop(name))

    def forget(self, names: Iterable[str]) -> bool:
        """False if nothing had been imported into these files."""
        return any([self.brought.pop(name, None) for name in names])  # noqa: C419

    def save(self, folder: Path) -> None:
        write_atomically(folder / RECORD_FILE, self.model_dump_json().encode())


def record_lock(paths: Paths) -> FileLock:
    """Held for a whole import, and for any other change to the record. Take it first."""
    return FileLock(paths.locks / "import.lock")
