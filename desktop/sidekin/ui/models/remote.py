"""Choosing a model behind an API: a hosted service, or a server such as Ollama."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QWidget

from sidekin.core.errors import SidekinError
from sidekin.home.settings import RemoteProfile
from sidekin.models.remote import connect
from sidekin.models.remote.providers import PROVIDERS, Provider, clean_base_url
from sidekin.ui.forms import Dropdown, Field
from sidekin.ui.models.local import Ready
from sidekin.ui.operation import Operation
from sidekin.ui.widgets import STRETCH, Button, column, row
from sidekin.upkeep.profiles import ModelChoice


class RemoteForm(QWidget):
    def __init__(self, operation: Operation, editing: RemoteProfile | None = None) -> None:
        super().__init__()
        self._operation = operation
        self._editing = editing
        self._service = Dropdown(provider.label for provider in PROVIDERS.values())
        self._address = QLineEdit(placeholderText="http://localhost:8080/v1")
        self._key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._model = Dropdown(editable=True)
        self._model.set_hint("List the models, or type a name")
        self._get_key = Button("Get a key", self._open_key_page)
        self._address_field = Field("Address", self._address)
        self._key_field = Field("Key", self._key, self._get_key)
        self._model_field = Field("Model", self._model, Button("List models", self._list_models))
        look = Button("Look for Ollama or LM Studio", self._look_nearby)
        self.setLayout(
            column(
                Field("Service", self._service),
                *(self._address_field, self._key_field, self._model_field),
                row(Button("Test connection", self._test), look, STRETCH),
                STRETCH,
                spacing=12,
            )
        )
        self._service.currentIndexChanged.connect(self._service_changed)
        self._service_changed()
        if editing:
            self._fill(editing.provider, editing.base_url, [editing.model])
            if editing.secret_id:
                self._key.setPlaceholderText("Leave empty to keep the saved key")

    def resolve(self, ready: Ready) -> None:
        """Test the connection first. A server that is off just now can still be chosen."""
        if choice := self._choice():
            self._operation.run(
                "Testing the connection…",
                lambda assistant: assistant.profiles.check(choice),
                lambda _: ready(choice),
                lambda error: self._operation.fail(
                    error,
                    {"Retry": lambda: self.resolve(ready), "Use it anyway": lambda: ready(choice)},
                ),
            )

    @property
    def _provider(self) -> Provider:
        return list(PROVIDERS.values())[self._service.currentIndex()]

    def _choice(self, *, needs_model: bool = True) -> ModelChoice | None:
        provider, model = self._provider, self._model.currentText().strip()
        address = self._address.text()
        try:
            if (
                address != (self._editing.base_url if self._editing else provider.base_url)
                or not address
            ):
                address = clean_base_url(address)
        except SidekinError as error:
            self._address_field.refuse(str(error))
            return None
        has_saved_key = (
            self._editing and self._editing.secret_id and self._editing.base_url == address
        )
        if provider.needs_key and not self._key.text().strip() and not has_saved_key:
            self._key_field.refuse(f"{provider.label} needs a key.")
            return None
        if needs_model and not model:
            self._list_models()
            return None
        profile = RemoteProfile(
            name=model or provider.label, provider=provider.id, model=model, base_url=address
        )
        return ModelChoice(
            profile, self._key.text(), replacing=self._editing.name if self._editing else ""
        )

    def _service_changed(self) -> None:
        provider = self._provider
        self._operation.cancel()
        self._address.setText(provider.base_url)
        self._address_field.setVisible(not provider.needs_key)
        self._key.clear()  # One service's key must never be sent to another.
        self._key.setPlaceholderText(
            "Kept in your system keyring"
            if provider.needs_key
            else "Only if the server asks for one"
        )
        self._get_key.setVisible(bool(provider.key_page))
        self._model.clear()

    def _fill(self, provider_id: str, address: str, models: list[str]) -> None:
        if provider_id in PROVIDERS:
            self._service.setCurrentIndex(list(PROVIDERS).index(provider_id))
        self._address.setText(address)
        self._address_field.setVisible(
            not self._provider.needs_key or address != self._provider.base_url
        )
        self._model.clear()
        self._model.addItems(models)

    def _open_key_page(self) -> None:
        QDesktopServices.openUrl(QUrl(self._provider.key_page))

    def _list_models(self) -> None:
        def show(models: list[connect.ListedModel]) -> None:
            typed = self._model.currentText()
            self._model.clear()
            self._model.addItems([each.id for each in models])
            # The first of a service's many models is an arbitrary one, and may be the dearest.
            self._model.setEditText(typed or (models[0].id if len(models) == 1 else ""))
            self._operation.tell(f"Connected. {_count(len(models))} on offer.", "success")
            if not self._model.currentText():
                self._model_field.refuse("Choose a model.")

        if choice := self._choice(needs_model=False):
            self._operation.run(
                "Asking for the models…", lambda a: a.profiles.list_models(choice), show
            )

    def _test(self) -> None:
        if choice := self._choice():
            self._operation.run(
                "Testing the connection…",
                lambda assistant: assistant.profiles.check(choice),
                lambda _: self._operation.tell("The model answered.", "success"),
            )

    def _look_nearby(self) -> None:
        def show(found: list[connect.FoundServer]) -> None:
            if not found:
                self._operation.tell("Neither Ollama nor LM Studio is running on this computer.")
                return
            server = max(found, key=lambda each: bool(each.models))
            self._fill(server.provider_id, server.base_url, [each.id for each in server.models])
            name = PROVIDERS[server.provider_id].label
            self._operation.tell(f"Found {name}, with {_count(len(server.models))}.", "success")

        self._operation.run("Looking…", lambda _: connect.find_running_servers(), show)


def _count(models: int) -> str:
    return "1 model" if models == 1 else f"{models} models"
