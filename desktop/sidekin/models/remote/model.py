"""A model on a server: its limits, its replies, and trying again where that helps."""

import asyncio
import json
import math
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress

from sidekin.core.errors import SidekinError
from sidekin.core.tools import Tool
from sidekin.home.settings import RemoteProfile
from sidekin.models.protocol import (
    Chunk,
    ContextOverflowError,
    Limits,
    Readiness,
    Request,
    ToolDescriptions,
    Waiting,
    estimate_tokens,
    tools_as_json,
)
from sidekin.models.remote import anthropic_request, openai_request
from sidekin.models.remote.anthropic_reply import AnthropicReader
from sidekin.models.remote.connection import Connection, GetKey
from sidekin.models.remote.dialect import Dialect, EncodeImage, Json, acceptable, elided, in_base64
from sidekin.models.remote.failures import (
    ServerError,
    explain,
    is_passing,
    reading_json,
    server_name,
)
from sidekin.models.remote.listing import ListedModel, fetch_details
from sidekin.models.remote.openai_reply import OpenAIReader
from sidekin.models.remote.quirks import Quirks

PAUSES_SECONDS = (1.0, 3.0)
"""Before each further try, unless the server names a time."""
DETAILS_SECONDS = 4.0
MOST_ADAPTATIONS = 8

_DIALECTS = {
    "openai": Dialect("/chat/completions", openai_request.write_request, OpenAIReader),
    "anthropic": Dialect("/messages", anthropic_request.write_request, AnthropicReader),
}


class RemoteModel:
    def __init__(
        self, profile: RemoteProfile, get_key: GetKey, pauses: Sequence[float] = PAUSES_SECONDS
    ) -> None:
        self._profile = profile
        self._connection = Connection(profile, get_key)
        self._provider = self._connection.provider
        self._dialect = _DIALECTS[self._provider.dialect]
        self._quirks = Quirks(profile)
        self._pauses = pauses
        self._descriptions = ToolDescriptions(tools_as_json)
        self._details: ListedModel | None = None
        self._asking = asyncio.Lock()
        self._has_replied = False
        self._size_named_in_error: int | None = None

    async def limits(self) -> Limits:
        async with self._asking:
            details = self._details = self._details or await self._ask_for_details()
        size = self._profile.context_tokens or self._size_named_in_error or details.context_tokens
        sees = self._provider.sees_images if details.sees_images is None else details.sees_images
        return Limits(
            size or self._provider.context_tokens,
            counts_are_exact=False,
            sees_images=sees and self._quirks.takes_images,
        )

    async def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return [estimate_tokens(text) for text in texts]

    async def describe_tools(self, tools: tuple[Tool, ...]) -> str:
        return await self._descriptions.get(tools if self._quirks.takes_tools else ())

    async def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        pauses = list(self._pauses)
        adaptations = 0
        while True:
            has_begun = False
            body = self._body(request, in_base64)
            try:
                async with aclosing(self._reply_once(body)) as reply:
                    async for chunk in reply:
                        has_begun = True
                        yield chunk
                return
            except ServerError as error:
                failure = error

            if has_begun:  # Another try would repeat what the user has already seen.
                raise self._explain(failure)
            name = server_name(self._profile)
            self._quirks.learn(failure, request)
            # Comparing bodies also covers a lesson that another request learnt meanwhile.
            if adaptations < MOST_ADAPTATIONS and self._body(request, in_base64) != body:
                adaptations += 1
                yield Waiting(f"Adjusting the request to suit {name}…")
            elif pauses and is_passing(failure, self._profile):
                usual = pauses.pop(0)
                pause = usual if failure.retry_after is None else failure.retry_after
                yield Waiting(f"{name} is not available. Trying again in {math.ceil(pause)} s…")
                await asyncio.sleep(pause)
            else:
                raise self._explain(failure)

    async def warm_up(self) -> None:
        with suppress(SidekinError):  # The request itself will report it.
            await self._connection.open()

    async def prepare(self, request: Request, readiness: Readiness) -> list[str]:
        """A server learns nothing of a request until it is sent."""
        return []

    async def render(self, request: Request) -> str:
        return json.dumps(self._body(request, elided), indent=2, ensure_ascii=False)

    async def close(self) -> None:
        await self._connection.close()

    def _body(self, request: Request, encode_image: EncodeImage) -> Json:
        return self._dialect.write(acceptable(request, self._quirks), self._quirks, encode_image)

    async def _reply_once(self, body: Json) -> AsyncGenerator[Chunk, None]:
        reader = self._dialect.reader()
        is_empty = True
        try:
            async with aclosing(self._connection.events(self._dialect.path, body)) as events:
                async for event in events:
                    is_empty = False
                    with reading_json():
                        chunks = list(reader.read(event))
                    for chunk in chunks:
                        yield chunk
        except ServerError as failure:
            if failure.kind != "dropped":
                raise
        if is_empty and self._provider.id == "openai-compatible":
            await self._raise_hidden_overflow(body)
        # After the finish reason, a lost connection costs only the usage figures.
        if not reader.finish_reason:
            raise ServerError("dropped")
        with reading_json():
            completed = reader.completed(self._quirks)
        if not self._has_replied and self._details and self._details.is_guess:
            self._details = None  # The server is up and has the model loaded, so now it can say.
        self._has_replied = True
        yield completed

    async def _raise_hidden_overflow(self, body: Json) -> None:
        """llama-cpp-python's server just hangs up on an overflow, unless it is not streaming."""
        plain = {**body, "stream": False, self._quirks.length_field: 1}
        plain.pop("stream_options", None)
        try:
            await self._connection.fetch(self._dialect.path, plain)
        except ServerError as failure:
            if failure.is_overflow:
                raise

    async def _ask_for_details(self) -> ListedModel:
        if self._profile.context_tokens or not self._provider.lists_sizes:
            return ListedModel(self._profile.model)
        try:
            await self._connection.open()
            async with asyncio.timeout(DETAILS_SECONDS):
                return await fetch_details(self._connection)
        except (ServerError, SidekinError, TimeoutError):
            return ListedModel(self._profile.model, is_guess=True)

    def _explain(self, failure: ServerError) -> SidekinError:
        error = explain(failure, self._profile)
        if isinstance(error, ContextOverflowError) and error.context_tokens:
            self._size_named_in_error = error.context_tokens
        return error
