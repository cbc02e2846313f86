"""The hotkey on Wayland: the GlobalShortcuts portal. The desktop has the last word on the keys."""

from typing import Any

from sidekin.ui.desktop.bus import Bus, Received, Service, accept_activation
from sidekin.ui.desktop.keys import Claim, Keys
from sidekin.ui.desktop.launching import APP_ID

_PORTAL = ("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop")
_SHORTCUTS = Service(*_PORTAL, "org.freedesktop.portal.GlobalShortcuts")
_REGISTRY = Service(*_PORTAL, "org.freedesktop.host.portal.Registry")
_MODIFIERS = {"Ctrl": "CTRL", "Shift": "SHIFT", "Alt": "ALT", "Meta": "LOGO"}
_NOT_ALLOWED = "Your desktop did not allow the hotkey."


class PortalClaim(Claim):
    def take(self, keys: Keys) -> None:
        self._keys = keys
        self._trigger = "+".join([*(_MODIFIERS[each] for each in keys.modifiers), keys.keysym_name])
        # A desktop remembers the keys of a name that it knows, and would ignore new ones.
        self._name = f"chat-{self._trigger.lower().replace('+', '-')}"
        self._portal = self._session = ""
        self._bus = Bus(self)
        self._bus.signalled.connect(self._hear)
        for interface in ("GlobalShortcuts", "Request", "Session"):
            self._bus.listen(f"org.freedesktop.portal.{interface}")
        # Newer portals serve only an app that has named itself. Older ones lack this call.
        self._bus.call(_REGISTRY, "Register", "sa{sv}", APP_ID, {}, done=self._create_session)

    def release(self) -> None:
        self._portal = ""
        self._bus.close()  # The portal ends the session of a program that leaves.

    def _create_session(self, registered: Received) -> None:
        self._portal = registered.sender  # Even a refusal shows which program the portal is.
        options = {"handle_token": ("s", "create"), "session_handle_token": ("s", "sidekin")}
        self._bus.call(_SHORTCUTS, "CreateSession", "a{sv}", options, done=self._check)

    def _bind(self) -> None:
        shortcut = {
            "description": ("s", "Show or hide the Sidekin chat"),
            "preferred_trigger": ("s", self._trigger),
        }
        arguments = (self._session, [(self._name, shortcut)], "", {"handle_token": ("s", "bind")})
        self._bus.call(
            _SHORTCUTS, "BindShortcuts", "oa(sa{sv})sa{sv}", *arguments, done=self._check
        )

    def _check(self, answer: Received) -> None:
        if answer.error:
            super().take(self._keys)
        else:
            self._portal = answer.sender

    def _hear(self, signal: Received) -> None:
        if signal.sender != self._portal:
            return
        match signal.member, signal.body:
            case "Response", (0, {"session_handle": (_, session)}) if not self._session:
                self._session = session
                self._bind()
            case "Response", (0, {"shortcuts": (_, shortcuts)}):
                self._adopt(shortcuts)
            case "Response", _:
                self.refused.emit(_NOT_ALLOWED)
            case "ShortcutsChanged", (self._session, shortcuts):
                self._adopt(shortcuts)
            case "Activated", (self._session, self._name, _, options):
                accept_activation(options.get("activation_token", ("s", ""))[1])
                self.pressed.emit()
            case "Closed", _ if signal.path == self._session:
                self.refused.emit("Your desktop has taken the hotkey back.")

    def _adopt(self, shortcuts: list[tuple[str, dict[str, Any]]]) -> None:
        _, keys = dict(shortcuts).get(self._name, {}).get("trigger_description", ("s", ""))
        if keys:
            self.granted.emit(keys.removeprefix("Press "))
        else:
            self.refused.emit(_NOT_ALLOWED)
