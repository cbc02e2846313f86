"""The hotkey on X11: a key grab, on a connection of its own that wakes Qt when it has news."""

from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QWidget
from Xlib import XK, X, display, error, protocol  # type: ignore[import-untyped]

from sidekin.ui.desktop.keys import Claim, Keys

_MASKS = {"Ctrl": X.ControlMask, "Shift": X.ShiftMask, "Alt": X.Mod1Mask, "Meta": X.Mod4Mask}
# To X, Caps Lock and Num Lock are modifiers, and each combination is another hotkey.
_LOCKS = (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask)
_ON_THE_USERS_BEHALF = 2


class X11Claim(Claim):
    _notifier: QSocketNotifier | None = None

    def take(self, keys: Keys) -> None:
        try:
            self._display = display.Display()
        except error.DisplayError:
            super().take(keys)
            return
        self._keys, self._root = keys, self._display.screen().root
        self._activate = self._display.intern_atom("_NET_ACTIVE_WINDOW")
        self._code: int | None = None
        self._pressed_at = self._released_at = 0
        self._notifier = QSocketNotifier(self._display.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._read)
        self._grab()
        self._read()

    def release(self) -> None:
        if self._notifier:
            self._notifier.setEnabled(False)
            self._notifier = None
            self._root.ungrab_key(X.AnyKey, X.AnyModifier)
            self._display.sync()  # So that the next claim does not find the keys still taken.
            self._display.close()

    def give_focus(self, window: QWidget) -> None:
        """Qt never saw the press, so a window manager would take its request for focus stealing."""
        request = protocol.event.ClientMessage(
            window=window.winId(),
            client_type=self._activate,
            data=(32, [_ON_THE_USERS_BEHALF, self._pressed_at, 0, 0, 0]),
        )
        self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._display.flush()

    def _grab(self) -> None:
        code = self._display.keysym_to_keycode(XK.string_to_keysym(self._keys.keysym_name))
        if code == self._code:
            return
        self._code = code
        self._root.ungrab_key(X.AnyKey, X.AnyModifier)
        if not code:
            self.refused.emit(f"This keyboard layout has no {self._keys.key} key.")
            return
        mask = sum(_MASKS[name] for name in self._keys.modifiers)
        taken = error.CatchError(error.BadAccess)
        for locks in _LOCKS:
            self._root.grab_key(code, mask | locks, False, X.GrabModeAsync, X.GrabModeAsync, taken)
        self._display.sync()
        if taken.get_error():
            self._root.ungrab_key(X.AnyKey, X.AnyModifier)
            self._refuse_as_taken(self._keys)
        else:
            self.granted.emit(str(self._keys))

    def _read(self) -> None:
        while self._notifier and self._display.pending_events():
            event = self._display.next_event()
            if event.type == X.MappingNotify:  # Another layout may have the key elsewhere.
                self._display.refresh_keyboard_mapping(event)
                self._grab()
            elif event.type == X.KeyRelease:
                self._released_at = event.time
            # While the key is held, X repeats a release and a press with one time stamp.
            elif event.type == X.KeyPress and event.detail == self._code:
                self._pressed_at = event.time
                if event.time != self._released_at:
                    self.pressed.emit()
