"""What the two wire formats have in common."""

import base64
import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol

from sidekin.core.messages import Attachment, Message, ToolCall
from sidekin.models.protocol import Completed, ReasoningChunk, Request, TextChunk, json_object
from sidekin.models.remote.providers import find_provider
from sidekin.models.remote.quirks import Quirks

Json = dict[str, Any]
EncodeImage = Callable[[Attachment], str]

_ID_LENGTH = 9  # Nine letters or digits suit every provider.


class Reader(Protocol):
    """Puts one reply together from its events."""

    finish_reason: str

    def read(self, event: Json) -> Iterator[TextChunk | ReasoningChunk]: ...

    def completed(self, quirks: Quirks) -> Completed: ...


@dataclass(frozen=True)
class Dialect:
    path: str
    write: Callable[[Request, Quirks, EncodeImage], Json]
    reader: Callable[[], Reader]


def in_base64(image: Attachment) -> str:
    return base64.b64encode(image.data).decode()


def elided(image: Attachment) -> str:
    return f"[{len(image.data):,} bytes of image data]"


def new_call_id(seed: str) -> str:
    return hashlib.sha256(seed.encode(errors="replace")).hexdigest()[:_ID_LENGTH]


def acceptable(request: Request, quirks: Quirks) -> Request:
    """The request as this server will take it, whichever models wrote its history."""
    id_pattern = find_provider(quirks.profile.provider).call_id_pattern
    used_ids: set[str] = set()
    unanswered: defaultdict[str, deque[str]] = defaultdict(deque)

    def acceptable_call(call: ToolCall) -> ToolCall:
        # Derived, not random, so that the next request has the same prefix and hits the cache.
        call_id = call.id
        while call_id in used_ids or not re.fullmatch(id_pattern, call_id):
            call_id = new_call_id(f"{len(used_ids)} {call_id}")
        used_ids.add(call_id)
        unanswered[call.id].append(call_id)
        name = re.sub(r"[^A-Za-z0-9_-]", "_", call.name)[:64] or "unnamed"
        is_readable = json_object(call.arguments) is not None
        return ToolCall(call_id, name, call.arguments if is_readable else "{}")

    messages: list[Message] = []
    for message in request.messages:
        if message.tool_calls:
            message = replace(message, tool_calls=tuple(map(acceptable_call, message.tool_calls)))
        elif message.role == "tool" and unanswered[message.answers_call]:
            message = replace(message, answers_call=unanswered[message.answers_call].popleft())
        if message.attachments and not quirks.takes_images:
            notes = [
                f"[The image {image.name} is left out, because you cannot see images.]"
                for image in message.attachments
            ]
            message = replace(message, text="\n".join([message.text, *notes]), attachments=())
        messages.append(message)
    return replace(
        request,
        messages=tuple(messages),
        tools=request.tools if quirks.takes_tools else (),
        max_reply_tokens=quirks.reply_tokens(request),
    )
