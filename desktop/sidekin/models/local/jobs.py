"""The worker's queue. One thread adds to it, and the model's thread takes the most urgent."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from sidekin.models.local.reply import Reply
from sidekin.models.local.template import Prompt

# Each change of job swaps the model's state, so background work waits for typing to end.
QUIET_SECONDS = 3.0

Chore = Callable[[], None]


class Urgency(IntEnum):
    CHAT = 0
    DRAFT = 1
    PREFIX = 2
    BACKGROUND = 3


@dataclass(eq=False)
class Job:
    id: int
    urgency: Urgency
    conversation: str
    prompt: Prompt
    tokens: list[int]
    """What has to be read. The reply is added as it is written, so a job can be resumed."""
    most_reply_tokens: int = 0
    """Zero only reads."""
    reply: Reply | None = None
    foresees: bool = False
    """Whether it ends by telling which words are likely to be typed next."""
    cancelled: bool = False
    cached_tokens: int | None = None

    @property
    def reply_tokens(self) -> int:
        return len(self.tokens) - len(self.prompt.tokens)


class Jobs:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._jobs: list[Job] = []
        self._chores: list[Chore] = []
        self._quiet_from = 0.0

    def add(self, job: Job) -> None:
        with self._changed:
            # A draft is outdated by the next one, and by the message that it becomes.
            for older in self._jobs:
                outdated_draft = older.urgency == Urgency.DRAFT and job.urgency <= Urgency.DRAFT
                if outdated_draft or older.urgency == job.urgency == Urgency.PREFIX:
                    older.cancelled = True
            if job.urgency == Urgency.DRAFT:
                self._quiet_from = time.monotonic() + QUIET_SECONDS
            self._jobs = [*self._jobs, job]
            self._changed.notify()

    def add_chore(self, chore: Chore) -> None:
        with self._changed:
            self._chores.append(chore)
            self._changed.notify()

    def cancel(self, matches: Callable[[Job], bool]) -> None:
        with self._changed:
            for job in filter(matches, self._jobs):
                job.cancelled = True
            self._changed.notify()

    def remove(self, job: Job) -> None:
        with self._changed:
            self._jobs = [each for each in self._jobs if each is not job]

    def most_urgent(self) -> Job | None:
        live = (job for job in self._jobs if not job.cancelled)
        return min(live, key=lambda job: job.urgency, default=None)

    def take(self) -> Job | Chore:
        """Waits for a cancelled job to clear away, a chore, or a job to advance, in that order."""
        with self._changed:
            while True:
                if cancelled := next((job for job in self._jobs if job.cancelled), None):
                    return cancelled
                if self._chores:
                    return self._chores.pop(0)
                job, delay = self.most_urgent(), self._quiet_from - time.monotonic()
                if job and (job.urgency != Urgency.BACKGROUND or delay <= 0):
                    return job
                self._changed.wait(delay if job else None)
