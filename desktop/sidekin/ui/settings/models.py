"""The Models section of Settings."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QWidget

from sidekin.assistant import Assistant
from sidekin.home.settings import LocalProfile, Profile
from sidekin.ui.banner import Banner
from sidekin.ui.session import Session
from sidekin.ui.settings.model_dialog import ModelDialog
from sidekin.ui.widgets import (
    STRETCH,
    Button,
    ElidedLabel,
    clear,
    column,
    frame,
    label,
    present,
    row,
)


class ModelsSection(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self._rows = column()
        self._banner = Banner()
        add = Button("Add a model", partial(self._edit, None), icon_name="plus")
        self.setLayout(column(self._rows, self._banner, row(add, STRETCH)))
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        settings = self._session.settings
        if (settings.profiles, settings.default_profile) != self._shown:
            self._shown = (settings.profiles, settings.default_profile)
            clear(self._rows)
            for profile in settings.profiles:
                self._rows.addWidget(self._row(profile, profile.name == settings.default_profile))

    def _row(self, profile: Profile, is_default: bool) -> QFrame:
        if isinstance(profile, LocalProfile):
            detail = f"On this computer · {Path(profile.path).name}"
        else:
            where = "On this computer" if profile.on_this_machine else "Online"
            detail = f"{where} · {profile.model} at {profile.host}"
        name = profile.name
        make_default = partial(self._change, lambda a: a.profiles.make_default(name))
        default: QWidget = (
            frame(column(STRETCH, label("Default", "badge", wrap=False), STRETCH))
            if is_default
            else Button("Make default", make_default, "quiet")
        )
        remove = Button(f"Remove {name}", partial(self._ask_to_remove, profile), "icon", "trash")
        remove.setEnabled(len(self._session.settings.profiles) > 1)
        return frame(
            row(
                column(ElidedLabel(name, "strong"), ElidedLabel(detail, "small"), spacing=2),
                default,
                Button(f"Edit {name}", partial(self._edit, profile), "icon", "pencil-simple"),
                remove,
                margins=(14, 10),
            ),
            "card",
        )

    def _edit(self, profile: Profile | None) -> None:
        present(ModelDialog(self._session, profile, self))

    def _change(self, work: Callable[[Assistant], Awaitable[None]]) -> None:
        self._banner.hide()
        self._session.bridge.call(self, work, failed=self._banner.fail)

    def _ask_to_remove(self, profile: Profile) -> None:
        loss = (
            "Its file stays on disk."
            if isinstance(profile, LocalProfile)
            else "Its key is deleted."
        )
        remove = partial(self._change, lambda assistant: assistant.profiles.remove(profile.name))
        self._banner.tell(
            f"Remove {profile.name}? {loss} Its chats are kept.",
            actions={"Remove": remove, "Keep": self._banner.hide},
        )
