"""A disk that is full for one kind of write, at an exact moment."""

import errno
import os
import sqlite3
from contextlib import contextmanager
from unittest.mock import patch


def full_error(name="SQLITE_FULL"):
    error = sqlite3.OperationalError("database or disk is full")
    error.sqlite_errorname = name
    return error


class _CannotCommit:
    """As with a real log that cannot grow, statements succeed and their commit fails."""

    def __init__(self, connection):
        self._connection = connection

    def __getattr__(self, name):
        return getattr(self._connection, name)

    def __enter__(self):
        return self

    def __exit__(self, kind, *rest):
        self._connection.rollback()
        if not kind and self._connection.total_changes > self._changes:
            raise full_error()

    def execute(self, statement, values):
        if statement.startswith("BEGIN"):
            self._changes = self._connection.total_changes
        elif not self._connection.in_transaction and not statement.lstrip().startswith("SELECT"):
            raise full_error()
        return self._connection.execute(statement, values)


@contextmanager
def database_full(assistant):
    database = assistant._database
    with patch.object(database, "_connection", _CannotCommit(database._connection)):
        yield


def files_full():
    """The bytes are taken, and the lack of room shows when they are flushed."""
    return patch.object(os, "fsync", side_effect=OSError(errno.ENOSPC, "No space left on device"))
