"""What the ids of mail stood for when they were given out. A chat holds them for good."""

from sidekin.store.database import Database


class MailNumberings:
    def __init__(self, database: Database) -> None:
        self._run = database.run

    def all(self) -> dict[str, str]:
        return dict(self._run("SELECT folder, numbering FROM mail_numberings").fetchall())

    def set(self, folder: str, numbering: str) -> None:
        self._run("INSERT OR REPLACE INTO mail_numberings VALUES (?, ?)", folder, numbering)
