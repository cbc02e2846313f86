"""What the rest of Sidekin knows of a model."""

import json
import math
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.messages import Echo, Message, ToolCall
from sidekin.core.tools import Tool
from sidekin.core.usage import Usage

Readiness = Literal["prefix", "typing", "paused"]
"""How much of a request is settled: the system prompt, the text so far, or probably all of it."""


@dataclass(frozen=True)
class Request:
    system: str
    messages: tuple[Message, ...]
    """Starts with a user message. `text` is all that there is to say, `attachments` holds only
    images, every call is followed by its result, and there are no notices or empty replies."""
    tools: tuple[Tool, ...] = ()
    max_reply_tokens: int = 1024
    conversation_id: str = ""
    """Names the cache that this request extends."""
    background: bool = False
    """Waits while someone is chatting."""
    reply_schema: dict[str, Any] | None = None
    """A JSON schema that a local model's reply is held to. The prompt must ask for it as well."""


@dataclass(frozen=True)
class Limits:
    context_tokens: int
    counts_are_exact: bool
    sees_images: bool
    uses_tools: bool = True
    is_local: bool = False


@dataclass(frozen=True)
class Waiting:
    text: str
    fraction: float | None = None


@dataclass(frozen=True)
class TextChunk:
    """Raw reply text. Think tags in it are dealt with by the caller."""

    text: str


@dataclass(frozen=True)
class ReasoningChunk:
    text: str


@dataclass(frozen=True)
class Completed:
    """The last item of a stream that ended properly, and the only one that carries calls."""

    usage: Usage | None = None
    """None if the server gave no figures."""
    tool_calls: tuple[ToolCall, ...] = ()
    echo: Echo | None = None
    hit_length_limit: bool = False


Chunk = Waiting | TextChunk | ReasoningChunk | Completed


class ContextOverflowError(SidekinError):
    def __init__(self, context_tokens: int | None = None) -> None:
        super().__init__("This is more than the model can read at once.", Remedy.CHOOSE_MODEL)
        self.context_tokens = context_tokens
        """The real size, if the model named it."""


class Model(Protocol):
    """Expected failures are raised as SidekinError."""

    async def limits(self) -> Limits: ...

    async def count_tokens(self, texts: Sequence[str]) -> list[int]: ...

    async def describe_tools(self, tools: tuple[Tool, ...]) -> str:
        """The text that these tools add to a request. It is cheap to ask again."""
        ...

    def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        """The reply. Cancelling the task or closing the generator stops the model."""
        ...

    async def warm_up(self) -> None:
        """Get ready, sending nothing. Nobody asked for it, so it is not retried after a crash."""
        ...

    async def prepare(self, request: Request, readiness: Readiness) -> list[str]:
        """Get ahead on a request that is likely to come. It is never sent anywhere.

        While "typing", it may return the words that are likely to follow, the likeliest first.
        """
        ...

    async def render(self, request: Request) -> str:
        """Exactly what the model would be given, for the inspector."""
        ...

    async def close(self) -> None: ...


class ToolDescriptions:
    """Remembers the text for the sets of tools last asked about."""

    _MOST = 16

    def __init__(self, describe: Callable[[tuple[Tool, ...]], Awaitable[str]]) -> None:
        self._describe = describe
        # A tool holds a dict, so a set of them can be compared but not hashed.
        self._known: deque[tuple[tuple[Tool, ...], str]] = deque(maxlen=self._MOST)

    async def get(self, tools: tuple[Tool, ...]) -> str:
        if not tools:
            return ""
        for known, text in self._known:
            if known == tools:
                return text
        text = await self._describe(tools)
        self._known.append((tools, text))
        return text


async def tools_as_json(tools: tuple[Tool, ...]) -> str:
    return "\n".join(
        json.dumps(
            {"name": tool.name, "description": tool.description, "parameters": tool.parameters},
            ensure_ascii=False,
        )
        for tool in tools
    )


def json_object(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def estimate_tokens(text: str) -> int:
    """For models whose tokenizer we lack. It errs high, and is fair to other scripts."""
    return math.ceil(len(text.encode(errors="replace")) / 3.5)
