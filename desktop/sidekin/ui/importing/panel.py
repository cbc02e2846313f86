"""Choose a folder or a zip, see what it would bring, and import it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sidekin.ui.file_dialogs import (
    HOME,
    ZIP_FILES,
    ask_for_file,
    ask_for_folder,
)
from sidekin.ui.importing.report import report_card
from sidekin.ui.labels import Paragraph
from sidekin.ui.opening import folder_button
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.widgets import STRETCH, Button, clear, column, frame, label, row
from sidekin.upkeep.importing.report import Report

WHAT_IMPORTS = (
    "From CraftBot, Axiom, Clotho, a file memory starter, a folder of skills or a Sidekin export. "
    "You see what would change before anything does."
)
_WHERE = (
    ("Sidekin", "The zip that Export made, under Your data in Settings."),
    ("CraftBot", "The folder that it is installed in."),
    ("Axiom", "A copy of its data folder."),
    ("Clotho", "The hidden .clotho folder. Choose your home folder, and it is found."),
    ("File memory starter", "The folder with profile.md in it."),
)


class ImportPanel(QWidget):
    changed = Signal()
    imported = Signal()

    def __init__(self, session: Session, *, is_a_step: bool = False) -> None:
        """As a step it has a page to itself, and the wizard's own button calls `confirm`."""
        super().__init__()
        self.operation = Operation(session.bridge)
        self.previewed: Path | None = None
        """What `confirm` would import."""
        self._is_a_step = is_a_step
        self._result = column(spacing=12)
        self._choosers = choosers = (
            Button("Choose a folder…", partial(self._choose, True), icon_name="folder-open"),
            Button("Choose a zip…", partial(self._choose, False), icon_name="archive"),
        )
        self.setLayout(column(row(*choosers, STRETCH), self.operation, self._result, spacing=12))
        self.setFocusProxy(choosers[0])
        self._clear()
        self.operation.busy_changed.connect(self._set_busy)

    def preview(self, source: Path) -> None:
        self._clear()
        self.operation.run(
            "Looking through it…", lambda a: a.transfer.preview(source), partial(self._show, source)
        )

    def confirm(self) -> None:
        def done(report: Report) -> None:
            self._show(None, report)
            self.imported.emit()

        if source := self.previewed:
            self._clear()
            self.operation.run("Importing…", lambda a: a.transfer.bring_in(source), done)

    def _set_busy(self, busy: bool) -> None:
        """The focus stays in here. Left to Qt, it could land on a button that closes the window."""
        if busy:
            self.operation.focus_last_action()
        for button in self._choosers:
            button.setDisabled(busy)
        if not busy:
            self.setFocus()

    def _choose(self, folder: bool) -> None:
        if folder:
            ask_for_folder(self, "Import", HOME, self.preview)
        else:
            ask_for_file(self, "Import", HOME, ZIP_FILES, self.preview)

    def _clear(self) -> None:
        self.previewed = None
        clear(self._result)
        if self._is_a_step:
            places = (column(label(n, "field"), label(w, "small"), spacing=0) for n, w in _WHERE)
            self._result.addWidget(frame(column(*places, spacing=12, margins=(16, 16)), "info"))
        self.changed.emit()

    def _show(self, source: Path | None, report: Report) -> None:
        clear(self._result)
        self.previewed = source if report.changes_anything else None
        if report.backup:
            note = "A backup holds what was here before."
        else:
            note = report.place + ". A backup is made first." * bool(self.previewed)
        words = column(Paragraph(report.headline, "strong"), Paragraph(note, "small"), spacing=2)
        top = row(words, margins=(16, 12))
        if report.backup:
            top.addWidget(folder_button(str(report.backup)))
        elif self.previewed:
            top.addWidget(Button("Cancel", self._clear))
            if not self._is_a_step:
                top.addWidget(Button("Import", self.confirm, "primary"))
        self._result.addWidget(frame(top, "success" if report.backup else "info"))
        if report.items:
            self._result.addWidget(report_card(report))
        self.changed.emit()
