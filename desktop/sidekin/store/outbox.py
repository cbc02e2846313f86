"""Which messages have gone out lately, by digest, so that none goes out twice."""

from typing import Literal

from sidekin.core.clock import Clock
from sidekin.store.database import Database

REMEMBERED_SECONDS = 24 * 3600
Fate = Literal["sent", "unconfirmed"]


class Outbox:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def fate(self, digest: str) -> Fate | None:
        row = self._database.run(
            "SELECT confirmed FROM outbox WHERE digest = ? AND at > ?", digest, self._oldest()
        ).fetchone()
        return None if row is None else "sent" if row[0] else "unconfirmed"

    def claim(self, digest: str) -> bool:
        """Before it is sent, so that a crash cannot lead to a second try."""
        self._database.run("DELETE FROM outbox WHERE at <= ?", self._oldest())
        now = self._clock().timestamp()
        added = self._database.run("INSERT OR IGNORE INTO outbox VALUES (?, ?, 0)", digest, now)
        return added.rowcount == 1

    def confirm(self, digest: str) -> None:
        self._database.run("UPDATE outbox SET confirmed = 1 WHERE digest = ?", digest)

    def release(self, digest: str) -> None:
        self._database.run("DELETE FROM outbox WHERE digest = ?", digest)

    def _oldest(self) -> float:
        return self._clock().timestamp() - REMEMBERED_SECONDS
