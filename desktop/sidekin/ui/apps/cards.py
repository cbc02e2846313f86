"""The cards of the Apps page: one for each app, and one for each starter."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QWidget

from sidekin.core.wording import counted
from sidekin.ui.labels import Glyph, Paragraph, badge
from sidekin.ui.widgets import (
    STRETCH,
    Action,
    Button,
    ElidedLabel,
    Part,
    caption,
    column,
    frame,
    row,
    tooltip,
)
from sidekin.upkeep.app_summary import AppSummary


class _Tile(QWidget):
    """The app's first letter, in its own colours."""

    def __init__(self, app: AppSummary) -> None:
        super().__init__()
        self._app = app
        self.setFixedSize(40, 40)

    def paintEvent(self, event: QPaintEvent) -> None:
        font = self.font()
        font.setPixelSize(18)
        font.setBold(True)
        letter = next(filter(str.isalnum, self._app.title), "").upper()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._app.color))
            painter.drawRoundedRect(self.rect(), 10, 10)
            painter.setPen(QColor(self._app.text_color))
            painter.setFont(font)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, letter)


def app_card(app: AppSummary, open_it: Action, commands: Mapping[str, Action]) -> QFrame:
    facts = [counted(app.records, "item") if app.records else "Empty", ", ".join(app.views)]
    words: list[Part] = [ElidedLabel(app.title, "strong")]
    words += [ElidedLabel("  ·  ".join(facts), "small")] if app.views else []
    words += [Paragraph(app.problem, "error")] if app.problem else []
    opener = Button("Open", open_it, "compact")
    opener.setAccessibleName(f"Open {app.title}")
    opener.setEnabled(bool(app.views))
    more = Button(f"More for {app.title}", kind="icon", icon_name="dots-three-bold")
    menu = QMenu(more)
    for text, command in commands.items():
        menu.addAction(caption(text), command)
    more.setMenu(menu)
    marks = [badge("Has a script", "plain-badge")] if app.has_script else []
    parts: tuple[Part, ...] = (_Tile(app), 4, column(*words, spacing=2), *marks, opener, more)
    card = frame(row(*parts, margins=(14, 12)), "card")
    card.setToolTip(app.description and tooltip(app.description))
    return card


def starter_card(title: str, about: str, icon_name: str, start: Action) -> QFrame:
    button = Button("", start, "row")
    button.setAccessibleName(f"Start from {title}")
    button.setAccessibleDescription(about)
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    button.setFixedHeight(58)
    words = column(STRETCH, ElidedLabel(title, "strong"), ElidedLabel(about, "small"), STRETCH)
    words.setSpacing(2)
    button.setLayout(row(Glyph(icon_name), words, spacing=12, margins=(14, 0)))
    return frame(column(button), "card")
