"""What an empty chat shows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sidekin.home.settings import Profile
from sidekin.ui.widgets import STRETCH, Button, column, label, logo, row

_STARTERS = {
    "Write a message": "Help me write a short, friendly message to ",
    "Explain something": "Explain in simple words: ",
    "Plan my day": "Help me plan my day. I need to ",
}


class Welcome(QWidget):
    def __init__(self, begin: Callable[[str], object]) -> None:
        super().__init__()
        self._greeting, self._where = label(kind="title"), label(kind="muted")
        mark = logo(48)
        for part in (mark, self._greeting, self._where):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        starters = column(*(Button(name, partial(begin, text)) for name, text in _STARTERS.items()))
        self.setLayout(
            column(
                *(STRETCH, mark, 8, self._greeting, self._where, 16),
                *(row(STRETCH, starters, STRETCH), STRETCH),
                margins=(24, 16),
            )
        )

    def greet(self, name: str, profile: Profile | None, *, is_private: bool) -> None:
        hello = f"Hello, {name}" if name else "Hello"
        self._greeting.setText("This chat is private" if is_private else hello)
        if profile is None:
            self._where.setText("Choose a model below to begin.")
        elif profile.on_this_machine:
            self._where.setText("Ask me anything. The model runs on your computer.")
        else:
            self._where.setText(f"Ask me anything. This chat is sent to {profile.name} online.")
