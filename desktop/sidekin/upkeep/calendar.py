"""The calendar, as the window and the command line see and change it."""

import asyncio
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from pathlib import Path

from sidekin.agent.services import Services
from sidekin.core.actions import Reversal
from sidekin.core.alerts import Alert
from sidekin.core.errors import SidekinError
from sidekin.core.events import ConversationsChanged
from sidekin.home.disk import write_atomically
from sidekin.home.proactive.job import Job, Timing
from sidekin.home.proactive.reading import Proactive
from sidekin.schedule.dragging import moved
from sidekin.schedule.entries import Day, Entries, Entry
from sidekin.schedule.holds import cap_in_words
from sidekin.schedule.ledger import Slot, extra_key
from sidekin.schedule.permits import Permit
from sidekin.schedule.routines import PLANNERS, is_routine, profile_for, routines, wants_help
from sidekin.schedule.stretches import bounds
from sidekin.schedule.suggestions import Suggestion
from sidekin.upkeep.events import with_events
from sidekin.upkeep.jobs.permits import checked_permit
from sidekin.upkeep.jobs.scheduler import Scheduler

MOST_LISTED = 1_000_000
MOST_RUNS_SHOWN = 20


@dataclass(frozen=True)
class Overview:
    now: datetime
    """In the user's zone."""
    written: Proactive
    """The jobs, those that cannot run, the file's problems, and the goals."""
    routines: list[Job]
    """The heartbeat and the planners, where they are on."""
    held: set[str]
    """The jobs that have paused themselves after failures."""
    pause: str
    """Why all work with the model is paused, until `resume`."""
    cap: str
    """That today's cap is used up, in words, if it is."""
    suggestions: list[Suggestion]
    wants_help: bool
    model: str
    has_reminders: bool
    has_calendars: bool


@dataclass(frozen=True)
class PastRun:
    entry: Entry
    result: str
    chat_id: str
    """Empty if it has no chat, or no longer."""


@dataclass(frozen=True)
class JobDetails:
    job: Job
    permit: Permit
    is_permit_void: bool
    """Its instruction was changed by hand. Saving the form approves the permit again."""
    runs: list[PastRun]
    """Newest first."""
    coming: Entry | None


