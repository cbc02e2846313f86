"""The tray icon, its menu, and the state that it shows."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPen
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from sidekin.core.events import Event, RunFinished, RunStarted
from sidekin.ui.theme import app_icon

_DOTS = {"working": "#3B82F6", "needs you": "#F59E0B"}


class Tray(QSystemTrayIcon):
    wanted = Signal(str)
    """One of "toggle", "chat", "new", "window", "tasks", "settings", "stop" or "quit"."""
    paused_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._working: set[str] = set()
        self._needs_you = self._is_asking = False
        self._menu = QMenu()
        for text, request in {
            "Chat": "chat",
            "New chat": "new",
            "Open the window": "window",
            "Tasks": "tasks",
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
        self.setContextMenu(self._menu)
        self.activated.connect(self._activated)
        self._draw()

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
        self.setIcon(QIcon(picture))
        self.setToolTip(f"Sidekin: {self.state}")
