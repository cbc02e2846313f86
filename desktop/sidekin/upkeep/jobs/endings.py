"""How a run ends: its slot is closed in the ledger, and it is told of or tried again."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sidekin.agent.services import Services
from sidekin.core.errors import DISK_FULL
from sidekin.core.events import RunSettled
from sidekin.core.usage import Usage
from sidekin.home.proactive.job import Job
from sidekin.schedule.due import reminder_of
from sidekin.schedule.ledger import Slot, State
from sidekin.schedule.routines import is_routine
from sidekin.upkeep.jobs.telling import Blame, Telling
from sidekin.upkeep.jobs.watching import accept_change, take_untold

RETRY_SECONDS = 120


@dataclass(frozen=True)
class Ending:
    state: State
    result: str
    is_news: bool = False
    blame: Blame = "job"


NOT_ALLOWED = Ending("skipped", "It was stopped, or not allowed to run.")


class Endings:
    def __init__(self, services: Services) -> None:
        self.last_ended = datetime.min.replace(tzinfo=UTC)
        self._services = services
        self._schedule = services.schedule
        self._ledger = services.schedule.ledger
        self._telling = Telling(services)

    def deliver(self, slot: Slot, job: Job) -> None:
        """Fixed text, with no model. It rings in quiet hours too, since the user chose its time."""
        alert = reminder_of(job, slot.at, late=slot.late)
        with self._ledger.transaction():
            if has_won := self.close(slot, "done", alert.title):
                self._schedule.alerts.put(replace(alert, text=take_untold(self._ledger, job)))
                accept_change(self._ledger, job)
        if has_won:
            self._telling.record(job, "Reminded you", success=True)

    def end_quietly(self, slot: Slot, result: str) -> None:
        """A look at a page that has not changed is no run."""
        self.close(slot, "done", result)

    def end(self, slot: Slot, job: Job, ending: Ending) -> None:
        self.last_ended = self._services.records.clock()
        if ending.state == "failed" and DISK_FULL in ending.result:
            ending = replace(ending, blame="disk")  # No reason to pause it, or to run it again.
        if ending.blame == "model" and self._may_mend(slot, job):
            self.try_again_later(slot, job)
            return
        with self._ledger.transaction():
            if not self.close(slot, ending.state, ending.result):
                return
            if slot.state == "waiting":
                self._schedule.alerts.remove(f"{job.id}:waiting")
            if ending.state == "failed":
                self._telling.failure(slot, job, ending.result, ending.blame)
            elif ending.state == "done":
                self._schedule.holds.release(job.id)
                self._schedule.alerts.remove(f"{job.id}:trouble")
                accept_change(self._ledger, job)
            elif ending.state == "interrupted" and job.permission_tier and not is_routine(job.id):
                self._telling.tell(slot, job, "trouble", f"Interrupted: {job.title}", ending.result)
            self._tell_news(slot, job, ending)
        if ending.state == "done" and job.action == "brief":  # Mail stays out of PROACTIVE.md.
            self._telling.record(job, "Gave you the brief", success=True)
        elif ending.state == "done" and job.watch:  # And so do a stranger's words.
            self._telling.record(job, "Saw a change", success=True)
        elif ending.state in ("done", "failed", "interrupted"):
            self._telling.record(job, ending.result, success=ending.state == "done")

    def is_just_awake(self, slot: Slot) -> bool:
        """A laptop wakes before its network does."""
        is_first_try = not self._ledger.note(slot.job_id, "retry").startswith(f"{slot.key}|")
        return bool(slot.late) and is_first_try and not slot.is_extra

    def try_again_later(self, slot: Slot, job: Job) -> None:
        now = self._services.records.now()
        self._ledger.set_note(job.id, "retry", f"{slot.key}|{now.timestamp() + RETRY_SECONDS}")
        self._ledger.change(slot, slot._replace(state="queued", chat_id=""))
        self._schedule.bell.announce()

    def _tell_news(self, slot: Slot, job: Job, ending: Ending) -> None:
        """A watched page's change goes with the result, and also where the run came to none."""
        if ending.state == "skipped":  # The user said no, so the next run has it to tell.
            return
        change = take_untold(self._ledger, job)
        if ending.is_news:
            self._telling.news(slot, job, f"{ending.result}\n\n{change}".strip())
        elif ending.state != "done":
            self._telling.news(slot, job, change)

    def _may_mend(self, slot: Slot, job: Job) -> bool:
        """Nothing was done yet, and the network will come or the cap will lift."""
        now = self._services.records.now()
        return self.is_just_awake(slot) or bool(self._schedule.holds.cap_reached(job.id, now))

    def close(self, slot: Slot, state: State, result: str) -> bool:
        if has_won := self._ledger.change(slot, slot._replace(state=state, result=result)):
            self._ledger.prune(slot.job_id, self._services.records.clock())
            self._schedule.bell.announce()
            if slot.state != "queued":  # A reminder speaks for itself.
                self._services.emit(RunSettled(slot.job_id, slot.title, state, result))
        return has_won


def blame(usage: Usage) -> Blame:
    """A model that said anything at all is working."""
    return "job" if usage.output_tokens else "model"
