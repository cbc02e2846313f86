"""A private desktop, with a real X server, window manager, tray, session bus and keyring."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.support.waiting import until

POPUP, WINDOW = "Sidekin chat", "Sidekin"
SIDEKIN = str(Path(sys.executable).with_name("sidekin"))
# No service folders, so the bus starts nothing that we would not end.
BUS = """<busconfig><type>session</type><listen>unix:dir={folder}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
</policy></busconfig>"""
DUNST = """[global]
markup = full
font = Inter 10
origin = top-left
offset = 0x0
width = 360
max_icon_size = 40
mouse_left_click = do_action
dmenu = /bin/grep -m1 -Ff {folder}/button
[urgency_normal]
timeout = 0
"""


def end(process):
    process.terminate()
    try:
        process.wait(15)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Desktop(ExitStack):
    def __init__(self, paths, *, tray=True, keyring=True, screen="1280x800"):
        super().__init__()
        self._wanted = tray, keyring, screen
        # Not under pytest's folder, whose path is too long for a socket.
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="desktop")))
        theirs = ("XDG_", "QT_", "WAYLAND_")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(theirs)}
        self.environment = inherited | {
            "HOME": str(self.folder),
            "XDG_RUNTIME_DIR": str(self.folder),
            "TMPDIR": str(self.folder),
            "LANG": "C.UTF-8",
            "SIDEKIN_HOME": str(paths.home),
            "SIDEKIN_MODELS": str(paths.models),
        }

    def __enter__(self):
        tray, keyring, screen = self._wanted
        x_server = ("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0")
        self.environment["DISPLAY"] = ":" + self._first_line(*x_server, f"{screen}x24")
        (self.folder / "bus.conf").write_text(BUS.format(folder=self.folder))
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = self._first_line(
            "dbus-daemon", f"--config-file={self.folder}/bus.conf", "--nofork", "--print-address"
        )
        self.start("openbox")
        until(lambda: self.run("xdotool", "get_num_desktops").stdout, "the window manager")
        if tray:
            self.start_tray()
        if keyring:
            self.start_keyring()
        return self

    def start_tray(self):
        self.start("trayer", "--edge", "top", "--align", "right", "--widthtype", "request")
        until(lambda: self.run("xdotool", "search", "--class", "trayer").stdout, "the tray")

    def set_up_sidekin(self, server):
        self.run(SIDEKIN, "setup", "--name", "Ada", *server.setup_arguments, check=True)

    def start_keyring(self):
        command = ("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
        with self.start(*command, stdin=subprocess.PIPE).stdin as password:
            password.write(b"password")
        until(lambda: self.keyring_secrets() is not None, "the keyring")

    def keyring_secrets(self):
        """Every secret in the keyring, read without any of Sidekin's code."""
        program = (
            "import json, secretstorage as s\n"
            "items = s.Collection(s.dbus_init()).get_all_items()\n"
            "print(json.dumps([item.get_secret().decode() for item in items]))"
        )
        return json.loads(self.run(sys.executable, "-c", program).stdout or "null")

    def start(self, *command, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, **{"env": self.environment} | quiet | options)
        self.callback(end, process)
        return process

    def run(self, *command, **options):
        command = [str(part) for part in command]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=120, **options
        )

    def _first_line(self, *command):
        output = self.enter_context(self.start(*command, stdout=subprocess.PIPE).stdout)
        return output.readline().decode().strip()


class Notifications:
    """dunst, a real notification server."""

    def __init__(self, desktop):
        self._desktop = desktop
        self._printed = desktop.folder / "notifications.txt"
        settings = desktop.folder / "dunstrc"
        settings.write_text(DUNST.format(folder=desktop.folder))
        with self._printed.open("w") as printed:
            self.process = desktop.start("dunst", "-print", "-config", settings, stdout=printed)
        until(lambda: desktop.run("dunstctl", "count").returncode == 0, "dunst")

    @property
    def on_screen(self):
        return int(self._desktop.run("dunstctl", "count", "displayed", check=True).stdout)

    @property
    def received(self):
        """The title, body and buttons of each so far."""
        return [
            (
                re.search(r"summary: '(.*)'", each)[1],
                re.search(r"body: '(.*)'", each)[1],
                {text for key, text in re.findall(r'"(.*)": "(.*)"', each) if key != "default"},
            )
            for each in self._printed.read_text().split("\n}\n")[:-1]
        ]

    def click(self):
        self._desktop.run("xdotool", "mousemove", 100, 20, "click", 1, check=True)

    def press(self, button):
        """dunst lists its buttons to a menu program, and ours picks this one."""
        (self._desktop.folder / "button").write_text(button)
        self._desktop.run("dunstctl", "context", check=True)


class App:
    """The running program, used with a real pointer and keyboard."""

    def __init__(self, desktop, *arguments):
        self._desktop = desktop
        self._errors = desktop.folder / "app-errors.txt"
        ours, theirs = socket.socketpair()
        with theirs, self._errors.open("w") as errors:
            self.process = desktop.start(
                *(sys.executable, "-P", Path(__file__).with_name("observed_app.py"), *arguments),
                env=desktop.environment | {"OBSERVER_FD": str(theirs.fileno())},
                pass_fds=[theirs.fileno()],
                stderr=errors,
            )
        self._link = desktop.enter_context(desktop.enter_context(ours).makefile("rw"))

    @property
    def errors(self):
        return self._errors.read_text()

    def look(self):
        self._link.write("\n")
        self._link.flush()
        answer = self._link.readline()
        assert answer, f"The app has gone: {self.errors}"
        return json.loads(answer)

    @property
    def windows(self):
        return set(self.look()["windows"])

    def all(self, **wanted):
        return [w for w in self.look()["widgets"] if wanted.items() <= w.items()]

    def find(self, name):
        def usable():
            return next((w for w in self.all(name=name, enabled=True) if w["at"]), None)

        return until(usable, f"a control named {name}")

    def sees(self, text):
        return until(lambda: any(text in w["text"] for w in self.all()), f"the text {text}")

    def click(self, name):
        """Once it has come to rest, since a window is placed a moment after it is shown."""
        places = [None]
        until(lambda: places.append(self.find(name)["at"]) or places[-1] == places[-2])
        self.click_at(places[-1])

    def click_at(self, point, button=1):
        self._xdotool("mousemove", *point, "click", button)

    def click_tray(self):
        self.click_at(until(lambda: self.look()["tray"], "the tray icon"))

    def choose_in_tray_menu(self, line):
        """Counted from 1."""
        self.click_at(until(lambda: self.look()["tray"], "the tray icon"), button=3)
        until(lambda: self.all(kind="QMenu"), "the tray's menu")
        self.press(*["Down"] * line, "Return")

    def wait_for_focus(self, name):
        until(lambda: self.all(name=name, focused=True), f"focus in {name}")

    def fill(self, name, text):
        self.click(name)
        self.wait_for_focus(name)
        self.press("ctrl+a")
        self.type(text)

    def type(self, text):
        self._xdotool("type", "--delay", "4", "--", text)

    def say(self, text):
        self.wait_for_focus("Message")
        self.type(text)
        self.press("Return")

    def press(self, *keys):
        self._xdotool("key", *keys)

    def quit(self):
        """Any Python or Qt warning on the way counts as a failure."""
        end(self.process)
        assert self.process.returncode == 0, self.errors
        assert not self.errors, self.errors

    def _xdotool(self, *arguments):
        self._desktop.run("xdotool", *arguments, check=True)
