"""The evaluation, with SmolLM2 given its tools the ordinary way: JSON schemas, and free generation.

    .venv/bin/python benchmarks/plain_tools.py [--alone] [the options of `sidekin evaluate`]

The cases, tools, loop and checks are Sidekin's. Its examples, scored choice and grammar are not
used. docs/evaluation.md says what is done to keep the comparison fair.
"""

import argparse
import asyncio
import json
import re
import sys
import threading
import uuid
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace
from functools import cached_property
from typing import Any

import psutil

from sidekin.assistant import Assistant
from sidekin.cli.evaluate import add_arguments, evaluate
from sidekin.context.registry import fill_prompt
from sidekin.context.system import time_preamble
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message, ToolCall
from sidekin.core.tools import Tool
from sidekin.core.usage import Usage
from sidekin.evaluation.cases import NOW
from sidekin.home.paths import Paths
from sidekin.home.settings import LocalProfile
from sidekin.models.protocol import Chunk, Completed, Model, Readiness, Request, TextChunk

# From "Function calling" in the model card of HuggingFaceTB/SmolLM2-1.7B-Instruct (Apache-2.0).
DOCUMENTED_PROMPT = (
    "You are an expert in composing functions. You are given a question and a set of possible "
    "functions. \nBased on the question, you will need to make one or more function/tool calls to "
    "achieve the purpose. \nIf none of the functions can be used, point it out and refuse to "
    "answer. \nIf the given question lacks the parameters required by the function, also point it "
    "out.\n\nYou have access to the following tools:\n<tools>{tools}</tools>\n\n"
    "The output MUST strictly adhere to the following format, and NO other text MUST be included.\n"
    "The example format is as follows. Please make sure the parameter type is correct. If no "
    "function call is needed, please make the tool calls an empty list '[]'.\n<tool_call>[\n"
    '{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},\n'
    "... (more tool calls as required)\n]</tool_call>"
)
KEPT_STATES_BYTES = 4 * 2**30
# By then it is plain whether calls are coming, and a reply without them is not used.
LONGEST_PREAMBLE = 200

Turns = list[dict[str, str]]
IsEnough = Callable[[str], bool]


class Greedy:
    """llama.cpp's own chat completion. Sidekin's worker would tokenize <tool_call> differently."""

    def __init__(self, profile: LocalProfile) -> None:
        self._profile = profile
        self._busy = threading.Lock()

    @cached_property
    def _llama(self) -> Any:
        from llama_cpp import Llama, LlamaRAMCache

        threads = psutil.cpu_count(logical=False)
        llama = Llama(
            self._profile.path,
            n_ctx=self._profile.context_tokens or 8192,
            n_threads=threads,
            n_threads_batch=threads,
            verbose=False,
        )
        llama.set_cache(LlamaRAMCache(KEPT_STATES_BYTES))
        return llama

    async def __call__(self, turns: Turns, most: int, is_enough: IsEnough) -> tuple[str, Usage]:
        cancelled = threading.Event()
        try:
            return await asyncio.to_thread(
                self._write, turns, most, lambda text: cancelled.is_set() or is_enough(text)
            )
        finally:
            cancelled.set()

    def _write(self, turns: Turns, most: int, is_enough: IsEnough) -> tuple[str, Usage]:
        with self._busy:
            text, written = "", 0
            for chunk in self._llama.create_chat_completion(
                turns, temperature=0, repeat_penalty=1, max_tokens=most, stream=True
            ):
                piece = chunk["choices"][0]["delta"].get("content") or ""
                text, written = text + piece, written + bool(piece)
                if is_enough(text):
                    break
            return text, Usage(self._llama.n_tokens - written, written)


