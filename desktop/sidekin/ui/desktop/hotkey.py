"""The global hotkey: it follows the settings, and knows whether it works."""

import os
import sys

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from sidekin.core.errors import SidekinError
from sidekin.ui.desktop.keys import Claim, Keys
from sidekin.ui.session import Session


class Hotkey(QObject):
    pressed = Signal()
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.working_keys = ""
        """What to press. Empty unless the desktop has granted it."""
        self.problem = ""
        self._session = session
        self._claim: Claim | None = None
        self._wanted = ""
        self._setting: str | None = None
        session.changed.connect(self.follow_settings)

    @classmethod
    def of(cls, session: Session) -> "Hotkey":
        """There is one, which the app listens to and Settings reports on."""
        return session.findChild(cls) or cls(session)

    def follow_settings(self) -> None:
        if (setting := self._session.settings.desktop.hotkey) != self._setting:
            self._setting = setting
            if setting != self._wanted:
                self.use(setting)

    def use(self, text: str) -> None:
        """Let go of the keys that it has, and claim these, if any."""
        self._wanted = text
        if self._claim:
            self._claim.release()
            self._claim.deleteLater()
            self._claim = None
        self._report()
        if not text:
            return
        try:
            keys = Keys.parse(text)
        except SidekinError as error:  # settings.json was edited by hand.
            self._report(problem=str(error))
            return
        self._claim = _new_claim(self)
        self._claim.pressed.connect(self.pressed)
        self._claim.granted.connect(lambda working_keys: self._report(working_keys))
        self._claim.refused.connect(lambda problem: self._report(problem=problem))
        self._claim.take(keys)

    def give_focus(self, window: QWidget) -> None:
        if self._claim:
            self._claim.give_focus(window)

    def _report(self, working_keys: str = "", problem: str = "") -> None:
        self.working_keys, self.problem = working_keys, problem
        self.changed.emit()


def _new_claim(parent: QObject) -> Claim:
    platform = QGuiApplication.platformName()
    if sys.platform == "win32" and platform == "windows":
        from sidekin.ui.desktop.hotkey_windows import WindowsClaim

        return WindowsClaim(parent)
    if sys.platform == "darwin" and platform == "cocoa":
        from sidekin.ui.desktop.hotkey_mac import MacClaim

        return MacClaim(parent)
    # Under XWayland a grab succeeds, but sees keys only while an X11 window has the focus.
    if platform == "wayland" or (platform == "xcb" and os.environ.get("WAYLAND_DISPLAY")):
        from sidekin.ui.desktop.hotkey_portal import PortalClaim

        return PortalClaim(parent)
    if platform == "xcb":
        from sidekin.ui.desktop.hotkey_x11 import X11Claim

        return X11Claim(parent)
    return Claim(parent)
