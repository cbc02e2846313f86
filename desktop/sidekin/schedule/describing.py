"""A timing or a moment in words."""

from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import pairwise

from sidekin.arithmetic.moments import MONTHS, WEEKDAYS, write_day
from sidekin.home.proactive.job import INTERVAL_UNITS, Timing, parse_cron
from sidekin.schedule.recurrence import DEFAULT_TIME, first_day, next_after, usual_day

MOST_TIMES_LISTED = 4

_NEARBY = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}
_NTH = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth"}
_CONDITIONS = {
    "weekdays_only": "on weekdays only",
    "market_hours_only": "in market hours only",
    "user_available": "when you are available",
}


def describe(timing: Timing) -> str:
    words = _how_often(timing)
    return f"{words}, from {write_day(timing.starting)}" if timing.starting else words


def _how_often(timing: Timing) -> str:
    conditions = list(timing.conditions)
    clock = timing.time or DEFAULT_TIME
    if timing.cron:
        words = _cron_in_words(timing.cron)
    elif timing.frequency == "hourly":
        words = _every_hours(1, clock.minute)
    elif timing.frequency == "weekly":
        words = f"Every {WEEKDAYS[usual_day(timing)]} at {clock:%H:%M}"
    elif timing.frequency == "monthly":
        day = "last day" if usual_day(timing) == 31 else _ordinal(usual_day(timing))
        words = f"Every month on the {day} at {clock:%H:%M}"
    else:
        words = f"Every day at {clock:%H:%M}"
    if timing.every > 1:
        words = _with_interval(words, timing)
    if words.startswith("Every day at") and "weekdays_only" in conditions:
        words = words.replace("day", "weekday", 1)
        conditions.remove("weekdays_only")
    return ", ".join([words, *(_CONDITIONS.get(name, name) for name in conditions)])


def _with_interval(words: str, timing: Timing) -> str:
    """`words` are those of the same job with no interval."""
    unit, rest = INTERVAL_UNITS[timing.frequency], words.removeprefix("Every ")
    interval = f"other {unit}" if timing.every == 2 else f"{timing.every} {unit}s"
    if unit == "month" and timing.every % 12 == 0 and timing.starting and not timing.cron:
        years = "year" if timing.every == 12 else f"{timing.every // 12} years"
        month = MONTHS[first_day(timing, timing.starting).month - 1]
        return f"Every {years}{rest.removeprefix(unit).replace(' at ', f' of {month} at ')}"
    if rest.startswith(f"{unit} "):
        return f"Every {interval}{rest.removeprefix(unit)}"
    if unit == "week" and rest.startswith(WEEKDAYS):
        return f"Every other {rest}" if timing.every == 2 else f"Every {interval} on {rest}"
    return f"{words}, every {interval}"


def in_words(at: datetime, now: datetime) -> str:
    """In the zone of `now`, and always with the exact date."""
    at = at.astimezone(now.tzinfo)
    nearby = _NEARBY.get((at.date() - now.date()).days)
    day = f"{nearby}, {write_day(at)}," if nearby else write_day(at)
    return f"{day} at {at:%H:%M}"


def when_in_words(when: datetime | Timing, now: datetime) -> str:
    if isinstance(when, datetime):
        return in_words(when, now)
    first = next_after(when, now.tzinfo or UTC, now)
    return f"{_how_often(when)}. Next: {in_words(first, now) if first else 'never'}"


def listed(words: Iterable[str], last_joint: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {last_joint} {last}" if others else last


def _cron_in_words(text: str) -> str:
    cron = parse_cron(text)
    hours, minutes, days = sorted(cron.hours), sorted(cron.minutes), _days_in_words(text)
    if days and len(hours) * len(minutes) <= MOST_TIMES_LISTED:
        clocks = (f"{hour:02}:{minute:02}" for hour in hours for minute in minutes)
        return f"Every {days} at {listed(clocks)}"
    minute_step, hour_step = _step(minutes), _step(hours)
    if len(minutes) == 1 and hour_step:
        words, is_all_day = _every_hours(hour_step, minutes[0]), hours == [*range(0, 24, hour_step)]
    elif minute_step and len(minutes) * minute_step == 60 and (hour_step == 1 or len(hours) == 1):
        words = "Every minute" if minute_step == 1 else f"Every {minute_step} minutes"
        is_all_day = len(hours) == 24 and minutes[0] == 0
    else:
        return cron.explain()
    if not days:
        return cron.explain()
    if not is_all_day:
        words = words.partition(" at ")[0]
        words += f" from {hours[0]:02}:{minutes[0]:02} to {hours[-1]:02}:{minutes[-1]:02}"
    return words if days == "day" else f"{words}, every {days}"


def _days_in_words(text: str) -> str:
    """What follows "Every", or nothing if the days are too intricate for that."""
    cron = parse_cron(text)
    day, month, weekday = text.split()[2:]
    plain = sorted({(each - 1) % 7 for each in cron.weekdays if isinstance(each, int)})
    nth = [each for each in cron.weekdays if isinstance(each, tuple)]
    if (day, month) == ("*", "*") and not nth:
        named = {(*range(7),): "day", (*range(5),): "weekday"}
        if len(plain) == 6:
            return f"day except {WEEKDAYS[min(set(range(7)) - set(plain))]}"
        return named.get(tuple(plain)) or listed(WEEKDAYS[each] for each in plain)
    if (day, month) == ("*", "*") and len(nth) == 1 and not plain:
        return f"month on the {_NTH.get(nth[0][1], 'last')} {WEEKDAYS[nth[0][0] - 1]}"
    if weekday != "*" or day == "*" or len(cron.days) > MOST_TIMES_LISTED:
        return ""
    last = {cron.LAST: "last day", cron.LAST_WEEKDAY: "last weekday"}
    in_order = sorted(cron.days, key=lambda each: (each < 0, each))
    dates = listed(last.get(each) or _ordinal(each) for each in in_order)
    if month == "*":
        return f"month on the {dates}"
    months = listed(MONTHS[each - 1] for each in sorted(cron.months))
    if len(cron.days) == len(cron.months) == 1 and in_order[0] > 0:
        return f"year on {in_order[0]} {months}"
    return f"{months} on the {dates}"


def _step(numbers: list[int]) -> int:
    """0 unless they are evenly spaced."""
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return steps.pop() if len(steps) == 1 else 0


def _every_hours(step: int, minute: int) -> str:
    words = "Every hour" if step == 1 else f"Every {step} hours"
    return f"{words} at {minute} past" if minute else words


def _ordinal(number: int) -> str:
    endings = {} if 11 <= number <= 13 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
