"""Adding a model, or changing one."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from sidekin.assistant import Assistant
from sidekin.home.settings import MINIMUM_CONTEXT_TOKENS, Profile, RemoteProfile
from sidekin.ui.forms import Field
from sidekin.ui.models.picker import ModelPicker
from sidekin.ui.models.remote import RemoteForm
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.widgets import STRETCH, Button, column, frame, label, row, scrolling
from sidekin.upkeep.profiles import ModelChoice


class ModelDialog(QDialog):
    def __init__(self, session: Session, editing: Profile | None, parent: QWidget) -> None:
        title = "Edit model" if editing else "Add a model"
        super().__init__(parent)
        self.setWindowTitle(title)
        self._session, self._editing = session, editing
        self._operation = Operation(session.bridge)
        self._form: ModelPicker | RemoteForm | None = None
        content = column(label(title, "title"), spacing=12, margins=(24, 24))
        if editing:
            self._name = QLineEdit(editing.name)
            self._size = QLineEdit(str(editing.context_tokens or ""), placeholderText="Automatic")
            self._name_field = Field("Name", self._name)
            self._size_field = Field("Context size in tokens", self._size)
            content.addLayout(row(self._name_field, self._size_field, spacing=16))
            if isinstance(editing, RemoteProfile):
                self._form = RemoteForm(self._operation, editing)
        else:
            self._form = ModelPicker(session, self._operation)
        if self._form:
            content.addWidget(self._form)
        content.addStretch(1)
        save = Button("Save" if editing else "Add", self._submit, "primary")
        buttons = row(STRETCH, Button("Close", self.reject), save)
        footer = frame(
            column(self._operation, buttons, spacing=12, margins=(24, 12)), name="footer"
        )
        self.setLayout(column(scrolling(frame(content)), footer, spacing=0))
        self.resize(680, 640 if self._form else 320)
        save.setDefault(True)
        if isinstance(picker := self._form, ModelPicker):
            picker.changed.connect(lambda: save.show_text(picker.download_label or "Add"))
        self._operation.busy_changed.connect(save.setDisabled)
        self.finished.connect(self._operation.cancel)

    def _submit(self) -> None:
        if self._editing and not self._validate():
            return
        if self._form:
            self._form.resolve(self._save)
        elif self._editing:
            self._save(ModelChoice(self._editing, replacing=self._editing.name))

    @property
    def _digits(self) -> str:
        return self._size.text().translate(str.maketrans("", "", " ,._"))

    def _validate(self) -> bool:
        if not self._name.text().strip():
            self._name_field.refuse("Give it a name.")
        elif self._session.settings.profile(self._name.text().strip()) not in (None, self._editing):
            self._name_field.refuse("Another model has that name.")
        elif self._digits and not (
            self._digits.isdecimal() and int(self._digits) >= MINIMUM_CONTEXT_TOKENS
        ):
            self._size_field.refuse(f"A number from {MINIMUM_CONTEXT_TOKENS} up, or nothing.")
        else:
            return True
        return False

    def _save(self, choice: ModelChoice) -> None:
        async def save(assistant: Assistant, choice: ModelChoice) -> None:
            await assistant.profiles.save(choice)

        profile = choice.profile
        if self._editing:
            size = int(self._digits) if self._digits else None
            profile = profile.model_copy(
                update={"name": self._name.text().strip(), "context_tokens": size}
            )
        self._operation.save_model(
            replace(choice, profile=profile, make_default=False), save, self.accept
        )
