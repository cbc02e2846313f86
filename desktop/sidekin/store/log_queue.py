"""Log entries on their way to the Markdown logs.

An entry is queued in the transaction that stores its message, and leaves the queue only once it is
in the file. So after a kill at any moment each entry stands in its log once, and whole.
"""

import logging

from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles
from sidekin.home.logs import LogEntry, complete_entry, next_offset
from sidekin.store.database import Database

_log = logging.getLogger(__name__)


class LogQueue:
    def __init__(self, database: Database, files: AgentFiles, clock: Clock) -> None:
        self._run = database.run
        self._files = files
        self._clock = clock

    def add(self, file: str, entry: LogEntry | str) -> None:
        self._run("INSERT INTO log_queue (file, entry) VALUES (?, ?)", file, str(entry))

    def flush(self) -> None:
        """A log that cannot be written keeps its entries queued, and holds up no other."""
        with self._files.lock:
            for (file,) in self._run("SELECT DISTINCT file FROM log_queue").fetchall():
                try:
                    self._flush_file(file)
                except (OSError, SidekinError) as error:
                    _log.warning("%s could not be written: %s", file, error)

    def _flush_file(self, file: str) -> None:
        queued = "SELECT id, entry, file_offset FROM log_queue WHERE file = ? ORDER BY id"
        for entry_id, entry, offset in self._run(queued, file).fetchall():
            if not self._files.path(file).exists():
                offset = None
            while offset is None or not complete_entry(self._files, file, entry, offset):
                offset = next_offset(self._files, file, self._clock())
                self._run("UPDATE log_queue SET file_offset = ? WHERE id = ?", offset, entry_id)
            self._run("DELETE FROM log_queue WHERE id = ?", entry_id)
