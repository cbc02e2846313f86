"""A clock that tests move, and a keyring with Windows' limit."""

from datetime import UTC, datetime, timedelta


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
