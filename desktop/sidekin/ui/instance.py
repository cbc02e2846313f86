"""One running copy for each home. A second launch passes its wish to the first."""

import hashlib
import time

from filelock import FileLock, Timeout
from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from sidekin.core.errors import SidekinError
from sidekin.home.paths import Paths

# The other copy may be starting or quitting just now.
PATIENCE_SECONDS = 12


class Instance(QObject):
    wanted = Signal(str)

    def __init__(self, paths: Paths) -> None:
        super().__init__()
        self._lock = FileLock(paths.locks / "app.lock")
        self._name = f"sidekin-{hashlib.sha256(bytes(paths.home.resolve())).hexdigest()[:16]}"
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self, otherwise: str) -> bool:
        """True if this is the only copy. If not, the other has been sent `otherwise`."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                if self._send(otherwise):
                    return False
                time.sleep(0.1)
            else:
                QLocalServer.removeServer(self._name)  # A killed copy leaves its socket behind.
                self._server.listen(self._name)
                return True
        raise SidekinError("Sidekin is already running, but does not answer.")

    def stop_listening(self) -> None:
        self._server.close()

    def _send(self, request: str) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._name)
        if not socket.waitForConnected(500):
            return False
        socket.write(f"{request}\n".encode())
        return socket.waitForBytesWritten(500)

    def _answer(self) -> None:
        socket = self._server.nextPendingConnection()

        def read() -> None:
            if socket.canReadLine():
                request = bytes(socket.readLine(16).data())
                if request != b"hidden\n":  # That asked only for Sidekin to be running.
                    self.wanted.emit("toggle" if request == b"toggle\n" else "window")

        socket.readyRead.connect(read)
        socket.disconnected.connect(socket.deleteLater)
        read()
