"""One running copy for each home. A second launch leaves its wish in a watched folder.

A local socket would do as well, but Qt's network library costs 3 MB of idle memory.
"""

import os
import time
import uuid
from contextlib import suppress

from filelock import FileLock, Timeout
from PySide6.QtCore import QFileSystemWatcher, QObject, Signal

from sidekin.core.errors import SidekinError
from sidekin.home.paths import Paths

# The other copy may be starting or quitting just now.
PATIENCE_SECONDS = 12


class Instance(QObject):
    wanted = Signal(str)

    def __init__(self, paths: Paths) -> None:
        super().__init__()
        self._lock = FileLock(paths.locks / "app.lock")
        self._wishes = paths.locks / "wishes"
        self._watcher = QFileSystemWatcher(self)

    def claim(self, otherwise: str) -> bool:
        """True if this is the only copy. If not, the other has taken the wish `otherwise`."""
        self._wishes.mkdir(exist_ok=True)
        wish = self._wishes / f"{uuid.uuid4().hex}.{otherwise}"
        if self._take_lock():
            return True
        try:
            wish.touch()
            deadline = time.monotonic() + PATIENCE_SECONDS
            while time.monotonic() < deadline:
                time.sleep(0.02)
                if not wish.exists():
                    return False
                if self._take_lock():
                    return True
                with suppress(FileNotFoundError):  # In case the other was not yet listening.
                    os.utime(wish)
        finally:
            wish.unlink(missing_ok=True)
        raise SidekinError("Sidekin is already running, but does not answer.")

    def listen(self) -> None:
        self._watcher.directoryChanged.connect(self._answer)

    def stop_listening(self) -> None:
        self._watcher.blockSignals(True)

    def _take_lock(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        self._watcher.addPath(str(self._wishes))
        return True

    def _answer(self) -> None:
        for wish in self._wishes.glob("*"):
            with suppress(FileNotFoundError):
                is_fresh = time.time() - wish.stat().st_mtime < PATIENCE_SECONDS
                wish.unlink()
                # "hidden" asked only for Sidekin to be running.
                if is_fresh and wish.suffix in (".toggle", ".window"):
                    self.wanted.emit(wish.suffix[1:])
