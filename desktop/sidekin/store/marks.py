"""Which lines of the agent's notes were written under the influence of untrusted text."""

import hashlib
import re
from collections.abc import Iterable

from sidekin.core.actions import Source
from sidekin.store.database import Database

# Such lines come and go without anyone's say.
_BOOKKEEPING = re.compile(r"\W*|version: \d+")


def line_digest(line: str) -> str:
    return hashlib.sha256(line.strip(" \t,").encode()).hexdigest()[:16]


def _digests(text: str) -> set[str]:
    lines = (line.strip(" \t,") for line in text.splitlines())
    return {line_digest(line) for line in lines if not _BOOKKEEPING.fullmatch(line)}


class Marks:
    """A note carries the mark for as long as such a line stands in it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, file: str, before: str, after: str, sources: Iterable[Source]) -> None:
        added = _digests(after) - _digests(before)
        rows = [(file, digest, each.name, each.private) for each in sources for digest in added]
        with self._database.transaction():
            for row in rows:
                self._database.run("INSERT OR IGNORE INTO marked_lines VALUES (?, ?, ?, ?)", *row)

    def sources(self, file: str, text: str) -> tuple[Source, ...]:
        present = _digests(text)
        rows = self._database.run(
            "SELECT digest, source, private FROM marked_lines WHERE file = ?", file
        )
        found = (Source(name, private == 1) for digest, name, private in rows if digest in present)
        return tuple(dict.fromkeys(found))
