"""The day on which a repeat begins: starting Monday, from 3 March, beginning next week."""

import re
from copy import deepcopy
from datetime import date, datetime

from sidekin.arithmetic.days import MONTH, read_day
from sidekin.arithmetic.scanner import Scanner
from sidekin.arithmetic.spans import read_span
from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import START_YEARS, Frequency
from sidekin.schedule.periods import period_of, start_of
from sidekin.schedule.when.once import days_named, shifted
from sidekin.schedule.when.parts import Parts
from sidekin.schedule.when.reading_days import DAY_READERS

STARTING = r"(?:start(?:ing|s)?|beginning|commencing)(?: from| on)?|as of|from"
_OUT_OF_RANGE = f"Give a first date from {START_YEARS[0]} to {START_YEARS[-1]}."


def read_start(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    if not scanner.take(rf"(?:{STARTING})(?! \w+ (?:to|through|thru) | of )"):
        return False
    try:
        parts.starts = _from_now(scanner, now) or _whole_period(scanner, now) or _day(scanner, now)
    except (OverflowError, ValueError):
        raise SidekinError(_OUT_OF_RANGE) from None
    check_starts(parts.starts)
    return bool(parts.starts)


def check_starts(days: list[date]) -> None:
    if any(each.year not in START_YEARS for each in days):
        raise SidekinError(_OUT_OF_RANGE)


def _from_now(scanner: Scanner, now: datetime) -> list[date]:
    if scanner.take("now|this (?:week|month)"):
        return [now.date()]
    if re.match("tonight|this (?:morning|afternoon|evening)", scanner.rest):
        scanner.rest = re.sub("^(?:to|this )", "", scanner.rest)  # The part of the day is left.
        return [now.date()]
    before = scanner.rest
    if scanner.take("in") and (span := read_span(scanner)):
        return [shifted(now, span, 1).date()]
    scanner.rest = before
    return []


def _whole_period(scanner: Scanner, now: datetime) -> list[date]:
    """Its first day, so that none of the days that the repeat names is passed over."""
    today = now.date()
    if match := scanner.take("next (week|month)"):
        unit: Frequency = "weekly" if match[1] == "week" else "monthly"
        return [start_of(period_of(today, unit) + 1, unit)]
    if match := scanner.take(rf"(?:in )?((?:{MONTH})(?: \d{{4}})?)(?![a-z]|\.? \d)"):
        first = read_day(Scanner(f"1 {match[1]}"), today, today.replace(day=1), 1)
        return [max(first or today, today)]
    return []


def _day(scanner: Scanner, now: datetime) -> list[date]:
    """As many words as speak of one day, such as "Monday the 11th"."""
    said = Parts()
    while True:
        before, more = scanner.rest, deepcopy(said)
        scanner.take(r"the(?= \d)")
        is_read = any(reader(scanner, more, now) for reader in DAY_READERS)
        if not is_read or more.repeats or len(more.weekdays) > 1:
            scanner.rest = before
            return days_named(said, now)
        said = more
