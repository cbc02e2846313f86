"""Leans a guided model's arguments towards the conversation, and away from the rest of its prompt.

Left alone it fills them from the tool's examples, or from the time that heads each message.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from sidekin.models.local.calls.requests import last_request, own_words, this_turn, time_of
from sidekin.models.local.calls.schema import Json
from sidekin.models.local.llama import Llama
from sidekin.models.local.template import Turns, to_json

# In logits.
FAVOUR_FOR_SAID = 2.0
PENALTY_FOR_BORROWED = 5.0
# Further into a value it is prose, where any word may have a place.
LONGEST_LEANED_ON = 40
MOST_CHARACTERS_HEARD = 4000
_OPEN_VALUE = re.compile(rf'(?:=|\[|": |", )"([^"]{{0,{LONGEST_LEANED_ON}}})$')


class Leaning:
    def __init__(self, llama: Llama, turns: Turns, tools: list[Json]) -> None:
        self._llama = llama
        self._turns = turns
        self._tools = tools

    def biases(self, written: str) -> Iterable[tuple[list[int], float]]:
        """Tokens, and what to add to their logits, after a call that has come this far."""
        if value := _OPEN_VALUE.search(written[-2 * LONGEST_LEANED_ON :]):
            if value[1]:
                yield self._borrowed[1], -PENALTY_FOR_BORROWED
            else:
                yield self._borrowed[0], -PENALTY_FOR_BORROWED
                yield self._unused, FAVOUR_FOR_SAID

    @cached_property
    def _unused(self) -> list[int]:
        """The words of the request that no change has taken up yet, as each would open a value."""
        steps = this_turn(self._turns)
        used = _words(call["arguments"] for call, result in steps if result.get("is_receipt"))
        said = {word.strip("\"'“‘(") for word in last_request(self._turns).split()}
        return [*self._starts({word for word in said if not _words([word]) <= used}, "")]

    @cached_property
    def _borrowed(self) -> tuple[list[int], ...]:
        """As they would open a value, and as they would follow a space."""
        texts = (own_words(t) if t["role"] == "user" else t["content"] for t in self._turns)
        heard = _words(["\n".join(texts)[-MOST_CHARACTERS_HEARD:]])
        shown = _words(arguments for tool in self._tools for _, arguments in tool["examples"])
        shown |= _words(time_of(turn) for turn in self._turns if turn["role"] == "user")
        # An error quotes the words that caused it, which does not make them any better.
        steps = this_turn(self._turns)
        failed = _words(call["arguments"] for call, result in steps if result.get("has_failed"))
        heard -= failed - _words(own_words(t) for t in self._turns if t["role"] == "user")
        heard |= set(re.findall(r"\w+", to_json([tool["parameters"] for tool in self._tools])))
        borrowed = {word for word in (shown | failed) - heard if word.isalpha()}
        alike = {word for word in heard if any(word[0] == other[0] for other in borrowed)}
        return tuple(
            [*self._starts(borrowed, space) - self._starts(alike, space)] for space in ("", " ")
        )

    def _starts(self, words: set[str], space: str) -> set[int]:
        forms = (space + form for word in words for form in (word, word.capitalize()))
        return {token for form in forms for token in self._llama.continuation('="', form)[:1]}


def _words(values: Iterable[Any]) -> set[str]:
    words: set[str] = set()
    for value in values:
        if isinstance(value, dict | list):
            words |= _words(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, str):
            words.update(re.findall(r"[^\W_]+", value.lower()))
    return words
