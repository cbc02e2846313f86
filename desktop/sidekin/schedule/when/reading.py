"""Finds the parts of a phrase, in whatever order they come. Every word must belong to one."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from sidekin.arithmetic.clocks import PLACE, read_zone
from sidekin.arithmetic.moments import Span
from sidekin.arithmetic.scanner import Scanner
from sidekin.arithmetic.spans import read_span
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten, visible
from sidekin.schedule.when.hours import HOUR, Clock, read_clock
from sidekin.schedule.when.parts import Parts, UnreadableTimeError
from sidekin.schedule.when.reading_days import DAY_READERS
from sidekin.schedule.when.reading_repeats import REPEAT_READERS

Reader = Callable[[Scanner, Parts, datetime], object]

_FILLER = r"[,;-]|at|on|by|around|and|the|of"
_BEFORE_AN_HOUR = ("at", "by", "around")
_BEFORE_A_LATER_HOUR = (*_BEFORE_AN_HOUR, "and", ",")
_USUAL_HOURS = {
    r"(?:at breakfast|breakfast ?time)(?: time)?": 8,
    r"mid[ -]?morning": 10.5,
    r"before lunch": 11.5,
    r"after lunch": 13.5,
    r"mid[ -]?afternoon": 15,
    r"late afternoon|tea ?time": 17,
    r"after work|(?:dinner|supper) ?time": 18,
    r"after (?:dinner|supper)": 19.5,
    r"before bed(?: ?time)?|bed ?time": 22,
}
_ZONE = (
    r"(?:in )?(?=(?:utc|gmt|z|[ecmp][sd]?t|cest|[bjia]st|eastern|central|mountain|pacific)\b"
    rf"|[a-z]+/[a-z]|{PLACE} time\b)"
)


def read_parts(text: str, now: datetime) -> Parts:
    scanner, parts = Scanner(text), Parts()
    is_complete, filler = False, None
    while scanner.rest:
        before, clocks = scanner.rest, len(parts.clocks)
        is_complete = any(_try(reader, scanner, parts, now) for reader in _READERS)
        if is_complete and re.fullmatch(r"[\d. ]+", before.removesuffix(scanner.rest)):
            is_announced = filler and filler[0] in (
                _BEFORE_A_LATER_HOUR if clocks else _BEFORE_AN_HOUR
            )
            parts.has_loose_number |= not is_announced and not re.match(r"\d+\.\d+\.\d", before)
        filler = None if is_complete else scanner.take(_FILLER)
        if not is_complete and not filler:
            break
    if scanner.rest or not is_complete:
        raise UnreadableTimeError(
            f"“{visible(shorten(scanner.rest or text, 40))}” is not a time that Sidekin can read. "
            "Say it like “in 20 minutes”, “Thursday at 9am” or “every evening at 8”."
        )
    if parts.usual and not parts.clocks:
        parts.clocks.append(parts.usual)
    elif parts.usual and not parts.periods:
        parts.clocks = [each.nearest(parts.usual.minutes) for each in parts.clocks]
    return parts


def _try(reader: Reader, scanner: Scanner, parts: Parts, now: datetime) -> bool:
    before = scanner.rest
    try:
        if reader(scanner, parts, now):
            return True
    except SidekinError as error:
        # Read on, because words further along may show that this is no time at all.
        parts.refusal = parts.refusal or str(error)
        return scanner.rest != before
    scanner.rest = before
    return False


def _span(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    if parts.span or parts.offset:
        return False
    if scanner.take(r"(?:right )?now|right away|immediately"):
        parts.span = Span()
        return True
    is_ahead = scanner.take(r"(?:in|after|within|\+)(?: about| around| another)?")
    if (span := read_span(scanner)) is None:
        return False
    if scanner.take("ago"):
        raise SidekinError("That time has passed. Give one in the future.")
    joint = "before|after|from" if is_ahead or span.seconds else "before|after|from|on"
    if scanner.take("from now|later"):
        parts.span = span
    elif word := scanner.take(rf"(?:{joint})(?= .)"):
        parts.offset = span, -1 if word[0] == "before" else 1
    elif not is_ahead and scanner.take("past|to"):
        return False
    else:
        parts.span = span
    return True


def _period(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    if scanner.take(r"(?:the )?end of (?:the )?(?:work(?:ing)? ?)?day|eod|close of business"):
        parts.clocks.append(Clock(17 * HOUR))
    elif match := scanner.take("|".join(_USUAL_HOURS)):
        usual = next(hour for words, hour in _USUAL_HOURS.items() if re.fullmatch(words, match[0]))
        parts.usual = Clock(round(usual * HOUR))
    elif scanner.take(r"(?:later )?tonight"):
        parts.days.append([now.date()])
        parts.periods.append("night")
    elif scanner.take(r"1(?:th|st) thing(?: in the morning)?"):
        parts.periods.append("morning")
    elif match := scanner.take(
        r"(?:in (?:the )?|(?:later )?(?P<today>this ))?"
        r"(?P<name>morning|afternoon|evening|night|lunch ?time)(?P<plural>s)?"
    ):
        parts.periods.append("lunchtime" if "lunch" in match["name"] else match["name"])
        parts.days += [[now.date()]] if match["today"] else []
        parts.repeats |= bool(match["plural"])
    else:
        return False
    parts.periods = list(dict.fromkeys(parts.periods))
    return True


def _clock(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    if (clock := read_clock(scanner)) is None:
        return False
    parts.clocks.append(clock)
    return True


def _zone(scanner: Scanner, parts: Parts, now: datetime) -> bool:
    if not parts.clocks or parts.zone or scanner.rest.startswith(("for ", "by ", "of ", "about ")):
        return False
    if scanner.take(r"(?:in )?(?:my|local) time(?: ?zone)?"):
        parts.zone = now.tzinfo
    elif re.match(_ZONE, scanner.rest):
        scanner.take("in")
        with suppress(SidekinError):  # Words that only look like a place are simply unknown.
            parts.zone = read_zone(scanner, now.tzinfo)
    return parts.zone is not None


_READERS: tuple[Reader, ...] = (*REPEAT_READERS, *DAY_READERS, _span, _period, _clock, _zone)
