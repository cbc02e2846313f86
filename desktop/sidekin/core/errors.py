"""Failures that are expected, and worded for the person using the app."""

from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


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


def unexpected(error: BaseException) -> SidekinError:
    """Only its kind is shown, because its text could hold anything."""
    text = f"Something went wrong ({type(error).__name__}). The log has more."
    return SidekinError(text, Remedy.RETRY)


def describe_invalid(error: "ValidationError") -> str:
    """Each wrong field and why, without its value."""
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))
        for problem in error.errors()
    )
