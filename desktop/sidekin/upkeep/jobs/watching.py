"""Watches: code looks at the page or feed, and only a change is worth a model call."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from sidekin.core.errors import SidekinError
from sidekin.core.masking import HIDDEN
from sidekin.core.wording import one_line
from sidekin.home.proactive.job import Job
from sidekin.schedule.ledger import Ledger, Slot, extra_key
from sidekin.schedule.parts import Schedule
from sidekin.schedule.watch_keys import LACKS_KEY
from sidekin.upkeep.jobs.change import Change
from sidekin.web.addresses import normal_address, parse_address
from sidekin.web.fetch import fetch

UNTOLD = "untold"
"""The note that holds a change until the user has been told of it."""


class BrokenWatchError(SidekinError):
    """The page could not be read, which must never pass for "no change"."""


@dataclass(frozen=True)
class Look:
    change: Change | None = None
    remark: str = ""


def queue_first_looks(ledger: Ledger, jobs: Iterable[Job], now: datetime) -> None:
    """At once, or a change before the first slot would go unseen."""
    for job in jobs:
        if job.watch and ledger.note(job.id, "watching") != job.watch:
            for name in ("seen", "seeing", "broken", UNTOLD):
                ledger.set_note(job.id, name, "")
            ledger.set_note(job.id, "watching", job.watch)
            ledger.add(Slot(job.id, extra_key(now), now.timestamp(), job.title, "queued"))


async def look(schedule: Schedule, job: Job) -> Look:
    ledger = schedule.ledger
    if HIDDEN in job.watch:
        raise BrokenWatchError(LACKS_KEY)
    try:
        page = await fetch(job.watch, {normal_address(job.watch)}, fresh=True)
    except SidekinError as error:
        raise BrokenWatchError(str(error)) from None
    lines = dict.fromkeys(filter(None, map(one_line, page.text.splitlines())))
    if not lines:
        raise BrokenWatchError("The page has no text that can be read.")
    if ledger.note(job.id, "broken"):
        ledger.set_note(job.id, "broken", "")
        schedule.alerts.remove(f"{job.id}:trouble")
    seen = dict.fromkeys(ledger.note(job.id, "seen").splitlines())
    added = [line for line in lines if line not in seen]
    # Old entries drop off the end of a feed all the time.
    removed = [] if page.is_feed else [line for line in seen if line not in lines]
    if not seen or not (added or removed):
        ledger.set_note(job.id, "seen", "\n".join(lines))
        ledger.set_note(job.id, "seeing", "")
        return Look(None, "No change." if seen else "Took a first look, to compare with later.")
    change = Change(page.title, job.watch, tuple(added), tuple(removed))
    if ledger.note(job.id, "seeing") != (seeing := "\n".join(lines)):  # Or a run is tried again.
        with ledger.transaction():
            ledger.set_note(job.id, "seeing", seeing)
            ledger.set_note(job.id, UNTOLD, change.for_user)
    return Look(change)


def only_tells(schedule: Schedule, job: Job) -> bool:
    """Whether it is a watch that was given nothing to work with but its page."""
    if not job.watch or job.attached_skills:
        return False
    permit, site = schedule.permits.in_force(job), ""
    with suppress(SidekinError):  # The look will say what is wrong with the address.
        site = parse_address(job.watch).site
    return not (permit.folders or permit.tools or {*permit.hosts} - {site})


def take_untold(ledger: Ledger, job: Job) -> str:
    if untold := ledger.note(job.id, UNTOLD):
        ledger.set_note(job.id, UNTOLD, "")
    return untold


def accept_change(ledger: Ledger, job: Job) -> None:
    """Only once it has been dealt with, so a run that fails sees the same change again."""
    if seeing := ledger.note(job.id, "seeing"):
        ledger.set_note(job.id, "seen", seeing)
        ledger.set_note(job.id, "seeing", "")