class PlainTools:
    """The documented prompt forbids chat, so a second pass with no tools writes each answer."""

    def __init__(self, chatting: Model, complete: Greedy, *, alone: bool = False) -> None:
        self._chatting = chatting
        self._complete = complete
        self._alone = alone

    def __getattr__(self, name: str) -> Any:
        return getattr(self._chatting, name)

    async def describe_tools(self, tools: tuple[Tool, ...]) -> str:
        # The type comes first in a schema, as it does in the model card.
        functions = [
            {
                "name": tool.name,
                "description": tool.description,
                "parameters": {"type": "object"} | tool.parameters,
            }
            for tool in tools
        ]
        declared = [{"type": "function", "function": each} for each in functions]
        return DOCUMENTED_PROMPT.replace("{tools}", json.dumps(declared))

    async def prepare(self, request: Request, readiness: Readiness) -> list[str]:
        await self._complete(await self._turns(request), 1, lambda text: False)
        return await self._chatting.prepare(_without_tools(request), readiness)

    async def render(self, request: Request) -> str:
        return json.dumps(await self._turns(request))

    async def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        usage, most = Usage(), request.max_reply_tokens
        if request.reply_schema is not None:
            text, usage = await self._complete(await self._turns(request), most, lambda text: False)
            yield TextChunk(text)
            yield Completed(usage)
            return
        if request.tools:
            text, usage = await self._complete(await self._turns(request), most, _has_decided)
            made = _made_in_this_turn(request.messages)
            if calls := [c for c in read_calls(text) if (c.name, c.parsed()) not in made]:
                yield Completed(usage, tuple(calls))
                return
        async with aclosing(self._chatting.stream(_without_tools(request))) as chunks:
            async for chunk in chunks:
                if isinstance(chunk, Completed):
                    chunk = replace(chunk, usage=usage + (chunk.usage or Usage()))
                yield chunk

    async def _turns(self, request: Request) -> Turns:
        system, time = request.system, ""
        if request.tools and self._alone:
            time = time_preamble(NOW)  # At the head of a message, it is taken for the request.
            system = f"{time}\n{fill_prompt('AGENT_FILE_SYSTEM_CONTEXT_PROMPT')}"
        if request.tools:
            system = f"{system}\n\n{await self.describe_tools(request.tools)}"
        turns = [{"role": "system", "content": system}]
        for message in request.messages:
            text = message.text.replace(time, "").strip()
            if message.role == "tool":
                text = f"<tool_response>\n{text}\n</tool_response>"
            elif message.tool_calls:
                calls = [{"name": c.name, "arguments": c.parsed()} for c in message.tool_calls]
                text = f"<tool_call>{json.dumps(calls, ensure_ascii=False)}</tool_call>"
            role = "assistant" if message.role == "assistant" else "user"
            turns.append({"role": role, "content": text})
        return turns


def read_calls(text: str) -> list[ToolCall]:
    """Kinder than the model card's parser: the tags, or the list around a call, may be missing."""
    start = re.search(r'(\[\s*)?\{\s*"name"', text)
    try:
        written = json.JSONDecoder(strict=False).raw_decode(text, start.start())[0] if start else []
    except ValueError:
        return []
    return [
        ToolCall(uuid.uuid4().hex, str(each["name"]), json.dumps(_arguments(each)))
        for each in (written if isinstance(written, list) else [written])
        if isinstance(each, dict) and "name" in each
    ]


def _arguments(call: dict[str, Any]) -> object:
    """The model sometimes copies the schema's wrapping along with its keys."""
    given = call.get("arguments", {})
    return given.get("properties", given) if isinstance(given, dict) else given


def _has_decided(text: str) -> bool:
    return "</tool_call>" in text or (len(text) > LONGEST_PREAMBLE and '"name"' not in text)


def _made_in_this_turn(messages: tuple[Message, ...]) -> list[tuple[str, object]]:
    """A model that only says the same call again has finished."""
    start = max(place for place, message in enumerate(messages) if message.role == "user")
    return [(call.name, call.parsed()) for each in messages[start:] for call in each.tool_calls]


def _without_tools(request: Request) -> Request:
    """Results join the user's turn, as text."""
    names = {call.id: call.name for each in request.messages for call in each.tool_calls}
    messages = (
        Message("user", f"Result of {names[each.answers_call]}:\n{each.text}")
        if each.role == "tool"
        else each
        for each in request.messages
        if not each.tool_calls
    )
    return replace(request, tools=(), messages=tuple(messages))


async def compare(arguments: argparse.Namespace) -> int:
    assistant = Assistant(Paths.from_environment())
    try:
        profile = (await assistant.settings()).profile_or_default(arguments.profile)
        if not isinstance(profile, LocalProfile):
            raise SidekinError("This comparison needs a local model.")
        return await evaluate(
            assistant,
            arguments,
            lambda model: PlainTools(model, Greedy(profile), alone=arguments.alone),
            " with plain tools alone" if arguments.alone else " with plain tools",
        )
    finally:
        await assistant.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument(
        "--alone", action="store_true", help="choose calls without Sidekin's system prompt"
    )
    add_arguments(parser)
    try:
        sys.exit(asyncio.run(compare(parser.parse_args())))
    except SidekinError as error:
        sys.exit(str(error))
