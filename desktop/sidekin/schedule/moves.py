"""A new time for a reminder or a job. What the words leave unsaid stays as it was."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from sidekin.arithmetic.scanner import Scanner
from sidekin.arithmetic.spans import read_span
from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import Timing
from sidekin.schedule.describing import describe
from sidekin.schedule.phrases import all_readings
from sidekin.schedule.when.hours import DAY, HALF_DAY, HOUR, Clock
from sidekin.schedule.when.once import moments, passed, shifted
from sidekin.schedule.when.parts import WITHIN_A_DAY, Parts
from sidekin.schedule.when.reading import read_parts
from sidekin.schedule.when.spelling import LONGEST_PHRASE, plain_words

_SHIFT = re.compile(
    r"(?P<lead>(?:(?:back|forward|later|earlier) )?(?:by )?(?:another )?)(?P<length>.+?)"
    r"(?P<way> later| earlier| sooner)?"
)
_SAME_TIME = re.compile(r"^(?:to|until|till) |,? ?(?:at )?(?:the )?same time\b")


def moved_repeat(words: str, now: datetime, old: Timing) -> str:
    """The words made whole: "7" keeps the days and the nearer half, and "Fridays" the time."""
    conditions = tuple(each for each in old.conditions if each != "user_available")
    was = re.fullmatch(r"(.+) at (\d\d:\d\d.*)", describe(replace(old, conditions=conditions)))
    if not was or len(words) > LONGEST_PHRASE:
        return words
    text = _SAME_TIME.sub("", plain_words(words))
    times = [int(h) * HOUR + int(m) for h, m in re.findall(r"(\d\d):(\d\d)", was[2])]
    with suppress(SidekinError):
        parts = read_parts(text, now)
        if parts.clocks and replace(parts, has_loose_number=False) == Parts(parts.clocks[:1]):
            meant = parts.clocks[0].nearest(times[0]).both()
            return _at(was[1], meant) if max(meant) < DAY else words
        if not (parts.clocks or parts.periods or parts.times_a_day or parts.unit in WITHIN_A_DAY):
            return _at(f"every {text}" if parts.weekdays and not parts.repeats else text, times)
    return words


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


def _at(days: str, times: list[int]) -> str:
    spoken = (
        f"{each // HOUR % 12 or 12}:{each % HOUR:02}{'am' if each < HALF_DAY else 'pm'}"
        for each in times
    )
    return f"{days} at {' and '.join(spoken)}"
