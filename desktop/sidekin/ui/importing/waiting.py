"""Imported online models. They are not used until the user sets one up here."""

from functools import partial

from PySide6.QtWidgets import QWidget

from sidekin.home.settings import RemoteProfile
from sidekin.ui.session import Session
from sidekin.ui.settings.model_dialog import ModelDialog
from sidekin.ui.widgets import Button, ElidedLabel, clear, column, frame, label, present, row


class WaitingModels(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: list[RemoteProfile] = []
        self._rows = column()
        self._heading = label("Imported models, unused until you set them up", "field")
        self.setLayout(column(self._heading, self._rows))
        self.hide()
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._session.bridge.call(self, lambda a: a.transfer.waiting_models(), self._show)

    def _show(self, profiles: list[RemoteProfile]) -> None:
        if profiles == self._shown:
            return
        self._shown = profiles
        clear(self._rows)
        for profile in profiles:
            about = ElidedLabel(f"{profile.model} at {profile.host}", "small")
            words = column(ElidedLabel(profile.name, "strong"), about, spacing=2)
            set_up = Button("Set up…", partial(self._set_up, profile))
            set_up.setAccessibleName(f"Set up {profile.name}")
            dismiss = Button(
                f"Dismiss {profile.name}", partial(self._dismiss, profile), "icon", "x"
            )
            self._rows.addWidget(frame(row(words, set_up, dismiss, margins=(14, 10)), "card"))
        self.setVisible(bool(profiles))

    def _set_up(self, profile: RemoteProfile) -> None:
        present(ModelDialog(self._session, profile, self.window()))

    def _dismiss(self, profile: RemoteProfile) -> None:
        self._session.bridge.call(self, lambda a: a.transfer.dismiss_model(profile))
