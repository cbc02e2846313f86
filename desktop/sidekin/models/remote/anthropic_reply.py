"""A reply in Anthropic's messages format."""

import json
from collections import defaultdict
from collections.abc import Iterator

from sidekin.core.messages import ToolCall
from sidekin.core.usage import Usage
from sidekin.models.protocol import Completed, ReasoningChunk, TextChunk
from sidekin.models.remote.dialect import Json
from sidekin.models.remote.failures import ServerError
from sidekin.models.remote.quirks import Quirks


class AnthropicReader:
    def __init__(self) -> None:
        self.finish_reason = ""
        self._counts: dict[str, int] = {}
        self._blocks: dict[int, Json] = {}
        self._arguments: defaultdict[int, str] = defaultdict(str)

    def read(self, event: Json) -> Iterator[TextChunk | ReasoningChunk]:
        match event.get("type"):
            case "message_start":
                self._count(event["message"].get("usage"))
            case "content_block_start":
                self._blocks[event["index"]] = dict(event["content_block"])
                yield from _shown(event["content_block"])
            case "content_block_delta":
                block, delta = self._blocks[event["index"]], event["delta"]
                self._arguments[event["index"]] += delta.get("partial_json", "")
                for field in ("thinking", "signature"):
                    if field in delta:
                        block[field] = block.get(field, "") + delta[field]
                yield from _shown(delta)
            case "message_delta":
                self.finish_reason = event["delta"].get("stop_reason") or self.finish_reason
                self._count(event.get("usage"))

    def completed(self, quirks: Quirks) -> Completed:
        if self.finish_reason == "refusal":
            raise ServerError("filtered")
        cut_short = self.finish_reason in ("max_tokens", "model_context_window_exceeded")
        calls = tuple(
            ToolCall(
                block["id"],
                block["name"],
                self._arguments[index] or json.dumps(block.get("input") or {}),
            )
            for index, block in self._blocks.items()
            if block["type"] == "tool_use" and not cut_short
        )
        # Each with its place in the reply, because it must come back in the same order.
        thinking = [
            [position, block]
            for position, block in enumerate(self._blocks.values())
            if block.get("signature") or block["type"] == "redacted_thinking"
        ]
        echo = quirks.echo({"thinking": thinking} if thinking else {})
        return Completed(self._usage(), calls, echo, cut_short)

    def _count(self, usage: Json | None) -> None:
        """Later figures are running totals, not additions."""
        self._counts |= {name: n for name, n in (usage or {}).items() if isinstance(n, int)}

    def _usage(self) -> Usage | None:
        cached = self._counts.get("cache_read_input_tokens", 0)
        newly_cached = self._counts.get("cache_creation_input_tokens", 0)
        prompt = self._counts.get("input_tokens", 0) + cached + newly_cached
        return Usage(prompt, self._counts.get("output_tokens", 0), cached) if prompt else None


def _shown(part: Json) -> Iterator[TextChunk | ReasoningChunk]:
    if part.get("thinking"):
        yield ReasoningChunk(str(part["thinking"]))
    if part.get("text"):
        yield TextChunk(str(part["text"]))
