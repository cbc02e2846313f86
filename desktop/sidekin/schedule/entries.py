"""What the calendar shows: the ledger for the past, and the jobs' timings for the future."""

import heapq
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from operator import attrgetter
from typing import Literal, NamedTuple

from sidekin.core.alerts import Alert
from sidekin.home.proactive.job import Job
from sidekin.schedule.ledger import TROUBLE, Slot, State, slot_key
from sidekin.schedule.parts import Schedule
from sidekin.schedule.recurrence import Clocks, clocks_by_day, next_after, occurrences
from sidekin.schedule.routines import is_routine

MOST_UNFOLDED = 3

Status = Literal["waiting", "failed", "running", "missed", "upcoming", "done", "skipped"]
_BY_URGENCY: tuple[Status, ...] = (
    *("waiting", "failed", "running", "missed"),
    *("upcoming", "done", "skipped"),
)
_STATUSES: dict[State, Status] = {
    "planned": "upcoming",
    "queued": "upcoming",
    "running": "running",
    "waiting": "waiting",
    "done": "done",
    "failed": "failed",
    "interrupted": "failed",
    "missed": "missed",
    "skipped": "skipped",
}
_DAY = timedelta(days=1)
_STANDING = {"reminder": 0, "job": 1, "routine": 2}
_REMINDER_STATUSES: dict[str, Status] = {"set": "upcoming", "ringing": "waiting", "done": "done"}


@dataclass(frozen=True)
class Entry:
    id: str
    """Of its job, of the one-off reminder, or of the event."""
    kind: Literal["job", "reminder", "routine", "event"]
    title: str
    at: datetime
    """In the user's zone."""
    status: Status
    slot: str = ""
    """Empty for a one-off reminder."""
    late: bool = False
    count: int = 1
    """Above one it stands for all of a frequent job's day, with the most urgent status."""
    is_extra: bool = False
    """A run outside its job's own times."""
    end: datetime | None = None
    """Only an event has one. It makes an entry for each of its days, whose date is the slot."""
    all_day: bool = False


@dataclass(frozen=True)
class Day:
    date: date
    ranked: list[Entry]
    """What should be kept where not all fit: reminders and trouble first, frequent jobs last."""
    total: int

    @property
    def entries(self) -> list[Entry]:
        return by_time(self.ranked)


class _Runs(NamedTuple):
    """One job's day."""

    job_id: str
    slots: Sequence[Slot]
    coming: Sequence[time]
    rank: tuple[bool, bool, int, float]
    rows: int
    """How many entries it makes."""


