"""The parts of a phrase that make it repeat: every 2 hours, daily, except Sundays, from 9 to 5."""

import re
from datetime import datetime

from sidekin.arithmetic.days import WEEKDAY, read_day
from sidekin.arithmetic.moments import Span
from sidekin.arithmetic.scanner import Scanner
from sidekin.arithmetic.spans import UNIT, read_span, unit_named
from sidekin.core.errors import SidekinError
from sidekin.schedule.when.hours import read_clock
from sidekin.schedule.when.parts import WITHIN_A_DAY, Parts
from sidekin.schedule.when.reading_days import OF_THE_MONTH, read_weekdays
from sidekin.schedule.when.reading_starts import read_start

_ADVERBS = {
    "hourly": ("hour", 1),
    "daily": ("day", 1),
    "nightly": ("day", 1),
    "weekly": ("week", 1),
    "fortnightly": ("week", 2),
    "biweekly": ("week", 2),
    "monthly": ("month", 1),
    "quarterly": ("month", 3),
    "every quarter": ("month", 3),
    "yearly": ("year", 1),
    "annually": ("year", 1),
}
_COUNT = r"(?:(?P<count>\d{1,4})(?P<place>th|nd|rd)? ?|(?P<other>other ))"
_REPEAT_TO_COME = re.compile(rf"\b(?:every|{'|'.join(_ADVERBS)})\b")


def _every(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    if match := scanner.take("|".join(_ADVERBS)):
        parts.periods += ["night"] if match[0] == "nightly" else []
        return _set_unit(parts, *_ADVERBS[match[0]])
    if match := scanner.take(
        r"(once|twice|\d times) (?:an? |per |every )?(hour|day|daily|week|fortnight|month|year)"
    ):
        times = {"once": 1, "twice": 2}.get(match[1]) or int(match[1][0])
        unit = "day" if match[2] == "daily" else match[2]
        _set_unit(parts, unit, 1)
        if unit == "day":
            parts.times_a_day = times
        elif times != 1:
            raise SidekinError("Say when each time is, like “Mondays and Thursdays at 6pm”.")
        return True
    if not scanner.take(r"(?:once )?every(?: single)?(?= .)"):
        return False
    parts.repeats = True
    if scanner.rest.startswith(("night", "weekday", "work", "business")):
        return True  # Not lengths of time here. Other readers take them.
    if match := scanner.take(rf"{_COUNT}(?=(?:morning|afternoon|evening|night)s?\b)"):
        return _set_unit(parts, "day", _count(match))
    if match := scanner.take(rf"{_COUNT}?(?P<unit>{UNIT})(?! of| \d+ min)"):
        return _set_unit(parts, unit_named(match["unit"]), _count(match))
    if span := read_span(scanner):
        if span == Span(months=span.months):
            return _set_unit(parts, "month", span.months)
        return _set_unit(parts, "second", span.seconds if span == Span(seconds=span.seconds) else 0)
    before = scanner.rest
    match = scanner.take(rf"{_COUNT}(?=(?:weekend|{WEEKDAY})s?\b(?! {OF_THE_MONTH}))")
    if match and (match["other"] or match["place"]) and _count(match) > 1:
        parts.may_be_nth = bool(match["place"]) and _count(match) < 5
        return _set_unit(parts, "week", _count(match))
    scanner.rest = before
    return True


def _count(match: re.Match[str]) -> int:
    return 2 if match["other"] else int(match["count"] or 1)


def _set_unit(parts: Parts, unit: str, step: int) -> bool:
    """A smaller unit may go with "every day", as in "every 2 hours every day"."""
    if unit == "hour" and step and step % 24 == 0:
        unit, step = "day", step // 24
    elif unit == "fortnight":
        unit, step = "week", 2 * step
    if unit == "day" and step == 1 and parts.unit in WITHIN_A_DAY:
        return True
    is_within_every_day = (parts.unit, parts.step) == ("day", 1) and unit in WITHIN_A_DAY
    if (parts.unit not in ("", unit) and not is_within_every_day) or 1 < parts.step != step > 1:
        raise SidekinError("That repeats in two ways. Give one of them.")
    parts.repeats, parts.unit, parts.step = True, unit, max(step, parts.step) if step else 0
    return True


def _exceptions(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    if not scanner.take(r"(?:except(?: for)?|but(?: not)?|apart from|excluding)(?: on| at)?"):
        return False
    while True:
        before = scanner.rest
        if parts.except_weekdays:
            scanner.take(r"(?:, )?(?:and|or)|,")
        found = ([5, 6], True) if scanner.take("(?:the )?weekend") else read_weekdays(scanner)
        if found is None:
            scanner.rest = before
            return bool(parts.except_weekdays)
        parts.except_weekdays += found[0]


def _hours(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    match = scanner.take(
        r"(?:from|between) (?P<first>[\d:. ]+(?:[ap]m)?|noon) ?(?:to|and|until|till|-) ?"
        r"(?P<last>[\d:.]+(?: ?[ap]m)?|noon|midnight)"
    )
    if not match or parts.hours:
        return False
    first, last = (read_clock(Scanner(match[name].strip())) for name in ("first", "last"))
    parts.hours = (first, last) if first and last else None
    return parts.hours is not None


def _minute(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    match = scanner.take(
        r"on the hour|(?:minute |:)(?P<digits>[0-5]?\d)|(?:(?:a )?(?P<part>quarter|half)"
        r"|(?P<count>[1-5]?\d)(?: min(?:ute)?s?)?) past(?: the hour|(?! \d| noon| mid))"
    )
    if not match or parts.minute is not None:
        return False
    named = {"quarter": 15, "half": 30}.get(match["part"], 0)
    parts.minute = int(match["digits"] or match["count"] or named)
    return True


def _start(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    if parts.starts or not (parts.repeats or _REPEAT_TO_COME.search(scanner.rest)):
        return False
    return read_start(scanner, parts, now)


def _bounds(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    """Known so that they are refused, and never left out of a phrase found in a sentence."""
    if not parts.repeats:
        return False
    if scanner.take(r"for(?: the next)?"):
        is_bound = read_span(scanner) is not None
    elif scanner.take(r"until|till|starting(?: from| on)?|beginning|from(?! \w+ (?:to|through) )"):
        is_bound = bool(read_day(scanner, now.date(), now.date(), 1) or read_clock(scanner))
    else:
        return False
    if is_bound:
        raise SidekinError(
            "A repeat can start on one day, like “starting Monday”, but has no end date. Leave "
            "that part out, and delete the repeat when it is no longer needed."
        )
    return False


REPEAT_READERS = (_every, _exceptions, _hours, _minute, _start, _bounds)
