"""Controls tied to one group of settings. A change is saved as it is made."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QWidget

from sidekin.home.settings import Settings
from sidekin.ui.banner import Banner
from sidekin.ui.forms import NumberBox
from sidekin.ui.session import Session


class SettingsForm(QWidget):
    def __init__(
        self, session: Session, group: Literal["local", "agent", "schedule", "desktop", "memory"]
    ) -> None:
        super().__init__()
        self._session = session
        self._group = group
        self._banner = Banner()

    def _bind(self, switches: dict[str, QCheckBox], numbers: dict[str, NumberBox]) -> None:
        self._switches, self._numbers = switches, numbers
        for name, switch in switches.items():
            switch.setAccessibleName(switch.text())
            switch.toggled.connect(partial(self._set, name))
        for name, number in numbers.items():
            number.valueChanged.connect(partial(self._set, name))
        self._session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        options = getattr(self._session.settings, self._group)
        for name, switch in self._switches.items():
            with QSignalBlocker(switch):
                switch.setChecked(getattr(options, name))
        for name, number in self._numbers.items():
            with QSignalBlocker(number):
                if not number.hasFocus():
                    number.setValue(min(round(getattr(options, name)), number.maximum()))

    def _set(self, name: str, value: object) -> None:
        group = self._group

        def change(settings: Settings) -> Settings:
            options = getattr(settings, group).model_copy(update={name: value})
            return settings.model_copy(update={group: options})

        self._change(change)

    def _change(self, change: Callable[[Settings], Settings]) -> None:
        self._banner.hide()
        self._session.bridge.call(
            self, lambda a: a.change_settings(change), failed=self._banner.fail
        )
