"""The hotkey on Windows: RegisterHotKey, whose message arrives in Qt's own queue."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import wintypes

from PySide6.QtCore import QAbstractNativeEventFilter
from PySide6.QtWidgets import QApplication

from sidekin.ui.desktop.keys import Claim, Keys

assert sys.platform == "win32"

_MASKS = {"Alt": 0x1, "Ctrl": 0x2, "Shift": 0x4, "Meta": 0x8}
_NO_REPEAT = 0x4000
_WM_HOTKEY = 0x0312
_OUR_ID = 1
# A letter's or digit's code is that of its character.
_CODES = {"Space": 0x20} | {f"F{number}": 0x6F + number for number in range(1, 13)}


class _Filter(QAbstractNativeEventFilter):
    def __init__(self, pressed: Callable[[], object]) -> None:
        super().__init__()
        self._pressed = pressed

    def nativeEventFilter(self, kind: object, address: int) -> tuple[bool, int]:
        message = wintypes.MSG.from_address(int(address))
        is_ours = message.message == _WM_HOTKEY and message.wParam == _OUR_ID
        if is_ours:
            self._pressed()
        return is_ours, 0


class WindowsClaim(Claim):
    _filter: _Filter | None = None

    def take(self, keys: Keys) -> None:
        mask = sum(_MASKS[name] for name in keys.modifiers) | _NO_REPEAT
        code = _CODES.get(keys.key) or ord(keys.key)
        app = QApplication.instance()
        if app and ctypes.windll.user32.RegisterHotKey(None, _OUR_ID, mask, code):
            self._filter = _Filter(self.pressed.emit)
            app.installNativeEventFilter(self._filter)
            self.granted.emit(str(keys))
        else:
            self._refuse_as_taken(keys)

    def release(self) -> None:
        if self._filter and (app := QApplication.instance()):
            ctypes.windll.user32.UnregisterHotKey(None, _OUR_ID)
            app.removeNativeEventFilter(self._filter)
            self._filter = None
