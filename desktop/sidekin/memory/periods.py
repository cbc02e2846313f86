"""The stretches of time that a text names, such as "3 May 2023", "in June" or "last week"."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from sidekin.arithmetic.moments import month_after

_MONTHS = "january february march april may june july august september october november december"
_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), 1)}
_MONTH = "|".join([*_MONTHS.split(), "sept", *_NUMBERS])
_DAY = r"(\d\d?)(?:st|nd|rd|th)?\b"
_NAMED = re.compile(
    rf"\b(?:(in|of|during|since|last|this|early|late|mid)[ -])?(?:{_DAY} (?:of )?)?({_MONTH})\b"
    rf"\.?(?: {_DAY})?(?:,? ?((?:19|20)\d\d)\b(?![-/]\d))?"
    r"|\b((?:19|20)\d\d)(?:[-/](\d\d?)[-/](\d\d?))?\b"
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = {"a": 1, "one": 1, "two": 2, "couple of": 2, "three": 3, "few": 3, "four": 4, "five": 5}
_DAYS = {"day": 1, "week": 7, "weekend": 7, "month": 30, "year": 365}
_SHIFTS = {"yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_RELATIVE = re.compile(
    rf"\b(?:({'|'.join(_SHIFTS)})|(last|this|next) ({'|'.join([*_DAYS, *_WEEKDAYS])})"
    rf"|(\d\d?|{'|'.join(_COUNTS)}) ({'|'.join(_DAYS)})s? ago)\b"
)


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    def days_from(self, other: "Period") -> int:
        """Zero if they overlap."""
        return max((self.first - other.last).days, (other.first - self.last).days, 0)

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


def named_periods(text: str, today: date) -> list[Period]:
    """A date with no year is the latest such date that has come."""
    periods = []
    for found in _NAMED.finditer(text.lower()):
        lead, day_before, name, day_after, year, *figures = found.groups()
        day = day_before or day_after
        with suppress(ValueError):
            if not name:
                periods.append(_period(*(int(each) for each in figures if each)))
            elif year:
                periods.append(_period(int(year), _NUMBERS[name[:3]], int(day or 0)))
            elif day or lead:  # By itself, "may" or "march" is no month.
                month, number = _NUMBERS[name[:3]], int(day or 0)
                is_to_come = (month, number) > (today.month, today.day)
                periods.append(_period(today.year - is_to_come, month, number))
    return periods


def without_dates(text: str) -> str:
    def blank(found: re.Match[str]) -> str:
        return " " if named_periods(found[0], date(2000, 12, 31)) else found[0]

    return _RELATIVE.sub(" ", _NAMED.sub(blank, text.lower()))


def relative_periods(text: str, today: date) -> list[Period]:
    """For a text that was written on that day."""
    periods = []
    for word, which, unit, count, counted in _RELATIVE.findall(text.lower()):
        with suppress(ValueError, OverflowError):
            if word:
                periods.append(_around(today + timedelta(_SHIFTS[word]), 0))
            elif count:
                days = _DAYS[counted] * (_COUNTS.get(count) or int(count))
                periods.append(_around(today - timedelta(days), _DAYS[counted] // 2))
            else:
                periods.append(_stepped(today, ("last", "this", "next").index(which) - 1, unit))
    return periods


def _stepped(today: date, step: int, unit: str) -> Period:
    monday = today - timedelta(today.weekday()) + timedelta(weeks=step)
    match unit:
        case "year":
            return _period(today.year + step)
        case "month":
            return _period(*month_after(today, step))
        case "weekend":
            return Period(monday + timedelta(5), monday + timedelta(6))
        case "week" | "day":
            return Period(monday, monday + timedelta(6))
    ahead = (_WEEKDAYS.index(unit) - today.weekday()) % 7
    return _around(today + timedelta(ahead - 7 * (step < 0)), 0)


def _around(day: date, days: int) -> Period:
    return Period(day - timedelta(days), day + timedelta(days))


def _period(year: int, month: int = 0, day: int = 0) -> Period:
    if day:
        return _around(date(year, month, day), 0)
    if month:
        return Period(date(year, month, 1), date(year, month, monthrange(year, month)[1]))
    return Period(date(year, 1, 1), date(year, 12, 31))
