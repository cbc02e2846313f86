"""Choosing a model that runs on this computer: one from the catalogue, or a file."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.home.paths import typed_path
from sidekin.home.settings import LocalProfile
from sidekin.models.local import catalogue
from sidekin.models.local.catalogue import CatalogueEntry, describe_size
from sidekin.models.local.install import DownloadRefusedError, import_model, install_model
from sidekin.models.protocol import Waiting
from sidekin.ui.bridge import Bridge
from sidekin.ui.file_dialogs import (
    HOME,
    ask_for_file,
)
from sidekin.ui.forms import Choices, Field, Option
from sidekin.ui.operation import Operation
from sidekin.ui.widgets import STRETCH, Action, Button, column, reveal
from sidekin.upkeep.profiles import ModelChoice

_OWN_FILE = "file"
_FIT = {"good": "fits well", "tight": "a tight fit", "too_large": "too large for this computer"}

Ready = Callable[[ModelChoice], object]


class LocalPicker(QWidget):
    changed = Signal()

    def __init__(self, bridge: Bridge, operation: Operation) -> None:
        super().__init__()
        self._operation = operation
        self._entries: dict[str, CatalogueEntry] = {}
        self._present: list[CatalogueEntry] = []
        self._choices = Choices([])
        self._path = QLineEdit(placeholderText="A .gguf file, or a publisher's safetensors")
        self._path_field = Field("Model file", self._path, Button("Browse…", self._browse))
        self.setLayout(column(self._choices, self._path_field, STRETCH))
        self._path_field.hide()
        self._choices.chosen.connect(self._chosen)
        bridge.call(self, _survey, self._list, operation.fail)

    @property
    def download_label(self) -> str:
        entry = self._entries.get(self._choices.value)
        missing = entry and entry not in self._present
        return f"Download {describe_size(entry.download_bytes)}" if entry and missing else ""

    def resolve(self, ready: Ready) -> None:
        """Download or convert it if need be, and prove that it loads."""
        entry = self._entries.get(self._choices.value)
        source = typed_path(self._path.text())
        if not entry and not self._path.text().strip():
            self._path_field.refuse("Choose a file.")
            return
        report = self._operation.report

        async def obtain(assistant: Assistant) -> ModelChoice:
            folder = assistant.paths.models
            if entry:
                path = await install_model(entry, folder, report)
            else:
                path = await import_model(source, folder, report)
            report(Waiting("Checking that the model loads…"))
            choice = ModelChoice(
                LocalProfile(name=entry.label if entry else path.stem, path=str(path))
            )
            await assistant.profiles.check(choice)
            return choice

        def failed(error: SidekinError) -> None:
            actions: dict[str, Action] = {"Retry": lambda: self.resolve(ready)}
            if isinstance(error, DownloadRefusedError) and (other := error.next_entry):
                offer = f"Get {other.label} instead ({describe_size(other.download_bytes)})"
                actions = {offer: lambda: self._take(other, ready)} | actions
            self._operation.fail(error, actions)
            if not entry:
                reveal(self._path_field)

        self._operation.run("Getting the model…", obtain, ready, failed)

    def _take(self, entry: CatalogueEntry, ready: Ready) -> None:
        self._choices.choose(entry.id)
        self.resolve(ready)

    def _list(self, survey: tuple[list[CatalogueEntry], list[CatalogueEntry]]) -> None:
        """A model that is here already comes first, and is the first choice."""
        entries, self._present = survey
        recommended = catalogue.recommended_entry()
        for entry in sorted(entries, key=lambda each: each not in self._present):
            size = f"{describe_size(entry.download_bytes)} download"
            cost = "Downloaded" if entry in self._present else size
            note = f"{cost} · {_FIT[catalogue.fit(entry)]} · {entry.licence} licence"
            badge = "Recommended" if entry == recommended else ""
            self._entries[entry.id] = entry
            self._choices.add(Option(entry.id, entry.label, entry.description, badge, note))
        self._choices.add(Option(_OWN_FILE, "A model file that I already have"))
        self._choices.choose([*self._present, recommended][0].id)
        self.changed.emit()

    def _chosen(self, value: str) -> None:
        self._path_field.setVisible(value == _OWN_FILE)
        self.changed.emit()
        if value == _OWN_FILE:
            self._path.setFocus()
            reveal(self._path_field)

    def _browse(self) -> None:
        kinds = "Models (*.gguf *.safetensors)"
        ask_for_file(self, "Choose a model", HOME, kinds, lambda at: self._path.setText(str(at)))


async def _survey(assistant: Assistant) -> tuple[list[CatalogueEntry], list[CatalogueEntry]]:
    """The catalogue, and those of it that are installed."""
    entries = catalogue.load_catalogue()
    return entries, [each for each in entries if each.path_in(assistant.paths.models).exists()]
