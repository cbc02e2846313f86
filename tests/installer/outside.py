"""A desktop outside the root, and the installed app as a screen reader sees it."""

from contextlib import suppress

from jeepney import DBusAddress, DBusErrorResponse, Properties, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.support.desktop import App, Desktop
from tests.support.waiting import until

# The desktop's programs run as root, and the app as another user.
BUS = """<busconfig><type>session</type><listen>unix:path={socket}</listen>
<policy context="default"><allow user="root"/><allow user="{user}"/><allow own="*"/>
<allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""
REGISTRY = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
ENABLED, FOCUSED, SHOWING = 8, 12, 25


class UsersDesktop(Desktop):
    """The user reaches X11 by its abstract socket, and the bus by a socket inside the root."""

    def __init__(self, paths, user):
        super().__init__(paths, keyring=False)
        self.user = user

    def __enter__(self):
        super().__enter__()
        runtime = f"/run/user/{self.user.id}"
        self.user.root.run(
            "install", "--directory", "--mode=700", f"--owner={self.user.id}", runtime
        )
        link = self.folder / "runtime"  # A socket's path must be short.
        link.symlink_to(self.user.root.path(runtime))
        settings = self.folder / "users-bus.conf"
        settings.write_text(BUS.format(socket=link / "bus", user=self.user.id))
        self.bus = self.environment["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={link}/bus"
        # The bus admits only users whom it can look up.
        as_inside = 'mount --bind --read-only "$0" /etc/passwd && exec "$@"'
        self._first_line(
            *("unshare", "--mount", "sh", "-c", as_inside, self.user.root.path("/etc/passwd")),
            *("dbus-daemon", f"--config-file={settings}", "--nofork", "--print-address"),
        )
        self.user.variables |= {
            "DISPLAY": self.environment["DISPLAY"],
            "XDG_RUNTIME_DIR": runtime,
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={runtime}/bus",
        }
        self.start_keyring()
        return self

    def start_accessibility(self):
        self.start("/usr/libexec/at-spi2-registryd", env=self.environment | _accessible(self.bus))
        self.user.variables |= _accessible(self.user.variables["DBUS_SESSION_BUS_ADDRESS"])
        self.reader = self.enter_context(open_dbus_connection(self.bus))

        def answers():
            with suppress(DBusErrorResponse):
                return self.ask(REGISTRY, "Accessible", "GetChildren") == []

        until(answers, "the accessibility registry")

    def ask(self, node, interface, method, *arguments):
        """With a method such as ".Name", it reads a property."""
        address = DBusAddress(node[1], node[0], f"org.a11y.atspi.{interface}")
        if method.startswith("."):
            return self._send(Properties(address).get(method[1:]))[1]
        return self._send(new_method_call(address, method, *arguments))

    def _send(self, message):
        return unwrap_msg(self.reader.send_and_get_reply(message, timeout=60))[0]

    def tray_icon(self):
        """Its middle, once the tray holds an icon."""
        tray = self.run("xdotool", "search", "--onlyvisible", "--class", "trayer").stdout.split()
        lines = self.run("xdotool", "getwindowgeometry", "--shell", *tray[:1]).stdout.split()
        box = {name: int(value) for name, value in (line.split("=") for line in lines)}
        if box.get("WIDTH", 0) > 10:
            return box["X"] + box["WIDTH"] // 2, box["Y"] + box["HEIGHT"] // 2
        return None


def _accessible(bus):
    return {"AT_SPI_BUS_ADDRESS": bus, "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}


class InstalledApp(App):
    """The program as it was shipped, with nothing added to it."""

    def __init__(self, desktop, *arguments):
        self._desktop = desktop
        self._errors = desktop.folder / "app-errors.txt"
        with self._errors.open("w") as errors:
            self.process = desktop.start(
                *desktop.user.command("sidekin", *arguments), stderr=errors
            )

    def look(self):
        assert self.process.poll() is None, f"The app has gone: {self.errors}"
        ask = self._desktop.ask
        apps = ask(REGISTRY, "Accessible", "GetChildren")
        windows = [[*self._shown(window)] for app in apps for window in self._children(app)]
        return {
            "widgets": [widget for window in windows for widget in window],
            "windows": [window[0]["name"] for window in windows if window],
            "tray": self._desktop.tray_icon(),
        }

    def _children(self, node):
        with suppress(DBusErrorResponse):
            return self._desktop.ask(node, "Accessible", "GetChildren")
        return []

    def _shown(self, node):
        ask = self._desktop.ask
        with suppress(DBusErrorResponse):  # A widget can go while it is being read.
            state = ask(node, "Accessible", "GetState")[0]
            if not state >> SHOWING & 1:
                return
            name = text = ask(node, "Accessible", ".Name")
            if "org.a11y.atspi.Text" in ask(node, "Accessible", "GetInterfaces"):
                text = ask(node, "Text", "GetText", "ii", (0, -1))
            x, y, width, height = ask(node, "Component", "GetExtents", "u", (0,))
            yield {
                "name": name,
                "text": text,
                "kind": ask(node, "Accessible", "GetRoleName"),
                "at": (x + min(width // 2, 24), y + height // 2),
                "enabled": bool(state >> ENABLED & 1),
                "focused": bool(state >> FOCUSED & 1),
            }
            for child in self._children(node):
                yield from self._shown(child)

    def find(self, name):
        """A field's label has the same name as the field."""

        def usable():
            controls = self.all(name=name, enabled=True)
            return next((each for each in controls if each["kind"] != "label"), None)

        return until(usable, f"a control named {name}", seconds=90)
