"""The parts of a phrase that name days: tomorrow, Mondays, the 15th, 03/04, 3 March."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from sidekin.arithmetic.days import MONTH, WEEKDAY, read_day
from sidekin.arithmetic.moments import WEEKDAYS, month_after
from sidekin.arithmetic.scanner import Scanner
from sidekin.core.errors import SidekinError
from sidekin.schedule.when.parts import LAST, LAST_WEEKDAY, Parts

NEW_DAY_HOUR = 4
"""Until then, someone who has not slept may call today "tomorrow"."""

_PLACE = r"\d\d?(?:st|nd|rd|th)"
OF_THE_MONTH = r"(?:of|in)(?: (?:the|every|a) month|(?= every (?:other|\d+\w*) month))"


def read_weekdays(scanner: Scanner) -> tuple[list[int], bool] | None:
    """Their numbers, and whether the words themselves mean every week."""
    if match := scanner.take(r"(?:week|work(?:ing)? ?|business )day(s)?"):
        return [*range(5)], bool(match[1])
    if scanner.take(r"weekends"):
        return [5, 6], True
    if match := scanner.take(rf"(?:from )?({WEEKDAY})s? ?(?:-|to|through|thru) ?({WEEKDAY})s?"):
        first, last = _weekday(match[1]), _weekday(match[2])
        return [(first + step) % 7 for step in range((last - first) % 7 + 1)], True
    if match := scanner.take(rf"({WEEKDAY})(s)?\b[./]?"):
        return [_weekday(match[1])], bool(match[2]) and match[1].endswith("day")
    return None


def _weekday(word: str) -> int:
    return [name[:3].lower() for name in WEEKDAYS].index(word[:3])


def _weekdays(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    if match := scanner.take(r"(this|next) week"):
        parts.which_week = match[0]
        return True
    which = scanner.take(r"(?:this )?(?:up)?coming|this|next")
    if scanner.take(r"(?:over the )?weekend"):
        parts.weekdays += [5, 6] if parts.repeats else [6 if now.weekday() == 6 else 5]
        parts.which_week = "next" if which and which[0] == "next" else "this"
    elif not which and scanner.take(r"(?:the )?end of (?:the |this )?week"):
        parts.weekdays.append(4)
        parts.which_week = "this"
    elif not which and scanner.take(r"end of next week"):
        parts.weekdays.append(4)
        parts.which_week = "next week"
    elif found := read_weekdays(scanner):
        parts.weekdays += found[0]
        parts.repeats |= found[1]
        if which:
            parts.which_week = "coming" if "coming" in which[0] else which[0]
    else:
        return False
    return True


def _days_of_the_month(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    ending = f"(?: {OF_THE_MONTH})" + "?" * (parts.unit == "month")
    if match := scanner.take(rf"([1-5](?:st|nd|rd|th)|last) ({WEEKDAY}){ending}"):
        parts.nth = LAST if match[1] == "last" else int(match[1][0])
        parts.weekdays.append(_weekday(match[2]))
    elif scanner.take(rf"last (?:week|work(?:ing)? ?|business )day {OF_THE_MONTH}"):
        parts.dates.append(LAST_WEEKDAY)
    elif scanner.take(rf"last(?: day)? {OF_THE_MONTH}|end of every month"):
        parts.dates.append(LAST)
    elif scanner.take(r"(?:start|beginning) of every month"):
        parts.dates.append(1)
    elif scanner.take(r"last day(?! of)"):
        parts.dates.append(LAST)
        return True
    elif match := scanner.take(
        rf"(?:(?P<place>{_PLACE})(?: day)?|day (?P<number>\d\d?)(?![:\d]| ?[ap]m))"
        rf"(?: (?P<always>{OF_THE_MONTH})| (?:of )?(?P<which>this|next) month)?"
        rf"(?! (?:of )?(?:{MONTH}|{WEEKDAY})\b| thing| day)"
    ):
        day = int(match["number"] or match["place"][:-2])
        if not 1 <= day <= 31:
            raise SidekinError(f"No month has a day {day}.")
        if match["which"]:
            year, month = month_after(now, 0 if match["which"] == "this" else 1)
            parts.days.append(_real_days(match[0], [(year, month, day)]))
            return True
        parts.dates.append(day)
        if not match["always"]:
            return True
    else:
        return False
    parts.repeats, parts.unit = True, parts.unit or "month"
    return True


def _date_in_numbers(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    """Day first or month first: whichever are real dates."""
    if match := scanner.take(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:t(?=\d\d:))?"):
        parts.days.append(_real_days(match[0], [(int(match[1]), int(match[3]), int(match[4]))]))
        parts.names_a_month = True
        return True
    match = scanner.take(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)|(\d\d?)/(\d\d?)(?!/)")
    if not match:
        return False
    first, second = int(match[1] or match[5]), int(match[3] or match[6])
    readings = []
    for month, day in dict.fromkeys([(second, first), (first, second)]):
        year = now.year + ((month, day) < (now.month, now.day))
        if match[4]:
            year = int(match[4]) + (2000 if len(match[4]) == 2 else 0)
        readings.append((year, month, day))
    parts.days.append(_real_days(match[0], readings))
    parts.names_a_month = True
    return True


def _real_days(written: str, readings: list[tuple[int, int, int]]) -> list[date]:
    days = []
    for reading in readings:
        with suppress(ValueError):
            days.append(date(*reading))
    if not days:
        raise SidekinError(f"There is no such date as {written}.")
    return days


def _date(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    today = now.date()
    if re.match(rf"(?:{WEEKDAY})\b", scanner.rest):
        return False
    scanner.take(r"later(?= today)")
    is_tomorrow = re.match(r"(?:(?:the )?day after )?tomorrow", scanner.rest)
    scanner.rest = re.sub(r"^(?:the )?1(?:th|st) day of", "start of", scanner.rest)
    before = scanner.rest
    if (day := read_day(scanner, today, today, 1)) is None:
        return False
    parts.names_a_month |= bool(re.search(rf"(?:{MONTH})\b", before.removesuffix(scanner.rest)))
    is_unsure = is_tomorrow and now.hour < NEW_DAY_HOUR
    parts.days.append([day - timedelta(days=1), day] if is_unsure else [day])
    return True


DAY_READERS = (_days_of_the_month, _weekdays, _date_in_numbers, _date)
