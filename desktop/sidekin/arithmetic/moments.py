"""A day or a time, moving it by the calendar and the clock, and writing it out."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

# Spelled out here, because strftime follows whatever locale the window has set.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
# Each unit as a number of one of the four that do not convert into each other.
UNITS = {
    "year": ("months", 12),
    "month": ("months", 1),
    "fortnight": ("days", 14),
    "week": ("days", 7),
    "day": ("days", 1),
    "business day": ("business_days", 1),
    "hour": ("seconds", 3600),
    "minute": ("seconds", 60),
    "second": ("seconds", 1),
}
NO_HOLIDAYS = "Monday to Friday, public holidays not taken out"


@dataclass(frozen=True)
class Moment:
    at: datetime
    has_time: bool = False

    def __str__(self) -> str:
        if not self.has_time:
            return write_day(self.at)
        clock = self.at.time().isoformat("seconds" if self.at.second else "minutes")
        return f"{write_day(self.at)} {clock} {self.at.tzinfo}"


@dataclass(frozen=True)
class Span:
    months: int = 0
    days: int = 0
    business_days: int = 0
    seconds: int = 0


def write_day(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day.day} {MONTHS[day.month - 1]} {day.year}"


def month_after(day: date, step: int) -> tuple[int, int]:
    """The year and the month that many months on."""
    year, month = divmod(day.year * 12 + day.month - 1 + step, 12)
    return year, month + 1


def count(amount: int, unit: str) -> str:
    return f"{amount} {unit}{'' if amount == 1 else 's'}"


def shift(moment: Moment, span: Span, sign: int, notes: list[str]) -> Moment:
    """Days and months keep the time on the clock. Hours are time that really passes."""
    from dateutil.relativedelta import relativedelta

    at = moment.at
    if span.months or span.days or span.business_days:
        at += relativedelta(months=sign * span.months)
        if at.day != moment.at.day:
            notes.append(f"{MONTHS[at.month - 1]} {at.year} has only {at.day} days")
        at += timedelta(days=sign * span.days)
        if span.business_days:
            at = _add_business_days(at, span.business_days, sign)
            notes.append(NO_HOLIDAYS)
        if moment.has_time:
            at = on_the_clock(at, notes)
    if span.seconds:
        before = at
        at = (at.astimezone(UTC) + timedelta(seconds=sign * span.seconds)).astimezone(at.tzinfo)
        if at.utcoffset() != before.utcoffset():
            notes.append("the clocks change in between")
    return Moment(at, moment.has_time or span.seconds != 0)


def on_the_clock(at: datetime, notes: list[str]) -> datetime:
    """A wall-clock time that really occurs, on a night when the clocks change too."""
    real = at.astimezone(UTC).astimezone(at.tzinfo)
    if real.time() != at.time():
        notes.append(f"the clocks skip {at:%H:%M} that day")
    elif at.utcoffset() != at.replace(fold=1).utcoffset():
        notes.append(f"{at:%H:%M} comes twice that day, and this is the first")
    return real


def _add_business_days(at: datetime, days: int, sign: int) -> datetime:
    weeks, rest = divmod(days - 1, 5)
    at += timedelta(weeks=sign * weeks)
    for _ in range(rest + 1):
        at += timedelta(days=sign)
        while at.weekday() > 4:
            at += timedelta(days=sign)
    return at
