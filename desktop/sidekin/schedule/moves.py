"""A new time for a reminder or a job. What the words leave unsaid stays as it was."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time

from sidekin.arithmetic.scanner import Scanner
from sidekin.arithmetic.spans import read_span
from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import INTERVAL_UNITS, Timing
from sidekin.schedule.describing import MOST_TIMES_LISTED
from sidekin.schedule.periods import period_of, start_of
from sidekin.schedule.phrases import all_readings, the_one
from sidekin.schedule.recurrence import first_day, next_after, unbounded, usual_clocks, usual_day
from sidekin.schedule.when.hours import DAY, HOUR, Clock
from sidekin.schedule.when.once import moments, passed, shifted
from sidekin.schedule.when.parts import WITHIN_A_DAY, Parts
from sidekin.schedule.when.reading import read_parts
from sidekin.schedule.when.reading_starts import STARTING
from sidekin.schedule.when.repeats import timings
from sidekin.schedule.when.spelling import LONGEST_PHRASE, plain_words

_SHIFT = re.compile(
    r"(?P<lead>(?:(?:back|forward|later|earlier) )?(?:by )?(?:another )?)(?P<length>.+?)"
    r"(?P<way> later| earlier| sooner)?"
)
_SAME_TIME = re.compile(r"^(?:to|until|till) |,? ?(?:at )?(?:the )?same time\b")


def moved_repeat(words: str, now: datetime, old: Timing) -> Timing | None:
    """A bare "7" keeps the days and the nearer half, and "Fridays" the time and the interval.

    None where the words take nothing from `old`.
    """
    clocks = usual_clocks(replace(old, conditions=()))
    if len(clocks) > MOST_TIMES_LISTED or len(words) > LONGEST_PHRASE:
        return None
    text = _SAME_TIME.sub("", plain_words(words))
    times = [each.hour * HOUR + each.minute for each in clocks]
    try:
        parts = read_parts(f"every {text}" if re.match(STARTING, text) else text, now)
    except (SidekinError, OverflowError, ValueError):
        return None
    if parts.refusal or parts.unit in WITHIN_A_DAY:
        return None
    if parts.clocks and replace(parts, has_loose_number=False) == Parts(parts.clocks[:1]):
        meant = parts.clocks[0].nearest(times[0]).both()
        return the_one(tuple(_at(old, each) for each in meant), now) if max(meant) < DAY else None
    if parts.starts and parts == Parts(repeats=True, starts=parts.starts):
        plain = replace(unbounded(old), every=old.every)
        starts = (first_day(plain, each) for each in parts.starts)
        return the_one(tuple(replace(plain, starting=each) for each in starts), now)
    if not (parts.repeats or parts.weekdays or (parts.dates and old.frequency == "monthly")):
        return None
    if not (parts.clocks or parts.periods or parts.times_a_day):
        parts.clocks = [*map(Clock, times)]
    elif len(parts.clocks) == len(times) == 1 and not parts.periods:
        parts.clocks = [parts.clocks[0].nearest(times[0])]
    names_only_days = not parts.unit and "every" not in text
    if names_only_days and old.frequency == ("monthly" if parts.dates else "weekly"):
        parts.unit, parts.step = INTERVAL_UNITS[old.frequency], old.every
    if parts.unit == INTERVAL_UNITS.get(old.frequency) and not (parts.starts or parts.days):
        _keep_days(parts, old, now)
    if old.starting and old.starting > now.date() and not (parts.starts or parts.days):
        parts.starts = [old.starting]
    return the_one(tuple(dict.fromkeys(timings(parts, now))), now)


def _keep_days(parts: Parts, old: Timing, now: datetime) -> None:
    """Of a repeat in the same unit: its weekday or date, and which weeks or months are its own."""
    if not (old.cron or parts.weekdays or parts.dates):
        parts.weekdays = [usual_day(old)] * (parts.unit == "week")
        parts.dates = [usual_day(old)] * (parts.unit == "month")
    if parts.step == old.every > 1 and (at := next_after(old, now.tzinfo or UTC, now)):
        parts.starts = [start_of(period_of(at.date(), old.frequency), old.frequency)]


def moved_readings(words: str, now: datetime, old: datetime) -> tuple[datetime | Timing, ...]:
    """A shift counts from `old`, and a day or a time of day that is left unsaid stays as it is."""
    if len(words) > LONGEST_PHRASE:
        return all_readings(words, now)
    text, old = _SAME_TIME.sub("", plain_words(words)).strip(), old.astimezone(now.tzinfo)
    if at := _shifted(text, old):
        if at <= now:
            raise passed(at, now)
        return (at,)
    with suppress(SidekinError, OverflowError, ValueError):
        parts, minutes = read_parts(text, now), old.hour * HOUR + old.minute
        if not (parts.repeats or parts.refusal or parts.span or parts.offset):
            if not (parts.clocks or parts.periods):
                parts.clocks = [Clock(minutes)]
            elif not (parts.days or parts.dates or parts.weekdays or parts.which_week):
                parts.days = [[old.date()]]
                if not parts.periods:
                    parts.clocks = [each.nearest(minutes) for each in parts.clocks]
            return tuple(moments(parts, now)[0])
    return all_readings(text, now)


def _shifted(text: str, old: datetime) -> datetime | None:
    """A length alone is no shift: "make it 20 minutes" counts from now."""
    match = _SHIFT.fullmatch(text)
    if not match or not (way := match["lead"] + (match["way"] or "")):
        return None
    if not (span := read_span(scanner := Scanner(match["length"]))) or scanner.rest:
        return None
    with suppress(OverflowError, ValueError):
        return shifted(old, span, -1 if re.search("forward|earlier|sooner", way) else 1)
    return None


def _at(old: Timing, minutes: int) -> Timing:
    hour, minute = divmod(minutes, HOUR)
    if old.cron:
        return replace(old, cron=" ".join([str(minute), str(hour), *old.cron.split()[2:]]))
    return replace(old, time=time(hour, minute))
