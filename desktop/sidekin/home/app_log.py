"""logs/sidekin.log. Only our own loggers write there: the SDKs' could hold a request's headers."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from sidekin.core.errors import frames_of


class _WithoutErrorText(logging.Formatter):
    """An exception's own text could hold a key or the user's words."""

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        bare = {"exc_info": None, "exc_text": error and frames_of(error)}
        return super().format(logging.makeLogRecord(vars(record) | bare))


class _QuietWhenUnwritable(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """The usual report goes to the terminal, with the text of every exception in it."""


class AppLog:
    def __init__(self, path: Path) -> None:
        self._logger = logging.getLogger("sidekin")
        self._handler = _QuietWhenUnwritable(
            path, maxBytes=2**20, backupCount=3, encoding="utf-8", delay=True
        )
        self._handler.setFormatter(
            _WithoutErrorText("%(asctime)s %(levelname)s %(name)s: %(message)s")
        )
        self._logger.addHandler(self._handler)
        self._logger.setLevel(logging.INFO)

    def close(self) -> None:
        self._logger.removeHandler(self._handler)
        with suppress(OSError):  # Its last lines found no room.
            self._handler.close()
