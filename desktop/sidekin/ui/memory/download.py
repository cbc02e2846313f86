"""Fetching the model for search by meaning. It goes on whichever page or window is open."""

from PySide6.QtCore import QObject, Signal

from sidekin.models.embeddings.install import MODEL
from sidekin.models.local.catalogue import describe_size
from sidekin.ui.bridge import Call
from sidekin.ui.session import Session

DOWNLOAD_SIZE = describe_size(MODEL.download_bytes)


class ModelDownload(QObject):
    """Its progress, and why it failed, are in the index's status."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._bridge = session.bridge
        self._call: Call | None = None

    @classmethod
    def of(cls, session: Session) -> "ModelDownload":
        """There is one, so that the Memory page can cancel what the wizard began."""
        return session.findChild(cls) or cls(session)

    @property
    def is_running(self) -> bool:
        return self._call is not None

    def start(self) -> None:
        if not self._call:
            self._call = self._bridge.call(
                self, lambda a: a.index.fetch_model(), self._end, self._end
            )
            self.changed.emit()

    def cancel(self) -> None:
        if self._call:
            self._call.cancel()
            self._end(None)

    def _end(self, _: object) -> None:
        self._call = None
        self.changed.emit()
