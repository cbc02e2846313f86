"""What is said of a run: to the user in an alert, and in PROACTIVE.md."""

import logging
from dataclasses import replace
from typing import Literal

from sidekin.agent.services import Services
from sidekin.core.alerts import Alert
from sidekin.core.errors import SidekinError
from sidekin.core.events import ConversationsChanged
from sidekin.core.wording import shorten
from sidekin.home.proactive.job import Job, Outcome
from sidekin.schedule.holds import MOST_FAILURES
from sidekin.schedule.ledger import Slot, is_frequent
from sidekin.schedule.quiet import after_quiet
from sidekin.schedule.routines import is_routine

LONGEST_OUTCOME = 200
LONGEST_NEWS = 4000

Blame = Literal["job", "model", "page", "disk"]

_log = logging.getLogger(__name__)


class Telling:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._schedule = services.schedule
        self._ledger = services.schedule.ledger
        self._store = services.records.store

    def tell(self, slot: Slot, job: Job, about: str, title: str, text: str) -> None:
        """Only a run at a time that the user chose may speak in quiet hours."""
        now = self._services.records.now()
        if not slot.is_extra and (slot.late or is_frequent(job.timing) or is_routine(job.id)):
            now = after_quiet(self._services.settings.read().schedule, now)
        chat_id = slot.chat_id if self._store.find(slot.chat_id) else ""
        alert = Alert(f"{job.id}:{about}", "news", title, now, text, late=slot.late)
        self._schedule.alerts.put(replace(alert, job_id=job.id, chat_id=chat_id))
        if chat_id:
            self._store.reveal(chat_id)
            self._services.emit(ConversationsChanged())

    def news(self, slot: Slot, job: Job, text: str) -> None:
        if text and job.permission_tier:
            self.tell(slot, job, "news", job.title, self._with_unread(job, text))

    def failure(self, slot: Slot, job: Job, cause: str, blame: Blame) -> None:
        """Each kind of trouble is told once."""
        holds = self._schedule.holds
        if blame == "page":
            if not self._ledger.note(job.id, "broken"):
                self._ledger.set_note(job.id, "broken", cause)
                self.tell(slot, job, "trouble", f"Cannot check: {job.title}", cause)
        elif holds.cap_reached(job.id, self._services.records.now()) or (
            blame == "model" and holds.model_failed(cause)
        ):
            self._schedule.alerts.remove(f"{job.id}:trouble")
        elif blame == "job" and holds.job_failed(job):
            text = f"It failed {MOST_FAILURES} times in a row. {cause}"
            self.tell(slot, job, "trouble", f"Paused: {job.title}", text)
        elif job.permission_tier and not is_routine(job.id):
            self.tell(slot, job, "trouble", f"Failed: {job.title}", cause)

    def record(self, job: Job, result: str, *, success: bool) -> None:
        when = self._services.records.now().isoformat(timespec="seconds")
        try:
            outcome = Outcome(when, shorten(result, LONGEST_OUTCOME), success)
            self._schedule.book.record(job.id, outcome)
        except SidekinError as error:  # The ledger has it.
            _log.warning("The outcome of %s was not written: %s", job.id, error)

    def _with_unread(self, job: Job, text: str) -> str:
        """Each run of a watch or a frequent job has news of its own, and replaces none."""
        unread = self._schedule.alerts.find(f"{job.id}:news")
        if unread and job.action != "brief" and (job.watch or is_frequent(job.timing)):
            return f"{text}\n\n{unread.text}"[: max(LONGEST_NEWS, len(text))]
        return text
