"""An installed app as a screen reader sees it, since no observer can be put inside it."""

from contextlib import suppress

from jeepney import DBusAddress, DBusErrorResponse, Properties, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.support.desktop import App, Desktop
from tests.support.waiting import until

REGISTRY = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
ENABLED, FOCUSED, SHOWING = 8, 12, 25


class ReadableDesktop(Desktop):
    def start_accessibility(self):
        bus = self.environment["DBUS_SESSION_BUS_ADDRESS"]
        self.environment |= accessible(bus)
        self.start("/usr/libexec/at-spi2-registryd")
        self.reader = self.enter_context(open_dbus_connection(bus))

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


def accessible(bus):
    return {"AT_SPI_BUS_ADDRESS": bus, "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}


class ReadApp(App):
    """The program as it was shipped, with nothing added to it."""

    def __init__(self, desktop, *command):
        self._desktop = desktop
        self._errors = desktop.folder / "app-errors.txt"
        with self._errors.open("w") as errors:
            self.process = desktop.start(*command, stderr=errors)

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
