"""Beside Send: which model answers, and how full its context is."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QMenu

from sidekin.core.events import ContextMeasured
from sidekin.home.settings import Profile
from sidekin.ui.theme import colours, icon
from sidekin.ui.widgets import Action, Button, caption, tooltip


def place_icon(profile: Profile) -> str:
    return "laptop" if profile.on_this_machine else "cloud"


class ModelButton(Button):
    chosen = Signal(str)

    def __init__(self, manage: Action) -> None:
        super().__init__("Model", kind="quiet")
        self.setObjectName("model")
        self._manage = manage
        self._menu = QMenu(self)
        self.setMenu(self._menu)

    def show_profiles(self, profiles: tuple[Profile, ...], current: Profile | None) -> None:
        self._menu.clear()
        for profile in profiles:
            shown = (
                icon("check", "accent_text") if profile == current else icon(place_icon(profile))
            )
            action = self._menu.addAction(shown, caption(profile.name))
            action.triggered.connect(lambda _=False, name=profile.name: self.chosen.emit(name))
        self._menu.addSeparator()
        self._menu.addAction("Manage models…").triggered.connect(lambda: self._manage())
        name = current.name if current else "Choose a model"
        self.setText(
            caption(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 160))
        )
        self.setAccessibleDescription(name)
        if current:
            self.show_icon(place_icon(current))
            where = "stays on this computer" if current.on_this_machine else "is sent online"
            self.setToolTip(tooltip(f"{name}: what you write {where}"))


class ContextMeter(Button):
    def __init__(self, inspect: Action) -> None:
        super().__init__("Context used", inspect, "quiet")
        self.show_use(None)

    def show_use(self, use: ContextMeasured | None) -> None:
        fraction = min(use.used_tokens / use.context_tokens, 1) if use else 0
        about = "~" if use and use.estimated else ""
        self.setText(f"{about}{max(fraction, 0.01):.0%}" if use else "")
        figures = (
            f"{about}{use.used_tokens:,} of {use.context_tokens:,} tokens used. " if use else ""
        )
        self.setToolTip(f"{figures}Click to see what is sent to the model.")
        self.setAccessibleDescription(figures)
        ring = QPixmap(64, 64)
        ring.fill(Qt.GlobalColor.transparent)
        with QPainter(ring) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(128, 136, 144, 90), 10))
            painter.drawEllipse(8, 8, 48, 48)
            painter.setPen(QPen(QColor(colours().accent_hover), 10))
            painter.drawArc(8, 8, 48, 48, 90 * 16, -round(fraction * 360 * 16))
        self.setIcon(QIcon(ring))
