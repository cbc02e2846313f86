"""Choosing a model that runs on this computer: one from the catalogue, or a file."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.home.paths import typed_path
from sidekin.home.settings import LocalProfile
from sidekin.models.local import catalogue
from sidekin.models.local.catalogue import CatalogueEntry, describe_size
from sidekin.models.local.install import DownloadRefusedError, import_model, install_model
from sidekin.models.protocol import Waiting
from sidekin.ui.bridge import Bridge
from sidekin.ui.forms import Choices, Field, Option
from sidekin.ui.operation import Operation
from sidekin.ui.widgets import STRETCH, Action, Button, column, reveal
from sidekin.upkeep.profiles import ModelChoice

_OWN_FILE = "file"
_FIT = {"good": "fits well", "tight": "a tight fit", "too_large": "too large for this computer"}

Ready = Callable[[ModelChoice], object]


class LocalPicker(QWidget):
    def __init__(self, bridge: Bridge, operation: Operation) -> None:
        super().__init__()
        self._operation = operation
        self._entries: dict[str, CatalogueEntry] = {}
        self._choices = Choices([])
        self._path = QLineEdit(placeholderText="A .gguf file, or a publisher's safetensors")
        self._path_field = Field("Model file", self._path, Button("Browse…", self._browse))
        self.setLayout(column(self._choices, self._path_field, STRETCH))
        self._path_field.hide()
        self._choices.chosen.connect(self._chosen)
        bridge.call(self, _survey, self._list, operation.fail)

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

        self._operation.run("Getting the model…", obtain, ready, failed)

    def _take(self, entry: CatalogueEntry, ready: Ready) -> None:
        self._choices.choose(entry.id)
        self.resolve(ready)

    def _list(self, survey: tuple[list[tuple[CatalogueEntry, Option]], str]) -> None:
        options, first_choice = survey
        for entry, option in options:
            self._entries[entry.id] = entry
            self._choices.add(option)
        self._choices.add(Option(_OWN_FILE, "A model file that I already have"))
        self._choices.choose(first_choice)

    def _chosen(self, value: str) -> None:
        self._path_field.setVisible(value == _OWN_FILE)
        if value == _OWN_FILE:
            self._path.setFocus()
            reveal(self._path_field)

    def _browse(self) -> None:
        dialog = QFileDialog(self, "Choose a model", "", "Models (*.gguf *.safetensors)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self._path.setText)
        dialog.open()


async def _survey(assistant: Assistant) -> tuple[list[tuple[CatalogueEntry, Option]], str]:
    """The catalogue as it suits this machine. A model that is here already is the first choice."""
    recommended = catalogue.recommended_entry()
    entries = catalogue.load_catalogue()
    present = [entry for entry in entries if entry.path_in(assistant.paths.models).exists()]
    options = []
    for entry in sorted(entries, key=lambda each: each not in present):
        size = (
            "Downloaded" if entry in present else f"{describe_size(entry.download_bytes)} download"
        )
        badge = "Recommended" if entry == recommended else ""
        note = f"{size} · {_FIT[catalogue.fit(entry)]}"
        options.append((entry, Option(entry.id, entry.label, entry.description, badge, note)))
    return options, [*present, recommended][0].id
