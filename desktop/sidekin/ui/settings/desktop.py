"""How Sidekin behaves on the desktop: starting and closing, the hotkey, and notifications."""

import asyncio

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QCheckBox

from sidekin.core.errors import SidekinError
from sidekin.ui.desktop.autostart import set_start_at_login, starts_at_login
from sidekin.ui.desktop.hotkey_field import HotkeyField
from sidekin.ui.session import Session
from sidekin.ui.settings.form import SettingsForm
from sidekin.ui.tabs import section
from sidekin.ui.tray import Tray
from sidekin.ui.widgets import column, label


class DesktopSettings(SettingsForm):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "desktop")
        self._login = QCheckBox("Start Sidekin when I log in")
        self._login.setAccessibleName(self._login.text())
        self._login.clicked.connect(self._set_login)
        self._no_tray = label("This desktop has no tray, so closing the window quits.", "small")
        hotkey = HotkeyField(session)
        hotkey.chosen.connect(lambda keys: self._set("hotkey", keys))
        switches = {
            "close_to_tray": QCheckBox("Keep running in the tray when I close the window"),
            "notifications": QCheckBox("Show notifications"),
            "notification_content": QCheckBox("Include titles and the start of the text"),
        }
        content = column(
            self._banner,
            section(
                "Starting and closing",
                "Tasks go on only while Sidekin is running.",
                *(self._login, switches["close_to_tray"], self._no_tray),
            ),
            section("Hotkey", "Shows or hides the chat, whichever program you are in.", hotkey),
            section(
                "Notifications",
                "For reminders, news from jobs, and a reply or task that ends, or needs you, while "
                "its chat is out of sight.",
                *(switches["notifications"], switches["notification_content"]),
            ),
            spacing=28,
        )
        self.setLayout(content)
        self._bind(switches, {})

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.WindowActivate):
            self._show_desktop_state()  # The desktop's own settings may have changed it.
        return super().event(event)

    def _refresh(self) -> None:
        super()._refresh()
        is_on = self._session.settings.desktop.notifications
        self._switches["notification_content"].setEnabled(is_on)

    def _show_desktop_state(self) -> None:
        self._login.setChecked(starts_at_login())
        self._no_tray.setHidden(Tray.is_available())
        self._switches["close_to_tray"].setEnabled(Tray.is_available())

    def _set_login(self, wanted: bool) -> None:
        def finish(error: SidekinError | None) -> None:
            self._login.setEnabled(True)
            self._login.setFocus()
            self._show_desktop_state()
            if error:
                self._banner.fail(error)

        self._banner.hide()
        self._login.setEnabled(False)  # A second click must not overtake the first.
        self._session.bridge.call(
            self, lambda _: asyncio.to_thread(set_start_at_login, wanted), finish, finish
        )
