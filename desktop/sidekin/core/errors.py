"""Failures that are expected, and worded for the person using the app."""

import errno
import traceback
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

MOST_FRAMES = 40
MOST_CAUSES = 8
DISK_FULL = "The disk is full. Make some room, and try again."
# The second is SQLite's word for no room to grow the index of its log.
_SQLITE_WHEN_FULL = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")


class Remedy(StrEnum):
    """What an interface offers beside the message."""

    RETRY = "retry"
    ENTER_KEY = "enter_key"
    CHOOSE_MODEL = "choose_model"


class SidekinError(Exception):
    """Its text is shown as it is, so it says what happened and what to do, and holds no secret."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class DiskFullError(SidekinError):
    def __init__(self, failure: str = "") -> None:
        super().__init__(f"{failure}. {DISK_FULL}" if failure else DISK_FULL, Remedy.RETRY)


class ProxySettingsError(SidekinError):
    def __init__(self) -> None:
        super().__init__(
            "This computer's proxy or certificate settings cannot be used. "
            "Check them: Sidekin works with an HTTP proxy, or with none."
        )


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error, "sqlite_errorname", "") in _SQLITE_WHEN_FULL


def refused(failure: str, error: OSError) -> SidekinError:
    """`failure` is such as "USER.md could not be saved"."""
    if is_disk_full(error):
        return DiskFullError(failure)
    return SidekinError(f"{failure}: {error.strerror}.")


def unexpected(error: BaseException) -> SidekinError:
    """Only its kind is shown, because its text could hold anything."""
    if is_disk_full(error):
        return DiskFullError()
    text = f"Something went wrong ({type(error).__name__}). The log has more."
    return SidekinError(text, Remedy.RETRY)


def describe_invalid(error: "ValidationError") -> str:
    """Each wrong field and why, without its value."""
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))
        for problem in error.errors()
    )


def frames_of(error: BaseException) -> str:
    """A traceback with modules for paths, which would hold the user's name, and no messages."""
    lines, chain = [], [error]
    for each in chain:
        lines.append(f"{'' if each is error else 'from '}{type(each).__qualname__}")
        for frame, number in [*traceback.walk_tb(each.__traceback__)][-MOST_FRAMES:]:
            module = frame.f_globals.get("__name__", "?")
            lines.append(f"  {module}:{number} in {frame.f_code.co_qualname}")
        members = each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        for cause in (*members, each.__cause__ or each.__context__):
            if cause is not None and cause not in chain and len(chain) < MOST_CAUSES:
                chain.append(cause)
    return "\n".join(lines)
