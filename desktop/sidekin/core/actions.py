"""What a tool call would do, in terms that the approval policy can judge and a card can show."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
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
    kind: Literal["folder", "tool", "search"]
    subject: str = ""
    """A resolved path, which covers all below it, or an MCP tool's name."""


@dataclass(frozen=True)
class Result:
    text: str
    sources: tuple[Source, ...] = ()
    failed: bool = False
    ends_turn: bool = False
    """The model has nothing to add, so it is not called again."""


@dataclass(frozen=True)
class Action:
    title: str
    """In the imperative, such as "Move 3 files"."""
    perform: Callable[[], Result | str | Awaitable[Result | str]]
    effect: Effect = Effect.READS
    detail: str = ""
    """All that the user needs in order to decide: the diff, the list or the command."""
    style: Style = "text"
    read_only: bool = True
    kinds: tuple[Kind, ...] = ()
    needs: Grant | None = None
    """With a grant that covers this, it runs unasked."""
    offers: Grant | None = None
    """What "Always allow" would grant."""
    lasting: bool = False
    """It writes what later runs will read as their own memory or schedule."""
    address: str = ""
    """The web address that it would request."""


def describe_arguments(arguments: dict[str, Any]) -> str:
    """A line for each, in full, and with text as text."""
    return "\n".join(
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in arguments.items()
    )
