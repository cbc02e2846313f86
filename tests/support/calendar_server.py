"""A real Radicale on loopback, with a user for each test, and texts of calendars."""

import atexit
import itertools
import tempfile
import threading
from functools import cache
from pathlib import Path
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import httpx2

from sidekin.connectors.calendars.presets import new_account

PASSWORD = "pässword 7"


def event(title, start, end="", *more, uid=""):
    """`start` and `end` are what follows the property's name, such as ":20270105T100000Z"."""
    times = [f"DTSTART{start}", *[f"DTEND{end}"] * bool(end)]
    head = [f"UID:{uid or title.replace(' ', '-')}", "DTSTAMP:20261201T000000Z", f"SUMMARY:{title}"]
    return "\r\n".join(["BEGIN:VEVENT", *head, *times, *more, "END:VEVENT"])


def at(day, start, end):
    """On that day of January 2027, in UTC."""
    return tuple(f":202701{day:02}T{clock.replace(':', '')}00Z" for clock in (start, end))


def ics(*parts):
    return "\r\n".join(
        ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:tests", *parts, "END:VCALENDAR", ""]
    )


async def subscribe(assistant, address, name="Club", **more):
    await assistant.calendars.save(*new_account(name, "ics", address, **more))


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class _Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


class Radicale:
    def __init__(self):
        from radicale import Application, config

        self._folder = tempfile.TemporaryDirectory()
        self._numbers = itertools.count()
        users = Path(self._folder.name, "users")
        users.write_text("".join(f"sam{n}@example.org:{PASSWORD}\n" for n in range(300)), "utf-8")
        settings = config.load()
        auth = {"htpasswd_filename": str(users), "htpasswd_encryption": "plain", "delay": "0"}
        storage = {"filesystem_folder": f"{self._folder.name}/data", "filesystem_fsync": "False"}
        chosen = {"auth": {"type": "htpasswd", **auth}, "storage": storage}
        settings.update(chosen, "tests")
        self._application = Application(settings)
        self.around = None
        """If set, it gets each request's method and a function that lets Radicale answer."""
        self._server = make_server("127.0.0.1", 0, self._serve, _Server, _Quiet)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def new_user(self):
        self.around = None
        return RadicaleUser(self, f"sam{next(self._numbers)}@example.org")

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        self._folder.cleanup()

    def _serve(self, environ, respond):
        def answer():
            return self._application(environ, respond)

        is_ours = environ.get("HTTP_USER_AGENT") == "Sidekin"
        return (
            self.around(environ["REQUEST_METHOD"], answer) if self.around and is_ours else answer()
        )


@cache
def radicale():
    """One for the whole session, whichever folder of tests asks first."""
    server = Radicale()
    atexit.register(server.close)
    return server


class RadicaleUser:
    """Uses the server as another calendar app would. They have the calendar Home."""

    def __init__(self, server, name):
        self.server, self.name = server, name
        self.make("Home")

    def make(self, calendar, holds="VEVENT"):
        body = (
            '<c:mkcalendar xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><d:set><d:prop>'
            f"<d:displayname>{calendar}</d:displayname><c:supported-calendar-component-set>"
            f'<c:comp name="{holds}"/></c:supported-calendar-component-set>'
            "</d:prop></d:set></c:mkcalendar>"
        )
        self._ask("MKCALENDAR", f"{calendar}/", body)

    def put(self, name, *events, calendar="Home"):
        self._ask("PUT", f"{calendar}/{name}.ics", ics(*events))

    def delete(self, name):
        self._ask("DELETE", f"Home/{name}.ics")

    def text(self, calendar="Home"):
        """All of it, unfolded."""
        return self._ask("GET", f"{calendar}/").text.replace("\r\n ", "").replace("\r\n", "\n")

    def account(self, path="", password=PASSWORD, name="Mine"):
        return new_account(name, "caldav", self.server.url + path, self.name, password)

    def _ask(self, method, path, body=""):
        with httpx2.Client(auth=(self.name, PASSWORD), trust_env=False) as client:
            url = f"{self.server.url}/{self.name}/{path}"
            return client.request(method, url, content=body).raise_for_status()
