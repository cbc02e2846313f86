"""One thing that a search can find: an entry, a turn of a conversation, or a paragraph."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Kind = Literal[
    "memory",  # MEMORY.md
    "note",  # memory/<topic>.md
    "daily",  # memory/daily/
    "source",  # memory/sources/
    "profile",  # USER.md
    "manual",  # AGENT.md
    "job",  # PROACTIVE.md
    "event",  # EVENT_UNPROCESSED.md, where it is not also a turn
    "task",  # TASK_HISTORY.md
    "said",  # The user's turns in CONVERSATION_HISTORY.md
    "reply",  # Anyone else's
]


@dataclass(frozen=True)
class Passage:
    id: str
    """For an entry that `home.memories` reads, it is that Memory's id."""
    text: str
    source: str
    """Its file, from agent_file_system."""
    kind: Kind
    when: datetime | None = None
    """Wall-clock time in the user's zone."""
    label: str = ""
    """Its category, its speaker, or the heading above it."""
    origin: str = ""
    inferred: bool = False
    replaces: str = ""
