"""Calls for a model that was taught none, or none that we know: signatures and a few examples."""

import re
from typing import Any

from sidekin.models.local.calls.dialect import Arrangement, Dialect, key_pattern, read_json
from sidekin.models.local.calls.grammar import Grammar, literal, repeated
from sidekin.models.local.calls.schema import Json, alternatives, parameters, properties
from sidekin.models.local.template import Turns, to_json

INSTRUCTION = "If no tool is needed, just reply."
DEEPEST_HINT = 2


class Guided(Dialect):
    opener = "TOOL:"

    def arrange(self, system: str, turns: Turns, tools: list[Json]) -> Arrangement:
        if tools:
            system = "\n".join([system, "", "Tools:", *map(_signature, tools), INSTRUCTION])
        return Arrangement(system, self._retold(turns), [])

    def threshold(self, turns: Turns) -> float:
        return 0.5

    def head(self, tool: Json) -> str:
        return f" {tool['name']}("

    def rest(self, grammar: Grammar, tool: Json) -> str:
        def member(key: str, schema: Any) -> str:
            return f"{literal(f'{key}=')} {grammar.value(schema, tool['parameters'])}"

        keys = parameters(tool)
        members = grammar.members(keys, member, ", ") if keys else repeated('word "=" any', ", ")
        return f'{members} ")"'

    def read_rest(self, text: str, tool: Json) -> tuple[Json, str]:
        arguments = {}
        while key := re.match(f"(?:, )?({key_pattern(parameters(tool))})=", text):
            arguments[key[1]], text = read_json(text[key.end() :])
        return arguments, text.removeprefix(")")

    def _written(self, call: Json) -> str:
        arguments = (f"{key}={to_json(value)}" for key, value in call["arguments"].items())
        return f"{self.opener}{self.head(call)}{', '.join(arguments)})"

    def _retold(self, turns: Turns) -> Turns:
        """Only the user and the assistant speak, and in turn, as every template allows."""
        retold: Turns = []
        for turn in turns:
            role = "assistant" if turn["role"] == "assistant" else "user"
            content = turn["content"] + "\n".join(map(self._written, turn.get("calls", ())))
            if turn["role"] == "tool":
                content = f"Result of {turn['name']}:\n{content}"
            if retold and retold[-1]["role"] == role:
                content = f"{retold.pop()['content']}\n\n{content}"
            retold.append({"role": role, "content": content})
        return retold


def _signature(tool: Json) -> str:
    keys = _keys(parameters(tool), tool["parameters"], 0)
    return f"{tool['name']}({keys}) {' '.join(tool['description'].split())}"


def _keys(keys: tuple[Json, Json] | None, root: Json, depth: int) -> str:
    if keys is None:
        return "..."
    hints = {key: _hint(schema, root, depth) for key, schema in (keys[0] | keys[1]).items()}
    return ", ".join(
        f"{key}{'' if key in keys[0] else '?'}{hint and f': {hint}'}" for key, hint in hints.items()
    )


def _hint(schema: Any, root: Json, depth: int) -> str:
    """Text is the usual kind of value, and goes without saying."""
    hints: list[str] = []
    for shape in alternatives(schema, root) if depth <= DEEPEST_HINT else ():
        match shape:
            case {"enum": [_, *_] as values}:
                hints += map(str, values)
            case {"type": "array"}:
                item = _hint(shape.get("items"), root, depth + 1)
                hints.append(f"[{item}]" if item else "list")
            case {"type": "object"}:
                hints.append(f"{{{_keys(properties(shape), root, depth + 1)}}}")
            case {"type": "integer" | "number" | "boolean" as kind}:
                hints.append(kind)
    return "|".join(hints)
