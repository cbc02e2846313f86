"""Edits that have not been saved yet. They outlast leaving the page, quitting and a crash."""

import asyncio
import json
import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path

from sidekin.home.disk import write_atomically

WRITTEN_AFTER_SECONDS = 0.5

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Unsaved:
    base: str
    """The file as it was when these edits were made to it."""
    text: str
    refused: dict[str, tuple[str, str]] = field(default_factory=dict)
    """A form's entries that the file cannot hold, by name: what was typed, and why not."""


class UnsavedEdits:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._unwritten: dict[str, Unsaved | None] = {}
        self._timer: asyncio.TimerHandle | None = None

    def get(self, name: str) -> Unsaved | None:
        if name in self._unwritten:
            return self._unwritten[name]
        try:
            return Unsaved(**json.loads(self._path(name).read_bytes()))
        except (OSError, ValueError, TypeError):  # Usually there just is none.
            return None

    def keep(self, name: str, unsaved: Unsaved | None) -> None:
        """Cheap enough for every keystroke. None is for a file with nothing unsaved."""
        self._unwritten[name] = unsaved
        if not self._timer:
            self._timer = asyncio.get_running_loop().call_later(WRITTEN_AFTER_SECONDS, self.flush)

    def flush(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        for name, unsaved in [*self._unwritten.items()]:
            try:
                if unsaved:
                    self._folder.mkdir(mode=0o700, exist_ok=True)
                    write_atomically(self._path(name), json.dumps(asdict(unsaved)).encode())
                else:
                    self._path(name).unlink(missing_ok=True)
                del self._unwritten[name]
            except OSError as error:  # They stay in memory, and are tried again with the next.
                _log.warning("Unsaved edits to %s were not stored: %s", name, error.strerror)

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json"
