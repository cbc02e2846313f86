"""Runs the real program, and tells a test where its widgets are. It changes nothing in it.

Each line on the socket in OBSERVER_FD is answered with one line of JSON.
"""

import json
import os
import socket
import sys

from PySide6.QtCore import QPoint, QSocketNotifier
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QSystemTrayIcon,
    QTextEdit,
)

from sidekin.__main__ import main


def text_of(widget):
    if isinstance(widget, QTextEdit | QPlainTextEdit):
        return widget.toPlainText()
    if isinstance(widget, QComboBox):
        return widget.currentText()
    return widget.text() if isinstance(widget, QLabel | QAbstractButton | QLineEdit) else ""


def describe(widget):
    seen = widget.visibleRegion().boundingRect()
    # A tick box answers only on its box and text, at the left of its row.
    point = widget.mapToGlobal(QPoint(seen.left() + min(seen.width() // 2, 24), seen.center().y()))
    return {
        "name": widget.accessibleName(),
        "text": text_of(widget),
        "kind": type(widget).__name__,
        "window": widget.window().windowTitle(),
        "at": [point.x(), point.y()] if seen.isValid() else None,
        "enabled": widget.isEnabled(),
        "focused": widget.hasFocus(),
    }


def look(app):
    tray = app.findChild(QSystemTrayIcon)
    centre = tray.geometry().center()
    return {
        "widgets": [describe(widget) for widget in app.allWidgets() if widget.isVisible()],
        "windows": {
            window.windowTitle(): window.geometry().getRect()
            for window in app.topLevelWidgets()
            if window.isVisible() and window.windowTitle()
        },
        "tray": [centre.x(), centre.y()] if tray.geometry().isValid() else None,
        "tray_tip": tray.toolTip(),
    }


def observed_exec(app):
    def answer():
        if link.recv(64):
            link.sendall(json.dumps(look(app)).encode() + b"\n")
        else:
            app.exit(1)  # The test has gone.

    with socket.socket(fileno=int(os.environ["OBSERVER_FD"])) as link:
        notifier = QSocketNotifier(link.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(answer)
        status = real_exec()
        notifier.setEnabled(False)
    return status


real_exec = QApplication.exec
QApplication.exec = observed_exec
sys.exit(main())
