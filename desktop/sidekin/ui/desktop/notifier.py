"""Shows and withdraws desktop notifications, as far as the user's settings allow."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from sidekin.ui.desktop.notification import LONGEST_BODY, LONGEST_TITLE, Notification, one_line
from sidekin.ui.session import Session
from sidekin.ui.tray import Tray

if TYPE_CHECKING:
    from sidekin.ui.desktop.notifier_linux import NotificationServer


class Notifier(QObject):
    def __init__(self, session: Session, tray: Tray) -> None:
        super().__init__(session)
        self._session, self._tray = session, tray
        self._server: NotificationServer | None = None
        self._at_the_tray: Notification | None = None
        tray.message_clicked.connect(self._tray_message_clicked)

    def show(self, notification: Notification) -> None:
        """The title and body may be anybody's words. They are shown as plain text, shortened."""
        options = self._session.settings.desktop
        if not options.notifications:
            return
        title, body = notification.title, notification.body
        if not options.notification_content:
            title, body = notification.discreet_title, ""
        notification = replace(
            notification, title=one_line(title, LONGEST_TITLE), body=one_line(body, LONGEST_BODY)
        )
        if sys.platform == "linux":
            from sidekin.ui.desktop.notifier_linux import NotificationServer

            self._server = self._server or NotificationServer(self, self._show_at_the_tray)
            self._server.show(notification)
        else:
            self._show_at_the_tray(notification)

    def withdraw(self, key: str) -> None:
        """The tray's own message cannot be withdrawn, and goes by itself."""
        if self._server:
            self._server.withdraw(key)

    def close(self) -> None:
        """Their buttons would do nothing once Sidekin has gone."""
        if self._server:
            self._server.close()
            self._server = None

    def _show_at_the_tray(self, notification: Notification) -> None:
        self._at_the_tray = notification
        self._tray.show_message(notification.title, notification.body)

    def _tray_message_clicked(self) -> None:
        if self._at_the_tray:
            self._at_the_tray.open()
