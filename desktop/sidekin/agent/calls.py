"""Runs one tool call. Whatever goes wrong becomes a result that the model can read."""

import json
import logging
from collections.abc import Sequence
from typing import Any

from sidekin.agent.transcript import Transcript
from sidekin.core.actions import Effect
from sidekin.core.errors import SidekinError
from sidekin.core.events import ToolFinished, ToolStarted
from sidekin.core.messages import Message, State, ToolCall
from sidekin.core.tools import Tool, complete

_log = logging.getLogger(__name__)


def parse_arguments(call: ToolCall) -> dict[str, Any] | None:
    try:
        arguments = json.loads(call.arguments or "{}")
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


async def run_call(call: ToolCall, tools: Sequence[Tool], transcript: Transcript) -> None:
    arguments = parse_arguments(call)
    transcript.emit(ToolStarted(transcript.id, call.id, call.name, arguments or {}))
    state: State = "failed"
    try:
        tool = next((each for each in tools if each.name == call.name), None)
        if tool is None:
            raise SidekinError(f"There is no tool named {call.name}.")
        if arguments is None:
            raise SidekinError("The arguments must be a JSON object.")
        action = await tool.plan(None, arguments)
        if action.effect > Effect.UNDOABLE:
            raise SidekinError("This needs the user's approval, and none was given.")
        result, state = await complete(action.perform), "complete"
    except SidekinError as error:
        result = str(error)
    except Exception as error:
        _log.exception("The tool %s failed", call.name)
        result = f"The tool failed unexpectedly ({type(error).__name__})."
    transcript.add(Message("tool", result, answers_call=call.id, state=state))
    transcript.emit(ToolFinished(transcript.id, call.id, call.name, failed=state == "failed"))
