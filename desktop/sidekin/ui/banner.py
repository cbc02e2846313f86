"""A card that reports a wait, a result or a problem in place, with what can be done about it."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from sidekin.ui.widgets import Action, Button, clear, column, frame, label, row, set_kind


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName("Progress")

    def show_fraction(self, fraction: float | None) -> None:
        """None is a wait of unknown length."""
        self.setRange(0, 0 if fraction is None else 1000)
        self.setValue(round(1000 * (fraction or 0)))


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._progress = ProgressBar()
        self._offered: dict[str, Button] = {}
        self._buttons = row()
        self._actions = frame(self._buttons)
        self.setLayout(column(self.message, self._progress, self._actions, margins=(14, 12)))
        self.hide()

    def tell(self, text: str, kind: str = "info", actions: Mapping[str, Action] = {}) -> None:
        """`kind` is "info", "success" or "failure". The first action is the likely one."""
        set_kind(self, kind)
        self.message.setText(text)
        self.setAccessibleName(text)
        self._progress.hide()
        self.offer(actions)
        self.show()

    def offer(self, actions: Mapping[str, Action]) -> None:
        clear(self._buttons)
        self._offered = {text: Button(text, action) for text, action in actions.items()}
        for button in self._offered.values():
            self._buttons.addWidget(button)
        self._buttons.addStretch(1)
        self._actions.setVisible(bool(actions))

    def offers(self, action: str) -> bool:
        return action in self._offered

    def focus_last_action(self) -> None:
        [*self._offered.values()][-1].setFocus()

    def fail(self, error: Exception, actions: Mapping[str, Action] = {}) -> None:
        self.tell(str(error), "failure", actions)

    def wait(self, text: str, cancel: Action) -> None:
        self.tell(text, "info", {"Cancel": cancel})
        self.progress(text, None)

    def progress(self, text: str, fraction: float | None) -> None:
        self.message.setText(text)
        self._progress.show_fraction(fraction)
        self._progress.show()
