"""The context engine: one way to build a request, for every model, within its real size."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from sidekin.context.history import (
    MESSAGE_OVERHEAD,
    History,
    Step,
    fit_step,
    group_steps,
    join_steps,
    with_news_deferred,
)
from sidekin.context.registry import fill_prompt
from sidekin.context.system import Mode, SystemPrompt, system_prompt
from sidekin.context.tokens import Counter
from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.tools import Tool
from sidekin.home.files import AgentFiles
from sidekin.models.protocol import Model, Request

LONGEST_REPLY = 8192
SMALLEST_ROOM = 128
TOOLS_SHARE = 0.4
# Shares of the room that the system prompt leaves. They sum to under one, so that a summary, the
# message that began the turn and the newest step always fit together.
STEP_SHARE = 0.65
OPENING_SHARE = 0.15
SUMMARY_SHARE = 0.15


@dataclass(frozen=True)
class Context:
    """A request, and how it was made."""

    request: Request
    system: SystemPrompt
    tools_text: str
    summary: str
    steps: list[Step]
    context_tokens: int
    estimated: bool
    room: int
    """What the system prompt, the tools and the reply leave for the conversation."""
    fixed_tokens: int
    history_tokens: int

    @property
    def fits(self) -> bool:
        return self.history_tokens <= self.room

    @property
    def tokens(self) -> int:
        return self.fixed_tokens + self.history_tokens

    @property
    def notices(self) -> list[str]:
        return self.system.notices + [notice for step in self.steps for notice in step.notices]


class ContextEngine:
    """Serves one model, and remembers what it learns of that model's size."""

    def __init__(self, model: Model, files: AgentFiles) -> None:
        self.model = model
        self.counter = Counter(model)
        self._files = files
        self._learned_size: int | None = None

    async def build(
        self,
        conversation_id: str,
        history: History,
        tools: tuple[Tool, ...] = (),
        mode: Mode = "conversation",
    ) -> Context:
        """If the result does not fit, the conversation has to be compacted first."""
        limits = await self.model.limits()
        size = min(limits.context_tokens, self._learned_size or limits.context_tokens)
        reply_tokens = min(size // 4, LONGEST_REPLY)
        budget = size - reply_tokens
        tools_text = await self.model.describe_tools(tools) if tools and limits.uses_tools else ""
        (tool_tokens,) = await self.counter.count([tools_text])
        if tool_tokens > budget * TOOLS_SHARE and (most := max(t.spareness for t in tools)):
            fewer = tuple(tool for tool in tools if tool.spareness < most)
            return await self.build(conversation_id, history, fewer, mode)
        no_tools = ""
        if tools and not limits.uses_tools:
            no_tools = "This model is too small to use tools, so it can only chat."
        elif tool_tokens > budget * TOOLS_SHARE:
            no_tools = (
                f"This model reads only {size:,} tokens at once, too few to use tools as well."
            )
        if no_tools:
            tools, tools_text, tool_tokens = (), "", 0
        system = await system_prompt(self._files, self.counter, (budget - tool_tokens) // 2, mode)
        system.notices.extend(filter(None, [no_tools]))
        fixed = MESSAGE_OVERHEAD + tool_tokens + sum(await self.counter.count([system.text]))
        room = budget - fixed
        if room < SMALLEST_ROOM:
            raise SidekinError(
                f"This model reads only {size:,} tokens at once, which is too few. "
                "Raise its context size, or choose another model.",
                Remedy.CHOOSE_MODEL,
            )

        summary = history.summary.text and fill_prompt(
            "SUMMARY_PROMPT", summary=history.summary.text
        )
        (summary,) = await self.counter.fit([summary], int(room * SUMMARY_SHARE))
        steps = []
        is_chat = mode == "conversation"
        skims = limits.is_local and bool(tools)
        for group in group_steps(
            with_news_deferred(history.messages) if is_chat else history.messages
        ):
            summarised = 0 < group[0].id <= history.summary.last_message_id
            allowance = int(room * (OPENING_SHARE if summarised else STEP_SHARE))
            step = await fit_step(
                group, self.counter, allowance, sees_images=limits.sees_images, skims=skims
            )
            steps.append(replace(step, is_summarised=summarised))
        messages, yields = join_steps(summary, steps), not is_chat
        return Context(
            Request(system.text, messages, tools, reply_tokens, conversation_id, yields),
            system,
            tools_text,
            summary,
            steps,
            context_tokens=size,
            estimated=not limits.counts_are_exact,
            room=room,
            fixed_tokens=fixed,
            history_tokens=sum(await self.counter.count([summary])) + sum(s.tokens for s in steps),
        )

    @contextmanager
    def learning(self) -> Iterator[None]:
        """A smaller size is a guess, and is kept only if it leads to a reply."""
        known = self._learned_size
        try:
            yield
        except BaseException:
            self._learned_size = known
            raise

    def learn_from_overflow(self, refused: Context, named_size: int | None) -> None:
        """Either the model is smaller than we thought, or our estimate of the text was low."""
        if named_size and named_size < refused.context_tokens:
            self._learned_size = named_size
        else:
            needed = refused.tokens + min(refused.request.max_reply_tokens, refused.tokens)
            self._learned_size = min(refused.context_tokens, needed) * 3 // 4
