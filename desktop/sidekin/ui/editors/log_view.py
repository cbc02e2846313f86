"""A log, read-only and newest first, one page at a time."""

import re
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QFont, QTextCharFormat
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from sidekin.core.errors import SidekinError
from sidekin.home.formats.catalogue import AgentFile
from sidekin.home.formats.log_pages import LogPage
from sidekin.ui.banner import Banner
from sidekin.ui.bridge import Bridge, Call
from sidekin.ui.chat.text import LongText
from sidekin.ui.editors.heading import FILE_WIDTH, FileHeading
from sidekin.ui.editors.highlighting import Highlighter
from sidekin.ui.widgets import STRETCH, Action, Button, centred, column, frame, label, row

_TYPING_PAUSE_MILLISECONDS = 150
_STAMP = re.compile(r"(\[\d{4}[^\]]{0,20}\]) ?(\[[^\]]{0,80}\]:?)?")


class LogView(QWidget):
    def __init__(self, bridge: Bridge, file: AgentFile, path: Path, back: Action) -> None:
        super().__init__()
        self._bridge, self._name = bridge, file.name
        self._places: list[int | None] = [None]
        """Where each page ends, from the newest to the one shown."""
        self._page: LogPage | None = None
        self._reading: Call | None = None
        self._search = QLineEdit(placeholderText="Search this record", clearButtonEnabled=True)
        self._search.setAccessibleName("Search this record")
        self._text, self._count, self._banner = LongText("Entries"), label(kind="small"), Banner()
        self._text.document().setDocumentMargin(8)
        self._marker = _Marker(self._text)
        self._newer = Button("Newer", lambda: self._go(self._places[:-1]))
        self._older = Button("Older", self._go_back)
        self._count.setWordWrap(False)
        self.heading = FileHeading(file, path, back)
        content = column(
            *(self.heading, 4, self._search, self._banner, self._text),
            row(self._count, STRETCH, self._newer, self._older),
        )
        self.setLayout(column(centred(frame(content), FILE_WIDTH, (24, 16))))
        self.setFocusProxy(self._search)
        pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MILLISECONDS)
        pause.timeout.connect(lambda: self._go([None]))
        self._search.textChanged.connect(lambda: pause.start())
        self._go([None])

    def look(self) -> None:
        """The file may have changed."""
        if self._reading:
            self._reading.cancel()
        name, before, words = self._name, self._places[-1], self._search.text()
        self._reading = self._bridge.call(
            self, lambda a: a.editing.log_page(name, before, words), self._show, self._fail
        )

    def _go(self, places: list[int | None]) -> None:
        self._places, self._page = places or [None], None
        self.look()

    def _go_back(self) -> None:
        if self._page:
            self._go([*self._places, self._page.earlier])

    def _show(self, page: LogPage) -> None:
        self._banner.hide()
        if page == self._page:
            return
        scrolled = self._text.verticalScrollBar().value() if self._page else 0
        self._page, words = page, self._search.text().strip()
        self._marker.words = words
        self._text.show_text("\n\n".join(reversed(page.entries)))
        self._text.verticalScrollBar().setValue(scrolled)
        self._text.setPlaceholderText(
            "No entry has those words." if words else "Nothing has been recorded yet."
        )
        self._count.setText(f"Read-only, newest first. Page {len(self._places):,}")
        self._newer.setEnabled(len(self._places) > 1)
        self._older.setEnabled(page.earlier is not None)

    def _fail(self, error: SidekinError) -> None:
        self._banner.fail(error, {"Try again": self.look})


class _Marker(Highlighter):
    def __init__(self, box: QPlainTextEdit) -> None:
        super().__init__(box)
        self.words = ""

    def highlightBlock(self, text: str) -> None:
        if stamp := _STAMP.match(text):
            for part, colour in enumerate((self._tokens.faint, self._tokens.accent_text), 1):
                look = QTextCharFormat()
                look.setForeground(QColor(colour))
                self._paint(text, *stamp.span(part), look)
        else:
            super().highlightBlock(text)
        look = QTextCharFormat()
        look.setBackground(QColor(self._tokens.alert_soft))
        look.setForeground(QColor(self._tokens.alert))
        look.setFontWeight(QFont.Weight.DemiBold)
        for match in re.finditer(re.escape(self.words), text, re.I) if self.words else ():
            self._paint(text, *match.span(), look)
