"""The events of the user's own calendars, as entries among the jobs and reminders."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import takewhile

from sidekin.connectors.calendars.event import CalendarEvent
from sidekin.schedule.entries import Day, Entry, Status
from sidekin.schedule.stretches import bounds


def with_events(days: list[Day], events: Sequence[CalendarEvent], most: int) -> list[Day]:
    """They rank after reminders and trouble, and before the jobs that are running well."""
    if not events:
        return days
    by_day: dict[date, list[Entry]] = defaultdict(list)
    for event in sorted(events, key=lambda each: each.is_declined):
        first, last = (
            max(event.start.date(), days[0].date),
            min(event.times.last_day, days[-1].date),
        )
        for day in map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1)):
            by_day[day].append(_part(event, day))
    return [_merged(day, by_day[day.date], most) for day in days]


def _part(event: CalendarEvent, day: date) -> Entry:
    """It begins within that day, and keeps its real end."""
    whole = bounds(day, day, event.start.tzinfo)
    start, end = max(event.start, whole[0]), event.end
    status: Status = "skipped" if event.is_declined else "upcoming"
    all_day = event.all_day or (start, min(end, whole[1])) == whole
    return Entry(event.id, "event", event.title, start, status, str(day), end=end, all_day=all_day)


def _merged(day: Day, events: list[Entry], most: int) -> Day:
    urgent = [*takewhile(_is_urgent, day.ranked)]
    ranked = [*urgent, *events, *day.ranked[len(urgent) :]]
    return Day(day.date, ranked[:most], day.total + len(events))


def _is_urgent(entry: Entry) -> bool:
    return not entry.slot or entry.status in ("waiting", "failed")
