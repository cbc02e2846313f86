"""Keeps a local model's reading of the system prompt up to date, ahead of the next message."""

from PySide6.QtCore import QObject

from sidekin.context.system import INJECTED_FILES
from sidekin.home.paths import Paths
from sidekin.ui.session import Session
from sidekin.ui.watcher import FileWatcher


class PrefixKeeper(QObject):
    """Make it once the session has its first state."""

    def __init__(self, session: Session, paths: Paths) -> None:
        super().__init__(session)
        self._session = session
        self._default_profile = session.settings.profile_or_default()
        files = [paths.agent_files / name for name in INJECTED_FILES]
        FileWatcher(files, self).changed.connect(self._files_edited)
        session.changed.connect(self._session_changed)

    def _session_changed(self) -> None:
        default = self._session.settings.profile_or_default()
        if default != self._default_profile:
            self._default_profile = default
            self._read()

    def _files_edited(self) -> None:
        self._session.refresh()
        self._read()

    def _read(self) -> None:
        self._session.bridge.call(self, lambda assistant: assistant.chat.drafts.read_prefix())
