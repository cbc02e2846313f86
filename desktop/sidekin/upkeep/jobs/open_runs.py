"""Runs that have begun: following their tasks, waiting for the user, and stopping them."""

import json
from contextlib import suppress
from datetime import timedelta

from sidekin.agent.conversations import Conversations
from sidekin.agent.services import Services
from sidekin.core.cards import Approval, Task
from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import Job, Timing
from sidekin.schedule.ledger import Slot
from sidekin.schedule.permits import digest
from sidekin.schedule.routines import profile_for
from sidekin.upkeep.jobs.conditions import may_keep_quiet
from sidekin.upkeep.jobs.endings import NOT_ALLOWED, Ending, Endings, blame
from sidekin.upkeep.jobs.telling import Telling

HIDDEN_RUNS_KEPT = timedelta(days=30)
MOST_HIDDEN_RUNS = 200


class OpenRuns:
    def __init__(self, services: Services, conversations: Conversations, endings: Endings) -> None:
        self._services = services
        self._schedule = services.schedule
        self._ledger = services.schedule.ledger
        self._store = services.records.store
        self._conversations = conversations
        self._endings = endings
        self._telling = Telling(services)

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
                await self._follow(slot, job)
            elif task and not task.is_open:
                self._remember_sets(job, task)
                self._endings.end(slot, job, self._ending(job, task))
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

    def go_on(self, slot: Slot) -> bool:
        """From waiting. False if the slot has been ended meanwhile."""
        if has_won := self._ledger.change(slot, slot._replace(state="running")):
            self._schedule.alerts.remove(f"{slot.job_id}:waiting")
            self._schedule.bell.announce()
        return has_won

    async def wait_for_approval(self, slot: Slot, job: Job, question: str) -> None:
        await self._wait(slot, job, f"Approval needed: {job.title}", question)

    async def _follow(self, slot: Slot, job: Job) -> None:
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
            if self._endings.close(slot, "waiting", text):
                self._telling.tell(slot, job, "waiting", title, text)

    async def _stop(self, slot: Slot, job: Job, ending: Ending) -> None:
        self._endings.end(slot, job, ending)
        if (task := self._task(slot)) and task.is_open:
            with suppress(SidekinError):  # It runs in another copy, which will end it.
                await self._services.tasks.stop(task.id)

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

    def _ending(self, job: Job, task: Task) -> Ending:
        match task.status:
            case "completed":
                return Ending("done", task.summary, is_news=True)
            case "silent":
                profile = profile_for(self._services.settings.read())
                if (
                    task.errand
                    and task.errand.news
                    and not may_keep_quiet(profile, job.instruction)
                ):
                    return Ending("done", "The page has changed.", is_news=True)
                return Ending("done", task.summary or "Nothing to tell.")
            case "failed":
                return Ending("failed", task.summary, blame=blame(task.usage))
        return NOT_ALLOWED
