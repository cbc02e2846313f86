"""The two forms of call that chat templates teach, with the spacing that each template uses."""

import re
from contextlib import suppress
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.models.local.calls.dialect import Arrangement, Dialect, key_pattern, read_json
from sidekin.models.local.calls.grammar import Grammar, either, literal, repeated
from sidekin.models.local.calls.schema import ANY, Json, alternatives, parameters, permits
from sidekin.models.local.template import ChatTemplate, Turns, to_json

_EMPTY_THOUGHT = {"reasoning_content": "\n"}
_PARAMETER_END = "</parameter>"


class Native(Dialect):
    opener = "<tool_call>"
    most_calls = 16
    probed: re.Pattern[str]
    """The probe's call in this form. Its groups are the spacing."""

    def __init__(self, spacing: dict[str, str], separator: str, thought: Json) -> None:
        self._thought = thought
        self._spacing = spacing
        self.separator = separator

    def arrange(self, system: str, turns: Turns, tools: list[Json], may_call: bool) -> Arrangement:
        declared = [
            {
                "name": tool["name"],
                "description": tool["description"],
                "parameters": {"type": "object", "properties": {}} | tool["parameters"],
            }
            for tool in tools
        ]
        functions = [{"type": "function", "function": each} for each in declared]
        return Arrangement(system, [*map(self._message, turns)], functions)

    def _message(self, turn: Json) -> Json:
        message = {"role": turn["role"], "content": turn["content"]}
        if turn["role"] == "tool":
            return message | {"tool_call_id": turn["id"], "name": turn["name"]}
        if not turn.get("calls"):
            return message
        calls = [
            {
                "id": call["id"],
                "type": "function",
                "function": {"name": call["name"], "arguments": self._retold(call["arguments"])},
            }
            for call in turn["calls"]
        ]
        # The template puts its own blank lines before a call.
        return message | self._thought | {"content": turn["content"].rstrip(), "tool_calls": calls}

    def _retold(self, arguments: Json) -> Json:
        return arguments


class JsonForm(Native):
    probed = re.compile(
        r'<tool_call>(?P<before>\s*)\{"name": "probe", "arguments": \{"key": "value"\}\}'
        r"(?P<after>\s*)</tool_call>"
    )

    def head(self, tool: Json) -> str:
        return f'{self._spacing["before"]}{{"name": {to_json(tool["name"])}, "arguments": '

    def rest(self, grammar: Grammar, tool: Json) -> str:
        schema = tool["parameters"]
        arguments = "object" if parameters(tool) is None else grammar.value(schema, schema)
        return f"{arguments} {literal(self._closer)}"

    def read_rest(self, text: str, tool: Json) -> tuple[Json, str]:
        arguments, text = read_json(text)
        return arguments or {}, text.removeprefix(self._closer)

    @property
    def _closer(self) -> str:
        return f"}}{self._spacing['after']}</tool_call>"


class FunctionForm(Native):
    """Text is written as it is, with no quotes or escapes. Any other value is JSON."""

    probed = re.compile(
        r"<tool_call>(?P<before>\s*)<function=probe>(?P<named>\s*)"
        r"<parameter=key>(?P<pad>\s*)value(?P=pad)</parameter>(?P<between>\s*)"
        r"</function>(?P<after>\s*)</tool_call>"
    )

    def head(self, tool: Json) -> str:
        return f"{self._spacing['before']}<function={tool['name']}>{self._spacing['named']}"

    def rest(self, grammar: Grammar, tool: Json) -> str:
        pad, between = self._spacing["pad"], literal(self._spacing["between"])
        root, keys = tool["parameters"], parameters(tool)
        text = grammar.text_through(_PARAMETER_END)

        def member(key: str, schema: Any) -> str:
            opening, shapes = literal(f"<parameter={key}>{pad}"), alternatives(schema, root)
            if any(shape == ANY or shape.get("type") == "string" for shape in shapes):
                return f"{opening} {text} {between}"
            values = [
                grammar.value(shape, root)
                if "type" in shape
                else either([literal(_bare(value)) for value in shape["enum"]])
                for shape in shapes
            ]
            return f"{opening} {either(values)} {literal(pad + _PARAMETER_END)} {between}"

        free = repeated(f'"<parameter=" word {literal(f">{pad}")} {text} {between}', "")
        return f"{grammar.members(keys, member, '') if keys else free} {literal(self._closer)}"

    def read_rest(self, text: str, tool: Json) -> tuple[Json, str]:
        pad, keys = self._spacing["pad"], parameters(tool)
        schemas = keys[0] | keys[1] if keys else {}
        arguments = {}
        while opening := re.match(f"<parameter=({key_pattern(keys)})>{pad}", text):
            shapes = alternatives(schemas.get(opening[1]), tool["parameters"])
            arguments[opening[1]], text = self._read_value(text[opening.end() :], shapes)
            text = text.removeprefix(self._spacing["between"])
        return arguments, text.removeprefix(self._closer)

    def _read_value(self, text: str, shapes: list[Json]) -> tuple[Any, str]:
        pad = self._spacing["pad"]
        with suppress(ValueError, RecursionError):
            value, after = read_json(text)
            to_json(value, allow_nan=False).encode()  # Python reads more than JSON allows.
            whole = after.startswith(pad + _PARAMETER_END)
            if whole and not isinstance(value, str) and permits(shapes, value):
                return value, after.removeprefix(pad + _PARAMETER_END)
        bare, _, after = text.partition(_PARAMETER_END)
        return bare.removesuffix(pad), after

    def _retold(self, arguments: Json) -> Json:
        """A template would spell true and null as Python does."""
        return {key: _bare(value) for key, value in arguments.items()}

    @property
    def _closer(self) -> str:
        return f"</function>{self._spacing['after']}</tool_call>"


def detect(template: ChatTemplate) -> Native | None:
    """The form in which this template shows two calls, if it also shows the tool and a result."""
    schema = {"properties": {"key": {"type": "string", "description": "a"}}, "required": ["key"]}
    tool = {"name": "probe", "description": "§§§", "parameters": schema}
    calls = [{"id": each * 9, "name": "probe", "arguments": {"key": "value"}} for each in "ab"]
    turns: Turns = [
        {"role": "user", "content": "a"},
        {"role": "assistant", "content": "", "calls": calls},
        *(call | {"role": "tool", "content": "¶¶¶"} for call in calls),
    ]

    def render(turns: Turns, thought: Json) -> str:
        given = JsonForm({}, "", thought).arrange("a", turns, [tool], may_call=True)
        return template.text(given.system, given.turns, given.tools)

    try:
        text, asked = render(turns, {}), render(turns[:1], {})
        # Some open a reply with an empty thought, and drop it afterwards unless they are given one.
        mends = not text.startswith(asked) and render(turns, _EMPTY_THOUGHT).startswith(asked)
    except SidekinError:
        return None
    thought = _EMPTY_THOUGHT if mends else {}
    for form in (JsonForm, FunctionForm):
        found = list(form.probed.finditer(text))
        if len(found) == len(calls) and "§§§" in text and "¶¶¶" in text:
            separator = text[found[0].end() : found[1].start()]
            return None if separator.strip() else form(found[0].groupdict(), separator, thought)
    return None


def _bare(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value)
