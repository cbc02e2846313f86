"""The scheduler: one timer, and one step that can be taken at any moment, by any copy."""

import asyncio
import logging
import sqlite3
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from sidekin.agent.conversations import Conversations
from sidekin.agent.runner import Runner
from sidekin.agent.services import Services
from sidekin.core import events
from sidekin.core.cards import Approval
from sidekin.core.errors import DiskFullError, SidekinError
from sidekin.home.proactive.job import PROACTIVE_FILE, Job
from sidekin.schedule.alarm import Alarm
from sidekin.schedule.due import enter_due, reminders_due
from sidekin.schedule.routines import profile_for, routines
from sidekin.upkeep.jobs.endings import Endings
from sidekin.upkeep.jobs.open_runs import OpenRuns
from sidekin.upkeep.jobs.queue import Queue
from sidekin.upkeep.jobs.runs import Runs
from sidekin.upkeep.jobs.watching import queue_first_looks

RETRY_AFTER = timedelta(minutes=1)

_log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, services: Services, runner: Runner, conversations: Conversations) -> None:
        self._services = services
        self._schedule = services.schedule
        endings = Endings(services)
        self.open_runs = OpenRuns(services, conversations, endings)
        self.queue = Queue(services, runner, endings, self.open_runs)
        self._runs = Runs(services, runner, endings, self.open_runs, self.look_again)
        self._stirred = asyncio.Event()
        self._stepping = asyncio.Lock()
        self._serving: asyncio.Task[None] | None = None

    async def start(self) -> None:
        """Before tasks are resumed, since a job's run that was cut off is not."""
        jobs = {}
        with suppress(SidekinError):
            jobs = self._jobs()
        await self.open_runs.settle(jobs)
        self._serving = self._serving or asyncio.create_task(self._serve())

    async def stop(self) -> None:
        if self._serving:
            self._serving.cancel()
            await asyncio.wait([self._serving])

    async def stop_runs(self) -> None:
        await self._runs.stop()

    def look_again(self) -> None:
        self._stirred.set()

    async def notice_changes(self) -> None:
        """Those made by another program. Ringing the bell here would come back as one more."""
        self._services.emit(events.ScheduleChanged())

    def queued(self) -> list[str]:
        """The titles of what is due, but held up."""
        return [slot.title for slot in self._schedule.ledger.in_state("queued")]

    def saw_user(self) -> None:
        self.queue.saw_user()
        self.look_again()

    def handle(self, event: events.Event) -> None:
        match event:
            case events.ScheduleChanged() | events.SettingsChanged():
                self.look_again()
            case events.ConversationDeleted() | events.CardChanged(Approval()):
                self.look_again()
            case events.RunStarted(run_id):
                # A chat's reply frees no slot until it ends, and a step would delay its request.
                chat = self._services.records.store.find(run_id)
                if chat and (chat.parent_id or chat.job_id):
                    self.look_again()
            case events.RunFinished(_, outcome, usage):
                if outcome == "completed" and usage.output_tokens:
                    with suppress(DiskFullError):  # Other listeners must still hear of the end.
                        self._note_model_works(event.conversation_id)
                self.look_again()

    async def run_due(self) -> None:
        """Until all that is due has ended, or waits for the user."""
        await asyncio.sleep(0)  # An approval that was just answered must reach its run first.
        while True:
            self._stirred.clear()
            await self.step()
            if not self._stirred.is_set() and not self._runs.is_working:
                return
            await self._stirred.wait()

    async def step(self) -> datetime | None:
        """Returns when to take the next, unless something happens first."""
        async with self._stepping:
            alerts = self._schedule.alerts
            alerts.ring_due()  # First, so that no trouble with a file holds up a reminder.
            now = self._services.records.now()
            jobs = self._jobs()
            coming = self._enter_due(jobs, now)
            await self.open_runs.settle(jobs)
            ready, retry = await self.queue.take(jobs, now)
            if ready:
                self._runs.begin(*ready)
            alerts.ring_due()
            alerts.forget_unstored()
            return min(filter(None, [coming, retry, alerts.next_moment()]), default=None)

    def _jobs(self) -> dict[str, Job]:
        own = routines(self._services.settings.read().schedule, self._services.records.files)
        return {job.id: job for job in (*self._schedule.book.read().jobs, *own)}

    def _enter_due(self, jobs: dict[str, Job], now: datetime) -> datetime | None:
        ledger, files = self._schedule.ledger, self._services.records.files
        zone, now = now.tzinfo or UTC, now.astimezone(UTC)
        broken = {each.id for each in self._schedule.book.read().broken}
        enabled = {job.id: job for job in jobs.values() if job.enabled}
        edited = now
        with suppress(OSError):
            edited = datetime.fromtimestamp(files.path(PROACTIVE_FILE).stat().st_mtime, UTC)
        with ledger.transaction():
            ledger.unfollow({*ledger.progress()} - {*enabled} - broken)
            coming = enter_due(ledger, enabled.values(), zone, now, edited)
            queue_first_looks(ledger, enabled.values(), now)
        return coming

    def _note_model_works(self, conversation_id: str) -> None:
        """Any answer from it, in a chat too, shows that the trouble is over."""
        if self._schedule.holds.has_model_failed and (
            chat := self._services.records.store.find(conversation_id)
        ):
            profile = profile_for(self._services.settings.read())
            if chat.job_id or chat.parent_id or (profile and chat.profile == profile.name):
                self._schedule.holds.model_works()

    def ring_without_room(self) -> datetime | None:
        """Reminders must not wait for the disk. Returns when the next recurring one is."""
        now, jobs = self._services.records.now(), {}
        with suppress(SidekinError):
            jobs = self._jobs()
        zone, now = now.tzinfo or UTC, now.astimezone(UTC)
        due, coming = reminders_due(self._schedule.ledger, jobs.values(), zone, now)
        self._schedule.alerts.ring_unstored(due)
        return coming

    def _after_trouble(self, error: Exception) -> datetime:
        now = self._services.records.clock()
        coming: list[datetime | None] = [now + RETRY_AFTER]
        with suppress(sqlite3.Error, SidekinError):
            coming.append(self._schedule.alerts.next_moment(after=now))
            if isinstance(error, DiskFullError):
                coming.append(self.ring_without_room())
        return min(filter(None, coming))

    async def _serve(self) -> None:
        alarm, clock = Alarm(self.look_again), self._services.records.clock
        try:
            while True:
                self._stirred.clear()
                try:
                    coming = await self.step()
                except Exception as error:  # The Calendar page and `doctor` name a bad file.
                    if not isinstance(error, SidekinError):
                        _log.exception("The scheduler failed")
                    coming = self._after_trouble(error)
                alarm.set((coming - clock()).total_seconds() if coming else None)
                await self._stirred.wait()
                await asyncio.sleep(0)  # A step that stirs itself must still let others run.
        finally:
            alarm.close()
