"""Calls for a model that was taught none, or none that we know: signatures and a few examples."""

import re
from itertools import zip_longest
from typing import Any

from sidekin.models.local.calls.dialect import Arrangement, Dialect, key_pattern, read_json
from sidekin.models.local.calls.grammar import Grammar, literal, repeated
from sidekin.models.local.calls.requests import READING_TOOL, last_request, this_turn
from sidekin.models.local.calls.schema import Json, alternatives, parameters, properties
from sidekin.models.local.template import Turns, to_json

# Small changes to these have large effects. Run `sidekin evaluate`.
INSTRUCTION = (
    "Begin with an action. Choose answer for chat, advice, writing and general knowledge, "
    "and once you have a result. Examples:"
)
PLAIN_EXAMPLES = (
    ("Who painted the Mona Lisa?", "Leonardo da Vinci painted it, in the early 1500s."),
    ("Write a rhyme about cats", "Soft of paw and sleek of fur,\nAll day long they doze and purr."),
    ("I started a new job this week", "Congratulations! How is it going so far?"),
    ("Hello!", "Hello! How can I help?"),
)
AFTER_RESULT = "Use this to answer me"
AFTER_FAILURE = "That did not work. Try another way, or else answer me"
_ATTACHMENT = re.compile(r'<attachment name="(.*?)">.*?</attachment>', re.DOTALL)
_FILE_NAME = re.compile(r"[\w-]+\.[a-zA-Z]\w{1,4}\b")
DEEPEST_HINT = 2


class Guided(Dialect):
    """Every reply opens with a choice. A small model chooses far better when it has to say so."""

    opener = "Action:"
    just_reply = " answer\n"

    def arrange(self, system: str, turns: Turns, tools: list[Json], may_call: bool) -> Arrangement:
        if not tools and not any(turn.get("calls") for turn in turns):
            return Arrangement(system, turns, [])
        opening = self.opener if may_call else self.opener + self.just_reply
        reply = {"role": "assistant", "content": opening, "unfinished": True}
        system = f"{system}\n\n{self.guide(tools)}" if tools else system
        return Arrangement(system, [*self._retold(turns), reply], [])

    def triggers(self, tools: list[Json]) -> list[str]:
        """The opener alone is an ordinary word."""
        return [self.opener + self.head(tool) for tool in tools]

    def choices(self, turns: Turns, tools: list[Json]) -> list[Json]:
        """No wording keeps a small model from looking on disk for a file that it has been shown."""
        if _is_going_round(turns):
            return []
        said = turns[-1]["content"] if turns[-1]["role"] == "user" else ""
        attached = " ".join(_ATTACHMENT.findall(said))
        beside = _ATTACHMENT.sub("", said)
        was_cut = READING_TOOL in beside
        named = _FILE_NAME.findall(beside)
        has_it_all = attached and not was_cut and all(name in attached for name in named)
        return [tool for tool in tools if not (has_it_all and tool["name"] == READING_TOOL)]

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

    def guide(self, tools: list[Json]) -> str:
        examples = self.examples(tools)
        # Spread out, because a model leans towards whatever it saw last.
        step = len(examples) // len(PLAIN_EXAMPLES) + 1
        for number, (said, answer) in enumerate(PLAIN_EXAMPLES, start=1):
            examples.insert(number * step, (said, {"content": answer}))
        return "\n".join(["Tools:", *map(signature, tools), INSTRUCTION, *self.shown(examples)])

    def examples(self, tools: list[Json]) -> list[tuple[str, Json]]:
        return [
            (said, {"content": "", "calls": [{"name": tool["name"], "arguments": arguments}]})
            for tool in tools
            for said, arguments in tool["examples"]
        ]

    def shown(self, examples: list[tuple[str, Json]]) -> list[str]:
        return [f"\nUser: {said}\n{self.written(turn)}" for said, turn in examples]

    def written(self, turn: Json) -> str:
        text = turn["content"] and self.opener + self.just_reply + turn["content"]
        return str(text) + "\n".join(map(self._call, turn.get("calls", ())))

    def _call(self, call: Json) -> str:
        arguments = (f"{key}={to_json(value)}" for key, value in call["arguments"].items())
        return f"{self.opener}{self.head(call)}{', '.join(arguments)})"

    def _retold(self, turns: Turns) -> Turns:
        """Only the user and the assistant speak, and in turn, as every template allows."""
        retold: Turns = []
        request = ""
        results: Turns = []
        for turn, following in zip_longest(turns, turns[1:]):
            request = last_request([turn]) if turn["role"] == "user" else request
            role = "assistant" if turn["role"] == "assistant" else "user"
            content = self.written(turn) if role == "assistant" else turn["content"]
            results = [*results, turn] if turn["role"] == "tool" else []
            if results:
                content = f"Result of {turn['name']}:\n{content}"
                if not following or following["role"] != "tool":
                    content += f"\n\n{_after(results, request)}"
            if retold and retold[-1]["role"] == role:
                content = f"{retold.pop()['content']}\n\n{content}"
            retold.append({"role": role, "content": content})
        return retold


def _after(results: Turns, request: str) -> str:
    """A small model loses sight of the request. After a receipt, it would do it all again."""
    if any(result.get("has_failed") for result in results):
        return f"{AFTER_FAILURE}: {request}"
    return f"{AFTER_RESULT}." if results[-1].get("is_receipt") else f"{AFTER_RESULT}: {request}"


def _is_going_round(turns: Turns) -> bool:
    """Whether its last call was one that it had already made for this request."""
    calls = [(call["name"], call["arguments"]) for call, _ in this_turn(turns)]
    return bool(calls) and calls[-1] in calls[:-1]


def signature(tool: Json) -> str:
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
