"""One request whose answer is wanted whole, and is not shown as it comes."""

from contextlib import aclosing
from dataclasses import dataclass

from sidekin.core.usage import Usage
from sidekin.models.protocol import Completed, Model, Request, TextChunk, estimate_tokens
from sidekin.models.thinking import ThinkingSplitter


@dataclass(frozen=True)
class Single:
    text: str
    usage: Usage
    is_whole: bool


async def ask_once(model: Model, request: Request) -> Single:
    reply, end = ThinkingSplitter(), Completed()
    async with aclosing(model.stream(request)) as chunks:
        async for chunk in chunks:
            if isinstance(chunk, TextChunk):
                reply.feed(chunk.text)
            elif isinstance(chunk, Completed):
                end = chunk
    reply.finish()
    read = request.system + "".join(message.text for message in request.messages)
    guess = Usage(estimate_tokens(read), estimate_tokens(reply.answer), estimated=True)
    return Single(reply.answer.strip(), end.usage or guess, not end.hit_length_limit)
