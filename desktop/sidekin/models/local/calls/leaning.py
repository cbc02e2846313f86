"""Leans a guided model's arguments towards the conversation, and away from the rest of its prompt.

Left alone it makes them up, or fills them from the tool's examples and the time of the message.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

from sidekin.models.local.calls.requests import last_request, own_words, this_turn, time_of
from sidekin.models.local.calls.schema import Json
from sidekin.models.local.template import Turns, to_json

# In logits.
FOR_SAID, FOR_NEW, FOR_BORROWED = 2.0, -2.0, -5.0
# Further into a value it is prose, where any word may have a place.
LONGEST_LEANED_ON = 40
PROSE = "content="
MOST_CHARACTERS_HEARD = 4000
_OPEN_VALUE = re.compile(rf'(\w*=|\[|": |", )"([^"]{{0,{LONGEST_LEANED_ON}}})$')
_WORD = re.compile(r"[^\W_]+")


class Leaning:
    def __init__(self, turns: Turns, tools: list[Json]) -> None:
        steps, users = this_turn(turns), [turn for turn in turns if turn["role"] == "user"]
        texts = (own_words(turn) if turn["role"] == "user" else turn["content"] for turn in turns)
        heard = _words(["\n".join(texts)[-MOST_CHARACTERS_HEARD:]])
        # An error quotes the words that caused it, which does not make them any better.
        failed = _words(call["arguments"] for call, result in steps if result.get("has_failed"))
        heard -= failed - _words(map(own_words, users))
        self._heard = sorted(heard | _words(to_json(tool["parameters"]) for tool in tools))
        shown = _words(arguments for tool in tools for _, arguments in tool["examples"])
        self._borrowed = sorted(shown | failed | _words(map(time_of, users)))
        used = _words(call["arguments"] for call, result in steps if result.get("is_receipt"))
        said = (word.strip("\"'“‘(") for word in last_request(turns).lower().split())
        self._unused = sorted(word for word in said if not _words([word]) <= used)

    def biases(self, written: str, pieces: Iterable[str]) -> list[float]:
        """What to add to the logit of each piece that might follow. Empty outside a value."""
        if not (found := _OPEN_VALUE.search(written[-2 * LONGEST_LEANED_ON :])):
            return []
        value = found[2].lower().replace("\\n", "\n")
        return [self._bias(value, piece.lower(), is_prose=found[1] == PROSE) for piece in pieces]

    def _bias(self, value: str, piece: str, *, is_prose: bool) -> float:
        if not _WORD.search(piece) or value.endswith("\\"):
            return FOR_SAID * (not value and _begins_one(piece, self._unused))
        word = _WORD.findall(value + piece)[-1]
        if _begins_one(word, self._heard):
            return FOR_SAID * (not value and _begins_one(piece, self._unused))
        if re.search(rf"\.{re.escape(word)}$", value + piece):  # The ending of a file's name.
            return 0
        if _begins_one(word, self._borrowed):
            return FOR_BORROWED if len(word) > 1 else FOR_NEW
        return 0 if is_prose else FOR_NEW


def _begins_one(start: str, words: list[str]) -> bool:
    at = bisect_left(words, start)
    return at < len(words) and words[at].startswith(start)


def _words(values: Iterable[Any]) -> set[str]:
    words: set[str] = set()
    for value in values:
        if isinstance(value, dict | list):
            words |= _words(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, str):
            words.update(_WORD.findall(value.lower()))
    return words
