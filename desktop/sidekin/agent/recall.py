"""The few memories that join a turn by themselves, and what a search may show a model."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import get_args

from sidekin.agent.services import Services
from sidekin.core.actions import Source
from sidekin.core.messages import Message, Recalled
from sidekin.core.wording import one_line, shorten
from sidekin.home.settings import Profile
from sidekin.memory.credentials import holds_credential
from sidekin.memory.passage import Kind, Passage
from sidekin.models.protocol import estimate_tokens

MOST_RECALLED = 3
MOST_TOKENS = 120
LONGEST_RECALLED = 280
LONGEST_QUERY = 1000

_DISTILLED: tuple[Kind, ...] = ("memory", "note")
_VERBATIM: tuple[Kind, ...] = ("said", "reply", "event", "task", "daily")
# These may repeat whatever a page or a file once said.
_SECOND_HAND: tuple[Kind, ...] = ("reply", "event", "task", "daily", "source")


async def recall(
    services: Services,
    profile: Profile,
    text: str,
    earlier: Sequence[Message],
    *,
    wait: bool = True,
) -> Message | None:
    """A notice to follow the user's message. It leaves out what `earlier` has in view already."""
    if not text.strip() or not services.settings.read().memory.recall:
        return None
    kinds = [kind for kind in kinds_for(services, profile) if kind in (*_DISTILLED, "said")]
    found = await services.index.relevant(
        text[-LONGEST_QUERY:], 2 * MOST_RECALLED, kinds, wait=wait
    )
    known = {each.id for message in earlier for each in message.recalled}
    in_view = {one_line(message.text) for message in earlier} | {one_line(text)}
    chosen: list[Passage] = []
    room = MOST_TOKENS
    for passage in found:
        cost = estimate_tokens(shorten(passage.text, LONGEST_RECALLED))
        is_new = passage.id not in known and one_line(passage.text) not in in_view
        is_told = any(_retells(passage, other) for other in found)
        if is_new and not is_told and cost <= room and not holds_credential(passage.text):
            chosen.append(passage)
            room -= cost
    if not (chosen := chosen[:MOST_RECALLED]):
        return None
    recalled = (
        Recalled(each.id, shorten(each.text, LONGEST_RECALLED), each.source, each.when)
        for each in sorted(chosen, key=lambda each: each.when or datetime.min)  # noqa: DTZ901
    )
    return Message("notice", recalled=tuple(recalled), sources=marks_of(services, chosen))


def kinds_for(services: Services, profile: Profile) -> tuple[Kind, ...]:
    """What was said to a model on this computer is not read out to one elsewhere."""
    has_local = any(each.on_this_machine for each in services.settings.read().profiles)
    withheld = _VERBATIM if has_local and not profile.on_this_machine else ()
    return tuple(kind for kind in get_args(Kind) if kind not in withheld)


def marks_of(services: Services, passages: Iterable[Passage]) -> tuple[Source, ...]:
    sources: list[Source] = []
    for passage in passages:
        if passage.kind in _SECOND_HAND:
            sources.append(Source(passage.source, private=True))
        else:
            sources += services.marks.sources(passage.source, passage.text)
    return tuple(dict.fromkeys(sources))


def _retells(turn: Passage, memory: Passage) -> bool:
    """The turn that a memory was made from adds nothing to it."""
    if turn.kind != "said" or memory.kind == "said" or not turn.when or not memory.when:
        return False
    return 0 <= (memory.when - turn.when).total_seconds() <= 120
