"""A time in plain words, resolved by code. What could be two things is asked about."""

import re
from datetime import datetime
from typing import TypeVar

from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import Timing, parse_cron
from sidekin.schedule.describing import describe, in_words, listed
from sidekin.schedule.recurrence import at_wall_clock
from sidekin.schedule.when.finding import find_when
from sidekin.schedule.when.once import moments, passed
from sidekin.schedule.when.reading import read_parts
from sidekin.schedule.when.repeats import timings
from sidekin.schedule.when.spelling import CRON, ISO, LONGEST_PHRASE, plain_words

__all__ = ["AmbiguousTime", "find_when", "resolve_when"]

MOST_YEARS = 100

Choice = TypeVar("Choice", bound=datetime | Timing)


class AmbiguousTime(SidekinError):  # noqa: N818
    """Its text is the question to put to the user."""

    def __init__(self, message: str, choices: tuple[datetime | Timing, ...]) -> None:
        super().__init__(message)
        self.choices = choices


def resolve_when(words: str, now: datetime) -> datetime | Timing:
    """`now` is aware and in the user's zone, and so is a moment that is returned."""
    if len(words) > LONGEST_PHRASE:
        raise SidekinError(f"Say when in under {LONGEST_PHRASE} characters.")
    if not any(letter.isalnum() or letter == "*" for letter in words):
        raise SidekinError("Say when, like “in 20 minutes” or “every evening at 8”.")
    try:
        choices, is_offer = _choices(plain_words(words), now)
        years = max(each.year - now.year if isinstance(each, datetime) else 0 for each in choices)
    except (OverflowError, ValueError):
        years = MOST_YEARS + 1
    if years > MOST_YEARS:
        raise SidekinError(f"Give a time within the next {MOST_YEARS} years.")
    return the_one(choices, now, is_offer=is_offer)


def the_one(choices: tuple[Choice, ...], now: datetime, *, is_offer: bool = False) -> Choice:
    """Raises the question to ask, where there are several."""
    if len(choices) == 1 and not is_offer:
        return choices[0]
    said = [
        in_words(each, now) if isinstance(each, datetime) else describe(each) for each in choices
    ]
    question = "At what time? For example," if is_offer else "Do you mean"
    options = listed((f"“{each}”" for each in said), "or")
    raise AmbiguousTime(f"{question} {options}{'.' if is_offer else '?'}", choices)


def _choices(text: str, now: datetime) -> tuple[tuple[datetime | Timing, ...], bool]:
    if cron := CRON.fullmatch(text):
        parse_cron(cron[1])
        return (Timing(cron=cron[1]),), False
    if iso := ISO.fullmatch(text):
        return (_iso_moment(iso, now),), False
    parts = read_parts(text, now)
    if parts.refusal:
        raise SidekinError(parts.refusal)
    if parts.repeats:
        return tuple(dict.fromkeys(timings(parts, now))), False
    found, is_offer = moments(parts, now)
    return tuple(found), is_offer


def _iso_moment(iso: re.Match[str], now: datetime) -> datetime:
    assert now.tzinfo is not None
    try:
        at = datetime.fromisoformat(f"{iso[1]}{iso[2] or ''}".upper())
    except ValueError:
        raise SidekinError(f"There is no such date and time as {iso[0].upper()}.") from None
    at = at.astimezone(now.tzinfo) if iso[2] else at_wall_clock(at.date(), at.time(), now.tzinfo)
    if at.timestamp() <= now.timestamp():
        raise passed(at, now)
    return at


def all_readings(words: str, now: datetime) -> tuple[datetime | Timing, ...]:
    try:
        return (resolve_when(words, now),)
    except AmbiguousTime as ambiguous:
        return ambiguous.choices
