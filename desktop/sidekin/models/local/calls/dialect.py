"""What every way of writing calls has in common.

A tool is a dict of `name`, `description`, `parameters` and `examples`. A turn has a `role` and
`content`. An assistant's may have `calls`, each with `id`, `name` and `arguments`, and a result
has the `id` and `name` of its call.
"""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from sidekin.models.local.calls.grammar import Grammar, either, literal, repeated
from sidekin.models.local.calls.schema import Json
from sidekin.models.local.template import Turns

Call = tuple[str, Json]
"""A tool's name, and the arguments."""


@dataclass(frozen=True)
class Arrangement:
    """What the chat template is given."""

    system: str
    turns: Turns
    tools: list[Json]


class Dialect(ABC):
    opener: str
    """Begins a call wherever the model writes it."""
    separator = ""
    most_calls = 1

    @abstractmethod
    def arrange(self, system: str, turns: Turns, tools: list[Json]) -> Arrangement: ...

    @abstractmethod
    def head(self, tool: Json) -> str:
        """How every call of this tool goes on after the opener, up to its arguments."""

    @abstractmethod
    def rest(self, grammar: Grammar, tool: Json) -> str:
        """A grammar for all of a call after its head."""

    @abstractmethod
    def read_rest(self, text: str, tool: Json) -> tuple[Json, str]:
        """The arguments at the start of `text`, and what follows the call."""

    def threshold(self, turns: Turns) -> float | None:
        """How likely a call must be for the reply to open with one. None leaves it to chance."""
        return None

    def grammar(self, tools: list[Json], unwritten_opener: str) -> str:
        grammar = Grammar()
        calls = [f"{literal(self.head(tool))} {self.rest(grammar, tool)}" for tool in tools]
        body = grammar.rule(either(calls))
        several = repeated(body, self.separator + self.opener, 1, self.most_calls)
        # Some templates put the separator after the last call as well.
        end = f'({literal(self.separator)} | "")'
        return grammar.text(f"{literal(unwritten_opener)} {several} {end}")

    def read(self, text: str, tools: list[Json]) -> list[Call]:
        """`text` is what the grammar allowed."""
        calls = []
        while text.startswith(self.opener):
            text = text.removeprefix(self.opener)
            fitting = (tool for tool in tools if text.startswith(self.head(tool)))
            tool = max(fitting, key=lambda tool: len(self.head(tool)))
            arguments, text = self.read_rest(text.removeprefix(self.head(tool)), tool)
            calls.append((tool["name"], arguments))
            text = text.removeprefix(self.separator)
        return calls


def read_json(text: str) -> tuple[Any, str]:
    """The value at the start of `text`, and what follows it."""
    value, end = json.JSONDecoder().raw_decode(text)
    return value, text[end:]


def key_pattern(keys: tuple[Json, Json] | None) -> str:
    """A regular expression for the name of a parameter."""
    named = sorted(keys[0] | keys[1], key=len, reverse=True) if keys else []
    return "|".join([*map(re.escape, named), r"[\w-]+"])
