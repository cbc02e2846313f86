"""Notifications on Linux, by org.freedesktop.Notifications."""

import html
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject

from sidekin.home.paths import bundled
from sidekin.ui.desktop.bus import Bus, Received, Service, accept_activation
from sidekin.ui.desktop.launching import APP_ID
from sidekin.ui.desktop.notification import Notification

_NAME = "org.freedesktop.Notifications"
_SERVER = Service(_NAME, "/org/freedesktop/Notifications", _NAME)
_HUNG = "org.freedesktop.DBus.Error.NoReply"
_UNTIL_CLOSED, _AS_USUAL = 0, -1


@dataclass(eq=False)
class _Shown:
    notification: Notification
    server: str = ""
    """Its connection's name. A server that is restarted gives out the same numbers again."""
    number: int = 0


class NotificationServer(QObject):
    def __init__(self, parent: QObject, otherwise: Callable[[Notification], object]) -> None:
        """`otherwise` is given what cannot be shown, because the desktop has no such server."""
        super().__init__(parent)
        self._otherwise = otherwise
        self._shown: dict[str, _Shown] = {}
        self._bus = Bus(self)
        self._bus.signalled.connect(self._hear)
        self._bus.listen(_NAME)

    def show(self, notification: Notification) -> None:
        self.withdraw(notification.key)
        shown = self._shown[notification.key] = _Shown(notification)
        self._bus.call(_SERVER, "GetCapabilities", done=partial(self._send, shown))

    def withdraw(self, key: str) -> None:
        if shown := self._shown.pop(key, None):
            self._take_down(shown)

    def close(self) -> None:
        for key in list(self._shown):
            self.withdraw(key)
        self._bus.close()

    def _send(self, shown: _Shown, answer: Received) -> None:
        if not self._is_wanted(shown) or self._has_failed(shown, answer):
            return
        notification, (abilities,) = shown.notification, answer.body
        body = notification.body
        if "body-markup" in abilities:
            body = html.escape(body, quote=False)
        actions = ["default", "Open"]
        for number, words in enumerate(notification.actions):
            actions += [str(number), words]
        self._bus.call(
            *(_SERVER, "Notify", "susssasa{sv}i"),
            *("Sidekin", 0, str(bundled("resources") / "icons" / "sidekin.svg")),
            *(notification.title, body, actions if "actions" in abilities else []),
            {"desktop-entry": ("s", APP_ID)},
            _UNTIL_CLOSED if notification.stays else _AS_USUAL,
            done=partial(self._sent, shown),
        )

    def _sent(self, shown: _Shown, answer: Received) -> None:
        if not self._has_failed(shown, answer):
            shown.server, (shown.number,) = answer.sender, answer.body
            if not self._is_wanted(shown):  # It was withdrawn on its way.
                self._take_down(shown)

    def _is_wanted(self, shown: _Shown) -> bool:
        return self._shown.get(shown.notification.key) is shown

    def _has_failed(self, shown: _Shown, answer: Received) -> bool:
        if answer.error and self._is_wanted(shown):
            del self._shown[shown.notification.key]
            if answer.error != _HUNG:  # The tray may pass its message to the same server.
                self._otherwise(shown.notification)
        return bool(answer.error)

    def _take_down(self, shown: _Shown) -> None:
        if shown.number:
            server = replace(_SERVER, name=shown.server)
            self._bus.call(server, "CloseNotification", "u", shown.number)

    def _hear(self, signal: Received) -> None:
        for key, shown in list(self._shown.items()):
            if (signal.sender, *signal.body[:1]) != (shown.server, shown.number):
                continue
            if signal.member == "ActivationToken":
                accept_activation(signal.body[1])
            elif signal.member == "NotificationClosed":
                del self._shown[key]
            elif signal.member == "ActionInvoked":
                self.withdraw(key)
                buttons = enumerate(shown.notification.actions.values())
                actions = {str(number): action for number, action in buttons}
                actions.get(signal.body[1], shown.notification.open)()
