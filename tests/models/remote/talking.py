"""Short ways to ask a model something and look at what came back."""

import socket
from contextlib import contextmanager

import pytest

from sidekin.core.actions import Effect
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Attachment, Message
from sidekin.core.tools import tool
from sidekin.models.protocol import Request, TextChunk

KEY = "sk-marker-0123456789abcdef"
HELLO = Message("user", "Hello")
PICTURE = Message("user", "What is it?", attachments=(Attachment("a.png", "image/png", b"pixels"),))


@tool(Effect.READS)
def weather(city: str) -> str:
    """The weather in a city."""
    return f"Rain in {city}"


def request(*messages, **options):
    return Request("Be brief.", messages or (HELLO,), **options)


async def ask(model, *messages, **options):
    return [chunk async for chunk in model.stream(request(*messages, **options))]


async def failure_of(model, *messages, **options):
    """The error that ends the reply, and the chunks that came before it."""
    chunks = []

    async def read():
        async for chunk in model.stream(request(*messages, **options)):
            chunks.append(chunk)

    with pytest.raises(SidekinError) as caught:
        await read()
    return caught.value, chunks


def text_of(chunks, kind=TextChunk):
    return "".join(chunk.text for chunk in chunks if isinstance(chunk, kind))


@contextmanager
def closed_address():
    """The address of a port that is ours, and that nothing listens on."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
