"""The model's part: one call with no tools, for a few words that are checked against the notes."""

import re
from contextlib import suppress

from sidekin.agent.asides import aside, object_in
from sidekin.agent.budget import Budget
from sidekin.agent.services import Services
from sidekin.agent.transcript import storable
from sidekin.context.engine import ContextEngine
from sidekin.context.registry import fill_prompt
from sidekin.context.system import time_preamble
from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten
from sidekin.home.languages import language_name
from sidekin.home.markdown import Markdown
from sidekin.home.user import USER_FILE, read_user
from sidekin.memory.credentials import holds_credential
from sidekin.upkeep.brief.facts import Facts
from sidekin.web.addresses import addresses_in

LONGEST_NOTES = 2400
LONGEST_NOTE = 120
LONGEST_INSTRUCTION = 600
LONGEST_ADVICE = 400

_SCHEMA = {
    "type": "object",
    "properties": {"summary": {"type": "string", "maxLength": LONGEST_ADVICE}},
    "required": ["summary"],
}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_NUMBER = re.compile(r"\d+(?::\d\d)?")
_WORD = re.compile(r"[^\W\d_]{3,}")


def notes_for(facts: Facts, room: int = LONGEST_NOTES) -> str:
    """Each section gets its first line before any gets its second, until the room is used up."""
    usable = [
        (section, [each.text for each in section.lines if not holds_credential(each.text)])
        for section in facts.sections
    ]
    unknown = ", ".join(section.name for section in facts.sections if section.problems)
    opening = time_preamble(facts.at) + (unknown and f"Could not be read: {unknown}\n")
    room -= len(opening)
    kept: list[list[str]] = [[] for _ in usable]
    for rank in range(max((len(lines) for _, lines in usable), default=0)):
        for (section, lines), chosen in zip(usable, kept, strict=True):
            for text in lines[rank : rank + 1]:
                new = [f"{section.name}:"] * (not chosen) + [f"- {shorten(text, LONGEST_NOTE)}"]
                if (room := room - sum(len(each) + 1 for each in new)) >= 0:
                    chosen += new
    return opening + "\n".join(each for chosen in kept for each in chosen)


async def advise(
    services: Services, engine: ContextEngine, budget: Budget, instruction: str, facts: Facts
) -> str:
    """Empty if nothing that the model said holds up."""
    # Times and names take about two characters to the token, and the prompt needs room too.
    notes = notes_for(facts, min(LONGEST_NOTES, (await engine.model.limits()).context_tokens))
    prompt = fill_prompt("BRIEF_PROMPT", instruction=shorten(instruction, LONGEST_INSTRUCTION))
    prompt = in_their_language(services, prompt)
    reply = await aside(services.pool, engine, budget, prompt, notes, _SCHEMA, background=True)
    return _borne_out(summary_in(reply.text), notes)


def in_their_language(services: Services, prompt: str) -> str:
    with suppress(SidekinError):
        if language := read_user(Markdown(services.records.files.read(USER_FILE).text)).language:
            named = language_name(language[:80])
            prompt += f" {fill_prompt('LANGUAGE_INSTRUCTION', language=named)}"
    return prompt


def summary_in(reply: str) -> str:
    """Not every server follows the schema."""
    if "{" not in reply:
        return reply
    summary = object_in(reply).get("summary")
    return summary if isinstance(summary, str) else ""


def _borne_out(summary: str, notes: str) -> str:
    text = one_line(storable(summary).replace("**", ""))
    sentences = _SENTENCE_END.split(text[:LONGEST_ADVICE])
    if len(summary) >= LONGEST_ADVICE and not sentences[-1].endswith((".", "!", "?")):
        sentences.pop()  # It was cut short.
    return " ".join(each for each in sentences if each and _is_in_notes(each, notes))


def _is_in_notes(sentence: str, notes: str) -> bool:
    """It has no web address, and each figure stands in a note that it shares a word with."""
    words = _words(sentence)
    related = "\n".join(note for note in notes.splitlines() if words & _words(note))
    known = numbers_in(related)
    known |= {each.removesuffix(":00") for each in known}
    return not addresses_in(sentence) and numbers_in(sentence) <= known


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold())) - {"the", "and", "for", "you", "your", "with"}


def numbers_in(text: str) -> set[str]:
    return {re.sub(r"^0+(?=\d)", "", each) for each in _NUMBER.findall(text)}
