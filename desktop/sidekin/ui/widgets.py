"""Small parts that every page is made of. Their `kind` picks a look in resources/style.qss."""

import html
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from sidekin.ui.theme import app_icon, icon

Action = Callable[[], object]
STRETCH = None
Part = QWidget | QLayout | int | None
"""In a row or column, a number is that much space, and STRETCH takes what is left."""
Box = TypeVar("Box", bound=QBoxLayout)


def set_kind(widget: QWidget, kind: str) -> None:
    widget.setProperty("kind", kind)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def tooltip(text: str) -> str:
    """Qt would take any tags in it for markup."""
    return f"<qt>{html.escape(text)}</qt>"


def caption(text: str) -> str:
    """On a button or in a menu, Qt would take an ampersand for a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", kind: str = "", *, wrap: bool = True) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    return made


def logo(size: int) -> QLabel:
    made = QLabel()
    made.setPixmap(app_icon().pixmap(size))
    return made


def _fill(box: Box, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int]) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QWidget):
            box.addWidget(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
    return box


def row(*parts: Part, spacing: int = 8, margins: tuple[int, int] = (0, 0)) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: tuple[int, int] = (0, 0)) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margins)


def frame(layout: QLayout, kind: str = "", name: str = "") -> QFrame:
    made = QFrame()
    made.setObjectName(name)
    made.setProperty("kind", kind)
    made.setLayout(layout)
    return made


def centred(content: QWidget, widest: int, margins: tuple[int, int] = (0, 0)) -> QFrame:
    """Keeps lines at a readable length in a wide window."""
    content.setMaximumWidth(widest)
    layout = row(STRETCH, content, STRETCH, spacing=0, margins=margins)
    layout.setStretchFactor(content, 1000)
    return frame(layout)


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def reveal(widget: QWidget) -> None:
    """Scroll it into view, once the layout has made room for it."""
    area = widget.parentWidget()
    while area and not isinstance(area, QScrollArea):
        area = area.parentWidget()
    if isinstance(area, QScrollArea):
        QTimer.singleShot(30, widget, partial(area.ensureWidgetVisible, widget))


def present(dialog: QDialog) -> None:
    """Open it over its parent, even when that is the popup, which stays on top."""
    on_top = Qt.WindowType.WindowStaysOnTopHint
    if (parent := dialog.parentWidget()) and parent.window().windowFlags() & on_top:
        dialog.setWindowFlag(on_top)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def discard(widget: QWidget) -> None:
    widget.hide()
    if (parent := widget.parentWidget()) and (layout := parent.layout()):
        layout.removeWidget(widget)
    widget.deleteLater()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)


class Button(QPushButton):
    def __init__(
        self, text: str, action: Action | None = None, kind: str = "", icon_name: str = ""
    ) -> None:
        """With the kind "icon", the text is only its tooltip and accessible name."""
        super().__init__("" if kind == "icon" else caption(text))
        self._icon: tuple[str, str] | None = None
        self.setProperty("kind", kind)
        self.setAccessibleName(text)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # The focus ring is for the keyboard, so a click leaves the focus where it was.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if kind == "icon":
            self.setToolTip(tooltip(text))
            self.setFixedSize(30, 30)
        if icon_name:
            self.show_icon(icon_name)
        if action:
            self.clicked.connect(lambda: action())

    def show_text(self, text: str) -> None:
        self.setText(caption(text))
        self.setAccessibleName(text)

    def show_icon(self, name: str, colour: str = "muted") -> None:
        self._icon = (name, colour)
        self.setIconSize(QSize(18, 18))
        self.setIcon(icon(name, colour))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()  # A dialog would press its default button instead.
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._icon:
            self.setIcon(icon(*self._icon))
        super().changeEvent(event)


class ElidedLabel(QLabel):
    """One line that gives way when there is no room."""

    def __init__(self, text: str = "", kind: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)
