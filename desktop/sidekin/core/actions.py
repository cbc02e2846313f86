"""What a tool call would do, in terms that the approval policy can judge and a card can show."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from pathlib import PurePath
from typing import Any, Literal

Style = Literal["text", "diff", "list", "command"]


class Effect(IntEnum):
    """What an action can do to the world. The value is its approval tier."""

    READS = 0
    UNDOABLE = 1
    REACHES_OUTSIDE = 2
    IRREVERSIBLE = 3


class Kind(StrEnum):
    """What a user can name under `Approval Required For`."""

    FILES = "workspace files"
    DELETING = "deleting"
    REMINDERS = "reminders"
    MEMORIES = "memories"
    WEB = "web access"


@dataclass(frozen=True)
class Source:
    """Where untrusted text came from."""

    name: str
    private: bool = False
    """It is the user's own data, such as a file, and must not leave in a search unasked."""
    quotable: bool = False
    """No model had a hand in it, so an address that stands in it was not composed."""


@dataclass(frozen=True)
class Grant:
    kind: Literal["folder", "tool", "search", "address", "host"]
    subject: str = ""
    """A resolved path, an MCP tool's name, a web address in its normal form, or a host."""

    def covers(self, other: "Grant") -> bool:
        if self.kind == other.kind == "folder":
            return PurePath(other.subject).is_relative_to(self.subject)
        if (self.kind, other.kind) == ("host", "address"):
            return other.subject.partition("/")[0].partition("?")[0] == self.subject
        return self == other


@dataclass(frozen=True)
class Reversal:
    """How Undo takes back a change to one thing, where restoring a whole file would not do."""

    kind: str
    subject: str
    before: str
    """Empty if it did not exist."""


@dataclass(frozen=True)
class Result:
    text: str
    sources: tuple[Source, ...] = ()
    failed: bool = False
    ends_turn: bool = False
    """The model has nothing to add, so it is not called again."""
    receipt: str | None = None
    """What was done, where the changed files would not say it well. Empty for no receipt."""
    reversal: Reversal | None = None


@dataclass(frozen=True)
class Action:
    title: str
    """In the imperative, such as "Move 3 files"."""
    perform: Callable[[], Result | str | Awaitable[Result | str]]
    effect: Effect = Effect.READS
    detail: str = ""
    """All that the user needs in order to decide: the diff, the list or the command."""
    style: Style = "text"
    caution: str = ""
    read_only: bool = False
    kinds: tuple[Kind, ...] = ()
    needs: Grant | None = None
    """The grant that would let it run unasked."""
    offers: Grant | None = None
    """What the user can allow for the chat, or for good."""
    may_rerun: bool = False
    """Once something else has changed, the same call is new work and no repeat."""
    removes: int = 0
    """How many files and folders it would put in the trash."""
    lasting: bool = False
    """It writes what later runs will read as their own memory or schedule."""
    sources: tuple[Source, ...] = ()
    """What it reads. They mark its errors too, which may quote from it."""


def describe_arguments(arguments: dict[str, Any]) -> str:
    """A line for each, in full, and with text as text."""
    return "\n".join(
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in arguments.items()
    )
