"""Everything that the core tells its interfaces: one closed union."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from sidekin.core.alerts import Alert
from sidekin.core.cards import Card
from sidekin.core.messages import Message
from sidekin.core.usage import Usage

Outcome = Literal["completed", "stopped", "failed"]


@dataclass(frozen=True)
class RunStarted:
    conversation_id: str
    profile: str


@dataclass(frozen=True)
class StatusChanged:
    """What the wait is for. It lasts until the run's next event."""

    conversation_id: str
    text: str
    fraction: float | None = None


@dataclass(frozen=True)
class TextDelta:
    conversation_id: str
    text: str


@dataclass(frozen=True)
class ReasoningDelta:
    conversation_id: str
    text: str


@dataclass(frozen=True)
class TextRetracted:
    """The reply's text so far turned out to be reasoning. It follows again as a ReasoningDelta."""

    conversation_id: str


@dataclass(frozen=True)
class ToolStarted:
    conversation_id: str
    call_id: str
    tool: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class ToolFinished:
    conversation_id: str
    call_id: str
    tool: str
    failed: bool


@dataclass(frozen=True)
class MessageAdded:
    """A message is stored in its final form. A reply replaces the deltas that led to it."""

    conversation_id: str
    message: Message


@dataclass(frozen=True)
class CardChanged:
    """An approval, receipt or task is new or has a new state, wherever it is shown."""

    card: Card


@dataclass(frozen=True)
class GrantsChanged:
    """One was given or revoked."""


@dataclass(frozen=True)
class MessagesRemoved:
    conversation_id: str
    message_ids: tuple[int, ...]


@dataclass(frozen=True)
class ContextMeasured:
    conversation_id: str
    used_tokens: int
    context_tokens: int
    estimated: bool


@dataclass(frozen=True)
class RunFinished:
    conversation_id: str
    outcome: Outcome
    usage: Usage


@dataclass(frozen=True)
class ConversationDeleted:
    conversation_id: str


@dataclass(frozen=True)
class ConversationsChanged:
    """One was added, renamed, deleted, written to or moved to another model."""


@dataclass(frozen=True)
class SettingsChanged:
    """Settings, model profiles, or who the user and the agent are."""


@dataclass(frozen=True)
class ServersChanged:
    """An MCP server was added or removed, or its status or tools changed."""


@dataclass(frozen=True)
class ScheduleChanged:
    """A job, a run, a reminder, an alert, a goal or a suggestion."""


@dataclass(frozen=True)
class MemoryChanged:
    """What is remembered, what waits for the user's word, or how far the index has got."""


@dataclass(frozen=True)
class AppsChanged:
    """A small app was made, changed or deleted, or the agent wrote to one."""


@dataclass(frozen=True)
class RunSettled:
    """A job's run has ended, or has come to wait for the user."""

    job_id: str
    title: str
    state: str
    result: str


@dataclass(frozen=True)
class AlertRang:
    alert: Alert


Event = (
    RunStarted
    | StatusChanged
    | TextDelta
    | ReasoningDelta
    | TextRetracted
    | ToolStarted
    | ToolFinished
    | MessageAdded
    | CardChanged
    | GrantsChanged
    | MessagesRemoved
    | ContextMeasured
    | RunFinished
    | ConversationDeleted
    | ConversationsChanged
    | SettingsChanged
    | ServersChanged
    | ScheduleChanged
    | MemoryChanged
    | AppsChanged
    | RunSettled
    | AlertRang
)
Emit = Callable[[Event], None]


def event_type(event: Event) -> str:
    """The event's public name, such as `text_delta`."""
    return re.sub(r"(?<!^)(?=[A-Z])", "_", type(event).__name__).lower()
