"""When an event begins and ends, from words such as "Friday from 2 to 4" or "an hour later"."""

import re
from datetime import UTC, datetime, time, timedelta

from sidekin.arithmetic.days import MONTH
from sidekin.arithmetic.moments import Span
from sidekin.arithmetic.scanner import Scanner
from sidekin.arithmetic.spans import read_span
from sidekin.connectors.calendars.calendars import YEARS
from sidekin.connectors.calendars.event import Times
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.schedule.phrases import all_readings
from sidekin.schedule.recurrence import at_wall_clock
from sidekin.schedule.when.hours import DAY, HOUR, Clock
from sidekin.schedule.when.once import moments, passed, shifted
from sidekin.schedule.when.parts import Parts
from sidekin.schedule.when.reading import read_parts
from sidekin.schedule.when.spelling import ISO, LONGEST_PHRASE, plain_words

USUAL_LENGTH = Span(seconds=3600)
LONGEST = timedelta(days=366)

_SAY_WHEN = "Say when, like “Friday at 12” or “3 March”."
_SHIFT = re.compile(
    r"(?:(?:back|forward) )?(?:by )?(.+?)(?: (later|after)| (earlier|sooner|before))?"
)
_FROM_TO = re.compile(r"(?:from )?(.+?) (?:to|until|till|through) (.+)")
_DATE, _TO = r"(\d\d?(?:st|nd|rd|th)?)", r" ?(?:-|–|to) ?"
_PLAINER = (
    (r"^to |,? ?(?:at )?(?:the )?same time\b", ""),
    (r"^the (?:next|following) day$", "1 day later"),
    # These dashes would be taken for a range of hours, and for an offset from UTC.
    (rf"^(?:from )?{_DATE}{_TO}{_DATE} ((?:{MONTH})(?: \d{{4}})?)$", r"\1 \3 to \2 \3"),
    (rf"^(?:from )?({MONTH}) {_DATE}{_TO}{_DATE}$", r"\1 \2 to \1 \3"),
    (r"^(\d{4}-\d\d-\d\d) (\d\d:\d\d) ?- ?(\d\d:\d\d)$", r"\1 from \2 to \3"),
)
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
    text = plain_words(words)
    for pattern, replacement in _PLAINER:
        text = re.sub(pattern, replacement, text).strip()
    try:
        readings = _from_to(text, now, length, old) or _readings(text, now, length, old)
    except (OverflowError, ValueError):
        readings = []
    if not readings or any(each.end.year not in YEARS for each in readings):
        raise SidekinError(f"Give a time before the year {YEARS[-1]}.")
    if not all(timedelta() <= each.end - each.start <= LONGEST for each in readings):
        raise SidekinError("An event can last up to a year.")
    return tuple(readings)


def _from_to(text: str, now: datetime, length: str, old: Times | None) -> list[Times]:
    """A start and an end. If the first is where it is now, the second may be its new start."""
    if not (match := _FROM_TO.fullmatch(text)):
        return []
    starts = _if_readable(match[1], now, "", old)
    spans = _if_readable(text, now, length, old) or [
        Times(first.start, last.end if last.all_day else last.start, last.all_day)
        for first in starts
        for last in _if_readable(match[2], first.start, "", None)[:1]
        if first.all_day == last.all_day
    ]
    moves = _if_readable(match[2], now, length, old) if old in starts else []
    return [each for each in (*moves, *spans) if each != old]


def _if_readable(text: str, now: datetime, length: str, old: Times | None) -> list[Times]:
    try:
        return _readings(text, now, length, old)
    except SidekinError:
        return []


def _readings(text: str, now: datetime, length: str, old: Times | None) -> list[Times]:
    if match := _LENGTH.search(text):
        text, length = text[: match.start()], match[1]
    text, is_all_day = _ALL_DAY.subn("", text)
    length, is_day_long = _ALL_DAY.subn("", length.strip().lower())
    span = _span(length) if length else None
    if old and (shifts := _shifts(text, now, span, old)):
        return shifts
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


def _shifts(text: str, now: datetime, span: Span | None, old: Times) -> list[Times]:
    """People mean either way by "back an hour", so a length with no direction has two readings."""
    if not (match := _SHIFT.fullmatch(text)):
        return []
    length, later, earlier = match.groups()
    if not (later or earlier or (read_span(scanner := Scanner(length)) and not scanner.rest)):
        return []
    step, signs = _span(length), [1] if later else [-1] if earlier else [1, -1]
    starts = [shifted(old.start, step, sign) for sign in signs]
    coming = [at for at in starts if at >= now or (old.all_day and at.date() == now.date())]
    if not coming:
        raise passed(starts[0], now)
    return [_lasting(at, span, old, all_day=old.all_day and not step.seconds) for at in coming]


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
    return Times(start, shifted(start, span, 1), all_day)


def _span(words: str) -> Span:
    """A bare number is minutes."""
    text = re.sub(r"^half an hour$", "30", words.strip())
    scanner = Scanner(f"{text} minutes" if text.isdecimal() else text)
    if not (span := read_span(scanner)) or scanner.rest:
        raise SidekinError(f"“{shorten(words)}” is not a length like “90 minutes” or “3 days”.")
    return span
