"""The loop: build the request, stream the reply, run the tools, append, repeat."""

import asyncio
import collections
import json
from contextlib import suppress

from sidekin.agent.calls import parse_arguments, run_call
from sidekin.agent.reply import Reply
from sidekin.agent.transcript import Transcript
from sidekin.context.compaction import compact, older_steps
from sidekin.context.engine import Context, ContextEngine
from sidekin.context.inspection import inspect
from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.events import StatusChanged
from sidekin.core.messages import Usage
from sidekin.core.tools import Tool
from sidekin.models.protocol import ContextOverflowError

MOST_STEPS = 25
MOST_OVERFLOWS = 3
REPEATS_THAT_STOP = 3
SLOW_START_SECONDS = 0.3


class Run:
    """One go of the agent, from the newest message to an answer. Cancel its task to stop it."""

    def __init__(
        self, transcript: Transcript, engine: ContextEngine, profile: str, tools: tuple[Tool, ...]
    ) -> None:
        self.usage = Usage()
        self._transcript = transcript
        self._engine = engine
        self._profile = profile
        self._tools = tools
        self._last_sent: Context | None = None

    async def answer(self) -> None:
        seen: collections.Counter[str] = collections.Counter()
        for _ in range(MOST_STEPS):
            reply = await self._reply_within_size()
            calls = reply.message.tool_calls
            if not calls:
                if not reply.message.text.strip():
                    raise SidekinError("The model gave no answer.", Remedy.RETRY)
                if reply.hit_length_limit:
                    self._transcript.notice("The reply reached its length limit.")
                return
            seen.update(json.dumps([c.name, parse_arguments(c)], sort_keys=True) for c in calls)
            if max(seen.values()) >= REPEATS_THAT_STOP:
                raise SidekinError(
                    "The model kept repeating a step, so it was stopped.", Remedy.RETRY
                )
            await asyncio.gather(*(run_call(call, self._tools, self._transcript) for call in calls))
        raise SidekinError(f"The model was stopped after {MOST_STEPS} steps.", Remedy.RETRY)

    async def answer_again(self) -> None:
        self._transcript.reopen_last_turn()
        await self.answer()

    async def summarise(self) -> None:
        await self._compact(await self._build(), everything=True)

    async def record_last_request(self) -> None:
        """Kept for the inspector. It is done afterwards, so that it delays no reply."""
        if self._last_sent:
            with suppress(SidekinError):
                await self._engine.model.warm_up()  # Raises after a crash, so nothing restarts.
                sent = await inspect(self._engine, self._last_sent, self._profile)
                self._transcript.store.set_last_request(self._transcript.id, sent.model_dump_json())

    async def _reply_within_size(self) -> Reply:
        with self._engine.learning():
            for _ in range(MOST_OVERFLOWS + 1):
                context = await self._build()
                try:
                    while not context.fits and await self._compact(context):
                        context = await self._build()
                    return await self._reply(context)
                except ContextOverflowError as overflow:
                    self._engine.learn_from_overflow(context, overflow.context_tokens)
            raise ContextOverflowError

    async def _reply(self, context: Context) -> Reply:
        self._transcript.notice_once(context.notices)
        self._last_sent = context
        reply = Reply(self._transcript, context, self._profile)
        try:
            await reply.stream(self._engine.model)
        finally:
            self.usage += reply.message.usage or Usage()
        return reply

    async def _compact(self, context: Context, *, everything: bool = False) -> bool:
        """False if there was nothing to summarise."""
        if older := older_steps(context, everything=everything):
            self._status("Summarising earlier messages")
            compaction = await compact(self._engine, context, older)
            self.usage += compaction.usage
            self._transcript.store.add_summary(self._transcript.id, compaction.summary)
            self._transcript.notice(compaction.notice)
        return bool(older)

    async def _build(self) -> Context:
        loop = asyncio.get_running_loop()
        slow = loop.call_later(SLOW_START_SECONDS, self._status, "Starting the model")
        try:
            history = self._transcript.history()
            return await self._engine.build(self._transcript.id, history, self._tools)
        finally:
            slow.cancel()

    def _status(self, text: str) -> None:
        self._transcript.emit(StatusChanged(self._transcript.id, text))
