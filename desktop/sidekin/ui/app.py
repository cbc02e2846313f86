"""Starts the app: the tray icon first, and then everything else."""

import gc
import os
import signal
import socket
import sys

from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication

from sidekin.core.errors import SidekinError
from sidekin.home.paths import Paths
from sidekin.ui.instance import Instance
from sidekin.ui.theme import Theme, app_icon
from sidekin.ui.tray import Tray

_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def run_app(request: str) -> int:
    """`request` is "window", "toggle", or "hidden" to start in the tray."""
    try:
        return _run(request)
    except SidekinError as error:
        print(f"sidekin: {error}", file=sys.stderr)
        return 1


def _run(request: str) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAY_VARIABLES)):
        raise SidekinError("There is no display. `sidekin --help` lists what works without one.")
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Sidekin")
    app.setQuitOnLastWindowClosed(False)
    paths = Paths.from_environment()
    paths.create()
    instance = Instance(paths)
    if not instance.claim(otherwise=request):
        return 0
    app.setWindowIcon(app_icon())
    theme, tray = Theme(app), Tray(app)
    tray.show()
    app.processEvents()

    from sidekin.assistant import Assistant
    from sidekin.ui.bridge import Bridge
    from sidekin.ui.desktop.errors import ErrorReporter, watch_loop
    from sidekin.ui.shell import Shell

    ErrorReporter(app)
    # Qt's thread gives up the interpreter at every call, and must not wait long to get it back.
    sys.setswitchinterval(0.0005)
    bridge = Bridge(lambda: Assistant(paths))
    bridge.call(app, lambda _: watch_loop())
    shell = Shell(bridge, paths, tray, theme, request)
    instance.wanted.connect(shell.request)
    instance.listen()
    gc.freeze()  # A full collection over what was imported would stall the window for 60 ms.
    reader, writer = socket.socketpair()
    with reader, writer:
        _quit_on_signals(app, reader, writer)
        status = app.exec()
        signal.set_wakeup_fd(-1)
    instance.stop_listening()
    shell.close()
    tray.hide()
    for window in app.topLevelWidgets():
        window.hide()
    bridge.close()
    return status


def _quit_on_signals(app: QApplication, reader: socket.socket, writer: socket.socket) -> None:
    """Python handles a signal only when it next runs, so the signal has to wake Qt."""
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, app)
    notifier.activated.connect(lambda: reader.recv(64))
    app.aboutToQuit.connect(lambda: notifier.setEnabled(False))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: app.exit(0))
