"""Notices changes that other programs make to a few files, with no polling."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

# Editors save in several steps, and people save several times.
SETTLING_MILLISECONDS = 1000


class FileWatcher(QObject):
    changed = Signal(object)
    """The set of files that have changed, come or gone."""
    settled = Signal()
    """After any stir, even if the files are as they were. They may have differed in between."""

    def __init__(
        self, files: list[Path], parent: QObject, settling: int = SETTLING_MILLISECONDS
    ) -> None:
        super().__init__(parent)
        self._files = files
        self._watcher = QFileSystemWatcher(self)
        self._settling = QTimer(self, singleShot=True, interval=settling)
        self._settling.timeout.connect(self._compare)
        self._watcher.fileChanged.connect(lambda: self._settling.start())
        self._watcher.directoryChanged.connect(lambda: self._settling.start())
        self._seen = self._look()

    def _compare(self) -> None:
        seen, self._seen = self._seen, self._look()
        if changed := {file for file in self._files if seen[file] != self._seen[file]}:
            self.changed.emit(changed)
        self.settled.emit()

    def _look(self) -> dict[Path, tuple[int, ...]]:
        """The folder is watched too, since a file may be replaced, or not exist yet."""
        watched = {*self._watcher.files(), *self._watcher.directories()}
        for path in {path for file in self._files for path in (file, file.parent)}:
            if str(path) not in watched and _stamp(path):
                self._watcher.addPath(str(path))
        return {file: _stamp(file) for file in self._files}


def _stamp(path: Path) -> tuple[int, ...]:
    """Empty if it is not there. The inode tells when a link leads to another file of that age."""
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_mtime_ns, found.st_size
    return ()
