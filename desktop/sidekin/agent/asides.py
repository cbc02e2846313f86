"""Single model calls outside any conversation: a choice to make, or a text to reword."""

import json
import uuid
from contextlib import suppress
from typing import Any

from sidekin.agent.budget import Budget
from sidekin.agent.loop import Run
from sidekin.context.engine import ContextEngine
from sidekin.context.single import Single, ask_once
from sidekin.core.messages import Message
from sidekin.models.pool import ModelPool
from sidekin.models.protocol import Request

# Room for a model that thinks first.
LONGEST_REPLY = 2048


async def aside(
    pool: ModelPool,
    engine: ContextEngine,
    budget: Budget,
    prompt: str,
    text: str,
    schema: dict[str, Any] | None = None,
    *,
    background: bool = False,
) -> Single:
    size = (await engine.model.limits()).context_tokens
    prompt, text = await engine.counter.fit([prompt, text], size * 2 // 3)
    cache_name, reply_tokens = uuid.uuid4().hex, min(LONGEST_REPLY, size // 4)
    messages = (Message("user", text),)
    request = Request(prompt, messages, (), reply_tokens, cache_name, background, schema)
    request = budget.meter.admit(request, sum(await engine.counter.count([prompt, text])))
    try:
        reply = await ask_once(engine.model, request)
    finally:
        await pool.forget_conversation(cache_name)
    budget.spend(reply.usage)
    return reply


async def decide(run: Run, prompt: str, text: str, **fields: dict[str, Any]) -> dict[str, Any]:
    """The JSON object that the model chose, with a schema for each field. Empty if it gave none."""
    schema = {"type": "object", "properties": fields, "required": [*fields]}
    pool, engine, yields = (
        run.services.pool,
        run.speaker.engine,
        run.unattended or run.task_id != "",
    )
    reply = await aside(pool, engine, run.budget, prompt, text, schema, background=yields)
    return object_in(reply.text)


def object_in(reply: str) -> dict[str, Any]:
    """The first JSON object, or an empty one."""
    with suppress(ValueError, RecursionError):
        return dict(json.JSONDecoder().raw_decode(reply, reply.index("{"))[0])
    return {}
