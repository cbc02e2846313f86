"""Notices edits to the files that go into the prompt, with no polling."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

# Editors save in several steps, and people save several times.
SETTLING_MILLISECONDS = 1000


class FileWatcher(QObject):
    changed = Signal()

    def __init__(self, files: list[Path], parent: QObject) -> None:
        super().__init__(parent)
        self._files = files
        self._watcher = QFileSystemWatcher(self)
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MILLISECONDS)
        self._settling.timeout.connect(self._compare)
        self._watcher.fileChanged.connect(lambda: self._settling.start())
        self._watcher.directoryChanged.connect(lambda: self._settling.start())
        self._seen = self._look()

    def _compare(self) -> None:
        seen, self._seen = self._seen, self._look()
        if seen != self._seen:
            self.changed.emit()

    def _look(self) -> dict[Path, int]:
        """A save that replaces a file ends its watch, so the folder is watched too."""
        present = [file for file in self._files if file.exists()]
        watched = {*self._watcher.files(), *self._watcher.directories()}
        for path in {str(path) for file in present for path in (file, file.parent)} - watched:
            self._watcher.addPath(path)
        return {file: file.stat().st_mtime_ns for file in present}
