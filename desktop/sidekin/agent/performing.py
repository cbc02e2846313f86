"""Doing one action that is allowed: its record beforehand, its receipt, and a result that fits."""

import asyncio
import inspect
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Effect, Kind, Result, Reversal
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message, ToolCall
from sidekin.core.tools import complete

LONGEST_ERROR = 600
_BEGUN = "This was interrupted, and may or may not have taken effect. Look before you go on."

_log = logging.getLogger(__name__)


async def perform(scope: Scope, call: ToolCall, action: Action) -> tuple[Message, bool]:
    """The call's result, and whether that ends the turn."""
    message = Message("tool", _BEGUN, answers_call=call.id, sources=action.sources)
    if action.needs and action.needs.kind == "address":
        scope.run.held.add(action.needs)  # Its next part gives nothing more away.
    if action.read_only:
        result = await _outcome(call, action)
    else:
        # Stored first, so that after a crash it is not done a second time.
        begun = replace(message, state="interrupted", stands="for good")
        message = scope.run.transcript.save_progress(begun)
        result = await _change(scope, call, action)
        _keep_private(scope, result.reversal)
        if result.failed or action.may_rerun:
            message = replace(message, stands="until a change")
    message = replace(
        message,
        text=await _within_size(scope, result.text),
        sources=(*action.sources, *result.sources),
        state="failed" if result.failed else "complete",
    )
    return message, result.ends_turn


@contextmanager
def worded(call: ToolCall) -> Iterator[None]:
    try:
        yield
    except SidekinError:
        raise
    except OSError as error:
        raise SidekinError(f"The system refused: {error.strerror or 'no reason given'}.") from None
    except Exception as error:
        _log.exception("The tool %s failed", call.name)
        raise SidekinError(f"The tool failed unexpectedly ({type(error).__name__}).") from None


async def _outcome(call: ToolCall, action: Action) -> Result:
    try:
        with worded(call):
            result = await complete(action.perform)
    except SidekinError as error:
        return Result(str(error)[:LONGEST_ERROR], failed=True)
    return result if isinstance(result, Result) else Result(str(result))


async def _change(scope: Scope, call: ToolCall, action: Action) -> Result:
    """Even one that fails or is stopped half-way gets a receipt for what it did."""
    run, changes, result = scope.run, scope.changes, Result("", failed=True)
    known, steps_before = set(changes.entries), changes.steps_taken
    receipt = run.services.receipts.begin(run.chat_id, run.task_id, changes.id)
    work = asyncio.create_task(_outcome(call, action))
    try:
        result = await asyncio.shield(work)
    except asyncio.CancelledError:
        if inspect.iscoroutinefunction(action.perform):  # A thread has to finish.
            work.cancel()
        await asyncio.wait([work])
        raise
    finally:
        new = [change for change in changes.entries if change not in known]
        line = _receipt_line(action, result)
        # What the journal's Undo does not reach gets its own receipt.
        if line and changes.steps_taken == steps_before:
            run.services.receipts.post_apart(run.chat_id, run.task_id, line, result.reversal)
            line = ""
        listed = [] if action.lasting and line else new
        run.services.receipts.settle(receipt, listed, line, can_undo=bool(changes.entries))
    return result


def _keep_private(scope: Scope, made: Reversal | None) -> None:
    """A new reminder or job outlasts the private chat that it was set in."""
    schedule = scope.services.schedule
    if made and made.kind in schedule.restorers and not made.before and scope.is_private:
        schedule.keep_private(made.subject)


def _receipt_line(action: Action, result: Result) -> str:
    """For files the journal speaks. Of anything else, only that it was set going is known."""
    if result.receipt is not None:
        return result.receipt
    if Kind.FILES in action.kinds or action.lasting or action.effect == Effect.READS:
        return ""
    return (
        f"Tried, and it did not end well: {action.title}"
        if result.failed
        else f"Done: {action.title}"
    )


async def _within_size(scope: Scope, text: str) -> str:
    size = scope.result_size
    if len(text) <= size + LONGEST_ERROR:
        return text
    pointer = "It could not be kept."
    with suppress(OSError, SidekinError):
        owner = scope.run.task_id or scope.run.chat_id
        name = await asyncio.to_thread(scope.services.scratch.keep, owner, text)
        pointer = f"All of it is in {name}. Read that by part or by search."
    return f"{text[: size // 3]}\n[The result has {len(text):,} characters. {pointer}]"
