"""How memory is used. Consolidation is with the rest of the background work."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from sidekin.assistant import Assistant
from sidekin.ui.memory.download import DOWNLOAD_SIZE, ModelDownload
from sidekin.ui.session import Session
from sidekin.ui.settings.form import SettingsForm
from sidekin.ui.tabs import section
from sidekin.ui.widgets import STRETCH, Button, column, label, row


class MemorySettings(SettingsForm):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "memory")
        recall = QCheckBox("Use relevant memories in replies")
        by_meaning = QCheckBox("Search by meaning as well as by keyword")
        remarks = {
            recall: "When this is off, your assistant looks in its memory only if it decides to.",
            by_meaning: f"A small model ({DOWNLOAD_SIZE}) does it on this computer.",
        }
        switches = (
            column(switch, row(28, label(remark, "small"), spacing=0), spacing=2)
            for switch, remark in remarks.items()
        )
        buttons = row(
            Button("Open Memory", partial(session.wanted.emit, "memory")),
            Button("Nightly consolidation", partial(session.wanted.emit, "settings:consolidation")),
            STRETCH,
        )
        memory = section("Memory", "What your assistant remembers of you.", *switches, buttons)
        self.setLayout(column(self._banner, memory))
        self._bind({"recall": recall, "search_by_meaning": by_meaning}, {})
        by_meaning.clicked.connect(self._switch_meaning)

    def _switch_meaning(self, is_on: bool) -> None:
        async def start_or_stop_embedding(assistant: Assistant) -> None:
            assistant.index.refresh()

        if not is_on:
            ModelDownload.of(self._session).cancel()
        self._session.bridge.call(self, start_or_stop_embedding)
