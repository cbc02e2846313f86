"""The loop: build the request, stream the reply, run the tools, append, repeat.

Chats, tasks and sub-agents differ only in their mode and their tools.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from sidekin.agent.approvals.exposure import Exposure
from sidekin.agent.approvals.policy import Situation, raised_kinds
from sidekin.agent.budget import Budget
from sidekin.agent.calls import Calls
from sidekin.agent.repeats import Repeats
from sidekin.agent.scope import Scope
from sidekin.agent.services import Services
from sidekin.agent.speaker import Speaker
from sidekin.agent.transcript import Transcript
from sidekin.context.system import Mode
from sidekin.core.actions import Action, Grant, Kind
from sidekin.core.cards import Errand
from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.messages import Message, ToolCall
from sidekin.core.tools import Tool
from sidekin.home.markdown import Markdown
from sidekin.home.user import USER_FILE, read_user

MOST_CALLS_IN_A_REPLY = 500


@dataclass
class Run:
    """One go of the agent. Cancel its asyncio task to stop it."""

    services: Services
    transcript: Transcript
    speaker: Speaker
    budget: Budget
    chat_id: str
    task_id: str = ""
    unattended: bool = False
    """Background work, which no grant made in a chat extends to."""
    held: set[Grant] = field(default_factory=set)
    """What was allowed for this reply or task alone."""
    errand: Errand | None = None
    trashed_unasked: int = 0
    shown_once: dict[str, str] = field(default_factory=dict)
    """Details of plans, by title, that are not worked out again after their card."""

    async def answer(
        self, mode: Mode, tools: tuple[Tool, ...], between_steps: Callable[[], object] = tuple
    ) -> Message | None:
        """The closing reply. None if a tool ended the turn."""
        repeats = Repeats(self.transcript.turn())
        while True:
            between_steps()
            self.budget.take_step()
            reply = await self.speaker.reply(mode, tools)
            if calls := reply.message.tool_calls:
                repeats.count(calls)
                if await self.carry_out(calls, tools, repeats):
                    return None
            elif reply.hit_length_limit and reply.message.text.strip():
                self.transcript.notice("The reply reached its length limit.")
                return reply.message
            elif reply.message.text.strip():
                return reply.message
            elif reply.hit_length_limit:
                raise SidekinError("The model ran out of room before it answered.", Remedy.RETRY)
            else:
                raise SidekinError("The model gave no answer.", Remedy.RETRY)

    async def carry_out(
        self, calls: Sequence[ToolCall], tools: tuple[Tool, ...], repeats: Repeats
    ) -> bool:
        """Whether one of them ended the turn."""
        if len(calls) > MOST_CALLS_IN_A_REPLY:
            raise SidekinError(f"The model asked for {len(calls):,} things at once.", Remedy.RETRY)
        on_job = self.errand.addresses if self.errand else ()
        exposure = Exposure(self.transcript.store, self.transcript.id, self.chat_id, on_job)
        situation = Situation(self.grants(), self._raised_kinds(), exposure, self.unattended)
        changes = self.services.journal.begin()
        now = self.services.records.now()
        scope = Scope(self, situation, changes, now, await self.speaker.result_size())
        batch = Calls(scope, tools, repeats)
        await batch.carry_out(calls)
        return batch.ends_turn

    def grants(self) -> list[Grant]:
        from_chat = [] if self.unattended else self.services.grants.in_force(self.chat_id)
        return [*self.held, *from_chat]

    async def ask(self, asked: Sequence[tuple[Action, str]]) -> bool:
        with self.budget.waiting_for_user():
            allowed = await self.services.approvals.ask(
                self.chat_id, self.task_id, asked, in_chat=not self.unattended
            )
        needs = (action.needs for action, _ in asked if allowed and action.needs)
        self.held.update(grant for grant in needs if grant.kind != "tool")
        if self.task_id:
            self.services.tasks.board.update(self.task_id, held=tuple(self.held))
        return allowed

    async def choose(self, question: str, options: Sequence[str]) -> int | None:
        with self.budget.waiting_for_user():
            return await self.services.approvals.choose(
                self.chat_id, self.task_id, question, options
            )

    def _raised_kinds(self) -> set[Kind]:
        try:
            text = self.services.records.files.read(USER_FILE).text
        except SidekinError:  # What it asks for is not known, so it may ask for anything.
            return set(Kind)
        return raised_kinds(read_user(Markdown(text)).approval_required_for)
