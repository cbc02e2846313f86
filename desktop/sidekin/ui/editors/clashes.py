"""Where the user and something else changed the same lines: both versions, one place at a time."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sidekin.home.formats.reconcile import Keep, Origin, Part
from sidekin.ui.chat.text import LongText
from sidekin.ui.editors.highlighting import Highlighter
from sidekin.ui.theme import fixed_font
from sidekin.ui.widgets import STRETCH, Button, ElidedLabel, column, label, row


class ClashView(QWidget):
    settled = Signal(object)
    """With what to keep at each clash."""

    def __init__(self) -> None:
        super().__init__()
        self._parts: list[Part] = []
        self._choices: list[Keep] = []
        self._title, self._place = label(kind="heading"), ElidedLabel(kind="muted")
        self._mine, self._theirs = LongText("Your version"), LongText("The other version")
        sides = []
        for box, text, keep in (
            (self._mine, "Keep mine", Keep.MINE),
            (self._theirs, "Keep the other", Keep.THEIRS),
        ):
            box.setFont(fixed_font())
            box.setPlaceholderText("These lines were removed.")
            box.setMaximumHeight(192)
            box.setMinimumHeight(48)
            Highlighter(box)
            choose = Button(text, partial(self._choose, keep))
            sides.append(column(label(box.accessibleName(), "field"), box, choose))
        self._back = Button("Back", self._go_back)
        both = Button("Keep both", partial(self._choose, Keep.BOTH))
        top = row(column(self._title, self._place, spacing=2), self._back)
        self.setLayout(column(top, 8, row(*sides, spacing=16), both, STRETCH))
        self.setFocusProxy(self._mine)

    def show_parts(self, parts: list[Part]) -> None:
        """If either side has changed again, the choosing starts afresh."""
        if parts != self._parts:
            self._parts, self._choices = parts, []
        self._show()

    def _clashes(self) -> list[int]:
        return [index for index, part in enumerate(self._parts) if part.origin is Origin.CLASH]

    def _show(self) -> None:
        clashes, done = self._clashes(), len(self._choices)
        part = self._parts[clashes[done]]
        above = "".join(each.mine for each in self._parts[: clashes[done]]).splitlines()
        last = next((line.strip() for line in reversed(above) if line.strip()), "")
        progress = f" ({done + 1} of {len(clashes)})" if len(clashes) > 1 else ""
        self._title.setText(f"Which should stay?{progress}")
        self._place.setText(f"Line {len(above) + 1}" + (f", after “{last[:200]}”" if last else ""))
        self._mine.show_text("\n".join(part.mine.splitlines()))
        self._theirs.show_text("\n".join(part.theirs.splitlines()))
        self._back.setVisible(bool(done))

    def _choose(self, keep: Keep) -> None:
        self._choices.append(keep)
        if len(self._choices) < len(self._clashes()):
            self._show()
        else:
            choices, self._parts = self._choices, []
            self.settled.emit(choices)

    def _go_back(self) -> None:
        self._choices.pop()
        self._show()
