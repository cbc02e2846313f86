"""The tray icon, its menu, and the state that it shows."""

from functools import partial

from PySide6.QtCore import QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPen
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from sidekin.core.events import Event, RunFinished, RunStarted
from sidekin.ui.theme import app_icon

# At login the panel may start after us, and Qt has no signal for its coming.
PANEL_SECONDS = 15
_LOOKS_A_SECOND = 2
_DOTS = {"working": "#3B82F6", "needs you": "#F59E0B"}


class Tray(QObject):
    wanted = Signal(str)
    """What a line of the menu asks for, or "toggle" for a click."""
    paused_changed = Signal(bool)
    message_clicked = Signal()
    never_came = Signal()
    """The desktop still has no tray, and the wait for one is over."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._working: set[str] = set()
        self._needs_you = self._is_asking = False
        self._menu = QMenu()
        for text, request in {
            "Chat": "chat",
            "New chat": "new",
            "New private chat": "private",
            "Ask about the clipboard": "clipboard",
            "Open the window": "window",
            "Tasks": "tasks",
            "Calendar": "calendar",
            "Memory": "memory",
            "Settings": "settings",
        }.items():
            self._menu.addAction(text, partial(self.wanted.emit, request))
        self._menu.addSeparator()
        self._menu.addAction("Stop everything", partial(self.wanted.emit, "stop"))
        self._pause = self._menu.addAction("Pause and free memory")
        self._pause.setCheckable(True)
        self._pause.toggled.connect(self.paused_changed)
        self._pause.toggled.connect(self._draw)
        self._menu.addAction("Quit", lambda: self.wanted.emit("quit"))
        self._looks_left = PANEL_SECONDS * _LOOKS_A_SECOND
        self._make_icon()

    @staticmethod
    def is_available() -> bool:
        return QSystemTrayIcon.isSystemTrayAvailable()

    def show(self) -> None:
        self._icon.show()
        if not self.is_available():
            self._wait_for_panel()

    def hide(self) -> None:
        self._icon.hide()

    def geometry(self) -> QRect:
        return self._icon.geometry()

    def show_message(self, title: str, body: str) -> None:
        # Some systems show nothing for a message with no body.
        title, body = (title, body) if body else ("Sidekin", title)
        self._icon.showMessage(title, body, app_icon())

    @property
    def state(self) -> str:
        if self._is_asking:
            return "needs you"
        if self._working:
            return "working"
        if self._pause.isChecked():
            return "paused"
        return "needs you" if self._needs_you else "ready"

    def set_needs_you(self, needs_you: bool) -> None:
        self._needs_you = needs_you
        self._draw()

    def set_asking(self, is_asking: bool) -> None:
        """A card waits, and its run cannot go on without an answer."""
        if is_asking != self._is_asking:
            self._is_asking = is_asking
            self._draw()

    def handle(self, event: Event) -> None:
        if isinstance(event, RunStarted):
            self._working.add(event.conversation_id)
            self._pause.setChecked(False)
            self._draw()
        elif isinstance(event, RunFinished):
            self._working.discard(event.conversation_id)
            self._draw()

    def _make_icon(self) -> None:
        self._icon = QSystemTrayIcon(self)
        self._icon.setContextMenu(self._menu)
        self._icon.activated.connect(self._activated)
        self._icon.messageClicked.connect(self.message_clicked)
        self._draw()

    def _wait_for_panel(self) -> None:
        if self.is_available():
            # An icon keeps to the kind of tray that there was when it was made.
            self._icon.hide()
            self._icon.deleteLater()
            self._make_icon()
            self._icon.show()
        elif self._looks_left:
            self._looks_left -= 1
            QTimer.singleShot(1000 // _LOOKS_A_SECOND, self, self._wait_for_panel)
        else:
            self.never_came.emit()

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self.wanted.emit("toggle")

    def _draw(self) -> None:
        mode = QIcon.Mode.Disabled if self.state == "paused" else QIcon.Mode.Normal
        picture = app_icon().pixmap(64, mode)
        if colour := _DOTS.get(self.state):
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(Qt.GlobalColor.white), 4))
                painter.setBrush(QColor(colour))
                painter.drawEllipse(36, 2, 26, 26)
        self._icon.setIcon(QIcon(picture))
        self._icon.setToolTip(f"Sidekin: {self.state}")
