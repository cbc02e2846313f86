"""Choosing a model of either kind."""

from dataclasses import replace
from itertools import count

from PySide6.QtWidgets import QWidget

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
    def __init__(self, session: Session, operation: Operation) -> None:
        super().__init__()
        self._session = session
        self._operation = operation
        self._kind = Segments(["On this computer", "Online or on a server"])
        self._explanation = label(kind="muted")
        self._forms = (LocalPicker(session.bridge, operation), RemoteForm(operation))
        self.setLayout(column(self._kind, self._explanation, *self._forms, STRETCH, spacing=12))
        self._kind.chosen.connect(self._show)
        operation.busy_changed.connect(self.setDisabled)
        self._show(0)

    def resolve(self, ready: Ready) -> None:
        self._forms[self._kind.index].resolve(lambda choice: ready(self._named(choice)))

    def _show(self, index: int) -> None:
        self._operation.cancel()
        self._explanation.setText(_EXPLANATIONS[index])
        for number, form in enumerate(self._forms):
            form.setVisible(number == index)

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
