"""The session bus on Linux. jeepney writes and reads its messages, and Qt carries them, so that
nothing ever waits for an answer and no thread is needed.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from jeepney import (  # type: ignore[import-untyped]
    DBusAddress,
    HeaderFields,
    MatchRule,
    MessageType,
    Parser,
    message_bus,
    new_method_call,
)
from jeepney.auth import BEGIN, make_auth_external  # type: ignore[import-untyped]
from jeepney.bus import find_session_bus  # type: ignore[import-untyped]
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtNetwork import QLocalSocket

NO_BUS = "There is no session bus"


@dataclass(frozen=True)
class Service:
    name: str
    path: str
    interface: str


@dataclass(frozen=True)
class Received:
    """An answer or a signal."""

    sender: str = ""
    body: tuple[Any, ...] = ()
    error: str = ""
    path: str = ""
    member: str = ""


Handler = Callable[[Received], object]


class Bus(QObject):
    signalled = Signal(object)
    _lost = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._serials = count(1)
        self._parser = Parser()
        self._awaited: dict[int, Handler] = {}
        self._is_admitted = False
        self._socket = QLocalSocket(self)
        self._socket.readyRead.connect(self._read)
        self._socket.errorOccurred.connect(self._lost)
        self._lost.connect(self._fail_all, Qt.ConnectionType.QueuedConnection)
        try:
            address = find_session_bus()
        except (KeyError, ValueError, RuntimeError):  # It is not set, or not a local socket.
            return
        if address.startswith("\0"):
            self._socket.setSocketOptions(QLocalSocket.SocketOption.AbstractNamespaceOption)
        self._socket.connectToServer(address.removeprefix("\0"))
        self._write(b"\0" + make_auth_external() + BEGIN)
        self._send(message_bus.Hello())

    def call(
        self,
        service: Service,
        method: str,
        signature: str = "",
        *arguments: object,
        done: Handler | None = None,
    ) -> None:
        """`done` gets the answer or the error, later. A service that hangs gives neither."""
        address = DBusAddress(service.path, service.name, service.interface)
        self._send(new_method_call(address, method, signature or None, arguments), done)

    def listen(self, interface: str) -> None:
        """Have its signals announced by `signalled`."""
        self._send(message_bus.AddMatch(MatchRule(type="signal", interface=interface)))

    def close(self) -> None:
        self._awaited.clear()
        self._socket.abort()
        self.deleteLater()

    def _send(self, message: Any, done: Handler | None = None) -> None:
        serial = next(self._serials)
        if done:
            self._awaited[serial] = done
        self._write(message.serialise(serial))

    def _write(self, data: bytes) -> None:
        if self._socket.state() == QLocalSocket.LocalSocketState.ConnectedState:
            self._socket.write(data)
            self._socket.flush()
        else:
            self._lost.emit()

    def _read(self) -> None:
        if not self._is_admitted:
            if not self._socket.canReadLine():
                return
            self._is_admitted = self._socket.readLine().startsWith(b"OK")
            if not self._is_admitted:
                self._socket.abort()
                self._lost.emit()
                return
        for message in self._parser.feed(bytes(self._socket.readAll().data())):
            fields = message.header.fields
            names = ("error_name", "path", "member")
            details = (fields.get(HeaderFields[name], "") for name in names)
            received = Received(fields.get(HeaderFields.sender, ""), message.body, *details)
            if message.header.message_type == MessageType.signal:
                self.signalled.emit(received)
            elif done := self._awaited.pop(fields.get(HeaderFields.reply_serial), None):
                done(received)

    def _fail_all(self) -> None:
        awaited, self._awaited = self._awaited, {}
        for done in awaited.values():
            done(Received(error=NO_BUS))


def accept_activation(token: str) -> None:
    """On Wayland a window gets the focus only with a token, which Qt looks for here."""
    if token and QGuiApplication.platformName() == "wayland":
        os.putenv("XDG_ACTIVATION_TOKEN", token)
