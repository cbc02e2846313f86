"""Keeps the keys of watched pages out of an export. Only the copies that travel are changed."""

import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.home.disk import decode, encode_like
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.home.proactive.job import PROACTIVE_FILE
from sidekin.home.proactive.reading import read_proactive
from sidekin.schedule.watch_keys import WatchKeys, watched_in
from sidekin.store.marks import line_digest

_TEXT = (".md", ".txt", ".json", ".jsonl", ".csv")


class KeyFilter:
    """An address is also in the chat that asked for the watch, the logs and the file's history."""

    def __init__(self, paths: Paths, files: AgentFiles, database: Path) -> None:
        self._paths = paths
        current, *earlier = map(_as_text, _versions(paths, files))
        jobs = read_proactive(current).jobs
        with closing(sqlite3.connect(database)) as connection:
            noted = connection.execute("SELECT value FROM job_notes WHERE name = 'watching'")
            addresses = {job.watch for job in jobs} | {address for (address,) in noted}
        self._keys = WatchKeys(addresses.union(*map(watched_in, [current, *earlier])))
        self._changed_lines: dict[str, str] = {}
        self.watches = tuple(job.title for job in jobs if WatchKeys([job.watch]))
        """The titles of those whose address will have to be entered again."""
        for job in jobs:  # A job's mark is on its words, and not on its lines in the file.
            self._hidden_in(f"{job.title}\n{job.instruction}")

    def holds_back(self, path: Path) -> bool:
        """A backup is a zip of the same files and chats."""
        return bool(self._keys) and path.parent == self._paths.backups

    def cleaned(self, path: Path) -> bytes | None:
        """None if the file can travel as it is."""
        is_text = path.suffix.lower() in _TEXT or path.is_relative_to(self._paths.revisions)
        if not (self._keys and is_text):
            return None
        data = path.read_bytes()
        try:
            cleaned = encode_like(self._hidden_in(decode(data, path.name)), data)
        except (SidekinError, UnicodeError):
            cleaned = self._hidden_in(data.decode("latin-1")).encode("latin-1", "replace")
        return None if cleaned == data else cleaned

    def clean_database(self, copy: Path) -> None:
        """After the files, because a line that was changed must keep its mark."""
        if not self._keys:
            return
        with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
            connection.create_function("hide", 1, self._keys.hidden_in)
            for table, column in connection.execute(
                "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
                " WHERE t.type = 'table' AND c.type = 'TEXT'"
            ).fetchall():
                connection.execute(
                    f'UPDATE OR REPLACE "{table}" SET "{column}" = hide("{column}") WHERE CASE'
                    f' WHEN typeof("{column}") = \'text\' THEN "{column}" != hide("{column}") END'
                )
            connection.executemany(
                "UPDATE OR REPLACE marked_lines SET digest = ? WHERE digest = ?",
                [(line_digest(new), line_digest(old)) for old, new in self._changed_lines.items()],
            )
            connection.execute("VACUUM")  # The old text would stay in the pages that were freed.

    def _hidden_in(self, text: str) -> str:
        if (hidden := self._keys.hidden_in(text)) != text:
            lines = zip(text.splitlines(), hidden.splitlines(), strict=False)
            self._changed_lines |= {old: new for old, new in lines if old != new}
        return hidden


def _versions(paths: Paths, files: AgentFiles) -> Iterator[bytes]:
    """Of PROACTIVE.md, beginning with the one in use."""
    path = files.path(PROACTIVE_FILE)
    yield path.read_bytes() if path.is_file() else b""
    yield from (version.data() for version in files.history(PROACTIVE_FILE))
    for backup in paths.backups.glob("*.zip"):
        with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(backup) as archive:
            yield archive.read(PROACTIVE_FILE)


def _as_text(data: bytes) -> str:
    """A file that cannot be opened for its encoding still travels."""
    try:
        return decode(data, PROACTIVE_FILE)
    except SidekinError:
        return data.decode("latin-1")
