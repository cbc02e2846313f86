"""Cards: what a conversation shows from stored state, and never from a model's words."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, get_args

from sidekin.core.actions import Grant, Reversal, Source, Style
from sidekin.core.usage import Usage
from sidekin.core.wording import counted

Answer = Literal["allowed", "in chat", "always", "declined"]
TaskMode = Literal["simple", "complex", "background"]
TaskStatus = Literal["running", "question", "review", "completed", "silent", "failed", "stopped"]
Phase = Literal[
    "requirements", "acknowledge", "collect", "execute", "verify", "confirm", "clean up"
]
PHASES: tuple[Phase, ...] = get_args(Phase)
OPEN_STATUSES = ("running", "question", "review")
FILES_IN_HEADLINES = 3


@dataclass(frozen=True)
class Proposal:
    title: str
    detail: str = ""
    style: Style = "text"
    reason: str = ""
    """Why it asks, where the title does not make that plain."""


@dataclass(frozen=True)
class Approval:
    kind: Literal["approval"] = field(default="approval", kw_only=True)
    id: str
    chat_id: str
    task_id: str
    proposals: tuple[Proposal, ...]
    grant: str = ""
    """In words, what can also be allowed for the chat or for good. Empty if nothing can."""
    state: Answer | Literal["waiting", "unanswered"] = "waiting"
    options: tuple[str, ...] = ()
    """If it asks which, and not whether."""
    picked: str = ""


@dataclass(frozen=True)
class FileChange:
    text: str
    path: str = ""
    """Where the file is now. Empty if it is gone."""
    is_new_work: bool = False


@dataclass(frozen=True)
class Receipt:
    kind: Literal["receipt"] = field(default="receipt", kw_only=True)
    id: str
    """Also names its changes in the undo journal."""
    chat_id: str
    task_id: str
    lines: tuple[str, ...] = ()
    files: tuple[FileChange, ...] = ()
    """The first of them, if there are very many."""
    counts: dict[str, int] = field(default_factory=dict)
    """How many files were "created", "moved" and so on."""
    can_undo: bool = False
    undone: bool = False
    state: Literal["changing", "settled"] = "settled"
    """One that is found "changing" after a crash is completed from the journal."""
    reversal: Reversal | None = None
    """Its Undo, in place of the journal's."""

    @property
    def headlines(self) -> list[str]:
        if len(self.files) <= FILES_IN_HEADLINES:
            return [*self.lines, *(file.text for file in self.files)]
        totals = (f"{verb} {counted(count, 'item')}" for verb, count in self.counts.items())
        return [*self.lines, ", ".join(totals).capitalize()]


@dataclass(frozen=True)
class TaskStep:
    title: str
    done: bool = False


@dataclass(frozen=True)
class Errand:
    """What makes a background task the run of a job."""

    job_id: str
    asks_first: Proposal | None = None
    skills: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    """Those that the user named on the job."""
    news: str = ""
    """What has changed on the page that it watches."""
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True)
class Task:
    kind: Literal["task"] = field(default="task", kw_only=True)
    id: str
    """Also the id of its own transcript."""
    chat_id: str
    title: str
    instruction: str
    mode: TaskMode
    created: datetime
    status: TaskStatus = "running"
    skill: str | None = None
    """None until it has been chosen, and empty if none fits."""
    action_sets: tuple[str, ...] | None = None
    server_tools: tuple[str, ...] = ()
    """The MCP tools that it is offered by name. It can look for the others."""
    phase: Phase = "requirements"
    requirements: tuple[str, ...] = ()
    steps: tuple[TaskStep, ...] = ()
    question: str = ""
    summary: str = ""
    inbox: tuple[str, ...] = ()
    """What the user has said to it since its last step."""
    held: tuple[Grant, ...] = ()
    """What was allowed for this task alone."""
    usage: Usage = field(default_factory=Usage)
    crashes: int = 0
    ended: datetime | None = None
    errand: Errand | None = None

    @property
    def skills(self) -> tuple[str, ...]:
        return self.errand.skills if self.errand else (self.skill,) if self.skill else ()

    @property
    def is_open(self) -> bool:
        return self.status in OPEN_STATUSES


Card = Approval | Receipt | Task