class Entries:
    def __init__(self, schedule: Schedule, now: datetime, routines: Sequence[Job] = ()) -> None:
        self._schedule = schedule
        self.now, self._zone = now, now.tzinfo or UTC
        self._jobs = {job.id: job for job in (*schedule.book.read().jobs, *routines)}
        self._standing = cache(lambda job_id: _STANDING[self._kind(job_id)])
        ringing = (each for each in schedule.alerts.ringing() if each.kind == "reminder")
        self._ringing = {(each.job_id, each.at.timestamp()) for each in ringing}

    def days(self, first: date, last: date, most: int) -> list[Day]:
        """Entries are made only for what is shown, which keeps a month of 500 jobs quick."""
        reminders, days = self._reminders(first, last), []
        for day, runs in self._runs(first, last).items():
            total = sum(map(attrgetter("rows"), runs))
            days.append(self._day(day, runs, reminders[day], most, total))
        return days

    def past_days(self, first: date, last: date, most: int) -> list[Day]:
        """What `days` gives before today, but only the rows that are shown leave the ledger."""
        reminders, days = self._reminders(first, last), []
        for day in _dates(first, last):
            runs, total = self._foremost(day, most)
            days.append(self._day(day, runs, reminders[day], most, total))
        return days

    def current(self, entry: Entry) -> Entry | None:
        """The same run or reminder as it is now. None if it has been moved away or deleted."""
        if not entry.slot:
            alert = self._schedule.alerts.find(entry.id)
            return self._reminder(alert) if alert and alert.kind == "reminder" else None
        runs = self.runs_on(entry.id, entry.at.astimezone(self._zone).date())
        return next((each for each in runs if each.slot == entry.slot), None)

    def next_run(self, job: Job) -> Entry | None:
        """Not one that was skipped or moved away."""
        ledger = self._schedule.ledger
        at = next_after(job.timing, self._zone, self.now) if job.enabled else None
        while at and ledger.find(job.id, slot_key(job.timing, at)):
            at = next_after(job.timing, self._zone, at)
        coming = [self.of_slot(s) for s in ledger.in_state("planned") if s.job_id == job.id]
        if at:
            key = slot_key(job.timing, at)
            coming.append(Entry(job.id, self._kind(job.id), job.title, at, "upcoming", key))
        return next(iter(by_time(coming)), None)

    def runs_on(self, job_id: str, day: date) -> list[Entry]:
        """What a folded entry stands for."""
        own = (runs for runs in self._runs(day, day)[day] if runs.job_id == job_id)
        return by_time([entry for runs in own for entry in self._unfolded(day, runs)])

    def listed(self, start: datetime, end: datetime) -> Iterator[tuple[str, str, datetime]]:
        """The id, title and time of every occurrence by the rules, past ones too, in order."""
        slots = self._schedule.ledger.between(start, end)
        off = {(s.job_id, s.key) for s in slots if s.state in ("moved", "skipped")}

        def of_job(job: Job) -> Iterator[tuple[str, str, datetime]]:
            for at in occurrences(job.timing, self._zone, start, end):
                if not off or (job.id, slot_key(job.timing, at)) not in off:
                    yield job.id, job.title, at

        once = [self.of_slot(slot) for slot in slots if slot.state == "planned"]
        once += map(self._reminder, self._schedule.alerts.reminders(start, end))
        return heapq.merge(
            [(each.id, each.title, each.at) for each in by_time(once)],
            *(of_job(job) for job in self._jobs.values() if job.enabled),
            key=lambda each: each[2].timestamp(),
        )

    def of_slot(self, slot: Slot) -> Entry:
        at = datetime.fromtimestamp(slot.timestamp, self._zone)
        status = _STATUSES[slot.state]
        status = "waiting" if (slot.job_id, slot.timestamp) in self._ringing else status
        kind, late = self._kind(slot.job_id), bool(slot.late)
        return Entry(slot.job_id, kind, slot.title, at, status, slot.key, late, 1, slot.is_extra)

    def _reminders(self, first: date, last: date) -> dict[date, list[Entry]]:
        reminders: dict[date, list[Entry]] = defaultdict(list)
        span = self._start(first), self._start(last + _DAY)
        for entry in map(self._reminder, self._schedule.alerts.reminders(*span)):
            reminders[entry.at.date()].append(entry)
        return reminders

    def _runs(self, first: date, last: date) -> dict[date, list[_Runs]]:
        dates = _dates(first, last)
        bounds = [self._start(day).timestamp() for day in dates]
        stored: dict[date, dict[str, list[Slot]]] = {day: defaultdict(list) for day in dates}
        for slot in self._schedule.ledger.between(self._start(first), self._start(last + _DAY)):
            stored[dates[bisect(bounds, slot.timestamp) - 1]][slot.job_id].append(slot)

        runs: dict[date, list[_Runs]] = {day: [] for day in dates}
        today = self.now.date()
        for job in (each for each in self._jobs.values() if each.enabled):
            usual: _Runs | None = None  # Most of a job's days are alike, and share this.
            days = clocks_by_day(job.timing, self._zone, max(first, today), last)
            for day, clocks in days.items():
                if day == today or job.id in stored[day]:
                    slots = stored[day].pop(job.id, [])
                    runs[day] += self._rest_of_day(job, day, clocks, slots)
                    continue
                if not usual or usual.coming is not clocks:
                    (usual,) = self._ranked(day, job.id, [], clocks)
                runs[day].append(usual)
        for day, by_job in stored.items():
            for job_id, slots in by_job.items():
                runs[day] += self._ranked(day, job_id, slots, ())
        return runs

    def _rest_of_day(self, job: Job, day: date, clocks: Clocks, slots: list[Slot]) -> list[_Runs]:
        coming = clocks[bisect(clocks, self.now.time()) :] if day == self.now.date() else clocks
        if taken := {slot.key for slot in slots}:
            keys = (slot_key(job.timing, datetime.combine(day, c, self._zone)) for c in coming)
            coming = tuple(c for c, key in zip(coming, keys, strict=True) if key not in taken)
        return self._ranked(day, job.id, slots, coming)

    def _ranked(self, day: date, job_id: str, slots: list[Slot], coming: Clocks) -> list[_Runs]:
        """Nothing, if the job has nothing to show that day."""
        shown = [slot for slot in slots if slot.state != "moved"]
        if not (count := len(shown) + len(coming)):
            return []
        if shown:
            seconds = shown[0].timestamp - self._start(day).timestamp()
        else:
            seconds = coming[0].hour * 3600 + coming[0].minute * 60
        is_well = TROUBLE.isdisjoint([slot.state for slot in shown])
        rank = (is_well, count > MOST_UNFOLDED, self._standing(job_id), seconds)
        return [_Runs(job_id, shown, coming, rank, 1 if count > MOST_UNFOLDED else count)]

    def _foremost(self, day: date, most: int) -> tuple[list[_Runs], int]:
        """Those of the jobs that rank first in a day gone by, and how many entries the day has."""
        span = self._start(day), self._start(day + _DAY)
        counts, trouble = self._schedule.ledger.tally(*span)
        standing = self._standing
        ranked = sorted(
            counts,
            key=lambda job: (job not in trouble, counts[job] > MOST_UNFOLDED, standing(job)),
        )
        slots = self._schedule.ledger.of_jobs(ranked[:most], *span)
        runs = [each for job, own in slots.items() for each in self._ranked(day, job, own, ())]
        return runs, sum([1 if count > MOST_UNFOLDED else count for count in counts.values()])

    def _day(
        self, day: date, runs: list[_Runs], reminders: list[Entry], most: int, total: int
    ) -> Day:
        chosen = heapq.nsmallest(most, runs, key=attrgetter("rank"))
        entries = [*reminders, *(entry for each in chosen for entry in self._folded(day, each))]
        return Day(day, entries[:most], len(reminders) + total)

    def _folded(self, day: date, runs: _Runs) -> list[Entry]:
        slots, coming = runs.slots, runs.coming
        if (count := len(slots) + len(coming)) <= MOST_UNFOLDED:
            return self._unfolded(day, runs)
        # A laptop that sleeps misses an hourly job every night, which is no cause for alarm.
        ran = [slot for slot in slots if slot.state != "missed"]
        telling = ran if ran or coming else slots
        first_of_each = {slot.state: slot for slot in reversed(telling)}
        # Only its latest run can still be ringing.
        candidates = [*first_of_each.values(), *telling[-1:]]
        entries = by_time(self._unfolded(day, runs._replace(slots=candidates, coming=coming[:1])))
        return [replace(min(entries, key=lambda e: _BY_URGENCY.index(e.status)), count=count)]

    def _unfolded(self, day: date, runs: _Runs) -> list[Entry]:
        entries, kind = [*map(self.of_slot, runs.slots)], self._kind(runs.job_id)
        for clock in runs.coming:
            job, at = self._jobs[runs.job_id], datetime.combine(day, clock, self._zone)
            entries.append(Entry(job.id, kind, job.title, at, "upcoming", slot_key(job.timing, at)))
        return entries

    def _start(self, day: date) -> datetime:
        return datetime.combine(day, time(), self._zone)

    def _reminder(self, alert: Alert) -> Entry:
        at, status = alert.at.astimezone(self._zone), _REMINDER_STATUSES[alert.state]
        return Entry(alert.id, "reminder", alert.title, at, status, late=alert.late)

    def _kind(self, job_id: str) -> Literal["job", "reminder", "routine"]:
        job = self._jobs.get(job_id)
        if job and job.action == "injection" and not job.watch:
            return "reminder"
        return "routine" if is_routine(job_id) else "job"


def by_time(entries: Sequence[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.at.timestamp())


def _dates(first: date, last: date) -> list[date]:
    return [first + number * _DAY for number in range((last - first).days + 1)]
