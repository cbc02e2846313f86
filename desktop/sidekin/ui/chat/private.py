"""The band across the top of a private chat, which says what that means."""

from PySide6.QtWidgets import QFrame

from sidekin.home.settings import Profile
from sidekin.ui.labels import Glyph, Paragraph
from sidekin.ui.widgets import row

PRIVATE_ICON = "detective"
_PROMISE = "Private chat: not logged, not remembered, deleted when you quit"


class PrivateBand(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("private")
        self.setAccessibleName("Private chat")
        self._words = Paragraph()
        mark = Glyph(PRIVATE_ICON, "private_text")
        self.setLayout(row(mark, self._words, spacing=10, margins=(16, 8)))
        self.hide()

    def show_for(self, profile: Profile | None, *, is_private: bool) -> None:
        if profile and not profile.on_this_machine:
            self._words.setText(f"{_PROMISE}. But {profile.name} is online, and may keep a copy.")
        else:
            self._words.setText(f"{_PROMISE}, and never moved online.")
        self.setVisible(is_private)
