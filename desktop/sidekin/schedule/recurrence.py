"""When a job runs, by the clock on the wall.

A time that the clocks skip runs at the moment they change, and a time that comes twice runs the
first time. Two datetimes in one zone compare by their wall clocks, so instants are compared here
by their timestamps.
"""

from bisect import bisect_left, bisect_right
from calendar import monthrange
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache, partial

from sidekin.home.proactive.job import Timing, parse_cron
from sidekin.schedule.periods import period_of

DEFAULT_TIME = time(9)
MARKET_OPENS, MARKET_CLOSES = time(9, 30), time(16)

_DAY = timedelta(days=1)
_MINUTE = timedelta(minutes=1)
# How far to look before deciding that a job never runs. 29 February can take 40 years to fall on
# a given weekday again.
_SEARCH_DAYS, _CRON_SEARCH_DAYS = 400, 41 * 366
# Eight rounds of an interval are enough to meet every weekday that it will ever fall on.
_SEARCH_DAYS_A_STEP = {"daily": 8, "weekly": 8 * 7, "monthly": 8 * 31}

Clocks = tuple[time, ...]


@dataclass(frozen=True)
class _Rule:
    clocks: Clocks
    matches: Callable[[date], bool]


def occurrences(timing: Timing, zone: tzinfo, start: datetime, end: datetime) -> Iterator[datetime]:
    """In order, from `start` up to but not including `end`."""
    rule, first = _rule(timing), start.astimezone(zone).date()
    for number in range((end.astimezone(zone).date() - first).days + 2):
        day = first + number * _DAY
        clocks = _clocks_on(rule, zone, day)
        skipped = bisect_left(clocks, start.timestamp(), key=partial(_timestamp, day, zone))
        for clock in clocks[skipped:]:
            if _timestamp(day, zone, clock) >= end.timestamp():
                return
            yield datetime.combine(day, clock, zone)


def next_after(timing: Timing, zone: tzinfo, moment: datetime) -> datetime | None:
    """The first run later than `moment`. None if its conditions rule out every run."""
    for day, clocks, passed in _days_from(timing, zone, moment, _DAY):
        if passed < len(clocks):
            return datetime.combine(day, clocks[passed], zone)
    return None


def last_until(timing: Timing, zone: tzinfo, moment: datetime) -> datetime | None:
    """The last run at or before `moment`."""
    for day, clocks, passed in _days_from(timing, zone, moment, -_DAY):
        if passed:
            return datetime.combine(day, clocks[passed - 1], zone)
    return None


def clocks_by_day(timing: Timing, zone: tzinfo, first: date, last: date) -> dict[date, Clocks]:
    """Each day from `first` to `last` that has runs, with their times of day.

    The days share one tuple, so a job that runs every minute costs no more than a daily one.
    """
    rule = _rule(timing)
    days = {}
    for day, is_steady in _steadiness(zone, first, last):
        if not is_steady:
            days[day] = _clocks_on(rule, zone, day)
        elif rule.matches(day):
            days[day] = rule.clocks
    return {day: clocks for day, clocks in days.items() if clocks}


def matches_day(timing: Timing, day: date) -> bool:
    return _rule(timing).matches(day)


def usual_clocks(timing: Timing) -> Clocks:
    """Its times of day, in order, on a day when it runs and the clocks do not change."""
    return _rule(timing).clocks


def usual_day(timing: Timing) -> int:
    """The weekday of a weekly job, or the date of a monthly one, even where it is left out."""
    if timing.day is not None:
        return timing.day
    if timing.frequency == "weekly":
        return timing.starting.weekday() if timing.starting else 0
    return timing.starting.day if timing.starting else 1


def unbounded(timing: Timing) -> Timing:
    """The same days and times, with no interval and no first date."""
    has_day = timing.starting and not timing.cron and timing.frequency in ("weekly", "monthly")
    return replace(timing, every=1, starting=None, day=usual_day(timing) if has_day else timing.day)


def first_day(timing: Timing, earliest: date) -> date:
    """The first of its days from `earliest` on, whatever its interval and conditions."""
    matches = _rule(replace(unbounded(timing), conditions=())).matches
    days = (earliest + number * _DAY for number in range(_CRON_SEARCH_DAYS))
    return next(filter(matches, days), earliest)


def only_on_weekdays(timing: Timing) -> bool:
    return "weekdays_only" in timing.conditions or "market_hours_only" in timing.conditions


def conditions_hold(timing: Timing, now: datetime) -> bool:
    """For a run that is late. `now` is in the user's zone."""
    if "market_hours_only" in timing.conditions and not MARKET_OPENS <= now.time() <= MARKET_CLOSES:
        return False
    return now.weekday() < 5 or not only_on_weekdays(timing)


