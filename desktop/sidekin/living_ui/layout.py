"""What is in an app's folder, and what to say when the folder cannot be found or written."""

from collections.abc import Iterator
from contextlib import contextmanager

from sidekin.core.errors import SidekinError

SPEC_FILE = "app.yaml"
DATA_FILE = "data.db"
GUIDE_FILE = "LIVING_UI.md"
BACKUPS = "backups"
BIN = ".deleted"
"""Beside the apps."""
DAYS_KEPT = 30
"""For deleted apps, and for the changes that can be undone."""


class MissingError(SidekinError):
    """The record, the collection or the app is not there."""


class HasScriptError(SidekinError):
    """The app can be imported once the user has agreed to its script."""


@contextmanager
def saving(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SidekinError(f"{name} could not be saved: {error.strerror}.") from error
