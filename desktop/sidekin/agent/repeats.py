"""Keeps a model that repeats itself from repeating a side effect, or from going on for ever."""

import collections
import json
from collections.abc import Iterable, Sequence

from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.messages import Message, ToolCall

REPEATS_THAT_STOP = 3


def _key(call: ToolCall) -> str:
    return json.dumps([call.name, call.parsed()], sort_keys=True)


class Repeats:
    """Made from the stored turn, so it holds across a crash too."""

    def __init__(self, turn: Iterable[Message]) -> None:
        self._final: dict[str, Message] = {}
        self._counts: collections.Counter[str] = collections.Counter()
        calls: dict[str, ToolCall] = {}
        for message in turn:
            calls |= {call.id: call for call in message.tool_calls}
            if message.is_final and message.answers_call in calls:
                self._final.setdefault(_key(calls[message.answers_call]), message)

    def count(self, calls: Sequence[ToolCall]) -> None:
        self._counts.update({_key(call) for call in calls})
        if max(self._counts.values()) >= REPEATS_THAT_STOP:
            raise SidekinError("The model kept repeating a step, so it was stopped.", Remedy.RETRY)

    def earlier(self, call: ToolCall) -> Message | None:
        """The result of the same call, if that changed something or was declined."""
        return self._final.get(_key(call))

    def note(self, call: ToolCall, result: Message) -> None:
        if result.is_final and _key(call) not in self._final:
            self._final[_key(call)] = result
            if result.state == "complete":  # After a change, looking again is no repeat.
                kept = {key: count for key, count in self._counts.items() if key in self._final}
                self._counts = collections.Counter(kept)
