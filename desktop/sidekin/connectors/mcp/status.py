"""What interfaces are told about a server, and how long it is waited for."""

from dataclasses import dataclass
from typing import Any, Literal

from sidekin.core.errors import SidekinError

State = Literal["off", "not started", "starting", "ready", "failed"]


@dataclass(frozen=True)
class Limits:
    wait_seconds: float = 20
    """How long a chat waits for a start. The start itself goes on."""
    start_seconds: float = 180
    """Long enough for a first download by npx or uvx."""
    call_seconds: float = 120
    rest_seconds: float = 60
    """After this, a server that failed is tried again when it is needed, unless it hung."""


@dataclass(frozen=True)
class ServerTool:
    name: str
    """As its server knows it."""
    description: str
    parameters: dict[str, Any]
    """The trimmed schema, for a model."""
    schema: dict[str, Any]
    """The server's own, for checking a call."""
    read_only: bool
    destructive: bool


@dataclass(frozen=True)
class ServerStatus:
    name: str
    state: State
    target: str
    """Its command line or address, without secrets."""
    reason: str = ""
    """Why it failed, in our words. Any further lines are the server's own."""
    tools: tuple[ServerTool, ...] = ()


@dataclass(frozen=True)
class Preview:
    """What adding a pasted server would do."""

    name: str
    target: str
    is_program: bool
    needs_keyring: bool
    variables: tuple[str, ...]
    """The names of its environment variables or headers."""
    replaces: bool
    unencrypted: bool


class ServerHungError(SidekinError):
    """Starting it again would cost the same wait, so only the user does that."""
