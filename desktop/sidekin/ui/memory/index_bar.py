"""The line under the page: how memory is searched, and the download that adds search by meaning."""

from functools import partial

from PySide6.QtWidgets import QFrame

from sidekin.memory.status import IndexStatus
from sidekin.ui.banner import ProgressBar
from sidekin.ui.labels import Paragraph
from sidekin.ui.memory.area import in_line
from sidekin.ui.memory.download import DOWNLOAD_SIZE, ModelDownload
from sidekin.ui.session import Session
from sidekin.ui.widgets import Button, column, frame, row, set_kind


class IndexBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("footer")
        self._download = ModelDownload.of(session)
        self._status: IndexStatus | None = None
        self._words, self._progress = Paragraph("Reading your files…", "small"), ProgressBar()
        self._progress.setFixedWidth(96)
        self._progress.show_fraction(None)
        self._get = Button("", self._download.start, "link")
        self._cancel = Button("Cancel the download", self._download.cancel, "link")
        self._cancel.setText("Cancel")
        to_settings = partial(session.wanted.emit, "settings:Your data")
        settings = Button("Memory settings", to_settings, "icon", "gear-six")
        line = frame(row(self._words, self._progress, self._get, self._cancel, settings))
        self.setLayout(column(in_line(line, 5)))
        self._get.hide()
        self._cancel.hide()
        self._download.changed.connect(self._draw)

    def show_status(self, status: IndexStatus) -> None:
        self._status = status
        self._draw()

    def _draw(self) -> None:
        if not (status := self._status):
            return
        is_fetching = self._download.is_running or status.model == "downloading"
        is_lacking = status.model in ("missing", "failed") and not is_fetching
        is_indexing = status.model == "ready" and status.with_vectors < status.passages
        failure = status.cause if is_lacking else ""
        if is_fetching:
            words = f"Downloading the model for search by meaning ({DOWNLOAD_SIZE})…"
            self._progress.show_fraction(status.fraction or None)
        elif is_indexing:
            words = f"Preparing search by meaning: {status.with_vectors:,} of {status.passages:,}"
            self._progress.show_fraction(status.with_vectors / status.passages)
        elif failure:
            words = f"Search by meaning is not ready. {failure}"
        else:
            words = {
                "ready": "Search goes by meaning as well as by keyword.",
                "off": "Search goes by keyword. Search by meaning is off.",
            }.get(status.model, "Search goes by keyword. A small model adds search by meaning.")
        self._words.setText(words)
        set_kind(self._words, "error" if failure else "small")
        self._get.show_text("Try again" if failure else f"Download ({DOWNLOAD_SIZE})")
        self._get.setVisible(is_lacking)
        self._cancel.setVisible(self._download.is_running)
        self._progress.setVisible(is_fetching or is_indexing)
