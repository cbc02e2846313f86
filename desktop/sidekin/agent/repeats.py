"""Keeps a model that repeats itself from repeating a side effect, or from going on for ever."""

import collections
import json
from collections.abc import Iterable, Sequence

from sidekin.core.cards import Receipt
from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.messages import Message, ToolCall
from sidekin.core.tools import Arguments

REPEATS_THAT_STOP = 3


def unwrapped(call: ToolCall) -> tuple[str, Arguments]:
    """The tool that it reaches, through use_tool or not, and the arguments for that."""
    name, arguments = call.name, call.parsed() or {}
    if name == "use_tool" and isinstance(inner := arguments.get("arguments") or {}, dict):
        return str(arguments.get("name")), inner
    return name, arguments


def call_key(call: ToolCall) -> str:
    """The same for a call however it is spelled: through use_tool, or with empty arguments."""
    name, arguments = unwrapped(call)
    given = {key: value for key, value in arguments.items() if value not in (None, "", [])}
    return json.dumps([name, {k: v for k, v in given.items() if v is not False}], sort_keys=True)


class Repeats:
    """Made from the stored turn, so it holds across a crash too."""

    def __init__(self, turn: Iterable[Message]) -> None:
        self._standing: dict[str, Message] = {}
        self._changes: set[str] = set()
        self._counts: collections.Counter[str] = collections.Counter()
        calls: dict[str, ToolCall] = {}
        for message in turn:
            calls |= {call.id: call for call in message.tool_calls}
            if message.role == "relayed" and isinstance(message.card, Receipt):  # It was undone.
                self._standing = {k: m for k, m in self._standing.items() if m.state != "complete"}
            # A failure of an earlier run is worth another try: the user has asked for one.
            if message.answers_call in calls and message.state != "failed":
                self.note(calls[message.answers_call], message)

    def count(self, calls: Sequence[ToolCall]) -> None:
        self._counts.update(set(map(call_key, calls)))
        if max(self._counts.values()) >= REPEATS_THAT_STOP:
            raise SidekinError("The model kept repeating a step, so it was stopped.", Remedy.RETRY)

    def earlier(self, call: ToolCall) -> Message | None:
        """The result of the same call, if that still stands."""
        return self._standing.get(call_key(call))

    def note(self, call: ToolCall, result: Message) -> None:
        if not result.stands:
            return
        key = call_key(call)
        if result.state == "complete":
            self._standing = {k: m for k, m in self._standing.items() if m.stands == "for good"}
            if key not in self._changes:  # That is progress, so trying again afterwards is no loop.
                self._changes.add(key)
                counted = (key, *self._standing)
                self._counts = collections.Counter({each: self._counts[each] for each in counted})
        self._standing[key] = result
