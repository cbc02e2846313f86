"""Streams one reply into a transcript, so that neither Stop, an error nor a kill loses it."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import replace

from sidekin.agent.transcript import Transcript
from sidekin.context.engine import Context
from sidekin.core.events import (
    ContextMeasured,
    ReasoningDelta,
    StatusChanged,
    TextDelta,
    TextRetracted,
)
from sidekin.core.messages import Message, State
from sidekin.core.usage import Usage
from sidekin.models.protocol import (
    Completed,
    Model,
    ReasoningChunk,
    TextChunk,
    Waiting,
    estimate_tokens,
)
from sidekin.models.thinking import Piece, Retraction, ThinkingSplitter

SAVE_EVERY_SECONDS = 0.5


class Reply:
    def __init__(self, transcript: Transcript, context: Context, profile: str) -> None:
        self.message = Message("assistant", profile=profile)
        self.hit_length_limit = False
        self._transcript = transcript
        self._context = context
        self._splitter = ThinkingSplitter()
        self._saved_at = 0.0

    async def stream(self, model: Model) -> None:
        state: State = "failed"
        try:
            async with aclosing(model.stream(self._context.request)) as chunks:
                async for chunk in chunks:
                    match chunk:
                        case Waiting(text, fraction):
                            self._transcript.emit(
                                StatusChanged(self._transcript.id, text, fraction)
                            )
                        case TextChunk(text):
                            self._show(self._splitter.feed(text))
                        case ReasoningChunk(text):
                            self._show(self._splitter.feed_reasoning(text))
                        case Completed(usage, calls, echo):
                            self.hit_length_limit = chunk.hit_length_limit
                            self.message = replace(
                                self.message, usage=usage, tool_calls=calls, echo=echo
                            )
            state = "complete"
        except asyncio.CancelledError:
            state = "stopped"
            raise
        finally:
            self._finish(state)

    def _show(self, pieces: list[Piece]) -> None:
        emit, conversation_id = self._transcript.emit, self._transcript.id
        for piece in pieces:
            match piece:
                case TextChunk(text):
                    emit(TextDelta(conversation_id, text))
                case ReasoningChunk(text):
                    emit(ReasoningDelta(conversation_id, text))
                case Retraction():
                    emit(TextRetracted(conversation_id))
        if pieces and time.monotonic() - self._saved_at > SAVE_EVERY_SECONDS:
            self.message = self._transcript.save_progress(self._so_far("interrupted"))
            self._saved_at = time.monotonic()

    def _so_far(self, state: State) -> Message:
        text, reasoning = self._splitter.answer, self._splitter.reasoning.strip()
        return replace(self.message, text=text, reasoning=reasoning, state=state)

    def _finish(self, state: State) -> None:
        self._show(self._splitter.finish())
        self.message = message = self._so_far(state)
        written = (
            message.text
            + message.reasoning
            + "".join(call.name + call.arguments for call in message.tool_calls)
        )
        if not written:
            return
        usage = message.usage or Usage(
            self._context.tokens, estimate_tokens(written), estimated=True
        )
        self.message = self._transcript.add(replace(message, usage=usage))
        used, size = usage.input_tokens + usage.output_tokens, self._context.context_tokens
        self._transcript.emit(ContextMeasured(self._transcript.id, used, size, usage.estimated))
