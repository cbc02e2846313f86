"""Carries out the calls of one reply: plan them, ask once for all that need it, then do them.

Whatever goes wrong becomes a short result that the model can read.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sidekin.agent.approvals.policy import reason_to_ask
from sidekin.agent.performing import LONGEST_ERROR, perform, worded
from sidekin.agent.repeats import Repeats, call_key
from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Kind
from sidekin.core.errors import SidekinError
from sidekin.core.events import ToolFinished, ToolStarted
from sidekin.core.messages import Message, ToolCall
from sidekin.core.tools import Arguments, Tool

MOST_AT_ONCE = 8
_DECLINED = "The user did not allow this, so it was not done. Do not try it another way."


@dataclass
class _Step:
    call: ToolCall
    plan: Action | SidekinError
    twin: "_Step | None"
    """An earlier call of the same reply that is just the same."""
    shown: Action | None = None
    """The plan that a card showed. The answer holds for that plan alone, and for one go."""
    is_allowed: bool = False
    result: Message | None = None

    @property
    def only_reads(self) -> bool:
        return isinstance(self.plan, Action) and self.plan.read_only


class Calls:
    def __init__(self, scope: Scope, tools: Sequence[Tool], repeats: Repeats) -> None:
        self.ends_turn = False
        self._scope = scope
        self._run = scope.run
        self._tools = {tool.name: tool for tool in tools}
        self._repeats = repeats
        self._slots = asyncio.Semaphore(MOST_AT_ONCE)

    async def carry_out(self, calls: Sequence[ToolCall]) -> None:
        """Calls that only read run side by side. Any other waits for all before it."""
        steps: list[_Step] = []
        firsts: dict[str, _Step] = {}
        for call in calls:
            steps.append(step := _Step(call, await self._plan(call), firsts.get(call_key(call))))
            firsts.setdefault(call_key(call), step)
        is_stale = await self._ask(steps)
        reading: list[asyncio.Task[None]] = []
        async with asyncio.TaskGroup() as group:
            for step in steps:
                if reading and not step.only_reads:
                    await asyncio.gather(*reading)
                    reading, is_stale = [], True
                if is_stale:
                    step.plan = await self._plan(step.call)
                while await self._ask([step]):  # The plan may change while its card waits.
                    step.plan, is_stale = await self._plan(step.call), True
                if step.only_reads:
                    reading.append(group.create_task(self._answer(step)))
                else:
                    await self._answer(step)
                    is_stale = True

    async def _plan(self, call: ToolCall) -> Action | SidekinError:
        try:
            with worded(call):
                if (arguments := call.parsed()) is None:
                    raise SidekinError("The arguments must be a JSON object.")
                action = await self._action(call.name, arguments)
                if self._scope.is_private and Kind.MEMORIES in action.kinds:
                    raise SidekinError("This chat is private, so nothing from it is remembered.")
                return action
        except SidekinError as error:
            return error

    async def _action(self, name: str, arguments: Arguments) -> Action:
        if tool := self._tools.get(name):
            return await tool.plan(self._scope, arguments)
        if tool := self._tools.get("use_tool"):  # Models call what they found directly.
            return await tool.plan(self._scope, {"name": name, "arguments": arguments})
        raise SidekinError(f"There is no tool named {name[:64]}. Use: {', '.join(self._tools)}.")

    async def _ask(self, steps: Sequence[_Step]) -> bool:
        """False if there was nothing to ask."""
        open_plans = [
            (step, step.plan)
            for step in steps
            if isinstance(step.plan, Action) and not self._is_settled(step, step.plan)
        ]
        removals = self._run.trashed_unasked + sum(plan.removes for _, plan in open_plans)
        situation = replace(self._scope.situation, grants=self._run.grants(), removals=removals)
        judged = ((step, plan, reason_to_ask(plan, situation)) for step, plan in open_plans)
        asked = [(step, plan, reason) for step, plan, reason in judged if reason is not None]
        if asked:
            is_allowed = await self._run.ask([(plan, reason) for _, plan, reason in asked])
            for step, plan, _ in asked:
                step.shown, step.is_allowed = plan, is_allowed
        return bool(asked)

    def _is_settled(self, step: _Step, plan: Action) -> bool:
        if step.shown:
            return not step.is_allowed or _gist(step.shown) == _gist(plan)
        return self._is_repeat(step)

    def _is_repeat(self, step: _Step) -> bool:
        return bool((step.twin and not step.only_reads) or self._repeats.earlier(step.call))

    async def _answer(self, step: _Step) -> None:
        call, transcript = step.call, self._run.transcript
        async with self._slots:
            transcript.emit(ToolStarted(transcript.id, call.id, call.name, call.parsed() or {}))
            step.result = transcript.add(await self._result(step))
            self._repeats.note(call, step.result)
            has_failed = step.result.state != "complete"
            transcript.emit(ToolFinished(transcript.id, call.id, call.name, has_failed))

    async def _result(self, step: _Step) -> Message:
        call, plan = step.call, step.plan
        twin = step.twin.result if step.twin and not step.only_reads else None
        if earlier := twin or self._repeats.earlier(call):
            text = f"This call was made before, and is not repeated. {earlier.text}"
            return Message("tool", text, answers_call=call.id, state=earlier.state)
        if step.shown and not step.is_allowed:
            return Message(
                "tool", _DECLINED, answers_call=call.id, state="declined", stands="for good"
            )
        if isinstance(plan, SidekinError):
            return Message("tool", str(plan)[:LONGEST_ERROR], answers_call=call.id, state="failed")
        if not step.shown:
            self._run.trashed_unasked += plan.removes
        message, ends_turn = await perform(self._scope, call, plan)
        self.ends_turn |= ends_turn
        return message


def _gist(action: Action) -> tuple[object, ...]:
    """A diff is the same change wherever earlier ones have shifted it to."""
    lines = action.detail.split("\n")
    if action.style == "diff":
        lines = [line for line in lines if line.startswith(("+", "-")) and line[1:].strip()]
    return action.title, action.effect, action.caution, *lines
