"""Which days are meant by "tomorrow", "Friday", "next week" or "the weekend"."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from sidekin.arithmetic.days import read_day
from sidekin.arithmetic.moments import month_after
from sidekin.arithmetic.scanner import Scanner
from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten
from sidekin.schedule.phrases import all_readings

MOST_DAYS = 366

_DAY = timedelta(days=1)
_STRETCH = re.compile(
    r"(?:(?:the )?rest of )?(?:(?:the )?(this|next|last|coming) |the )?(week|weekend|month)"
)
_COMING_DAYS = re.compile(r"(?:the )?(?:next|coming) (\d{1,4}) days")
_AROUND_A_DAY = re.compile(r"^(?:on|for|at) | (?:morning|afternoon|evening|night)$|t\d\d:.*|[?.!]$")
_TODAY = ("", "now", "tonight", "this")


def days_meant(words: str, count: int, today: date) -> list[date]:
    """That many days from the one that is named, unless the words name several themselves."""
    text = _AROUND_A_DAY.sub("", one_line(words[:200]).lower())
    if coming := _COMING_DAYS.fullmatch(text):
        text, count = "", int(coming[1])
    if not 1 <= count <= MOST_DAYS:
        raise SidekinError(f"Give from 1 to {MOST_DAYS} days.")
    if stretch := _STRETCH.fullmatch(text):
        first, last = _stretch(stretch[2], {"next": 1, "last": -1}.get(stretch[1], 0), today)
        count = (last - first).days + 1
    else:
        first = today if text in _TODAY else _day(text, today)
    return [first + number * _DAY for number in range(count)]


def bounds(first: date, last: date, zone: tzinfo | None) -> tuple[datetime, datetime]:
    """From the first day's midnight to the end of the last."""
    return datetime.combine(first, time(), zone), datetime.combine(last + _DAY, time(), zone)


def _day(text: str, today: date) -> date:
    day = read_day(scanner := Scanner(text), today, today, 1)
    if not day or scanner.rest:
        day = None
        with suppress(SidekinError):  # Whatever a reminder would take, such as "the 14th".
            at = all_readings(text, datetime.combine(today, time(5), UTC))[0]
            day = at.date() if isinstance(at, datetime) else None
    if not day or not 1 < day.year < 9998:
        raise SidekinError(
            f"“{shorten(text)}” is not a day that Sidekin can read. "
            "Say it like “tomorrow”, “Friday”, “3 March” or “next week”."
        )
    return day


def _stretch(unit: str, step: int, today: date) -> tuple[date, date]:
    """Of the current one, what is left."""
    if unit == "month":
        year, month = month_after(today, step)
        first, last = (date(year, month, day) for day in (1, monthrange(year, month)[1]))
    else:
        last = today + (6 - today.weekday() + 7 * step) * _DAY
        first = last - (1 if unit == "weekend" else 6) * _DAY
    return first if step else max(first, today), last
