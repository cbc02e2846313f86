"""What the user has allowed for good."""

from sidekin.core.actions import Grant
from sidekin.core.clock import Clock
from sidekin.store.database import Database


class GrantStore:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._run = database.run
        self._clock = clock

    def all(self) -> list[Grant]:
        rows = self._run("SELECT kind, subject FROM grants ORDER BY kind, subject")
        return [Grant(kind, subject) for kind, subject in rows]

    def add(self, grant: Grant) -> None:
        row = (grant.kind, grant.subject, self._clock().isoformat())
        self._run("INSERT OR IGNORE INTO grants VALUES (?, ?, ?)", *row)

    def remove(self, grant: Grant) -> None:
        self._run("DELETE FROM grants WHERE kind = ? AND subject = ?", grant.kind, grant.subject)
