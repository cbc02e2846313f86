"""Stored messages, turned into what a model may be sent."""

import json
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, replace

from sidekin.context.registry import fill_prompt
from sidekin.context.tokens import Counter
from sidekin.core.cards import Task
from sidekin.core.messages import Message
from sidekin.store.conversations import Summary

# Chat templates spend a few tokens on each message, and providers about this much on an image.
MESSAGE_OVERHEAD = 8
IMAGE_TOKENS = 1200
ATTACHMENTS_SHARE = 0.8
# A laptop would take a minute over the start of a long file, which seldom has the answer.
SKIMMED_TOKENS = 200
_NO_RESULT = "This call was interrupted before it did anything."
_ACKNOWLEDGEMENT = Message("assistant", "OK.")


@dataclass(frozen=True)
class History:
    summary: Summary
    messages: list[Message]
    """Those after the summary. If it ends in mid-turn, that turn's user message comes first."""


@dataclass(frozen=True)
class Step:
    """What is kept or dropped as one: a user message, or a reply with its calls' results."""

    messages: tuple[Message, ...]
    tokens: int
    notices: tuple[str, ...] = ()
    is_summarised: bool = False
    """It is only there to open the turn that the summary ends in."""

    @property
    def starts_turn(self) -> bool:
        return self.messages[0].role == "user"

    @property
    def last_id(self) -> int:
        return max(message.id for message in self.messages)


def with_news_deferred(messages: Iterable[Message]) -> list[Message]:
    """In a chat, a task's report waits for the user's next message, and goes ahead of it.

    It may arrive at any moment, and would otherwise take over a turn or change what was sent.
    """
    news: list[str] = []
    spoken = []
    for message in messages:
        if message.role == "relayed":
            news.append(_news(message))
        elif message.role == "user":
            spoken.append(replace(message, preamble="\n\n".join([*news, message.preamble])))
            news = []
        elif message.recalled and spoken and spoken[-1].role == "user":
            spoken[-1] = replace(spoken[-1], recalled=message.recalled)
        else:
            spoken.append(message)
    return spoken


def group_steps(messages: Iterable[Message]) -> list[list[Message]]:
    """Leaves out notices and empty replies, and gives every call exactly one result."""
    groups: list[list[Message]] = []
    places: dict[str, tuple[list[Message], int]] = {}
    for message in messages:
        if message.role in ("user", "relayed"):
            groups.append([replace(message, role="user")])
        elif message.role == "assistant" and (message.text.strip() or message.tool_calls):
            groups.append(group := [message])
            for call in message.tool_calls:
                places[call.id] = group, len(group)
                group.append(Message("tool", _NO_RESULT, answers_call=call.id))
        elif message.role == "tool" and message.answers_call in places:
            # Word of an Undo may have come between a call and its result.
            group, position = places[message.answers_call]
            group[position] = message
    return groups


def _recalled(message: Message) -> str:
    lines = (f"- {m.text}" + (f" ({m.when:%d %b %Y})" if m.when else "") for m in message.recalled)
    return fill_prompt("RECALL_PROMPT", memories="\n".join(lines)) if message.recalled else ""


def _news(message: Message) -> str:
    if isinstance(message.card, Task):
        return fill_prompt("TASK_REPORT_PROMPT", title=message.card.title, report=message.text)
    return message.text


async def fit_step(
    group: list[Message], counter: Counter, allowance: int, *, sees_images: bool, skims: bool
) -> Step:
    """The cut depends on the step and the allowance alone, so it is the same in every request.

    One that `skims` is shown little of a file that is too long, and is left to look things up.
    """
    first = group[0]
    images = [each for each in first.attachments if each.is_image]
    shown = images[: allowance // 2 // IMAGE_TOKENS] if sees_images else []
    notices = [f"This model was not shown the image {each.name}." for each in images[len(shown) :]]

    calls = first.tool_calls
    call_tokens = sum(await counter.count([call.name + call.arguments for call in calls]))
    if call_tokens > allowance // 2:
        calls = tuple(replace(call, arguments='{"left_out": "too long"}') for call in calls)
        call_tokens = sum(await counter.count([call.name + call.arguments for call in calls]))
    fixed = MESSAGE_OVERHEAD * (len(group) + len(calls)) + call_tokens + IMAGE_TOKENS * len(shown)
    if first.echo and calls:  # Providers count the reasoning behind a call when it is sent back.
        fixed += min(allowance // 4, *await counter.count([first.reasoning]))

    attached = await _attached(first, len(shown), counter, allowance - fixed, notices, skims)
    # The user's own text comes after all that is known before they type it.
    spoken = "\n".join(filter(None, [first.preamble, *attached, first.text, _recalled(first)]))
    whole = [spoken, *(result.text for result in group[1:])]
    fitted = await counter.fit(whole, allowance - fixed)
    notices += [
        f"{_describe(message)} is too long for this model, so its middle was left out."
        for message, before, after in zip(group, whole, fitted, strict=True)
        if before != after
    ]
    group = [replace(first, preamble="", attachments=tuple(shown), tool_calls=calls), *group[1:]]
    messages = tuple(replace(each, text=text) for each, text in zip(group, fitted, strict=True))
    return Step(messages, fixed + sum(await counter.count(fitted)), tuple(notices))


def join_steps(summary_text: str, steps: Iterable[Step]) -> tuple[Message, ...]:
    """Strict chat templates want the speakers to alternate, and a reply after every result."""
    joined = [Message("user", summary_text)] if summary_text else []
    for message in (message for step in steps for message in step.messages):
        if joined and joined[-1].role == message.role == "user":
            earlier = joined.pop()
            message = replace(
                message,
                text=f"{earlier.text}\n\n{message.text}",
                attachments=earlier.attachments + message.attachments,
            )
        elif joined and joined[-1].role == "tool" and message.role == "user":
            joined.append(_ACKNOWLEDGEMENT)
        joined.append(message)
    return tuple(joined)


async def _attached(
    message: Message,
    images_shown: int,
    counter: Counter,
    allowance: int,
    notices: list[str],
    skims: bool,
) -> list[str]:
    """A long file is cut, and the model is told how to read the rest."""
    images = [each for each in message.attachments if each.is_image]
    files = [each for each in message.attachments if not each.is_image]
    whole = [each.text.replace("</attachment", "<\\/attachment") for each in files]
    room = int(allowance * ATTACHMENTS_SHARE)
    fitted = await counter.fit(whole, room, SKIMMED_TOKENS if skims else None)
    blocks = [_block(each.name, "An image that you cannot see.") for each in images[images_shown:]]
    for file, before, after in zip(files, whole, fitted, strict=True):
        blocks.append(_block(file.name, after))
        if before != after:
            blocks.append(fill_prompt("LONG_ATTACHMENT_PROMPT", name=_quoted(file.name)))
            notices.append(
                f"{file.name} is too long for this model to read at once, so its middle was left "
                "out. The model can look up the rest."
            )
    return blocks


def _block(name: str, content: str) -> str:
    return fill_prompt("ATTACHMENT_PROMPT", name=_quoted(name), content=content)


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def _describe(message: Message) -> str:
    opening = textwrap.shorten(message.text[:200], 40, placeholder="…")
    names = ", ".join(each.name for each in message.attachments)
    kind = "The result" if message.role == "tool" else "The message"
    return f"{kind} with {names}" if names else f"{kind} “{opening}”"
