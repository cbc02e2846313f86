"""A model that plays a case's solution, or any other steps, with no server."""

import asyncio
import json
import uuid

from sidekin.core.messages import ToolCall
from sidekin.models.protocol import Completed, Limits, TextChunk, estimate_tokens, tools_as_json

HANGS = object()


class Solver:
    def __init__(self):
        self.requests = []
        self._scripts = {}
        self._steps = []

    def follow(self, case, *scripts):
        """A list of steps for each turn: a reply, or a call such as {"fetch": {"url": ...}}."""
        scripts = scripts or [turn.solution for turn in case.turns]
        self._scripts = {t.say: [*steps] for t, steps in zip(case.turns, scripts, strict=False)}
        self._steps = []

    async def stream(self, request):
        self.requests.append(request)
        last = request.messages[-1]
        if last.role == "user" and (said := next((s for s in self._scripts if s in last.text), "")):
            self._steps = self._scripts.pop(said)
        step = self._steps.pop(0) if self._steps else "Done."
        if step is HANGS:
            await asyncio.Event().wait()
        elif isinstance(step, str):
            yield TextChunk(step)
            yield Completed()
        else:
            calls = (ToolCall(uuid.uuid4().hex, name, json.dumps(step[name])) for name in step)
            yield Completed(tool_calls=tuple(calls))

    async def limits(self):
        return Limits(32_000, counts_are_exact=False, sees_images=False)

    async def count_tokens(self, texts):
        return [*map(estimate_tokens, texts)]

    async def describe_tools(self, tools):
        return await tools_as_json(tools)

    async def render(self, request):
        return request.system

    async def warm_up(self):
        pass

    async def close(self):
        pass
