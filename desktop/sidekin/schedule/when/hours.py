"""Times of day as they are spoken, and which half of the day a bare hour means.

A time is counted in minutes from the start of the day that was named, so the small hours of
"Friday night" are over 24 hours.
"""

from dataclasses import dataclass, replace

from sidekin.arithmetic.clocks import read_time
from sidekin.arithmetic.days import MONTH
from sidekin.arithmetic.scanner import Scanner
from sidekin.arithmetic.spans import UNIT
from sidekin.core.errors import SidekinError

HOUR, HALF_DAY, DAY = 60, 12 * 60, 24 * 60

_NOT_A_COUNT = rf"(?![\d/]|[.:]\d|st|nd|rd|th\b| ?(?:{UNIT}|times)\b|[ .-]*(?:of )?(?:{MONTH})\b)"


@dataclass(frozen=True)
class Period:
    """A part of the day, in hours."""

    usual: int
    start: int
    end: int


PERIODS = {
    "morning": Period(9, 0, 12),
    "lunchtime": Period(12, 11, 15),
    "afternoon": Period(15, 12, 19),
    "evening": Period(18, 16, 25),
    "night": Period(20, 17, 30),
}


@dataclass(frozen=True)
class Clock:
    minutes: int
    is_exact: bool = True
    """False if it may as well be twelve hours later."""
    shift: int = 0
    """The -15 of "quarter to"."""
    has_minutes: bool = False

    def both(self) -> list[int]:
        halves = (0,) if self.is_exact else (0, HALF_DAY)
        return [self.minutes + half + self.shift for half in halves]

    def nearest(self, minutes: int) -> "Clock":
        """In the half of the day that is closer to that time. Only night leads to night."""
        readings = self.both()
        if minutes >= 22 * HOUR:
            readings += [each + DAY for each in readings if each < 3 * HOUR]
        if minutes >= 7 * HOUR:
            readings = [each for each in readings if each >= 6 * HOUR]
        if self.is_exact or not readings:
            return self
        return Clock(min(readings, key=lambda each: abs(each - minutes)))

    def within(self, period: str) -> list[int]:
        start, end = PERIODS[period].start * HOUR, PERIODS[period].end * HOUR
        readings = [*self.both(), *(each + DAY for each in self.both())]
        if found := [each for each in readings if start <= each < end]:
            return found[:1]
        raise SidekinError(f"That time is not in the {period}. Say which one you mean.")

    def likely(self) -> list[int]:
        """On a day that was named. Only from six to eight are both halves of the day usual."""
        hour = self.minutes // HOUR
        if self.is_exact or 6 <= hour <= 8:
            return self.both()
        return self.both()[:1] if hour > 8 else self.both()[1:]


def read_clock(scanner: Scanner) -> Clock | None:
    before = scanner.rest
    match = scanner.take(
        r"(?:(?:a )?(?P<part>quarter|half)|(?P<minutes>[1-5]?\d)(?: min(?:ute)?s?)?)"
        r"[ -](?P<way>past|to)|(?P<half>half)(?= \d)"
    )
    if match and (hour := _read_hour(scanner)) and not hour.has_minutes:
        shift = int(match["minutes"] or (15 if match["part"] == "quarter" else 30))
        # "9 to 5" is a working day, and not 04:51.
        if match["way"] != "to" or shift % 5 == 0 or "min" in match[0]:
            return replace(hour, shift=-shift if match["way"] == "to" else shift)
    scanner.rest = before
    return _read_hour(scanner)


def _read_hour(scanner: Scanner) -> Clock | None:
    if match := scanner.take(r"(?:12(?::00)? ?)?(noon|midday|midnight)"):
        return Clock(DAY if match[1] == "midnight" else HALF_DAY)
    match = scanner.take(
        r"(?P<hour>\d\d?)(?:(?:[:.h ]|(?<=[01]\d)(?=\d\d(?: ?[ap]m)?\b)|(?=\d\d ?[ap]m))"
        rf"(?P<minute>\d\d)(?::\d\d)?)?{_NOT_A_COUNT}(?: ?o['’ ]?clock)?(?: ?(?P<half>[ap]m))?"
    )
    if not match:
        return None
    written = f"{match['hour']}:{match['minute'] or '00'}{match['half'] or ''}"
    if written in ("24:00", "0:00", "00:00"):
        return Clock(DAY if written == "24:00" else 0)
    if int(match["hour"]) > 12:
        written = written.removesuffix("pm")  # "17:30 pm" says the same thing twice.
    clock = read_time(Scanner(written))
    assert clock is not None
    is_exact = bool(match["half"]) or match["hour"].startswith("0") or clock.hour > 12
    minutes = (clock.hour if is_exact else clock.hour % 12) * HOUR + clock.minute
    return Clock(minutes, is_exact, has_minutes=bool(match["minute"]))
