"""The Files page, which opens one file at a time in its own place."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from sidekin.assistant import Assistant
from sidekin.home.formats.catalogue import CATALOGUE, FileKind, find_file
from sidekin.ui.editors.file_list import FileList
from sidekin.ui.session import Session
from sidekin.ui.watcher import FileWatcher
from sidekin.ui.widgets import Button, discard

if TYPE_CHECKING:
    from sidekin.ui.editors.editor import FileEditor
    from sidekin.ui.editors.log_view import LogView

_NAMES = [file.name for file in CATALOGUE]
# Where what a file holds is easier to change, as `Session.wanted` names it.
_PAGES = {"PROACTIVE.md": ("Edit in Calendar", "calendar")}
# Long enough for an editor that saves by renaming to have finished.
_SETTLING_MILLISECONDS = 150


class FilesPage(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._bridge = session, session.bridge
        self._list = FileList()
        self._view: FileEditor | LogView | None = None
        self._watcher: FileWatcher | None = None
        self.addWidget(self._list)
        self._list.chosen.connect(self.open_file)

    def open_file(self, name: str) -> None:
        from sidekin.ui.editors.editor import FileEditor
        from sidekin.ui.editors.log_view import LogView

        file = find_file(name)

        async def locate(assistant: Assistant) -> Path:
            return assistant.files.path(file.name)

        def show(path: Path) -> None:
            self._drop_view()
            if not self._watcher:
                files = [path.parent / name for name in _NAMES]
                self._watcher = FileWatcher(files, self, _SETTLING_MILLISECONDS)
                self._watcher.settled.connect(self.look)
            make = LogView if file.kind is FileKind.LOG else FileEditor
            self._view = make(self._bridge, file, path, lambda: self._go_back(file.name))
            if file.name in _PAGES:
                text, place = _PAGES[file.name]
                link = Button(text, partial(self._session.wanted.emit, place), "link")
                self._view.heading.add_link(link)
            self.setCurrentIndex(self.addWidget(self._view))
            self._view.setFocus()

        self._bridge.call(self, locate, show)

    def showEvent(self, event: QShowEvent) -> None:
        self.look()

    def look(self) -> None:
        """Catch up with the files, if anyone can see."""
        if self.isVisible() and self._view:
            self._view.look()
        elif self.isVisible():
            self._bridge.call(self, lambda a: a.editing.unsaved(_NAMES), self._list.mark_unsaved)

    def _go_back(self, name: str) -> None:
        from_keyboard = isinstance(self.focusWidget(), Button)
        self._drop_view()
        (self._list.rows[name] if from_keyboard else self).setFocus()
        self.look()

    def _drop_view(self) -> None:
        if self._view:
            discard(self._view)
            self._view = None
