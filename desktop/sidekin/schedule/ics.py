"""Jobs and reminders as an iCalendar file, for other calendars to show."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import islice
from typing import TYPE_CHECKING, Any
from uuid import NAMESPACE_URL, uuid5

from sidekin.core.wording import shorten
from sidekin.home.proactive.job import Job, Timing, parse_cron
from sidekin.schedule.recurrence import (
    next_after,
    occurrences,
    only_on_weekdays,
    usual_clocks,
    usual_day,
)
from sidekin.schedule.watch_keys import WatchKeys

if TYPE_CHECKING:
    from icalendar import Event

MOST_LISTED = 1000
LISTED_FOR = timedelta(days=366)
ZONE_RULES_FOR = timedelta(days=10 * 366)
LONGEST_SUMMARY = 200

_DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_NOT_ALLOWED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def calendar_file(
    jobs: Sequence[Job],
    reminders: Iterable[tuple[object, str, datetime]],
    zone: tzinfo,
    now: datetime,
) -> bytes:
    """Each enabled job from its next run on, and each reminder, given as its id, text and time."""
    from icalendar import Calendar

    calendar, hide = Calendar(), WatchKeys(job.watch for job in jobs).hidden_in
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Sidekin//Calendar//EN")
    for job in jobs:
        if job.enabled and (first := next_after(job.timing, zone, now)):
            start, repeats = _series(job.timing, zone, first)
            event = _event(f"job/{job.id}", hide(job.title), hide(job.instruction), start, now)
            for name, value in repeats.items():
                event.add(name, value)
            calendar.add_component(event)
    for id, text, at in reminders:
        # In UTC, because a local time cannot say which of two repeated hours it means.
        event = _event(f"reminder/{id}", hide(text), hide(text), at.astimezone(UTC), now)
        calendar.add_component(event)
    calendar.add_missing_timezones((now - LISTED_FOR).date(), (now + ZONE_RULES_FOR).date())
    return bytes(calendar.to_ical())


def _event(name: str, title: str, text: str, start: datetime, now: datetime) -> "Event":
    from icalendar import Event

    event = Event()
    event.add("uid", str(uuid5(NAMESPACE_URL, f"sidekin:{name}")))
    event.add("dtstamp", now.astimezone(UTC))
    event.add("dtstart", start)
    event.add("summary", shorten(_NOT_ALLOWED.sub("\ufffd", title), LONGEST_SUMMARY))
    event.add("description", _NOT_ALLOWED.sub("\ufffd", re.sub(r"\r\n?", "\n", text)))
    event.add("transp", "TRANSPARENT")  # It does not make the user busy.
    return event


def _series(timing: Timing, zone: tzinfo, first: datetime) -> tuple[datetime, dict[str, Any]]:
    """Where the event starts, and the properties that repeat it."""
    clocks = usual_clocks(timing)
    hours, minutes = {clock.hour for clock in clocks}, {clock.minute for clock in clocks}
    rule = _cron_days(timing) if timing.cron else _plain_days(timing)
    if rule and timing.every > 1:
        rule = _with_interval(rule, timing)
    if rule is None or len(hours) * len(minutes) != len(clocks):
        runs = occurrences(timing, zone, first, first + LISTED_FOR)
        later = list(islice(runs, 1, MOST_LISTED))
        return first, {"rdate": later} if later else {}
    if len(clocks) > 1:
        rule |= {"byhour": sorted(hours), "byminute": sorted(minutes)}
    if first.time() in clocks:
        return first, {"rrule": rule}
    # A rule takes its time of day from its start, so it cannot start on a run that was delayed.
    start, repeats = _series(timing, zone, next_after(timing, zone, first) or first)
    return start, repeats | {"rdate": [first, *repeats.get("rdate", [])]}


def _with_interval(rule: dict[str, Any], timing: Timing) -> dict[str, Any] | None:
    """A rule counts in its own frequency, and its weeks begin on Monday, as ours do."""
    is_daily = (timing.frequency, rule["freq"]) == ("daily", "weekly")  # On some weekdays only.
    if rule["freq"] != timing.frequency and not is_daily:
        return None
    return rule | {"freq": timing.frequency, "interval": timing.every}


def _plain_days(timing: Timing) -> dict[str, Any] | None:
    weekdays = {"byday": list(_DAYS[:5])} if only_on_weekdays(timing) else {}
    if timing.frequency == "weekly":
        return {"freq": "weekly", "byday": _DAYS[usual_day(timing)]}
    if timing.frequency != "monthly":
        return {"freq": "weekly" if weekdays else "daily"} | weekdays
    day = usual_day(timing)
    if day in (29, 30):
        last_of = {"freq": "monthly", "bymonthday": list(range(28, day + 1)), "bysetpos": -1}
        return None if weekdays else last_of
    return {"freq": "monthly", "bymonthday": -1 if day == 31 else day} | weekdays


def _cron_days(timing: Timing) -> dict[str, Any] | None:
    cron = parse_cron(timing.cron)
    allowed = _DAYS[:5] if only_on_weekdays(timing) else _DAYS
    plain = {_DAYS[each - 1] for each in cron.weekdays if isinstance(each, int)}
    nth = sorted(each for each in cron.weekdays if isinstance(each, tuple))
    has_dates = not cron.days >= set(range(1, 32))
    # A rule cannot say "either these dates or these weekdays", and programs differ on mixed lists.
    if not cron.day_and or cron.LAST_WEEKDAY in cron.days or (nth and (plain or has_dates)):
        return None
    weekdays = [name for name in allowed if name in plain] + [
        f"{-1 if place == cron.LAST else place}{_DAYS[day - 1]}"
        for day, place in nth
        if _DAYS[day - 1] in allowed
    ]
    rule: dict[str, Any] = {"freq": "daily"}
    if nth or len(weekdays) < 7:
        rule = {"freq": "monthly" if nth else "weekly", "byday": weekdays}
    if has_dates:
        dates = sorted(-1 if day == cron.LAST else day for day in cron.days)
        rule |= {"freq": "monthly", "bymonthday": dates}
    return rule | ({"bymonth": sorted(cron.months)} if len(cron.months) < 12 else {})
