"""Tells `sidekin doctor` whether the desktop has a tray. It runs as a child process."""

from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from sidekin.models.local.child import Parent


def serve(parent: Parent) -> None:
    app = QApplication([])
    parent.send({"tray": QSystemTrayIcon.isSystemTrayAvailable()})
    app.quit()
