"""Opening an app in the user's browser."""

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from sidekin.core.errors import SidekinError
from sidekin.ui.bridge import Bridge, Failed


def open_app(bridge: Bridge, owner: QObject, name: str, failed: Failed) -> None:
    def show(address: str) -> None:
        if not QDesktopServices.openUrl(QUrl(address)):
            QGuiApplication.clipboard().setText(address)
            failed(SidekinError("No browser opened. The app's address is copied: paste it in one."))

    bridge.call(owner, lambda assistant: assistant.apps.address(name), show, failed)
