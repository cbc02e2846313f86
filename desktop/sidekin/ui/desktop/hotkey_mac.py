"""The hotkey on macOS, through quickmachotkey. It needs no accessibility permission."""

from quickmachotkey import constants, mask, quickHotKey  # type: ignore[import-not-found]

from sidekin.ui.desktop.keys import Claim, Keys

_MASKS = {
    "Ctrl": constants.cmdKey,
    "Meta": constants.controlKey,
    "Alt": constants.optionKey,
    "Shift": constants.shiftKey,
}


class MacClaim(Claim):
    def take(self, keys: Keys) -> None:
        name = f"kVK_ANSI_{keys.key}" if len(keys.key) == 1 else f"kVK_{keys.key}"
        register = quickHotKey(
            virtualKey=getattr(constants, name),
            modifierMask=mask(*(_MASKS[each] for each in keys.modifiers)),
        )
        # It sets attributes on the function, which a bound method would not take.
        self._registered = register(lambda: self.pressed.emit())
        self.granted.emit(str(keys))  # The library does not tell of a refusal.

    def release(self) -> None:
        self._registered.unregister()
