"""What every way of writing calls has in common.

A tool is a dict of `name`, `description`, `parameters`, `examples` and `forms`. A turn has a `role`
and `content`. An assistant's may have `calls`, each with `id`, `name` and `arguments`, and a result
has the `id` and `name` of its call, and says if it `has_failed` or `is_receipt`.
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
    just_reply = ""
    """If set, the prompt ends with the opener, and this is the choice that makes no call."""
    separator = ""
    most_calls = 1
    is_trained = False
    """Whether the model's adapter reads and writes everything after the prefix."""

    @abstractmethod
    def arrange(
        self, system: str, turns: Turns, tools: list[Json], may_call: bool
    ) -> Arrangement: ...

    @abstractmethod
    def head(self, tool: Json) -> str:
        """How every call of this tool goes on after the opener, up to its arguments."""

    @abstractmethod
    def rest(self, grammar: Grammar, tool: Json) -> str:
        """A grammar for all of a call after its head."""

    @abstractmethod
    def read_rest(self, text: str, tool: Json) -> tuple[Json, str]:
        """The arguments at the start of `text`, and what follows the call."""

    def triggers(self, tools: list[Json]) -> list[str]:
        """What begins a call wherever the model writes it."""
        return [self.opener]

    def choices(self, turns: Turns, tools: list[Json]) -> list[Json]:
        """The tools that stand against `just_reply`."""
        return tools

    def grammar(self, tools: list[Json], written: str) -> str:
        """For the calls that begin with `written`, from there on."""
        grammar = Grammar()

        def rest(tool: Json) -> str:
            forms = (tool | {"parameters": form} for form in tool["forms"] or [tool["parameters"]])
            return grammar.rule(" | ".join(self.rest(grammar, form) for form in forms))

        rests = {self.opener + self.head(tool): rest(tool) for tool in tools}

        def call(begun: str) -> str:
            heads = (head for head in rests if head.startswith(begun))
            return either([f"{literal(head[len(begun) :])} {rests[head]}" for head in heads])

        separator = literal(self.separator)
        another = grammar.rule(f"{separator} {call('')}")
        more = repeated(another, "", most=self.most_calls - 1)
        # Some templates put the separator after the last call as well.
        return grammar.text(f'{call(written)} {more} ({separator} | "")')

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
