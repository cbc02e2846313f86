"""Carries out the calls of one reply: plan them, ask once for all that need it, then do them.

Whatever goes wrong becomes a short result that the model can read.
"""

import asyncio
import inspect
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from sidekin.agent.approvals.policy import reason_to_ask
from sidekin.agent.repeats import Repeats
from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Result
from sidekin.core.errors import SidekinError
from sidekin.core.events import ToolFinished, ToolStarted
from sidekin.core.messages import Message, State, ToolCall
from sidekin.core.tools import Tool, complete

MOST_AT_ONCE = 8
LONGEST_ERROR = 600
_DECLINED = "The user did not allow this, so it was not done. Do not try it another way."
_BEGUN = "This was interrupted, and may or may not have taken effect. Look before you go on."

_log = logging.getLogger(__name__)


class Calls:
    def __init__(self, scope: Scope, tools: Sequence[Tool], repeats: Repeats) -> None:
        self.ends_turn = False
        self._scope = scope
        self._run = scope.run
        self._transcript = scope.run.transcript
        self._tools = {tool.name: tool for tool in tools}
        self._repeats = repeats
        self._answers: dict[tuple[object, ...], bool] = {}
        self._slots = asyncio.Semaphore(MOST_AT_ONCE)

    async def carry_out(self, calls: Sequence[ToolCall]) -> None:
        """Calls that only read run side by side. A change waits for all before it."""
        plans = [await self._plan(call) for call in calls]
        fresh = (p for c, p in zip(calls, plans, strict=True) if not self._repeats.earlier(c))
        is_stale = await self._ask([plan for plan in fresh if isinstance(plan, Action)])
        reading: list[asyncio.Task[None]] = []
        async with asyncio.TaskGroup() as group:
            for call, plan in zip(calls, plans, strict=True):
                if is_stale:  # What was approved is what runs: a different plan is asked again.
                    plan = await self._plan(call)
                if isinstance(plan, Action) and not self._repeats.earlier(call):
                    is_stale |= await self._ask([plan])
                if isinstance(plan, SidekinError) or plan.read_only:
                    reading.append(group.create_task(self._answer(call, plan)))
                else:
                    await asyncio.gather(*reading)
                    await self._answer(call, plan)
                    is_stale = True

    async def _plan(self, call: ToolCall) -> Action | SidekinError:
        try:
            with _worded(call):
                if (arguments := call.parsed()) is None:
                    raise SidekinError("The arguments must be a JSON object.")
                if tool := self._tools.get(call.name):
                    return await tool.plan(self._scope, arguments)
                if tool := self._tools.get("use_tool"):  # Models call what they found directly.
                    return await tool.plan(self._scope, {"name": call.name, "arguments": arguments})
                names = ", ".join(self._tools)
                raise SidekinError(f"There is no tool named {call.name[:64]}. Use: {names}.")
        except SidekinError as error:
            return error

    async def _ask(self, actions: list[Action]) -> bool:
        """False if there was nothing to ask."""
        unanswered = {_identity(a): a for a in actions if _identity(a) not in self._answers}
        removals = self._run.trashed_unasked + sum(each.removes for each in unanswered.values())
        situation = replace(self._scope.situation, grants=self._run.grants(), removals=removals)
        reasons = ((action, reason_to_ask(action, situation)) for action in unanswered.values())
        asked = [(action, reason) for action, reason in reasons if reason is not None]
        if asked:
            allowed = await self._run.ask(asked)
            self._answers |= {_identity(action): allowed for action, _ in asked}
        return bool(asked)

    async def _answer(self, call: ToolCall, plan: Action | SidekinError) -> None:
        emit, conversation_id = self._transcript.emit, self._transcript.id
        async with self._slots:
            emit(ToolStarted(conversation_id, call.id, call.name, call.parsed() or {}))
            if earlier := self._repeats.earlier(call):
                text = f"This call was made before, and is not repeated. {earlier.text}"
                message = replace(earlier, id=0, created=None, text=text, answers_call=call.id)
            elif isinstance(plan, SidekinError):
                message = _result(call, str(plan)[:LONGEST_ERROR], "failed")
            elif self._answers.get(_identity(plan)) is False:
                message = replace(_result(call, _DECLINED, "declined"), is_final=True)
            else:
                message = await self._perform(call, plan)
            self._repeats.note(call, self._transcript.add(message))
            emit(ToolFinished(conversation_id, call.id, call.name, message.state != "complete"))

    async def _perform(self, call: ToolCall, action: Action) -> Message:
        message = replace(_result(call, _BEGUN, "interrupted"), sources=action.sources)
        if action.needs and action.needs.kind == "address":
            self._run.held.add(action.needs)  # Its next part gives nothing more away.
        if _identity(action) not in self._answers:
            self._run.trashed_unasked += action.removes
        if action.read_only:
            result = await self._outcome(call, action)
        else:
            # Stored first, so that after a crash it is not done a second time.
            message = self._transcript.save_progress(replace(message, is_final=True))
            result = await self._change(call, action)
        self.ends_turn |= result.ends_turn
        return replace(
            message,
            text=await self._within_size(result.text),
            sources=(*action.sources, *result.sources),
            state="failed" if result.failed else "complete",
            is_final=message.is_final and not result.failed,
        )

    async def _change(self, call: ToolCall, action: Action) -> Result:
        """Even one that fails or is stopped half-way gets a receipt for what it did."""
        changes, result = self._scope.changes, Result("", failed=True)
        known = set(changes.entries)
        receipts = self._run.services.receipts
        receipt = receipts.begin(self._run.chat_id, self._run.task_id, changes.id)
        work = asyncio.create_task(self._outcome(call, action))
        try:
            result = await asyncio.shield(work)
        except asyncio.CancelledError:
            if inspect.iscoroutinefunction(action.perform):  # A thread has to finish.
                work.cancel()
            await asyncio.wait([work])
            raise
        finally:
            new = [change for change in changes.entries if change not in known]
            line = result.receipt or ""
            if result.receipt is None and not new and not result.failed:
                line = f"Done: {action.title}"
            listed = [] if action.lasting and line else new
            receipts.settle(receipt, listed, line, can_undo=bool(changes.entries))
        return result

    async def _outcome(self, call: ToolCall, action: Action) -> Result:
        try:
            with _worded(call):
                result = await complete(action.perform)
        except SidekinError as error:
            return Result(str(error)[:LONGEST_ERROR], failed=True)
        return result if isinstance(result, Result) else Result(str(result))

    async def _within_size(self, text: str) -> str:
        size = self._scope.result_size
        if len(text) <= size + LONGEST_ERROR:  # A part of a file comes with a closing line.
            return text
        pointer = "It could not be kept."
        with suppress(OSError, SidekinError):
            owner = self._run.task_id or self._run.chat_id
            name = await asyncio.to_thread(self._run.services.scratch.keep, owner, text)
            pointer = f"All of it is in {name}. Read that by part or by search."
        return f"{text[: size // 3]}\n[The result has {len(text):,} characters. {pointer}]"


def _identity(action: Action) -> tuple[object, ...]:
    """A diff is the same change wherever earlier ones have shifted it to."""
    lines = action.detail.split("\n")
    if action.style == "diff":
        lines = [line for line in lines if line.startswith(("+", "-")) and line[1:].strip()]
    return action.title, action.effect, action.needs, *lines


def _result(call: ToolCall, text: str, state: State) -> Message:
    return Message("tool", text, answers_call=call.id, state=state)


@contextmanager
def _worded(call: ToolCall) -> Iterator[None]:
    try:
        yield
    except SidekinError:
        raise
    except OSError as error:
        raise SidekinError(f"The system refused: {error.strerror or 'no reason given'}.") from None
    except Exception as error:
        _log.exception("The tool %s failed", call.name)
        raise SidekinError(f"The tool failed unexpectedly ({type(error).__name__}).") from None
