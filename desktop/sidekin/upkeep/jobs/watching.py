"""Watches: code looks at the page or feed, and only a change is worth a model call."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line
from sidekin.home.proactive.job import Job
from sidekin.schedule.ledger import Ledger, Slot, extra_key
from sidekin.schedule.parts import Schedule
from sidekin.web.addresses import normal_address
from sidekin.web.fetch import fetch

LONGEST_CHANGE = 2000


class BrokenWatchError(SidekinError):
    """The page could not be read, which must never pass for "no change"."""


@dataclass(frozen=True)
class Look:
    has_changed: bool
    text: str


def queue_first_looks(ledger: Ledger, jobs: Iterable[Job], now: datetime) -> None:
    """At once, or a change before the first slot would go unseen."""
    for job in jobs:
        if job.watch and ledger.note(job.id, "watching") != job.watch:
            for name in ("seen", "seeing", "broken"):
                ledger.set_note(job.id, name, "")
            ledger.set_note(job.id, "watching", job.watch)
            ledger.add(Slot(job.id, extra_key(now), now.timestamp(), job.title, "queued"))


async def look(schedule: Schedule, job: Job) -> Look:
    ledger = schedule.ledger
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
        return Look(False, "No change." if seen else "Took a first look, to compare with later.")
    ledger.set_note(job.id, "seeing", "\n".join(lines))
    parts = {"New": "\n".join(added), "Gone": "\n".join(removed)}
    told = (f"{name}:\n{_cut(text)}" for name, text in parts.items() if text)
    return Look(True, "\n".join([f"{page.title} <{page.address}>", *told]))


def accept_change(ledger: Ledger, job: Job) -> None:
    """Only once it has been dealt with, so a run that fails sees the same change again."""
    if seeing := ledger.note(job.id, "seeing"):
        ledger.set_note(job.id, "seen", seeing)
        ledger.set_note(job.id, "seeing", "")


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_CHANGE else f"{text[:LONGEST_CHANGE]} [and more]"
