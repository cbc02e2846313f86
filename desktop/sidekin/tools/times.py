"""The time that the user meant. The model passes their words on, and code works it out."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TypeVar

from sidekin.agent.scope import Scope
from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line
from sidekin.home.proactive.job import Timing
from sidekin.schedule.phrases import AmbiguousTime, find_when, resolve_when

Reading = TypeVar("Reading")
When = datetime | Timing


def all_readings(words: str, now: datetime) -> tuple[When, ...]:
    try:
        return (resolve_when(words, now),)
    except AmbiguousTime as ambiguous:
        return ambiguous.choices


def readings_of(
    scope: Scope, when: str, read: Callable[[str, datetime], tuple[Reading, ...]]
) -> tuple[Reading, ...]:
    """Small models clip and garble a time. If the user named just one, their words mend that."""
    said = scope.run.transcript.store.messages(scope.run.chat_id, last=1, role="user")
    sentence = said[0].text[:1000] if said and not scope.run.unattended else ""
    typed = find_when(sentence) or ""
    if typed and find_when(sentence.replace(typed, " | ", 1)):
        typed = ""
    is_clipped = one_line(when).casefold() in typed.casefold()
    failure: SidekinError | None = None
    for words in filter(None, [typed if is_clipped else "", when.strip() or "?", typed]):
        try:
            return read(words, scope.now)
        except SidekinError as error:
            failure = failure or error
    assert failure
    raise failure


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
