"""Compaction: the model summarises the older part of a chat that has outgrown it."""

from dataclasses import dataclass, replace
from itertools import accumulate

from sidekin.context.engine import SUMMARY_SHARE, Context, ContextEngine
from sidekin.context.history import Step, join_steps
from sidekin.context.registry import fill_prompt
from sidekin.context.single import ask_once
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message
from sidekin.core.usage import Usage
from sidekin.store.conversations import Summary

# Keeping little makes compaction rare, and each one costs a reread of what is kept.
KEPT_SHARE = 0.25
LONGEST_SUMMARY_WORDS = 400
INSTRUCTION_TOKENS = 96
# After a move to a much smaller model, reading all of a chat could take hours.
MOST_PASSES = 3


@dataclass(frozen=True)
class Compaction:
    summary: Summary
    notice: str
    usage: Usage


def older_steps(context: Context, *, everything: bool = False) -> list[Step]:
    """The steps to summarise. The newest stays, and what stays begins a turn if it can."""
    steps = context.steps
    cut = len(steps) if everything else max(len(steps) - 1, 0)
    kept = 0
    for index in reversed(range(1, len(steps))):
        kept += steps[index].tokens
        if everything or kept > context.room * KEPT_SHARE:
            break
        if steps[index].starts_turn:
            cut = index
    return steps[:cut] if any(not step.is_summarised for step in steps[:cut]) else []


async def compact(engine: ContextEngine, context: Context, older: list[Step]) -> Compaction:
    """The instruction goes at the end of the chat as it stands, which the model has cached.

    It covers as many of the steps as the model can read at once, so it may need repeating.
    """
    words = min(int(context.room * SUMMARY_SHARE / 2), LONGEST_SUMMARY_WORDS)
    instruction = Step((Message("user", fill_prompt("COMPACTION_PROMPT", words=words)),), 0)
    (summary_tokens,) = await engine.counter.count([context.summary])
    worthwhile = _newest_that_fit(older, context.room * MOST_PASSES) or older[-1:]
    sizes = accumulate(step.tokens for step in worthwhile)
    fitting = sum(size <= context.room - summary_tokens for size in sizes)
    readable = worthwhile[: max(fitting, 1 + worthwhile[0].is_summarised)]
    request = replace(
        context.request,
        messages=join_steps(context.summary, [*readable, instruction]),
        max_reply_tokens=context.request.max_reply_tokens - INSTRUCTION_TOKENS,
    )
    reply = await ask_once(engine.model, request)
    if not reply.text:
        if context.fits:
            raise SidekinError("The model gave no summary, so the chat is as it was.")
        notice = "Earlier messages no longer fit, and the model gave no summary of them."
    elif len(worthwhile) < len(older):
        notice = "Earlier messages were summarised to make room. The oldest did not fit at all."
    else:
        notice = "Earlier messages were summarised to make room."
    text = reply.text or f"{context.summary}\nSome earlier messages were left out.".strip()
    return Compaction(Summary(text, max(step.last_id for step in readable)), notice, reply.usage)


def _newest_that_fit(steps: list[Step], room: int) -> list[Step]:
    total = sum(step.tokens for step in steps)
    for index, step in enumerate(steps):
        if total <= room and step.starts_turn:
            return steps[index:]
        total -= step.tokens
    return []
