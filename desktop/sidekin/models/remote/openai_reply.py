"""A reply in the chat completions format, as the many servers that speak it really send it."""

import json
import uuid
from collections.abc import Iterator
from dataclasses import dataclass

from sidekin.core.messages import ToolCall
from sidekin.core.usage import Usage
from sidekin.models.protocol import Completed, ReasoningChunk, TextChunk, json_object
from sidekin.models.remote.dialect import Json, new_call_id
from sidekin.models.remote.failures import ServerError
from sidekin.models.remote.quirks import Quirks


@dataclass
class _Call:
    """A call so far, or one streamed piece of it."""

    index: int | None
    id: str
    name: str
    arguments: str
    extra_content: Json | None


class OpenAIReader:
    def __init__(self) -> None:
        self.finish_reason = ""
        self._usage: Usage | None = None
        self._calls: list[_Call] = []
        self._echo: Json = {}

    def read(self, event: Json) -> Iterator[TextChunk | ReasoningChunk]:
        self._usage = _usage(event) or self._usage
        for choice in event.get("choices") or []:
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
            delta = choice.get("delta") or {}
            self._keep_for_echo(delta)
            for piece in delta.get("tool_calls") or []:
                self._add_to_calls(_piece_of_call(piece))
            if reasoning := delta.get("reasoning_content") or delta.get("reasoning"):
                yield ReasoningChunk(str(reasoning))
            yield from _content(delta.get("content") or delta.get("refusal") or "")

    def completed(self, quirks: Quirks) -> Completed:
        if self.finish_reason == "content_filter":
            raise ServerError("filtered")
        if self.finish_reason in ("error", "abort", "insufficient_system_resource"):
            raise ServerError("dropped")
        cut_short = self.finish_reason in ("length", "model_length")
        calls = [] if cut_short else self._calls
        ids: set[str] = set()
        for call in calls:
            if not call.id or call.id in ids:
                call.id = new_call_id(uuid.uuid4().hex)
            ids.add(call.id)
        echo: Json = {"message": self._echo} if self._echo else {}
        if any(call.extra_content for call in calls):
            echo["calls"] = [call.extra_content for call in calls]
        return Completed(
            self._usage,
            tuple(ToolCall(call.id, call.name, call.arguments or "{}") for call in calls),
            quirks.echo(echo),
            cut_short,
        )

    def _add_to_calls(self, piece: _Call) -> None:
        # The index alone cannot be trusted: some servers leave it out, some always send 0.
        alike = [call for call in self._calls if piece.index in (None, call.index)]
        same_id = [call for call in alike if piece.id and call.id == piece.id]
        call = (same_id or alike)[-1] if alike else None
        if call is None or _starts_another(call, piece):
            self._calls.append(piece)
            return
        call.id = call.id or piece.id
        if piece.name != call.name:  # Some servers repeat the name in every piece.
            call.name += piece.name
        call.arguments += piece.arguments
        call.extra_content = piece.extra_content or call.extra_content

    def _keep_for_echo(self, delta: Json) -> None:
        if reasoning := delta.get("reasoning_content"):
            self._echo["reasoning_content"] = self._echo.get("reasoning_content", "") + reasoning
        if extra_content := delta.get("extra_content"):
            self._echo["extra_content"] = extra_content
        for detail in delta.get("reasoning_details") or []:
            _add_detail(self._echo.setdefault("reasoning_details", []), detail)


def _piece_of_call(piece: Json) -> _Call:
    function = piece.get("function") or {}
    arguments = function.get("arguments") or ""
    return _Call(
        piece.get("index"),
        str(piece.get("id") or ""),
        str(function.get("name") or ""),
        arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False),
        piece.get("extra_content"),
    )


def _starts_another(call: _Call, piece: _Call) -> bool:
    if not piece.name or not call.name:
        return False
    if piece.id and call.id and piece.id != call.id:
        return True
    if not call.id and piece.name != call.name:
        return True
    # With no id to go by, a name after whole arguments begins the next call.
    only_repeats = bool(call.id) and piece.name == call.name and not piece.arguments.strip()
    return not only_repeats and json_object(call.arguments) is not None


def _add_detail(details: list[Json], detail: Json) -> None:
    """OpenRouter streams a reasoning block in pieces, and wants it back whole."""
    field = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(detail.get("type", ""))
    last = details[-1] if details else {}
    continues = all(last.get(name) == detail.get(name) for name in ("type", "index"))
    if field and continues and not last.get("signature"):
        text = (last.get(field) or "") + (detail.get(field) or "")
        last.update({name: value for name, value in detail.items() if value}, **{field: text})
    else:
        details.append(dict(detail))


def _content(content: str | list[Json]) -> Iterator[TextChunk | ReasoningChunk]:
    """Mistral's reasoning models send a list of parts where others send text."""
    parts: list[Json] = [{"text": content}] if isinstance(content, str) else content
    for part in parts:
        for thought in part.get("thinking") or []:
            yield ReasoningChunk(str(thought.get("text") or ""))
        if part.get("text"):
            yield TextChunk(str(part["text"]))


def _usage(event: Json) -> Usage | None:
    usage = event.get("usage") or (event.get("x_groq") or {}).get("usage") or {}
    if not usage.get("prompt_tokens"):
        return None  # Some servers send zeros when they did not count.
    prompt = int(usage["prompt_tokens"])
    details = usage.get("prompt_tokens_details") or {}
    cached = details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or 0
    # Gemini counts its thinking in the total only.
    written = max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - prompt)
    return Usage(prompt, int(written), int(cached))
