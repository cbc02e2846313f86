"""A desktop outside the root, and the installed app on it."""

from tests.support.screen_reader import ReadableDesktop, ReadApp, accessible

# The desktop's programs run as root, and the app as another user.
BUS = """<busconfig><type>session</type><listen>unix:path={socket}</listen>
<policy context="default"><allow user="root"/><allow user="{user}"/><allow own="*"/>
<allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


class UsersDesktop(ReadableDesktop):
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
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={link}/bus"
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
        super().start_accessibility()
        self.user.variables |= accessible(self.user.variables["DBUS_SESSION_BUS_ADDRESS"])


class InstalledApp(ReadApp):
    def __init__(self, desktop, *arguments):
        super().__init__(desktop, *desktop.user.command("sidekin", *arguments))
