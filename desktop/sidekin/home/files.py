"""The files in agent_file_system: seeded from templates, and never written blindly."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError, refused
from sidekin.home.disk import decode, encode_like, write_atomically
from sidekin.home.markdown import Markdown
from sidekin.home.paths import Paths, bundled

FOLDERS = (
    "memory/daily",
    "memory/sources",
    "skills",
    "workspace/tmp",
    "workspace/missions",
    "workspace/living_ui",
)
MAXIMUM_BYTES = 16 * 2**20
REVISIONS_KEPT = 100
_STAMP = "%Y%m%dT%H%M%S.%fZ"


class ConflictError(SidekinError):
    """The file changed after it was read."""


@dataclass(frozen=True)
class FileText:
    text: str
    revision: str


@dataclass(frozen=True)
class PastVersion:
    replaced: datetime
    path: Path

    def data(self) -> bytes:
        try:
            return self.path.read_bytes()
        except OSError as error:
            raise SidekinError(f"That version cannot be read: {error.strerror}.") from error

    def text(self) -> str:
        return decode(self.data(), "That version")


def templates() -> list[Path]:
    return sorted(path for path in bundled("templates").iterdir() if path.is_file())


def _revision(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class AgentFiles:
    def __init__(self, paths: Paths, clock: Clock) -> None:
        self._paths = paths
        self._clock = clock
        self.lock = FileLock(paths.locks / "files.lock")

    def path(self, name: str) -> Path:
        return self._paths.agent_files / name

    def seed(self) -> None:
        """Add what is missing, and overwrite nothing."""
        with self.lock:
            for folder in FOLDERS:
                self.path(folder).mkdir(parents=True, exist_ok=True)
            for template in templates():
                path = self.path(template.name)
                if not path.exists() and not path.is_symlink():
                    write_atomically(path, template.read_bytes())

    def read(self, name: str) -> FileText:
        """A missing file reads as empty."""
        data = self._bytes(name)
        return FileText(decode(data, name), _revision(data))

    def write(self, name: str, text: str, revision: str, *, remember: bool = True) -> None:
        """Replace the version that was read, keeping its encoding, and keep it in history."""
        with self.lock:
            current = self._bytes(name)
            if _revision(current) != revision:
                raise ConflictError(f"{name} was changed elsewhere, so nothing was saved.")
            try:
                data = encode_like(text, current)
            except UnicodeEncodeError:
                raise SidekinError(f"The text for {name} is not valid Unicode.") from None
            self._replace(name, current, data, remember=remember)

    def restore(self, name: str, version: PastVersion) -> None:
        """Put a past version back, byte for byte. What it replaces is kept in history."""
        with self.lock:
            self._replace(name, self._bytes(name), version.data())

    def reset(self, name: str) -> None:
        """Put the template back, even over a file that cannot be decoded, which history keeps."""
        template = next((path for path in templates() if path.name == name), None)
        if template is None:
            raise SidekinError(f"{name} has no template to go back to.")
        with self.lock:
            self._replace(name, self._bytes(name), template.read_bytes())

    def edit(self, changes: dict[str, Callable[[Markdown], Markdown]]) -> None:
        """Change files as they are now. If any change is refused, none is written."""
        with self.lock:
            before = {name: self.read(name) for name in changes}
            after = {name: changes[name](Markdown(before[name].text)) for name in changes}
            for name, document in after.items():
                self.write(name, document.text, before[name].revision)

    def history(self, name: str) -> list[PastVersion]:
        """Newest first."""
        return [
            PastVersion(datetime.strptime(path.name[:23], _STAMP).replace(tzinfo=UTC), path)
            for path in sorted((self._paths.revisions / name).glob("*Z-*"), reverse=True)
            if not path.name.startswith(".")
        ]

    def _replace(self, name: str, current: bytes, data: bytes, *, remember: bool = True) -> None:
        if len(data) > MAXIMUM_BYTES:  # It could never be opened again.
            raise SidekinError(f"{name} would be larger than {MAXIMUM_BYTES // 2**20} MB.")
        if data == current:
            return
        try:
            if current and remember:
                self._remember(name, current)
            write_atomically(self.path(name), data)
        except OSError as error:
            raise refused(f"{name} could not be saved", error) from error

    def _remember(self, name: str, data: bytes) -> None:
        stamp = self._clock().astimezone(UTC).strftime(_STAMP)
        write_atomically(self._paths.revisions / name / f"{stamp}-{_revision(data)}", data)
        for old in self.history(name)[REVISIONS_KEPT:]:
            old.path.unlink()

    def _bytes(self, name: str) -> bytes:
        path = self.path(name)
        try:
            if path.stat().st_size > MAXIMUM_BYTES:
                raise SidekinError(f"{name} is larger than {MAXIMUM_BYTES // 2**20} MB.")
            return path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise SidekinError(f"{name} cannot be read: {error.strerror}.") from error
