"""The hotkey in Settings: a recorder, whether it works, and what to do if it does not."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from sidekin.core.errors import SidekinError
from sidekin.home.settings import DEFAULT_HOTKEY
from sidekin.ui.desktop.hotkey import Hotkey
from sidekin.ui.desktop.keys import Keys, shown
from sidekin.ui.desktop.launching import Launch
from sidekin.ui.labels import Paragraph
from sidekin.ui.session import Session
from sidekin.ui.theme import fixed_font
from sidekin.ui.widgets import STRETCH, Button, column, frame, label, row

_HELD_KEYS = ("Control", "Shift", "Alt", "AltGr", "Meta", "Super_L", "Super_R")
_HELD = {Qt.Key[f"Key_{name}"] for name in _HELD_KEYS}


class _Recorder(Button):
    """While it is down, it takes every key but Esc and Tab for a hotkey."""

    typed = Signal(str)
    abandoned = Signal()

    def __init__(self) -> None:
        super().__init__("Hotkey", kind="segment", icon_name="keyboard")
        self.setCheckable(True)
        self.setMinimumWidth(200)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self.isChecked():
            event.accept()  # Or Ctrl+Q would quit.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.isChecked():
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_Escape:
            self.abandoned.emit()
        elif event.key() not in _HELD:
            self.typed.emit(QKeySequence(event.keyCombination()).toString())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.isChecked():
            self.abandoned.emit()


class HotkeyField(QWidget):
    chosen = Signal(str)
    """Empty for off."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._hotkey = Hotkey.of(session)
        self._recorder = _Recorder()
        self._off = Button("Turn off", lambda: self._choose(""), "link")
        self._default = Button(
            f"Use {shown(DEFAULT_HOTKEY)}", lambda: self._choose(DEFAULT_HOTKEY), "link"
        )
        self._status, self._error = label(kind="small"), label(kind="error")
        self._problem = label(kind="caution")
        command = Launch.of_this_copy("--toggle").line
        line = Paragraph(command)
        line.setFont(fixed_font())
        copy = Button("Copy the command", lambda: QGuiApplication.clipboard().setText(command))
        advice = label("You can add a shortcut in your desktop’s keyboard settings that runs:")
        self._instead = frame(
            column(self._problem, advice, line, row(copy, STRETCH), margins=(14, 12)), "info"
        )
        buttons = row(self._recorder, self._default, self._off, STRETCH)
        self.setLayout(column(buttons, self._status, self._error, self._instead))
        self._recorder.clicked.connect(self._record)
        self._recorder.abandoned.connect(lambda: self._record(False))
        self._recorder.typed.connect(self._try)
        self._hotkey.changed.connect(self._refresh)
        session.changed.connect(self._refresh)
        self._hotkey.follow_settings()
        self._error.hide()
        self._refresh()

    def _record(self, is_recording: bool) -> None:
        self._error.hide()
        self._recorder.setChecked(is_recording)
        # While it holds the keys, pressing them again would open the chat.
        self._hotkey.use("" if is_recording else self._session.settings.desktop.hotkey)

    def _try(self, keys: str) -> None:
        try:
            Keys.parse(keys)
        except SidekinError as error:
            self._error.setText(str(error))
            self._error.show()
        else:
            self._choose(keys)

    def _choose(self, keys: str) -> None:
        self._error.hide()
        self._recorder.setChecked(False)
        self._hotkey.use(keys)
        self.chosen.emit(keys)

    def _refresh(self) -> None:
        keys, hotkey = self._session.settings.desktop.hotkey, self._hotkey
        is_recording = self._recorder.isChecked()
        words = "Press the keys…" if is_recording else shown(keys) or "Off"
        self._recorder.setText(f" {words}")
        self._recorder.setAccessibleDescription(words)
        self._off.setVisible(bool(keys))
        self._default.setVisible(keys != DEFAULT_HOTKEY)
        if is_recording:
            status = "Esc keeps it as it was."
        elif hotkey.working_keys:
            status = f"{hotkey.working_keys} is ready. Click the button to change it."
        elif keys and not hotkey.problem:
            status = "Waiting for your desktop to allow it…"
        else:
            status = "Click the button to choose other keys." if keys else "Click to choose keys."
        self._status.setText(status)
        self._problem.setText(hotkey.problem)
        self._problem.setVisible(bool(hotkey.problem))
        self._instead.setVisible(bool(keys) and not hotkey.working_keys and not is_recording)
