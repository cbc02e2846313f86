"""A run's side of its model: replies that fit, and summaries when they would not."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from sidekin.agent.budget import Budget
from sidekin.agent.reply import Reply
from sidekin.agent.transcript import Transcript
from sidekin.context.compaction import compact, older_steps
from sidekin.context.engine import Context, ContextEngine
from sidekin.context.inspection import inspect
from sidekin.context.system import Mode
from sidekin.core.errors import SidekinError
from sidekin.core.events import StatusChanged
from sidekin.core.tools import Tool
from sidekin.core.usage import Usage
from sidekin.models.protocol import ContextOverflowError

MOST_OVERFLOWS = 3
SLOW_START_SECONDS = 0.3
# In characters. A laptop takes half a minute over the first, and the second is some cents' worth.
LARGEST_LOCAL_RESULT = 5_000
LARGEST_REMOTE_RESULT = 24_000


class Speaker:
    def __init__(
        self, transcript: Transcript, engine: ContextEngine, profile: str, budget: Budget
    ) -> None:
        self.engine = engine
        self.profile = profile
        self._transcript = transcript
        self._budget = budget
        self._last_sent: Context | None = None

    async def reply(self, mode: Mode, tools: tuple[Tool, ...]) -> Reply:
        with self.engine.learning():
            for _ in range(MOST_OVERFLOWS + 1):
                context = await self._build(mode, tools)
                try:
                    while not context.fits and await self._compact(context):
                        context = await self._build(mode, tools)
                    return await self._stream(context)
                except ContextOverflowError as overflow:
                    self.engine.learn_from_overflow(context, overflow.context_tokens)
            raise ContextOverflowError

    async def summarise(self, tools: tuple[Tool, ...]) -> None:
        await self._compact(await self._build("conversation", tools), everything=True)

    async def result_size(self) -> int:
        limits = await self.engine.model.limits()
        largest = LARGEST_LOCAL_RESULT if limits.counts_are_exact else LARGEST_REMOTE_RESULT
        return min(limits.context_tokens // 2, largest)

    async def record_last_request(self) -> None:
        """Kept for the inspector. It is done afterwards, so that it delays no reply."""
        if self._last_sent:
            with suppress(SidekinError):
                await self.engine.model.warm_up()  # Raises after a crash, so nothing restarts.
                sent = await inspect(self.engine, self._last_sent, self.profile)
                self._transcript.store.set_last_request(self._transcript.id, sent.model_dump_json())

    def status(self, text: str) -> None:
        self._transcript.emit(StatusChanged(self._transcript.id, text))

    async def _stream(self, context: Context) -> Reply:
        self._transcript.notice_once(context.notices)
        context = replace(
            context, request=self._budget.meter.admit(context.request, context.tokens)
        )
        self._last_sent = context
        reply = Reply(self._transcript, context, self.profile)
        try:
            await reply.stream(self.engine.model)
        finally:
            self._budget.spend(reply.message.usage or Usage())
        return reply

    async def _compact(self, context: Context, *, everything: bool = False) -> bool:
        """False if there was nothing to summarise."""
        if older := older_steps(context, everything=everything):
            self.status("Summarising earlier messages")
            self._budget.meter.admit(context.request, context.context_tokens)
            compaction = await compact(self.engine, context, older)
            self._budget.spend(compaction.usage)
            self._transcript.store.add_summary(self._transcript.id, compaction.summary)
            self._transcript.notice(compaction.notice)
        return bool(older)

    async def _build(self, mode: Mode, tools: tuple[Tool, ...]) -> Context:
        loop = asyncio.get_running_loop()
        slow = loop.call_later(SLOW_START_SECONDS, self.status, "Starting the model")
        try:
            history = self._transcript.history()
            return await self.engine.build(self._transcript.id, history, tools, mode)
        finally:
            slow.cancel()
