"""The system's failures, in plain words."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from sidekin.core.errors import SidekinError

_REASONS = {
    errno.EACCES: "permission was denied",
    errno.EPERM: "permission was denied",
    errno.ENOENT: "it is not there",
    errno.ENOSPC: "the disk is full",
    errno.EROFS: "the disk is read-only",
    errno.ENOTDIR: "part of its path is a file, not a folder",
    errno.ELOOP: "its links go round in a circle",
    errno.EEXIST: "something else has that name",
}


@contextmanager
def plainly(failure: str) -> Iterator[None]:
    """Reword an OSError. `failure` is such as "notes.txt cannot be read"."""
    try:
        yield
    except OSError as error:
        reason = _REASONS.get(error.errno or 0) or error.strerror or "the system refused"
        raise SidekinError(f"{failure}: {reason[0].lower()}{reason[1:].rstrip('.')}.") from error
