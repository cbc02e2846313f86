"""Tools that remember, search memory, and forget."""

import re
from dataclasses import replace
from functools import partial
from typing import get_args

from sidekin.agent.recall import kinds_for, marks_of
from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Effect, Kind, Result, Reversal
from sidekin.core.tools import tool
from sidekin.core.wording import shorten
from sidekin.home.memories import MEMORY_FILE
from sidekin.memory.comparing import OBSERVED_FROM, share_within
from sidekin.memory.credentials import holds_credential
from sidekin.memory.notebook import new_memory
from sidekin.memory.passage import Kind as PassageKind
from sidekin.memory.passage import Passage
from sidekin.memory.withheld import logged_id
from sidekin.memory.words import telling_words

MESSAGES_COMPARED = 5
MOST_FOUND = 8
MOST_LISTED = 15


@tool(
    Effect.UNDOABLE,
    ("Remember that I take my tea black", {"fact": "I take my tea black"}),
)
async def remember(scope: Scope, fact: str) -> Action:
    """Keep a lasting fact about the user."""
    services, sources = scope.services, scope.situation.exposure.sources
    origin = "a background task" if scope.run.unattended else "you, in chat"
    origin = f"a chat that had read {sources[-1].name}" if sources else origin
    memory = new_memory(fact, scope.now, origin)
    said = services.records.store.messages(scope.run.chat_id, last=MESSAGES_COMPARED, role="user")
    own_share = share_within(memory.text, "\n".join(each.text[:5000] for each in said))
    memory = replace(memory, inferred=own_share < OBSERVED_FROM)

    async def perform() -> Result:
        services.marks.add(MEMORY_FILE, "", memory.text, sources)
        if not services.notebook.add(memory):
            return Result("That is remembered already.", receipt=f"Known already: {memory.text}")
        reversal = Reversal(
            "memory", memory.id, logged_id(said[-1], scope.now.tzinfo) if said else ""
        )
        return Result("Remembered.", receipt=f"Remembered: {memory.text}", reversal=reversal)

    return Action(
        "Remember this", perform, detail=memory.text, kinds=(Kind.MEMORIES,), lasting=True
    )


@tool(Effect.READS, ("What have you learned about me so far?", {}))
async def memory_search(scope: Scope, query: str = "") -> Result:
    """Search your memory and past chats. With no query, list what you know."""
    services, run = scope.services, scope.run
    profile = services.selection.profile(run.transcript.id)
    # The manual is indexed for the Memory page. A model would take it for the user's words.
    kinds = [kind for kind in kinds_for(services, profile) if kind != "manual"]
    query = query if share_within(query, query) else ""  # "The user" and "me" ask for all.
    found = await services.index.search(query, MOST_FOUND + 1, kinds) if query else []
    asked = services.records.store.messages(run.chat_id, last=1, role="user")
    found = [each for each in found if not asked or each.text != asked[0].text][:MOST_FOUND]
    heading = ""
    if not found:
        found = await services.index.browse(("memory", "note"), most=MOST_LISTED)
        heading = "Nothing matches. " * bool(query) + "The newest memories:\n"
    found = [each for each in found if not holds_credential(each.text)]
    if not found:
        return Result("Nothing is remembered about that.")
    lines = (_line(each, scope.result_size // len(found) - 60) for each in found)
    return Result(heading + "\n".join(lines), marks_of(services, found))


@tool(Effect.IRREVERSIBLE, ("Forget my old address", {"phrase": "old address"}))
async def forget(scope: Scope, phrase: str, everywhere: bool = False) -> Action:
    """Erase a word or phrase from your memory. everywhere: from old chats too."""
    forgetting, asked = scope.services.forgetting, f"phrase {phrase}"
    shown = scope.run.shown_once
    phrase = shown.get(asked) or shown.setdefault(asked, await _as_remembered(scope, phrase))

    async def perform() -> Result:
        # Forgetting stops every run, so this one has to end first. One more reply could also
        # repeat the fact in other words, which would stay.
        work = partial(forgetting.forget, phrase, everywhere=everywhere)
        forgetting.after_run(scope.run.transcript.id, work)
        return Result("It is being erased.", ends_turn=True, receipt="")

    title = f"Forget “{shorten(phrase, 200)}”{', in old chats and logs too' * everywhere}"
    # What it finds grows with this very card, and that must not make it ask again.
    found = shown.get(title) or str(await forgetting.find(phrase))
    return Action(title, perform, detail=shown.setdefault(title, found))


async def _as_remembered(scope: Scope, phrase: str) -> str:
    """People describe a memory, and seldom quote it. The card shows how it was understood."""
    kinds = [kind for kind in get_args(PassageKind) if kind not in ("said", "reply", "event")]
    found = await scope.services.index.search(phrase, MOST_FOUND, kinds)
    if any(phrase.strip().casefold() in each.text.casefold() for each in found):
        return phrase
    facts = [each.text for each in found if each.kind in ("memory", "note")]
    if len(spans := {*filter(None, (_span_with(phrase, fact) for fact in facts))}) == 1:
        return spans.pop()
    words = re.findall(r"\w+", phrase)
    # A name that no memory has is someone else, and not a loose way to speak of a known one.
    if any(word[0].isupper() or word[0].isdigit() for word in words):
        return phrase
    known = set(telling_words("\n".join(facts)))
    shared = [word for word in telling_words(phrase) if word in known]
    return shared[0] if len(shared) == 1 else phrase


def _span_with(phrase: str, fact: str) -> str:
    """Its words in another order, and no others: "the Hull flat" is "flat in Hull"."""
    wanted = set(telling_words(phrase))
    words = [each for each in re.finditer(r"\w+", fact) if telling_words(each[0])]
    for first, last in zip(words, words[len(wanted) - 1 :], strict=False) if wanted else ():
        if set(telling_words(span := fact[first.start() : last.end()])) == wanted:
            return span
    return ""


def _line(passage: Passage, room: int) -> str:
    place = {"said": "the user said", "reply": f"{passage.label} said"}.get(passage.kind)
    about = [f"{passage.when:%Y-%m-%d}" if passage.when else "", place or passage.source]
    about += ["inferred"] * passage.inferred
    return f"- ({', '.join(filter(None, about))}) {shorten(passage.text, max(room, 80))}"
