"""Separates a streamed reply from the reasoning that some models write between think tags."""

import re
from dataclasses import dataclass

from sidekin.models.protocol import ReasoningChunk, TextChunk

_TAGS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "[THINK]": "[/THINK]",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": "<|end|><|start|>assistant<|channel|>final<|message|>",
}
_OPENING = tuple(_TAGS)
_CLOSING = (*_TAGS.values(), "<|channel|>final<|message|>")
_ANY_CLOSING = re.compile("|".join(map(re.escape, _CLOSING)))
_CLOSING_STARTS = {tag[:length] for tag in _CLOSING for length in range(1, len(tag))}
_LONGEST_TAG = max(map(len, _CLOSING))


@dataclass(frozen=True)
class Retraction:
    """A closing tag came with no opening one, so the text before it was reasoning."""


Piece = TextChunk | ReasoningChunk | Retraction


class ThinkingSplitter:
    """Only the start of a reply can be reasoning. A tag after that, or in code, is just text."""

    def __init__(self) -> None:
        self.answer = ""
        self.reasoning = ""
        self._held = ""
        self._thinking = False
        self._has_thought = False

    def feed(self, text: str) -> list[Piece]:
        self._held += text
        pieces: list[Piece] = []
        if not self.answer and not self._thinking:
            self._held = self._held.lstrip()
            if opening := next((tag for tag in _OPENING if self._held.startswith(tag)), None):
                self._thinking, self._held = True, self._held.removeprefix(opening)
            elif any(tag.startswith(self._held) for tag in _OPENING):
                return pieces
        if closing := self._closing_tag():
            before, after = self._held[: closing.start()], self._held[closing.end() :]
            if self.answer:
                pieces.append(Retraction())
            self._held, self.answer, self._thinking = self.answer + before, "", True
            pieces += self._release(len(self._held))
            self._thinking, self._has_thought = False, True
            return pieces + self.feed(after)
        ends = range(max(len(self._held) - _LONGEST_TAG, 0), len(self._held))
        possible_tags = (start for start in ends if self._held[start:] in _CLOSING_STARTS)
        return self._release(next(possible_tags, len(self._held)))

    def feed_reasoning(self, text: str) -> list[Piece]:
        """Reasoning that the server has already set apart."""
        self.reasoning += text
        self._has_thought = True
        return [ReasoningChunk(text)]

    def finish(self) -> list[Piece]:
        return self._release(len(self._held))

    def _closing_tag(self) -> re.Match[str] | None:
        closing = _ANY_CLOSING.search(self._held)
        if not closing or self._thinking:
            return closing
        before = self.answer + self._held[: closing.start()]
        in_code = before.count("`") % 2 or before.rpartition("\n")[2].startswith(("    ", "\t"))
        quoted = in_code or before.endswith(("'", '"', "(")) or any(t in before for t in _OPENING)
        return None if self._has_thought or quoted else closing

    def _release(self, length: int) -> list[Piece]:
        text, self._held = self._held[:length], self._held[length:]
        if not text:
            return []
        if self._thinking:
            self.reasoning += text
            return [ReasoningChunk(text)]
        self.answer += text
        return [TextChunk(text)]
