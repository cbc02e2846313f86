"""The keys of a hotkey, and what each system's way of claiming them has in common."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from sidekin.core.errors import SidekinError

_MODIFIERS = {"Ctrl", "Alt", "Shift", "Meta"}
# Punctuation moves about between keyboard layouts, and these do not.
_KEYS = re.compile(r"[A-Z0-9]|Space|F([1-9]|1[0-2])")


@dataclass(frozen=True)
class Keys:
    modifiers: tuple[str, ...]
    """By Qt's names: on a Mac, Ctrl is Command and Meta is Control."""
    key: str

    @classmethod
    def parse(cls, text: str) -> "Keys":
        *modifiers, key = QKeySequence(text).toString().split("+")
        if not _KEYS.fullmatch(key) or not _MODIFIERS.issuperset(modifiers):
            raise SidekinError("A hotkey ends in a letter, a digit, Space or F1 to F12.")
        if modifiers in ([], ["Shift"]) or (modifiers == ["Ctrl"] and len(key) == 1):
            raise SidekinError(
                f"Other programs need {shown(text)}. Hold two keys with it, as in "
                f"{shown(f'Ctrl+Alt+{key}')}."
            )
        return cls(tuple(modifiers), key)

    @property
    def keysym_name(self) -> str:
        """The key's name on X11 and Wayland."""
        return self.key if re.fullmatch(r"F\d+", self.key) else self.key.lower()

    def __str__(self) -> str:
        return shown("+".join([*self.modifiers, self.key]))


def shown(text: str) -> str:
    return QKeySequence(text).toString(QKeySequence.SequenceFormat.NativeText)


class Claim(QObject):
    """One system's hold on the keys. `take` is answered by `granted` or `refused`."""

    pressed = Signal()
    granted = Signal(str)
    """With the keys to press, which the desktop may have chosen itself."""
    refused = Signal(str)

    def take(self, keys: Keys) -> None:
        self.refused.emit("This desktop does not let programs have a hotkey.")

    def release(self) -> None:
        """For good. Other keys get a new claim."""

    def give_focus(self, window: QWidget) -> None:
        """Whatever more than `activateWindow` it takes, just after a press."""

    def _refuse_as_taken(self, keys: Keys) -> None:
        self.refused.emit(f"Another program already uses {keys}.")
