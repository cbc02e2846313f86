"""How a run ends: in the ledger, in PROACTIVE.md, and in what the user is told."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from sidekin.agent.conversations import Conversations
from sidekin.agent.services import Services
from sidekin.core.alerts import Alert
from sidekin.core.cards import Approval, Task
from sidekin.core.errors import DISK_FULL, SidekinError
from sidekin.core.events import ConversationsChanged, RunSettled
from sidekin.core.usage import Usage
from sidekin.core.wording import shorten
from sidekin.home.proactive.job import Job, Outcome, Timing
from sidekin.schedule.due import reminder_of
from sidekin.schedule.holds import MOST_FAILURES
from sidekin.schedule.ledger import Slot, State, is_frequent
from sidekin.schedule.permits import digest
from sidekin.schedule.quiet import after_quiet
from sidekin.schedule.routines import is_routine
from sidekin.upkeep.jobs.watching import accept_change

HIDDEN_RUNS_KEPT = timedelta(days=30)
MOST_HIDDEN_RUNS = 200
LONGEST_OUTCOME = 200
LONGEST_NEWS = 4000
RETRY_SECONDS = 120

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ending:
    state: State
    result: str
    is_news: bool = False
    blame: Literal["job", "model", "page", "disk"] = "job"


NOT_ALLOWED = Ending("skipped", "It was stopped, or not allowed to run.")


class Endings:
    def __init__(self, services: Services, conversations: Conversations) -> None:
        self.last_ended = datetime.min.replace(tzinfo=UTC)
        self._services = services
        self._schedule = services.schedule
        self._ledger = services.schedule.ledger
        self._store = services.records.store
        self._conversations = conversations

    async def settle(self, jobs: dict[str, Job]) -> None:
        """Bring open slots in line with their tasks, whichever process ran those, or died."""
        for slot in self._ledger.in_state("running", "waiting"):
            if not self._services.claims.is_free(slot.chat_id):
                continue
            gone = Job(slot.job_id, slot.title, "", Timing(), permission_tier=0)
            job, task = jobs.get(slot.job_id, gone), self._task(slot)
            if slot.state == "waiting" and self._is_deleted(slot.job_id, jobs):
                await self.stop_job(job)
            elif task and task.status == "question":
                await self._wait(slot, job, f"Question: {job.title}", task.summary)
            elif task and task.is_open and not self._services.claims.is_free(task.id):
                await self._follow(slot, job, task)
            elif task and not task.is_open:
                self._remember_sets(job, task)
                self.end(slot, job, _ending(task))
                await self._services.pool.forget_conversation(task.id)
                await self._tidy(job)
            elif not task or slot.state == "running":  # One that was waiting will ask again.
                await self._stop(slot, job, Ending("interrupted", "It was cut off before its end."))

    async def give_up_waiting(self, job: Job) -> None:
        """An approval waits until the job's next slot. A question waits for its answer."""
        for slot in self._ledger.in_state("waiting"):
            task = self._task(slot) if slot.job_id == job.id else None
            if task and task.status == "running":
                await self._stop(slot, job, Ending("missed", "Nobody approved it in time."))

    async def stop_job(self, job: Job) -> None:
        for slot in self._ledger.in_state("running", "waiting"):
            if slot.job_id == job.id:
                await self._stop(slot, job, Ending("skipped", "Its job was deleted."))

    def is_asking(self, job: Job) -> bool:
        return any(slot.job_id == job.id for slot in self._ledger.in_state("waiting"))

    def deliver(self, slot: Slot, job: Job) -> None:
        """Fixed text, with no model. It rings in quiet hours too, since the user chose its time."""
        alert = reminder_of(job, slot.at, late=slot.late)
        with self._ledger.transaction():
            if has_won := self._close(slot, "done", alert.title):
                self._schedule.alerts.put(alert)
                accept_change(self._ledger, job)
        if has_won:
            self._record(job, "Reminded you", success=True)

    def end_quietly(self, slot: Slot, result: str) -> None:
        """A look at a page that has not changed is no run."""
        self._close(slot, "done", result)

    def end(self, slot: Slot, job: Job, ending: Ending) -> None:
        self.last_ended = self._services.records.clock()
        if ending.state == "failed" and DISK_FULL in ending.result:
            ending = replace(ending, blame="disk")  # No reason to pause it, or to run it again.
        if ending.blame == "model" and self._may_mend(slot, job):
            self.try_again_later(slot, job)
            return
        with self._ledger.transaction():
            if not self._close(slot, ending.state, ending.result):
                return
            if slot.state == "waiting":
                self._schedule.alerts.remove(f"{job.id}:waiting")
            if ending.state == "failed":
                self._fail(slot, job, ending)
            elif ending.state == "done":
                self._schedule.holds.release(job.id)
                self._schedule.alerts.remove(f"{job.id}:trouble")
                accept_change(self._ledger, job)
                if ending.is_news and job.permission_tier:
                    self._tell(slot, job, "news", job.title, self._with_unread(job, ending.result))
            elif ending.state == "interrupted" and job.permission_tier and not is_routine(job.id):
                self._tell(slot, job, "trouble", f"Interrupted: {job.title}", ending.result)
        if ending.state == "done" and job.action == "brief":  # Mail stays out of PROACTIVE.md.
            self._record(job, "Gave you the brief", success=True)
        elif ending.state in ("done", "failed", "interrupted"):
            self._record(job, ending.result, success=ending.state == "done")

    def is_just_awake(self, slot: Slot) -> bool:
        """A laptop wakes before its network does."""
        is_first_try = not self._ledger.note(slot.job_id, "retry").startswith(f"{slot.key}|")
        return bool(slot.late) and is_first_try and not slot.is_extra

    def try_again_later(self, slot: Slot, job: Job) -> None:
        now = self._services.records.now()
        self._ledger.set_note(job.id, "retry", f"{slot.key}|{now.timestamp() + RETRY_SECONDS}")
        self._ledger.change(slot, slot._replace(state="queued", chat_id=""))
        self._schedule.bell.announce()

    def go_on(self, slot: Slot) -> bool:
        """From waiting. False if the slot has been ended meanwhile."""
        if has_won := self._ledger.change(slot, slot._replace(state="running")):
            self._schedule.alerts.remove(f"{slot.job_id}:waiting")
            self._schedule.bell.announce()
        return has_won

    async def wait_for_approval(self, slot: Slot, job: Job, question: str) -> None:
        await self._wait(slot, job, f"Approval needed: {job.title}", question)

    def _may_mend(self, slot: Slot, job: Job) -> bool:
        """Nothing was done yet, and the network will come or the cap will lift."""
        now = self._services.records.now()
        return self.is_just_awake(slot) or bool(self._schedule.holds.cap_reached(job.id, now))

    def _with_unread(self, job: Job, text: str) -> str:
        """Each run of a watch or a frequent job has news of its own, and replaces none."""
        unread = self._schedule.alerts.find(f"{job.id}:news")
        if unread and job.action != "brief" and (job.watch or is_frequent(job.timing)):
            return f"{text}\n\n{unread.text}"[:LONGEST_NEWS]
        return text

    def _fail(self, slot: Slot, job: Job, ending: Ending) -> None:
        """Each kind of trouble is told once."""
        holds, cause = self._schedule.holds, ending.result
        if ending.blame == "page":
            if not self._ledger.note(job.id, "broken"):
                self._ledger.set_note(job.id, "broken", cause)
                self._tell(slot, job, "trouble", f"Cannot check: {job.title}", cause)
        elif holds.cap_reached(job.id, self._services.records.now()) or (
            ending.blame == "model" and holds.model_failed(cause)
        ):
            self._schedule.alerts.remove(f"{job.id}:trouble")
        elif ending.blame == "job" and holds.job_failed(job):
            text = f"It failed {MOST_FAILURES} times in a row. {cause}"
            self._tell(slot, job, "trouble", f"Paused: {job.title}", text)
        elif job.permission_tier and not is_routine(job.id):
            self._tell(slot, job, "trouble", f"Failed: {job.title}", cause)

    async def _follow(self, slot: Slot, job: Job, task: Task) -> None:
        for card in self._store.cards.newest(Approval, chat_id=slot.chat_id, state="waiting"):
            await self.wait_for_approval(slot, job, card.proposals[0].title)
            return
        if slot.state == "waiting":
            self.go_on(slot)

    async def _wait(self, slot: Slot, job: Job, title: str, text: str) -> None:
        if slot.state == "waiting":
            return
        for older in self._ledger.in_state("waiting"):
            if older.job_id == job.id:
                await self._stop(older, job, Ending("missed", "A later run asked again."))
        with self._ledger.transaction():
            if self._close(slot, "waiting", text):
                self._tell(slot, job, "waiting", title, text)

    async def _stop(self, slot: Slot, job: Job, ending: Ending) -> None:
        self.end(slot, job, ending)
        if (task := self._task(slot)) and task.is_open:
            with suppress(SidekinError):  # It runs in another copy, which will end it.
                await self._services.tasks.stop(task.id)

    def _close(self, slot: Slot, state: State, result: str) -> bool:
        if has_won := self._ledger.change(slot, slot._replace(state=state, result=result)):
            self._ledger.prune(slot.job_id, self._services.records.clock())
            self._schedule.bell.announce()
            if slot.state != "queued":  # A reminder speaks for itself.
                self._services.emit(RunSettled(slot.job_id, slot.title, state, result))
        return has_won

    def _tell(self, slot: Slot, job: Job, about: str, title: str, text: str) -> None:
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

    def _record(self, job: Job, result: str, *, success: bool) -> None:
        when = self._services.records.now().isoformat(timespec="seconds")
        try:
            outcome = Outcome(when, shorten(result, LONGEST_OUTCOME), success)
            self._schedule.book.record(job.id, outcome)
        except SidekinError as error:  # The ledger has it.
            _log.warning("The outcome of %s was not written: %s", job.id, error)

    def _remember_sets(self, job: Job, task: Task) -> None:
        """After a failure they are chosen afresh."""
        is_proven = task.status in ("completed", "silent") and task.instruction == job.instruction
        sets = json.dumps([digest(job), task.action_sets]) if is_proven else ""
        self._ledger.set_note(job.id, "sets", sets)

    async def _tidy(self, job: Job) -> None:
        before = self._services.records.clock() - HIDDEN_RUNS_KEPT
        waiting = {slot.chat_id for slot in self._ledger.in_state("running", "waiting")}
        for chat_id in {*self._store.old_runs(job.id, before, MOST_HIDDEN_RUNS)} - waiting:
            await self._conversations.delete(chat_id)

    def _is_deleted(self, job_id: str, jobs: dict[str, Job]) -> bool:
        """No jobs at all means that the file could not be read."""
        if not jobs or job_id in jobs:
            return False
        return all(each.id != job_id for each in self._schedule.book.read().broken)

    def _task(self, slot: Slot) -> Task | None:
        tasks = self._store.cards.newest(Task, chat_id=slot.chat_id)
        return next((task for task in tasks if task.errand), None)


def blame(usage: Usage) -> Literal["job", "model"]:
    """A model that said anything at all is working."""
    return "job" if usage.output_tokens else "model"


def _ending(task: Task) -> Ending:
    match task.status:
        case "completed":
            return Ending("done", task.summary, is_news=True)
        case "silent":
            return Ending("done", task.summary or "Nothing to tell.")
        case "failed":
            return Ending("failed", task.summary, blame=blame(task.usage))
    return NOT_ALLOWED