def at_wall_clock(day: date, clock: time, zone: tzinfo) -> datetime:
    """The first moment at which the clocks show this time, or have jumped past it."""
    at = datetime.combine(day, clock, zone).replace(fold=0)
    while at.astimezone(UTC).astimezone(zone).replace(tzinfo=None) != at.replace(tzinfo=None):
        at = at.replace(second=0, microsecond=0) + _MINUTE
    return at


def _timestamp(day: date, zone: tzinfo, clock: time) -> float:
    return datetime.combine(day, clock, zone).timestamp()


def _days_from(
    timing: Timing, zone: tzinfo, moment: datetime, step: timedelta
) -> Iterator[tuple[date, Clocks, int]]:
    """Each day with runs, and how many of them are at or before `moment`."""
    rule, today = _rule(timing), moment.astimezone(zone).date()
    if not rule.clocks:
        return
    if timing.starting and step == _DAY:
        today = max(today, timing.starting)
    reach = _CRON_SEARCH_DAYS if timing.cron else _SEARCH_DAYS
    for number in range(max(reach, timing.every * _SEARCH_DAYS_A_STEP.get(timing.frequency, 0))):
        day = today + number * step
        if timing.starting and day < timing.starting:
            return
        if clocks := _clocks_on(rule, zone, day):
            key = partial(_timestamp, day, zone)
            yield day, clocks, bisect_right(clocks, moment.timestamp(), key=key)


def _clocks_on(rule: _Rule, zone: tzinfo, day: date) -> Clocks:
    # Where the clocks jump over midnight, a run of the day before lands on this one.
    sources = [each for each in (day - _DAY, day) if rule.matches(each)]
    if not sources or _is_steady(zone, day):
        return rule.clocks if day in sources else ()
    return _clocks_around_a_change(rule.clocks, zone, tuple(sources), day)


@lru_cache(maxsize=1024)
def _clocks_around_a_change(
    clocks: Clocks, zone: tzinfo, sources: tuple[date, ...], day: date
) -> Clocks:
    runs = (at_wall_clock(source, clock, zone) for source in sources for clock in clocks)
    return tuple(sorted({at.time() for at in runs if at.date() == day}))


@lru_cache(maxsize=1024)
def _is_steady(zone: tzinfo, day: date) -> bool:
    """Whether every time of this day, and of the evening before, really occurs."""
    before = datetime.combine(day - _DAY, time(12), zone)
    after = datetime.combine(day + _DAY, time(0, fold=1), zone)
    return (before.utcoffset() or timedelta()) >= (after.utcoffset() or timedelta())


@lru_cache(maxsize=8)
def _steadiness(zone: tzinfo, first: date, last: date) -> list[tuple[date, bool]]:
    days = (first + number * _DAY for number in range((last - first).days + 1))
    return [(day, _is_steady(zone, day)) for day in days]


@lru_cache(maxsize=2048)
def _rule(timing: Timing) -> _Rule:
    clock = timing.time or DEFAULT_TIME
    hours, minutes = {clock.hour}, {clock.minute}
    matches: Callable[[date], bool] = partial(_is_its_day, timing)
    if timing.cron:
        cron = parse_cron(timing.cron)
        hours, minutes = cron.hours, cron.minutes
        matches = lambda day: day.month in cron.months and cron.match_day(day)  # noqa: E731
    elif timing.frequency == "hourly":
        hours = set(range(24))
    if timing.starting:
        matches = partial(_is_in_step, timing, first_day(timing, timing.starting), matches)
    clocks = _every(frozenset(hours), frozenset(minutes), "market_hours_only" in timing.conditions)
    if only_on_weekdays(timing):
        return _Rule(clocks, lambda day: day.weekday() < 5 and matches(day))
    return _Rule(clocks, matches)


@lru_cache(maxsize=256)
def _every(hours: frozenset[int], minutes: frozenset[int], in_market_hours: bool) -> Clocks:
    clocks = (time(hour, minute) for hour in sorted(hours) for minute in sorted(minutes))
    return tuple(
        clock for clock in clocks if not in_market_hours or MARKET_OPENS <= clock <= MARKET_CLOSES
    )


def _is_in_step(timing: Timing, first: date, matches: Callable[[date], bool], day: date) -> bool:
    """By dates alone, so that no restart, missed run or change of the clocks can shift it."""
    periods = period_of(day, timing.frequency) - period_of(first, timing.frequency)
    return day >= first and periods % timing.every == 0 and matches(day)


def _is_its_day(timing: Timing, day: date) -> bool:
    if timing.frequency == "weekly":
        return day.weekday() == usual_day(timing)
    if timing.frequency == "monthly":
        wanted = usual_day(timing)
        if 28 <= day.day < wanted:
            return day.day == monthrange(day.year, day.month)[1]
        return day.day == wanted
    return True
