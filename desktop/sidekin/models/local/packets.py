"""Requests and replies as they pass between the app and the worker."""

import json
import uuid

from sidekin.core.messages import Message, ToolCall
from sidekin.core.tools import Tool
from sidekin.core.usage import Usage
from sidekin.models.local.child import Packet
from sidekin.models.protocol import Completed, Request, json_object


def request_packet(request: Request) -> Packet:
    return {
        "system": request.system,
        "turns": _turns(request.messages),
        "tools": tool_packets(request.tools),
        "reply_schema": request.reply_schema,
        "conversation": request.conversation_id,
        "background": request.background,
        "max_reply_tokens": request.max_reply_tokens,
    }


def tool_packets(tools: tuple[Tool, ...]) -> list[Packet]:
    fields = ("name", "description", "parameters", "examples", "forms")
    return [{field: getattr(tool, field) for field in fields} for tool in tools]


def completed(packet: Packet) -> Completed:
    calls = tuple(
        ToolCall(uuid.uuid4().hex, name, json.dumps(arguments, ensure_ascii=False))
        for name, arguments in packet["calls"]
    )
    return Completed(Usage(*packet["usage"]), calls, hit_length_limit=packet["hit_length_limit"])


def _outcome(result: Message) -> dict[str, bool]:
    """With a receipt, a change was made and there is nothing else to tell."""
    has_changed = bool(result.stands) and result.state == "complete"
    return {
        "has_failed": result.state == "failed",
        "has_changed": has_changed,
        "is_receipt": has_changed and not result.sources,
    }


def _turns(messages: tuple[Message, ...]) -> list[Packet]:
    turns: list[Packet] = []
    names: dict[str, str] = {}
    for message in messages:
        turn: Packet = {"role": message.role, "content": message.text}
        if message.role == "tool":
            turn |= {"id": message.answers_call, "name": names.get(message.answers_call, "")}
            turn |= _outcome(message)
        elif turns and turns[-1]["role"] == message.role:  # Some templates insist on taking turns.
            turn["content"] = "\n\n".join(filter(None, [turns.pop()["content"], message.text]))
        if message.tool_calls:
            names |= {call.id: call.name for call in message.tool_calls}
            turn["calls"] = [
                {"id": call.id, "name": call.name, "arguments": json_object(call.arguments) or {}}
                for call in message.tool_calls
            ]
        turns.append(turn)
    return turns
