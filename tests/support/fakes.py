"""A clock that tests move, and a keyring with Windows' limit."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

AT_NOON = ZoneInfo(f"Etc/GMT{datetime.now(UTC).hour - 12:+}")
"""For tests on the real clock: no midnight, quiet hour or change of the clocks is near."""


class FakeClock:
    def __init__(self):
        self.now = datetime(2027, 1, 4, 9, 30, tzinfo=UTC)

    def __call__(self):
        self.now += timedelta(microseconds=1)
        return self.now

    def advance(self, **amount):
        self.now += timedelta(**amount)


class MemoryKeyring:
    def __init__(self):
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        if len(password.encode("utf-16-le")) > 2 * 1280:
            raise OSError("The stub received bad data")
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]
