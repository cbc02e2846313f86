"""Days and runs of days in words. A log's dates are of what has happened, so they look back."""

import re
from datetime import date, timedelta

from sidekin.arithmetic.days import MONTH, WEEKDAY, read_day
from sidekin.arithmetic.moments import MONTHS
from sidekin.arithmetic.scanner import Scanner

_STEPS = {"this": 0, "last": -1, "next": 1}


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def day_for(scanner: Scanner, today: date, *, back: bool) -> date | None:
    if not back:
        return read_day(scanner, today, today, 0)
    if scanner.take(rf"this(?= (?:{WEEKDAY})\b)"):
        return read_day(scanner, today, monday_of(today), 1)
    edge = re.match(rf"[a-z ]+ of (?:the )?({MONTH})\b(?!,?[ -]\d{{4}})", scanner.rest)
    if edge and _month_number(edge[1]) > today.month:
        today = date(today.year - 1, 12, 31)
    return read_day(scanner, today, today, -1)


def period_for(words: str, today: date, *, back: bool) -> tuple[date, date] | None:
    """The first and last day of "last week", "this year" or "March 2027"."""
    from dateutil.relativedelta import relativedelta

    words = words.lower().removeprefix("in ")
    if found := re.fullmatch(r"(this|last|next) (week|month|year)", words):
        start, length = {
            "week": (monday_of(today), relativedelta(weeks=1)),
            "month": (today.replace(day=1), relativedelta(months=1)),
            "year": (today.replace(month=1, day=1), relativedelta(years=1)),
        }[found[2]]
        first = start + length * _STEPS[found[1]]
    elif found := re.fullmatch(rf"(?:(this|last|next) )?({MONTH})\.?(?:,? ([12]\d{{3}}))?", words):
        step, month, length = found[1], _month_number(found[2]), relativedelta(months=1)
        if step == "last":
            year = today.year - (month >= today.month)
        elif step == "next":
            year = today.year + (month <= today.month)
        else:
            year = today.year - (back and not step and month > today.month)
        first = date(int(found[3] or year), month, 1)
    else:
        return None
    return first, first + length - timedelta(days=1)


def _month_number(word: str) -> int:
    return [name[:3].lower() for name in MONTHS].index(word[:3]) + 1
