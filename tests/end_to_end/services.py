"""Stand-ins, on the private bus, for desktop services that cannot run there."""
# ruff: noqa: N802 - D-Bus names the methods.

import threading
from contextlib import suppress

from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_error,
    new_method_return,
    new_signal,
)
from jeepney.io.blocking import open_dbus_connection

PORTAL_PATH = "/org/freedesktop/portal/desktop"


class Service:
    """A call is answered by the method of its name. It serves until the desktop closes."""

    name = ""

    def __init__(self, desktop):
        self._bus = open_dbus_connection(desktop.environment["DBUS_SESSION_BUS_ADDRESS"])
        self._bus.send_and_get_reply(message_bus.RequestName(self.name))
        self._closing = threading.Event()
        thread = threading.Thread(target=self._serve, daemon=True)
        thread.start()
        for step in (self._bus.close, thread.join, self._closing.set):
            desktop.callback(step)

    def _serve(self):
        while not self._closing.is_set():
            with suppress(TimeoutError):
                call = self._bus.receive(timeout=0.05)
                if call.header.message_type == MessageType.method_call:
                    name = call.header.fields[HeaderFields.member]
                    getattr(self, f"on_{name}", self._refuse)(call)

    def _refuse(self, call):
        self._bus.send(new_error(call, "org.freedesktop.DBus.Error.UnknownMethod"))

    def _answer(self, call, signature=None, *body):
        self._bus.send(new_method_return(call, signature, body))


class Panel(Service):
    """The tray of KDE, and of most other desktops today."""

    name = "org.kde.StatusNotifierWatcher"
    has_an_icon = False

    def on_Get(self, call):
        self._answer(call, "v", ("b", True))

    def on_Introspect(self, call):
        flag = '<property name="IsStatusNotifierHostRegistered" type="b" access="read"/>'
        self._answer(call, "s", f'<node><interface name="{self.name}">{flag}</interface></node>')

    def on_RegisterStatusNotifierItem(self, call):
        self.has_an_icon = True
        self._answer(call)


class Portal(Service):
    """GlobalShortcuts, whose user picks other keys than the app suggests, or refuses."""

    name = "org.freedesktop.portal.Desktop"
    allows = True
    app_id = session = shortcut = suggested = ""

    def press(self):
        body = (self.session, self.shortcut, 0, {})
        self._signal(PORTAL_PATH, "GlobalShortcuts", "Activated", "osta{sv}", body)

    def on_Register(self, call):
        self.app_id = call.body[0]
        self._answer(call)

    def on_CreateSession(self, call):
        self.session = self._handle(call, "session", "session_handle_token")
        self._respond(call, 0, {"session_handle": ("s", self.session)})

    def on_BindShortcuts(self, call):
        session, [(self.shortcut, options)], _, _ = call.body
        assert (session, options["description"][0]) == (self.session, "s")
        self.suggested = options["preferred_trigger"][1]
        bound = [(self.shortcut, {"trigger_description": ("s", "Super+J")})]
        self._respond(call, *((0, {"shortcuts": ("a(sa{sv})", bound)}) if self.allows else (1, {})))

    def _handle(self, call, kind, token):
        sender = call.header.fields[HeaderFields.sender][1:].replace(".", "_")
        return f"{PORTAL_PATH}/{kind}/{sender}/{call.body[-1][token][1]}"

    def _respond(self, call, *body):
        request = self._handle(call, "request", "handle_token")
        self._answer(call, "o", request)
        self._signal(request, "Request", "Response", "ua{sv}", body)

    def _signal(self, path, interface, *rest):
        address = DBusAddress(path, interface=f"org.freedesktop.portal.{interface}")
        self._bus.send(new_signal(address, *rest))
