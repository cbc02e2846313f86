"""The home as a whole: memory, import, export and reset."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QWidget

from sidekin.ui.file_dialogs import (
    HOME,
    ZIP_FILES,
    ask_where_to_save,
)
from sidekin.ui.importing.panel import WHAT_IMPORTS, ImportPanel
from sidekin.ui.importing.waiting import WaitingModels
from sidekin.ui.opening import open_path
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.settings.memory import MemorySettings
from sidekin.ui.tabs import section
from sidekin.ui.widgets import STRETCH, Button, column, reveal, row

_EXPORT = (
    "One zip with your files, chats, skills and settings, to keep or to import on another "
    "computer. It holds no keys. It is not encrypted, so keep it somewhere private."
)
_RESET = "Start again with a blank profile, character and memory."


class DataSettings(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._exporting = Operation(session.bridge)
        self._resetting = Operation(session.bridge)
        export = Button("Export…", self._choose_target)
        reset = Button("Reset…", self.ask_to_reset)
        self._exporting.busy_changed.connect(export.setDisabled)
        content = column(
            MemorySettings(session),
            section("Import", WHAT_IMPORTS, ImportPanel(session), WaitingModels(session)),
            section("Export", _EXPORT, row(export, STRETCH), self._exporting),
            section("Reset", _RESET, row(reset, STRETCH), self._resetting),
            spacing=28,
        )
        self.setLayout(content)

    def ask_to_reset(self) -> None:
        def reset() -> None:
            self._resetting.run(
                "Resetting…",
                lambda assistant: assistant.reset(),
                lambda backup: self._resetting.tell(
                    f"Done. What was there is in {backup}",
                    "success",
                    {"Run setup": partial(self._session.wanted.emit, "setup")},
                ),
            )

        self._resetting.tell(
            "Reset puts your profile, the assistant's character, rules, memory and logs back to "
            "how they began, after making a backup. Chats, models, keys and the workspace stay.",
            actions={"Back up and reset": reset, "Leave them": self._resetting.hide},
        )
        reveal(self._resetting)

    def _choose_target(self) -> None:
        name = f"sidekin-{QDate.currentDate().toString(Qt.DateFormat.ISODate)}.zip"
        ask_where_to_save(self, "Export", HOME, ZIP_FILES, name, self._export)

    def _export(self, target: Path) -> None:
        show = {"Show in folder": partial(open_path, target.parent)}
        self._exporting.run(
            "Exporting…",
            lambda assistant: assistant.transfer.export(target),
            lambda exported: self._exporting.tell(str(exported), "success", show),
        )
        reveal(self._exporting)