class Calendar:
    def __init__(self, services: Services, scheduler: Scheduler) -> None:
        self._services = services
        self._schedule = schedule = services.schedule
        self._book, self._ledger = schedule.book, schedule.ledger
        self._now = services.records.now
        self._scheduler = scheduler

    async def overview(self) -> Overview:
        now, written, holds = self._now(), self._book.read(), self._schedule.holds
        profile, cap = profile_for(self._services.settings.read()), holds.cap_reached("", now)
        own = self._routines()
        return Overview(
            *(now, written, own),
            held=holds.held_among((*written.jobs, *own)),
            pause=holds.pause,
            cap=cap_in_words(cap) if cap else "",
            suggestions=self._schedule.suggestions.open(),
            wants_help=wants_help(self._services.records.files),
            model=profile.name if profile else "",
            has_reminders=bool(self._schedule.alerts.pending()),
            has_calendars=bool(self._services.calendars.in_use()),
        )

    async def now(self) -> datetime:
        """In the user's zone."""
        return self._now()

    async def days(self, first: date, last: date, most: int) -> list[Day]:
        """With at most that many entries in each. It waits for no calendar's server."""
        entries = self._entries()
        today = entries.now.date()
        past = entries.past_days(first, min(last, today - timedelta(days=1)), most)
        days = past + (entries.days(max(first, today), last, most) if last >= today else [])
        found = await self._services.calendars.at_hand(*bounds(first, last, entries.now.tzinfo))
        return with_events(days, found.events, most)

    async def problems(self, first: date, last: date) -> tuple[str, ...]:
        """Why events may be missing from those days."""
        span = bounds(first, last, self._now().tzinfo)
        return (await self._services.calendars.at_hand(*span)).problems

    async def runs_on(self, job_id: str, day: date) -> list[Entry]:
        return self._entries().runs_on(job_id, day)

    async def occurrences(self, start: datetime, end: datetime) -> list[tuple[str, str, datetime]]:
        listed = Entries(self._schedule, self._now()).listed(start, end)
        if len(found := list(islice(listed, MOST_LISTED + 1))) > MOST_LISTED:
            raise SidekinError(f"That is over {MOST_LISTED:,} occurrences. Ask for a shorter time.")
        return found

    async def details(self, job_id: str) -> JobDetails:
        job, entries = self._job(job_id), self._entries()
        slots = self._ledger.latest(job_id, self._now(), MOST_RUNS_SHOWN)
        runs = [self._past_run(entries, slot) for slot in slots]
        return JobDetails(job, *self._schedule.permits.given(job), runs, entries.next_run(job))

    async def result(self, entry: Entry) -> PastRun | None:
        """With the entry as it is now. None if it has been moved away or deleted."""
        entries = self._entries()
        if not (current := entries.current(entry)):
            return None
        slot = self._ledger.find(entry.id, entry.slot)
        return self._past_run(entries, slot) if slot else PastRun(current, "", "")

    async def reveal(self, chat_id: str) -> None:
        """Before a run's chat is opened, so that it has its place in the list."""
        self._services.records.store.reveal(chat_id)
        self._services.emit(ConversationsChanged())

    async def save(self, before: Job | None, after: Job, permit: Permit) -> Job:
        """With no `before` it is added, and given an id. This approves what the permit lists."""
        permit = checked_permit(self._services, after, permit)
        return self._book.change(before, after, permit) if before else self._book.add(after, permit)

    async def permit_faults(self, permit: Permit) -> dict[str, str]:
        """Why `save` would refuse its folders, hosts or tools, by the name of each part."""
        faults, any_job = {}, Job("", "", "", Timing())
        for part, listed in vars(permit).items():
            try:
                checked_permit(self._services, any_job, Permit(**{part: listed}))
            except SidekinError as error:
                faults[part] = str(error)
        return faults

    async def set_enabled(self, job_id: str, enabled: bool) -> None:
        """Enabling also frees one that had paused itself."""
        if enabled:
            self._schedule.holds.release(job_id)
            self._schedule.bell.announce()
        if not is_routine(job_id):
            job = self._book.get(job_id)
            self._book.change(job, replace(job, enabled=enabled))

    async def delete(self, job_id: str) -> Reversal:
        job, reversal = self._book.get(job_id), self._schedule.job_as_it_is(job_id)
        self._book.remove(job_id)
        await self._scheduler.open_runs.stop_job(job)
        return reversal

    async def undo(self, reversal: Reversal) -> None:
        self._schedule.restorers[reversal.kind](reversal.subject, reversal.before)

    async def run_now(self, job_id: str) -> None:
        job, now = self._job(job_id), self._now()
        if any(slot.job_id == job_id for slot in self._ledger.in_state("running")):
            raise SidekinError("It is running already.")
        # A brief has its facts to give without the model.
        if job.action == "task" and (cap := self._schedule.holds.cap_reached(job_id, now)):
            raise SidekinError(cap_in_words(cap))
        if job.action != "injection" and self._scheduler.queue.is_paused:
            raise SidekinError("Sidekin is paused. Resume it from the tray icon first.")
        self._ledger.add(Slot(job_id, extra_key(now), now.timestamp(), job.title, "queued"))
        self._schedule.bell.announce()

    async def skip(self, entry: Entry, *, skipped: bool = True) -> None:
        """One upcoming run of a job. It can be taken back until its time."""
        with self._ledger.transaction():
            slot = self._take_upcoming(entry)
            if skipped or slot.is_extra:
                self._ledger.add(slot._replace(state="skipped" if skipped else "planned"))
        self._schedule.bell.announce()

    async def move(self, entry: Entry, to: datetime, *, every_time: bool = False) -> None:
        """A one-off reminder, one run of a job, or with `every_time` the job's own times."""
        if not entry.slot:
            self._schedule.alerts.move(entry.id, to)
        elif every_time:
            job = self._book.get(entry.id)
            self._book.change(job, replace(job, timing=moved(job.timing, entry.at, to)))
        elif to.astimezone(UTC) <= self._now():
            raise SidekinError("That time has passed. Choose a later one.")
        else:
            with self._ledger.transaction():
                slot = self._take_upcoming(entry)
                if not slot.is_extra:
                    self._ledger.add(slot._replace(state="moved"))
                self._ledger.add(
                    Slot(entry.id, extra_key(to), to.timestamp(), slot.title, "planned")
                )
            self._schedule.bell.announce()

    async def resume(self) -> None:
        self._schedule.holds.model_works()
        self._schedule.bell.announce()

    async def set_goal(self, section: str, before: str, after: str) -> None:
        with self._services.records.files.lock:
            if self._book.read().goals.get(section, "") not in (before, after):
                raise SidekinError(f"{section} was changed elsewhere, so nothing was saved.")
            self._book.set_goals({section: after})

    async def suggestion(self, suggestion_id: str) -> Suggestion:
        """Raises if it has been accepted or dismissed."""
        return self._schedule.suggestions.get(suggestion_id)

    async def close_suggestion(self, suggestion_id: str, *, accepted: bool) -> None:
        """Whoever accepts one makes its job, or starts its task, first."""
        self._schedule.suggestions.close(suggestion_id, "accepted" if accepted else "dismissed")
        self._schedule.alerts.remove(f"suggestion:{suggestion_id}")

    async def export(self, path: Path) -> None:
        from sidekin.schedule.ics import calendar_file

        now, jobs = self._now(), [job for job in self._book.read().jobs if job.enabled]
        pending: list[Alert] = self._schedule.alerts.pending()
        reminders = [(each.id, each.title, each.at) for each in pending]
        data = await asyncio.to_thread(calendar_file, jobs, reminders, now.tzinfo or UTC, now)
        try:
            write_atomically(path, data)
        except OSError as error:
            raise SidekinError(f"{path} could not be saved: {error.strerror}.") from error

    def _take_upcoming(self, entry: Entry) -> Slot:
        fresh = Slot(entry.id, entry.slot, entry.at.timestamp(), entry.title, "planned")
        slot = self._ledger.find(entry.id, entry.slot) or fresh
        is_ahead = slot.state in ("planned", "skipped") and slot.at > self._now()
        if not entry.slot or not (is_ahead or slot.state == "queued"):
            raise SidekinError("That run is no longer to come.")
        self._ledger.remove(slot)
        return slot

    def _past_run(self, entries: Entries, slot: Slot) -> PastRun:
        has_chat = self._services.records.store.messages(slot.chat_id, last=1)
        return PastRun(entries.of_slot(slot), slot.result, slot.chat_id if has_chat else "")

    def _job(self, job_id: str) -> Job:
        return next((j for j in self._routines() if j.id == job_id), None) or self._book.get(job_id)

    def _routines(self) -> list[Job]:
        return routines(self._services.settings.read().schedule, self._services.records.files)

    def _entries(self) -> Entries:
        """Only the past of the heartbeat and consolidation is shown: they would fill each day."""
        planners = [job for job in self._routines() if job.id in PLANNERS]
        return Entries(self._schedule, self._now(), planners)
