"""The parts of a conversation."""

import uuid
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from sidekin.core.errors import Remedy

Role = Literal["user", "assistant", "tool", "notice"]
State = Literal["complete", "stopped", "interrupted", "failed"]


@dataclass(frozen=True)
class Attachment:
    """An image, or a text file as UTF-8."""

    name: str
    media_type: str
    data: bytes = field(repr=False)

    @property
    def is_image(self) -> bool:
        return self.media_type.startswith("image/")


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, so that it is sent back unchanged."""


@dataclass(frozen=True)
class Echo:
    """Opaque reasoning or signatures that one provider needs back, and that no other may see."""

    provider: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    """The whole prompt, the cached part included."""
    output_tokens: int = 0
    cached_tokens: int = 0
    estimated: bool = False

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cached_tokens + other.cached_tokens,
            self.estimated or other.estimated,
        )


@dataclass(frozen=True)
class Message:
    """One entry of a conversation. A notice is Sidekin's own word, and never reaches a model."""

    role: Role
    text: str = ""
    preamble: str = ""
    """What was sent ahead of a user's text, such as the time. Kept so history never changes."""
    attachments: tuple[Attachment, ...] = ()
    reasoning: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    answers_call: str = ""
    """On a tool result, the id of its call."""
    echo: Echo | None = None
    state: State = "complete"
    remedy: Remedy | None = None
    profile: str = ""
    """On a reply, the model profile that wrote it."""
    usage: Usage | None = None
    id: int = 0
    """Zero until stored; later messages have larger ids."""
    created: datetime | None = None


@dataclass(frozen=True)
class Conversation:
    id: str
    title: str
    profile: str
    updated: datetime
    may_leave_machine: bool
    """Whether it began online or was moved there by consent, and has not come back since."""


def new_conversation_id() -> str:
    """An interface names a conversation when it opens one. The first message stores it."""
    return uuid.uuid4().hex
