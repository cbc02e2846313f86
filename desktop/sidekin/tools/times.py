"""The time that the user meant. The model passes their words on, and code works it out."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import TypeVar

from sidekin.agent.scope import Scope
from sidekin.arithmetic.days import MONTH
from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line
from sidekin.home.proactive.job import Timing
from sidekin.schedule.phrases import find_when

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
_REMARK = re.compile(r"\s*(?:is|are|was|were|does|do|did|wo|will|would|['’]s)(?:n['’]?t)?\b", re.I)
_UNKNOWN_DAY = re.compile(r"\b(?:on|before|after|when|eve|\w*day)\b", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:no|not|never)\b", re.IGNORECASE)


def readings_of(
    scope: Scope, when: str, read: Callable[[str, datetime], tuple[Reading, ...]]
) -> tuple[Reading, ...]:
    """Small models clip and garble a time. If the user named just one, their words mend that."""
    failure: SidekinError | None = None
    for words in filter(None, _wordings(scope, when)):
        try:
            return read(words, scope.now)
        except SidekinError as error:
            failure = failure or error
    assert failure
    raise failure


def _wordings(scope: Scope, when: str) -> Iterator[str]:
    """The likeliest first. `when` is searched for a time only once the rest have failed."""
    typed, refers_back = _typed(scope)
    is_copied = f"{scope.now:%H:%M}" in when  # From the time that heads the message.
    if one_line(when).casefold() in typed.casefold() or refers_back or is_copied:
        yield typed
    yield when.strip() or "?"
    within = _only_time(when[:1000])
    # "5pm on my birthday" must not become 5pm today.
    if not (within and _UNKNOWN_DAY.search(when[:1000].replace(within, " "))):
        yield typed or within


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
    if not (found := find_when(sentence)):
        return ""
    before, _, after = sentence.partition(found)
    if "," in found and (_DENIAL.search(before) or _REMARK.match(after)):
        return ""  # As in "not at weekends, weekdays at 5", or "the 6th, the 1st is too soon".
    return "" if find_when(sentence.replace(found, " | ", 1)) else found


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
