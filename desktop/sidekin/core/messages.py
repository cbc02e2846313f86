"""The parts of a conversation."""

import json
import uuid
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from sidekin.core.actions import Source
from sidekin.core.cards import Card
from sidekin.core.errors import Remedy
from sidekin.core.usage import Usage

Role = Literal["user", "assistant", "tool", "relayed", "notice"]
State = Literal["complete", "stopped", "interrupted", "failed", "declined"]


@dataclass(frozen=True)
class Attachment:
    name: str
    media_type: str
    data: bytes = field(repr=False)
    """The file as it was."""
    text: str = field(default="", repr=False)
    """What can be read in it. An image has none."""

    @property
    def is_image(self) -> bool:
        return self.media_type.startswith("image/")


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, so that it is sent back unchanged."""

    def parsed(self) -> dict[str, Any] | None:
        """None unless the arguments are a JSON object."""
        try:
            arguments = json.loads(self.arguments or "{}")
        except (ValueError, RecursionError):
            return None
        return arguments if isinstance(arguments, dict) else None


@dataclass(frozen=True)
class Echo:
    """Opaque reasoning or signatures that one provider needs back, and that no other may see."""

    provider: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Recalled:
    id: str
    text: str
    source: str
    when: datetime | None = None


@dataclass(frozen=True)
class Message:
    """One entry of a conversation.

    A notice is Sidekin's own word, and never reaches a model. What is relayed, such as a task's
    brief or its report, reaches the model in the user's turn, but never counts as the user's words.
    """

    role: Role
    text: str = ""
    preamble: str = ""
    """What was sent ahead of a user's text, such as the time. Kept so history never changes."""
    attachments: tuple[Attachment, ...] = ()
    reasoning: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    answers_call: str = ""
    """On a tool result, the id of its call."""
    stands: Literal["", "until a change", "for good"] = ""
    """On a tool result: for how much of its turn it answers the same call, in place of a rerun."""
    sources: tuple[Source, ...] = ()
    """Where the untrusted text in it, or behind it, came from."""
    recalled: tuple[Recalled, ...] = ()
    """On a notice, the memories that the model is shown with the user's message before it."""
    card: Card | None = None
    echo: Echo | None = None
    state: State = "complete"
    remedy: Remedy | None = None
    profile: str = ""
    """On a reply, the model profile that wrote it."""
    usage: Usage | None = None
    id: int = 0
    """Zero until stored; later messages have larger ids."""
    created: datetime | None = None

    @property
    def as_logged(self) -> str:
        return "\n".join([self.text, *(f"(attached {a.name})" for a in self.attachments)]).strip()


@dataclass(frozen=True)
class Conversation:
    id: str
    title: str
    profile: str
    updated: datetime
    may_leave_machine: bool
    """Whether it began online or was moved there by consent, and has not come back since."""
    parent_id: str | None = None
    """A task's transcript belongs to a chat, and a sub-agent's to a task. Only chats are listed."""
    job_id: str = ""
    """The job whose run it holds, until the user writes in it."""
    is_private: bool = False
    """It is neither logged nor remembered, and is deleted when Sidekin quits."""


def new_conversation_id() -> str:
    """An interface names a conversation when it opens one. The first message stores it."""
    return uuid.uuid4().hex
