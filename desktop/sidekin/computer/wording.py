"""Names, sizes and the system's failures, as they are put to a person or a model."""

import errno
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from sidekin.core.errors import SidekinError

_JOINERS = "\u200c\u200d"  # Part of ordinary Persian and Indic spelling, and of emoji.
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


def visible(text: str) -> str:
    """One line, with whatever could hide or forge text on a card written as an escape."""
    if text.isprintable():
        return text
    return "".join(
        letter
        if letter.isprintable() or letter in "\t" + _JOINERS or unicodedata.category(letter) == "Zs"
        else ascii(letter)[1:-1]
        for letter in text
    )


def size_in_words(size: float) -> str:
    for unit in ("B", "KB", "MB", "GB"):
        if size < 1024 or unit == "GB":
            break
        size /= 1024
    return f"{round(size, 1 if size < 10 else 0):g} {unit}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def plainly(failure: str) -> Iterator[None]:
    """Reword an OSError. `failure` is such as "notes.txt cannot be read"."""
    try:
        yield
    except OSError as error:
        reason = _REASONS.get(error.errno or 0) or error.strerror or "the system refused"
        raise SidekinError(f"{failure}: {reason[0].lower()}{reason[1:].rstrip('.')}.") from error
