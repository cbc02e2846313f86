"""The ways in which a day is written: 2027-03-01, 1 March, next Friday, end of the month."""

import calendar
import re
from contextlib import suppress
from datetime import date, timedelta

from sidekin.arithmetic.moments import MONTHS, WEEKDAYS, write_day
from sidekin.arithmetic.scanner import Scanner
from sidekin.core.errors import SidekinError

MONTH = "|".join([*(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS), "sept"]).lower()
WEEKDAY = "|".join([*(f"{name[:3]}(?:{name[3:]})?" for name in WEEKDAYS), "tues|thurs?"]).lower()

_NEARBY = {"today": 0, "tomorrow": 1, "yesterday": -1}
_STEPS = {"next": 1, "last": -1}
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?![\d:]| ?[ap]m)"
_YEAR = r"(?:,?[ -](?P<year>\d{4})(?!\d|[-/]\d| (?:day|week|hour|min|sec|business|working)))?"


def read_day(scanner: Scanner, today: date, near: date, lean: int) -> date | None:
    """A day with no year is the first on or after `near` if `lean` is 1, the last on or before it
    if -1, and the one in its year if 0."""
    if match := scanner.take(r"(?:the )?day (after tomorrow|before yesterday)"):
        return today + timedelta(days=2 if match[1] == "after tomorrow" else -2)
    if match := scanner.take("|".join(_NEARBY)):
        return today + timedelta(days=_NEARBY[match[0]])
    if match := scanner.take(rf"(?:(next|last|this) )?({WEEKDAY})\b[.,]?"):
        weekday = _position(match[2], WEEKDAYS)
        if not match[1] and (day := _written_day(scanner, near, lean)):
            if day.weekday() != weekday:
                raise SidekinError(f"That date is {write_day(day)}, not a {WEEKDAYS[weekday]}.")
            return day
        if match[1]:
            near, lean = today + timedelta(days=_STEPS.get(match[1], 0)), _STEPS.get(match[1], 1)
        step = lean or 1
        return near + timedelta(days=step * (step * (weekday - near.weekday()) % 7))
    return _relative_day(scanner, today) or _written_day(scanner, near, lean)


def _relative_day(scanner: Scanner, today: date) -> date | None:
    from dateutil.relativedelta import relativedelta

    edge = r"(?:the )?(?P<edge>start|beginning|first day|end|last day) of (?:the )?"
    if match := scanner.take(rf"{edge}(?P<month>{MONTH}){_YEAR}"):
        year, month = int(match["year"] or today.year), _position(match["month"], MONTHS) + 1
    elif match := scanner.take(rf"{edge}(?:(?P<step>next|last|this) )?(?P<unit>month|year)"):
        step = _STEPS.get(match["step"], 0)
        if match["unit"] == "year":
            year, month = today.year + step, 12 if match["edge"] in ("end", "last day") else 1
        else:
            year, month = (today + relativedelta(months=step)).timetuple()[:2]
    elif match := scanner.take(r"(next|last) (week|month|year)"):
        one = {"week": relativedelta(weeks=1), "month": relativedelta(months=1)}
        return today + one.get(match[2], relativedelta(years=1)) * _STEPS[match[1]]
    else:
        return None
    is_end = match["edge"] in ("end", "last day")
    return date(year, month, calendar.monthrange(year, month)[1] if is_end else 1)


def _written_day(scanner: Scanner, near: date, lean: int) -> date | None:
    if match := scanner.take(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:t(?=\d\d:))?"):
        return _real_day(match[0], int(match[1]), int(match[3]), int(match[4]))
    if match := scanner.take(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)"):
        return _day_or_month_first(match)
    match = scanner.take(rf"(?:the )?{_DAY}(?: of |\.? |-|)(?P<month>{MONTH})\.?{_YEAR}")
    match = match or scanner.take(rf"(?P<month>{MONTH})\.? {_DAY}{_YEAR}")
    if not match:
        return None
    month, day = _position(match["month"], MONTHS) + 1, int(match["day"])
    if match["year"] or not lean:
        return _real_day(match[0], int(match["year"] or near.year), month, day)
    for year in range(near.year, near.year + 9 * lean, lean):  # 29 February can be 8 years away.
        with suppress(ValueError):
            if (date(year, month, day) - near).days * lean >= 0:
                return date(year, month, day)
    raise SidekinError(f"There is no such date as {match[0]}.")


def _day_or_month_first(match: re.Match[str]) -> date:
    first, second, year = int(match[1]), int(match[3]), int(match[4])
    if len(match[4]) == 2:
        raise SidekinError(f"{match[0]} is ambiguous. Write year-month-day, like 2027-03-25.")
    if first != second and 0 < first <= 12 and 0 < second <= 12:
        raise SidekinError(
            f"{match[0]} is ambiguous. Write {year}-{second:02}-{first:02} for {first} "
            f"{MONTHS[second - 1]}, or {year}-{first:02}-{second:02} for {second} "
            f"{MONTHS[first - 1]}."
        )
    return _real_day(match[0], year, min(first, second), max(first, second))


def _real_day(written: str, year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except ValueError:
        is_numeric = not re.search("[a-z]", written)
        advice = " If it is a sum, put spaces around the signs." if is_numeric else ""
        raise SidekinError(f"There is no such date as {written}.{advice}") from None


def _position(word: str, names: tuple[str, ...]) -> int:
    return [name[:3].lower() for name in names].index(word[:3])
