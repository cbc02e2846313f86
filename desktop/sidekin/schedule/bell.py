"""Telling this process, and the app if that is another, that the schedule has changed."""

from contextlib import suppress
from pathlib import Path

from sidekin.core.events import Emit, ScheduleChanged
from sidekin.home.paths import Paths
from sidekin.store.database import Database


def signal_file(paths: Paths) -> Path:
    """The app watches it, since a reminder set on the command line changes only the database."""
    return paths.cache / "schedule-changed"


class Bell:
    def __init__(self, paths: Paths, database: Database, emit: Emit) -> None:
        self._database = database
        self.emit = emit
        self._signal = signal_file(paths)

    def announce(self) -> None:
        """The scheduler answers the bell, so one rung for a change that failed would never stop."""
        self._database.once_stored(self._ring)

    def _ring(self) -> None:
        with suppress(OSError):
            self._signal.touch()
        self.emit(ScheduleChanged())
