"""The gaps between events."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import NamedTuple

from sidekin.connectors.calendars.event import CalendarEvent, FoundEvents, Times
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten

USUAL_HOURS = (9, 18)
MOST_NAMED = 5
_STEP_SECONDS = 300


class Wanted(NamedTuple):
    minutes: int
    from_hour: int
    to_hour: int

    def check(self) -> "Wanted":
        if not 0 <= self.from_hour < self.to_hour <= 24:
            raise SidekinError("Give hours from 0 to 24, the earlier one first.")
        if not 0 < self.minutes <= 60 * (self.to_hour - self.from_hour):
            raise SidekinError("Give a number of minutes that fits between those hours.")
        return self


def free_on(
    day: date, events: Sequence[CalendarEvent], wanted: Wanted, now: datetime
) -> list[Times]:
    """Nothing that has passed. It counts in seconds, which a change of the clocks leaves alone."""
    local = partial(datetime.fromtimestamp, tz=now.tzinfo)
    midnight = datetime.combine(day, time(), now.tzinfo)
    since, until = ((midnight + timedelta(hours=hour)).timestamp() for hour in wanted[1:])
    since = max(since, -(-int(now.timestamp()) // _STEP_SECONDS) * _STEP_SECONDS)
    taken = sorted((e.start.timestamp(), e.end.timestamp()) for e in events if e.is_busy)
    gaps = []
    for start, end in (*(each for each in taken if each[0] < each[1]), (until, until)):
        if (gap_end := min(start, until)) - since >= 60 * wanted.minutes:
            gaps.append(Times(local(since), local(gap_end)))
        since = max(since, end)
    return gaps


def free_in_words(days: Sequence[date], found: FoundEvents, wanted: Wanted, now: datetime) -> str:
    """A line for each day. What lasts all day without taking the time is named beside it."""
    lines = [*found.problems, *["So some of this time may be taken."] * bool(found.problems)]
    lines.append(
        f"Free for at least {wanted.minutes} minutes, "
        f"between {wanted.from_hour:02}:00 and {wanted.to_hour:02}:00:"
    )
    all_day = [each for each in found.events if each.all_day and not each.is_declined]
    for day in days:
        gaps = [f"{g.start:%H:%M}-{g.end:%H:%M}" for g in free_on(day, found.events, wanted, now)]
        titles = [shorten(e.title) for e in all_day if e.start.date() <= day <= e.times.last_day]
        aside = f" (all day: {'; '.join(titles[:MOST_NAMED])})" if titles else ""
        lines.append(f"{day:%a %d %b}: {', '.join(gaps) or 'none'}{aside}")
    return "\n".join(lines)
