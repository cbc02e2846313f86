"""The two things that a chat needs a dialog for: a file to export to, and a key."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget

from sidekin.assistant import Assistant
from sidekin.home.settings import RemoteProfile
from sidekin.ui.bridge import Bridge
from sidekin.ui.forms import Field
from sidekin.ui.operation import Operation
from sidekin.ui.widgets import STRETCH, Button, column, label, present, row
from sidekin.upkeep.profiles import ModelChoice


def ask_export_path(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(parent, "Export chat", folder, "Markdown (*.md);;JSON (*.json)")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("md")
    dialog.selectFile(re.sub(r"[^\w -]+", "", title).strip()[:60] or "Chat")
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind[:-1].split(".")[-1]))
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    present(dialog)


class KeyDialog(QDialog):
    def __init__(self, bridge: Bridge, profile: RemoteProfile, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Enter key")
        self.setMinimumWidth(440)
        self._profile = profile
        self._key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._field = Field("Key", self._key)
        self._operation = Operation(bridge)
        save = Button("Save", self._save, "primary")
        self.setLayout(
            column(
                label(f"Key for {profile.name}", "heading"),
                label(
                    f"It is kept in your system keyring, and sent only to {profile.host}.", "muted"
                ),
                self._field,
                self._operation,
                row(STRETCH, Button("Cancel", self.reject), save),
                spacing=12,
                margins=(24, 24),
            )
        )
        save.setDefault(True)
        self.finished.connect(self._operation.cancel)

    def _save(self) -> None:
        async def save(assistant: Assistant, choice: ModelChoice) -> None:
            await assistant.profiles.enter_key(
                choice.profile.name, choice.key, until_quit=choice.key_until_quit
            )

        if self._key.text().strip():
            self._operation.save_model(
                ModelChoice(self._profile, self._key.text()), save, self.accept
            )
        else:
            self._field.refuse("Paste the key here.")
