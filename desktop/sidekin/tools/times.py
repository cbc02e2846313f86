"""The time that the user meant. The model passes their words on, and code works it out."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TypeVar

from sidekin.agent.scope import Scope
from sidekin.arithmetic.days import MONTH
from sidekin.arithmetic.scanner import Scanner
from sidekin.arithmetic.spans import read_span
from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line
from sidekin.home.proactive.job import Timing
from sidekin.schedule.phrases import AmbiguousTime, find_when, resolve_when
from sidekin.schedule.when.hours import HOUR, Clock
from sidekin.schedule.when.once import moments, passed, shifted
from sidekin.schedule.when.reading import read_parts
from sidekin.schedule.when.spelling import LONGEST_PHRASE, plain_words

Reading = TypeVar("Reading")
When = datetime | Timing

MOST_STEPS_BACK = 20
_REFERENCE = re.compile(
    r"\b(?:(?:on )?(?:that|the same) (?:day|date)\b(?! (?:before|after))"
    r"|(before|after)(?: (?:that(?: day| date)?|it|then)\b)?(?=\s*(?:$|[,.?!]|to |please)))",
    re.IGNORECASE,
)
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:,? \d{4})?"
_DATE = re.compile(
    rf"\b(?:{_DAY} (?:of )?(?:{MONTH}){_YEAR}|(?:{MONTH}) {_DAY}{_YEAR}|\d{{4}}-\d\d-\d\d)\b",
    re.IGNORECASE,
)
_SHIFT = re.compile(
    r"(?P<lead>(?:(?:back|forward|later|earlier) )?(?:by )?(?:another )?)(?P<length>.+?)"
    r"(?P<way> later| earlier| sooner)?"
)
_DENIAL = re.compile(r"\b(?:no|not|never)\b", re.IGNORECASE)
_SAME_TIME = re.compile(r"^(?:to|until|till) |,? ?(?:at )?(?:the )?same time\b")


def all_readings(words: str, now: datetime) -> tuple[When, ...]:
    try:
        return (resolve_when(words, now),)
    except AmbiguousTime as ambiguous:
        return ambiguous.choices


def moved_readings(words: str, now: datetime, old: datetime) -> tuple[When, ...]:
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


def readings_of(
    scope: Scope, when: str, read: Callable[[str, datetime], tuple[Reading, ...]]
) -> tuple[Reading, ...]:
    """Small models clip and garble a time. If the user named just one, their words mend that."""
    typed, refers_back = _typed(scope)
    is_copied = f"{scope.now:%H:%M}" in when  # From the time that heads the message.
    is_doubtful = one_line(when).casefold() in typed.casefold() or refers_back or is_copied
    failure: SidekinError | None = None
    for words in filter(None, [typed if is_doubtful else "", when.strip() or "?", typed]):
        try:
            return read(words, scope.now)
        except SidekinError as error:
            failure = failure or error
    assert failure
    raise failure


def _typed(scope: Scope) -> tuple[str, bool]:
    """The one time in the user's last message, and whether its date is from the reply before."""
    run, said = scope.run, scope.request
    if not said:
        return "", False
    sentence = said.text[:1000]
    if not (reference := _REFERENCE.search(sentence)):
        return _only_time(sentence), False
    recent = run.transcript.store.messages(run.chat_id, last=MOST_STEPS_BACK, role="assistant")
    reply = next((each.text for each in reversed(recent) if each.id < said.id), "")
    dates = {*_DATE.findall(reply[:2000])}
    if len(dates) != 1:
        return "", False
    named = f"{reference[1] or 'on'} {dates.pop()}"
    whole = _only_time(sentence[: reference.start()] + named + sentence[reference.end() :])
    return (whole, True) if named.partition(" ")[2] in whole else ("", False)


def _only_time(sentence: str) -> str:
    found = find_when(sentence) or ""
    if "," in found and _DENIAL.search(sentence.partition(found)[0]):
        return ""  # As in "not at weekends, weekdays at 5".
    return "" if found and find_when(sentence.replace(found, " | ", 1)) else found


async def meant(
    scope: Scope, question: str, readings: Sequence[Reading], in_words: Callable[[Reading], str]
) -> Reading:
    """Where there are several, a card asks."""
    if len(readings) == 1:
        return readings[0]
    options = [*map(in_words, readings)]
    picked = await scope.run.choose(question, options)
    if picked is None:
        raise SidekinError(f"Nothing was set. Ask the user when: {', or '.join(options)}?")
    return readings[picked]
