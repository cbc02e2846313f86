"""When an event begins and ends, from words such as "Friday from 2 to 4" or "an hour later"."""

import re
from datetime import UTC, datetime, time, timedelta

from sidekin.arithmetic.moments import Moment, Span, shift
from sidekin.arithmetic.scanner import Scanner
from sidekin.arithmetic.spans import read_span
from sidekin.connectors.calendars.calendars import YEARS
from sidekin.connectors.calendars.event import Times
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.schedule.recurrence import at_wall_clock
from sidekin.schedule.when.hours import DAY, HOUR, Clock
from sidekin.schedule.when.once import moments, passed
from sidekin.schedule.when.parts import Parts
from sidekin.schedule.when.reading import read_parts
from sidekin.schedule.when.spelling import ISO, LONGEST_PHRASE, plain_words
from sidekin.tools.times import all_readings

USUAL_LENGTH = Span(seconds=3600)
LONGEST = timedelta(days=366)

_SAY_WHEN = "Say when, like “Friday at 12” or “3 March”."
_SHIFT = re.compile(r"(?:by )?(.+) (later|earlier|sooner)")
_LENGTH = re.compile(r",? for (.+)")
_ALL_DAY = re.compile(r",? ?\ball[ -]day\b")
_RANGE = re.compile(r"[\dm] ?(?:-|–|to|until|till) ?\d")


def event_times(
    words: str, now: datetime, length: str = "", old: Times | None = None
) -> tuple[Times, ...]:
    """Each reading. What the words leave unsaid stays as in `old`, or else it lasts all day."""
    if max(len(words), len(length)) > LONGEST_PHRASE:
        raise SidekinError(f"Say when in under {LONGEST_PHRASE} characters.")
    if not any(map(str.isalnum, words)):
        raise SidekinError(_SAY_WHEN)
    try:
        readings = _readings(plain_words(words), now, length, old)
    except (OverflowError, ValueError):
        readings = []
    if not readings or any(each.end.year not in YEARS for each in readings):
        raise SidekinError(f"Give a time before the year {YEARS[-1]}.")
    if not all(timedelta() <= each.end - each.start <= LONGEST for each in readings):
        raise SidekinError("An event can last up to a year.")
    return tuple(readings)


def _readings(text: str, now: datetime, length: str, old: Times | None) -> list[Times]:
    if match := _LENGTH.search(text):
        text, length = text[: match.start()], match[1]
    text, is_all_day = _ALL_DAY.subn("", text)
    length, is_day_long = _ALL_DAY.subn("", length.strip().lower())
    span = _span(length) if length else None
    if old and (match := _SHIFT.fullmatch(text)):
        start = _shifted(old.start, step := _span(match[1]), 1 if match[2] == "later" else -1)
        if start < now and not (old.all_day and start.date() == now.date()):
            raise passed(start, now)
        return [_lasting(start, span, old, all_day=old.all_day and not step.seconds)]
    if ISO.fullmatch(text):
        starts = [each for each in all_readings(text, now) if isinstance(each, datetime)]
        return [_lasting(each, span, old, all_day=False) for each in starts]

    parts = read_parts(text, now) if text.strip() or not old else Parts()
    if parts.repeats:
        raise SidekinError("Give one day and time. A series is made in the calendar's own app.")
    if parts.refusal:
        raise SidekinError(parts.refusal)
    until = _take_end(parts, text)
    names_a_day = parts.days or parts.dates or parts.weekdays or parts.which_week or parts.span
    if old and not names_a_day:
        parts.days = [[old.start.date()]]
    elif old and parts.which_week.endswith("week") and not parts.weekdays:
        parts.weekdays = [old.start.weekday()]
    if parts.clocks or parts.periods or (parts.span and parts.span.seconds):
        starts = [each.replace(second=0, microsecond=0) for each in moments(parts, now)[0]]
        if until:
            return [Times(each, _next(until, each)) for each in starts]
        return [_lasting(each, span, old, all_day=False) for each in starts]

    if not (names_a_day or is_all_day):
        raise SidekinError(_SAY_WHEN)
    if span and span.seconds and (not old or old.all_day):
        raise SidekinError("Say at what time it begins.")
    all_day = bool(is_all_day or is_day_long or not old or old.all_day)
    clock = old.start.time() if old and not all_day else time()
    parts.clocks = [Clock(DAY - 1)]  # So that today has not passed.
    days = [each.date() for each in moments(parts, now)[0]]
    starts = [at_wall_clock(day, clock, now.tzinfo or UTC) for day in days]
    return [_lasting(each, span, old, all_day=all_day) for each in starts]


def _take_end(parts: Parts, text: str) -> Clock | None:
    """Of "from 2 to 4pm" the start is left in `parts`."""
    is_range = len(parts.clocks) == 2 and _RANGE.search(text)
    if not (hours := tuple(parts.clocks) if is_range else parts.hours):
        return None
    first, last = hours
    if last.is_exact and (before := [each for each in first.both() if each < last.minutes]):
        first = Clock(before[-1])
    parts.clocks, parts.hours = [first], None
    return last


def _next(clock: Clock, after: datetime) -> datetime:
    begun = after.hour * HOUR + after.minute
    return after + timedelta(minutes=min((each - begun) % DAY or DAY for each in clock.both()))


def _lasting(start: datetime, span: Span | None, old: Times | None, *, all_day: bool) -> Times:
    if not span and old and old.all_day == all_day:
        seconds = int(old.end.timestamp() - old.start.timestamp())
        span = (
            Span(days=(old.end.date() - old.start.date()).days)
            if all_day
            else Span(seconds=seconds)
        )
    span = span or (Span(days=1) if all_day else USUAL_LENGTH)
    return Times(start, _shifted(start, span, 1), all_day)


def _shifted(at: datetime, span: Span, sign: int) -> datetime:
    return shift(Moment(at, has_time=True), span, sign, []).at


def _span(words: str) -> Span:
    """A bare number is minutes."""
    text = re.sub(r"^half an hour$", "30", words.strip())
    scanner = Scanner(f"{text} minutes" if text.isdecimal() else text)
    if not (span := read_span(scanner)) or scanner.rest:
        raise SidekinError(f"“{shorten(words)}” is not a length like “90 minutes” or “3 days”.")
    return span
