"""Choosing a model of either kind."""

from dataclasses import replace
from itertools import count

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from sidekin.home.settings import Profile
from sidekin.ui.forms import Segments
from sidekin.ui.models.local import LocalPicker, Ready
from sidekin.ui.models.remote import RemoteForm
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.widgets import STRETCH, column, label
from sidekin.upkeep.profiles import ModelChoice

_EXPLANATIONS = (
    "Private and free. It works offline once it is downloaded.",
    "An online service is faster and more capable. It receives your chats and profile, "
    "and usually charges for use.",
)


class ModelPicker(QWidget):
    changed = Signal()

    def __init__(self, session: Session, operation: Operation) -> None:
        super().__init__()
        self._session = session
        self._operation = operation
        self._kind = Segments(["On this computer", "Online or on a server"])
        self._explanation = label(kind="muted")
        self._forms = (LocalPicker(session.bridge, operation), RemoteForm(operation))
        self.setLayout(column(self._kind, self._explanation, *self._forms, STRETCH, spacing=12))
        self._kind.chosen.connect(self._show)
        self._forms[0].changed.connect(self.changed)
        self._had_focus: QWidget | None = None
        operation.busy_changed.connect(self._set_busy)
        self._show(0)

    @property
    def download_label(self) -> str:
        """What going ahead would download, for the button that does it. Empty if nothing."""
        return "" if self._kind.index else self._forms[0].download_label

    def resolve(self, ready: Ready) -> None:
        self._forms[self._kind.index].resolve(lambda choice: ready(self._named(choice)))

    def _show(self, index: int) -> None:
        self._operation.cancel()
        self._explanation.setText(_EXPLANATIONS[index])
        for number, form in enumerate(self._forms):
            form.setVisible(number == index)
        self.changed.emit()

    def _set_busy(self, busy: bool) -> None:
        if busy:
            self._had_focus = self.window().focusWidget()
        self.setDisabled(busy)
        if not busy and self._had_focus and isValid(self._had_focus):
            QTimer.singleShot(0, self._had_focus, self._refocus)

    def _refocus(self) -> None:
        if self._had_focus and self._had_focus.isVisible():
            self._had_focus.setFocus()

    def _named(self, choice: ModelChoice) -> ModelChoice:
        """The same model again takes its old profile's place. A namesake gets a number."""
        settings, profile = self._session.settings, choice.profile
        for old in settings.profiles:
            if _source(old) == _source(profile):
                kept = {"name": old.name, "context_tokens": old.context_tokens}
                return replace(choice, profile=profile.model_copy(update=kept), replacing=old.name)
        names = (
            f"{profile.name} ({number})" if number > 1 else profile.name for number in count(1)
        )
        name = next(name for name in names if not settings.profile(name))
        return replace(choice, profile=profile.model_copy(update={"name": name}))


def _source(profile: Profile) -> dict[str, object]:
    return profile.model_dump(include={"path", "base_url", "model"})
