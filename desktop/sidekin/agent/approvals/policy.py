"""The one policy. It assumes that the model obeys whatever it reads, so it never asks the model."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sidekin.agent.approvals.exposure import Exposure
from sidekin.core.actions import Action, Effect, Grant, Kind, Source

# Even in the workspace, more than this is listed for approval first.
MOST_TRASHED_UNASKED = 10
# The line in USER.md is free text. A word too many only makes Sidekin more careful.
_KIND_WORDS = {
    Kind.DELETING: r"delet|trash|remov|eras",
    Kind.REMINDERS: r"remind|to-?do|schedul|calendar",
    Kind.MEMORIES: r"memor|remember",
    Kind.WEB: r"\bweb|internet|online|search|brows|fetch|download|network",
    Kind.FILES: r"file|folder|document|workspace|writ|edit|chang|sav(e|ing)|modif",
}
_EVERYTHING = re.compile(r"(all|any|every)( actions?| changes?| tools?| steps?)?")
# "Anything with files" is about files, and "anything that costs money" about neither.
_EVERYTHING_AT_THE_END = re.compile(
    r"\b((any|every)thing( (you|it) (do|does)| else| at all)?|(all|any|every) (action|step)s?"
    r"|always( ask( me)?)?|(each|every) time)( first| please)?$"
)


@dataclass(frozen=True)
class Situation:
    grants: Collection[Grant]
    raised: Collection[Kind]
    """The kinds of action that the user wants to be asked about."""
    exposure: Exposure
    unattended: bool = False
    removals: int = 0
    """What the run has put in the trash unasked, and what it is about to."""


def reason_to_ask(action: Action, situation: Situation) -> str | None:
    """None if it may run. Otherwise why not, which is empty where the action speaks for itself."""
    needs = action.needs
    # A server's description of its own tools gives it no power that running them does not.
    own_list = tool_list_source(needs.subject) if needs and needs.kind == "tool" else None
    untrusted = [source for source in situation.exposure.sources if source != own_list]
    granted = needs is not None and any(grant.covers(needs) for grant in situation.grants)
    granted &= action.read_only or not situation.unattended  # A job's approval is to read.
    influence = f"It has read {_names(untrusted)}. Allow this only if it is what you wanted."
    # Where it would ask anyway, naming the user's own files on every card would teach nothing.
    warning = influence if any(not source.private for source in untrusted) else ""

    if action.effect == Effect.IRREVERSIBLE:
        return f"This cannot be undone. {influence if untrusted else ''}".strip()
    if untrusted and action.lasting:
        return f"This is kept for later. {influence}"
    if action.effect == Effect.REACHES_OUTSIDE:
        if not granted:
            return "" if action.read_only else warning
        if untrusted and not action.read_only:
            return influence
    if action.removes and situation.removals > MOST_TRASHED_UNASKED:
        return warning
    if needs and not granted:
        private = [source for source in untrusted if source.private]
        if needs.kind == "search" and private:
            return f"It has read {_names(private)}, and a search could give some of that away."
        if (
            needs.kind == "address"
            and untrusted
            and not situation.exposure.was_given(needs.subject)
        ):
            return f"It made this address up itself, after reading {_names(untrusted)}."
    if raised := [kind for kind in action.kinds if kind in situation.raised]:
        return f"Your profile asks for approval of {raised[0]}."
    return None


def tool_list_source(tool_name: str) -> Source:
    return Source(f"the tool list of {tool_name.partition('__')[0]}")


def raised_kinds(approval_required_for: str) -> set[Kind]:
    raised: set[Kind] = set()
    for phrase in re.split(r"[,;/\n&()]|\b(?:and|or)\b", approval_required_for.casefold()):
        if _EVERYTHING.fullmatch(phrase := phrase.strip(" .!")):
            return set(Kind)
        # The first that fits: "file deletion" is about deleting, and not about every file.
        fitting = (kind for kind, words in _KIND_WORDS.items() if re.search(words, phrase))
        if kind := next(fitting, None):
            raised.add(kind)
        elif _EVERYTHING_AT_THE_END.search(phrase):
            return set(Kind)
    return raised


def _names(sources: Collection[Source]) -> str:
    """The newest first, since they are the likeliest cause."""
    names = [*dict.fromkeys(source.name for source in reversed([*sources]))]
    if len(names) > 8:
        names[7:] = [f"{len(names) - 7} other sources"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
