"""Entering in the ledger what has fallen due, however long ago the last look was."""

from collections import deque
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo

from sidekin.core.alerts import Alert
from sidekin.home.proactive.job import Job
from sidekin.schedule.alerts import GRACE
from sidekin.schedule.ledger import Ledger, Slot, State, slot_key
from sidekin.schedule.recurrence import last_until, next_after, occurrences
from sidekin.schedule.routines import is_routine

MISSED_LOOK_BACK = timedelta(days=35)
MOST_MISSED_LISTED = 100


def enter_due(
    ledger: Ledger, jobs: Iterable[Job], zone: tzinfo, now: datetime, edited: datetime
) -> datetime | None:
    """Returns when to look again. A job that is new to the ledger counts from `edited`."""
    progress, coming = ledger.progress(), []
    for job in jobs:
        known = progress.get(job.id)
        if known and known.timing == repr(job.timing):
            since = min(datetime.fromtimestamp(known.since, UTC), now)  # The clock may go back.
        else:
            since = now if is_routine(job.id) else min(edited, now - GRACE)
            ledger.follow(job.id, job.timing, since)
        at = next_after(job.timing, zone, since)
        if at and at <= now:
            _catch_up(ledger, job, zone, at, now)
            at = next_after(job.timing, zone, now)
        elif known and known.since > now.timestamp():
            ledger.advance(job.id, job.timing, now)
        coming += [at.astimezone(UTC)] if at else []
    for slot in ledger.in_state("planned"):
        if slot.at > now:
            coming.append(slot.at)
        else:
            ledger.change(slot, slot._replace(state="queued", late=now - slot.at > GRACE))
    return min(coming, default=None)


def reminders_due(
    ledger: Ledger, jobs: Iterable[Job], zone: tzinfo, now: datetime
) -> tuple[list[Alert], datetime | None]:
    """The recurring reminders that should have rung, and when the next is. It writes nothing."""
    progress, entered = ledger.progress(), ledger.in_state("planned", "queued")
    due, coming = [], []
    for job in jobs:
        if job.action != "injection" or job.watch or "user_available" in job.timing.conditions:
            continue
        moments = [slot.at for slot in entered if slot.job_id == job.id]
        if job.enabled:
            known = progress.get(job.id)
            since = known.since if known else (now - GRACE).timestamp()
            moments += [
                at.astimezone(UTC)
                for at in (last_until(job.timing, zone, now), next_after(job.timing, zone, now))
                if at
                and at.timestamp() > since
                and (now - at <= GRACE or job.if_missed != "skip")
                and not ledger.find(job.id, slot_key(job.timing, at))
            ]
        if latest := max((at for at in moments if at <= now), default=None):
            due.append(reminder_of(job, latest))
        coming += [at for at in moments if at > now]
    return due, min(coming, default=None)


def reminder_of(job: Job, at: datetime, *, late: bool = False) -> Alert:
    return Alert(job.id, "reminder", job.instruction.strip(), at, late=late, job_id=job.id)


def _catch_up(ledger: Ledger, job: Job, zone: tzinfo, first: datetime, now: datetime) -> None:
    """Only the latest slot can still run. The others were missed."""

    def slot(at: datetime, state: State) -> Slot:
        return Slot(job.id, slot_key(job.timing, at), at.timestamp(), job.title, state)

    latest = last_until(job.timing, zone, now) or first
    if not is_routine(job.id):
        earlier = occurrences(job.timing, zone, max(first, now - MISSED_LOOK_BACK), latest)
        for at in deque(earlier, maxlen=MOST_MISSED_LISTED):
            ledger.add(slot(at, "missed"))
    is_late = now - latest > GRACE
    state: State = "missed" if is_late and job.if_missed == "skip" else "queued"
    ledger.add(slot(latest, state)._replace(late=is_late))
    ledger.advance(job.id, job.timing, now)
