"""Grammars in llama.cpp's GBNF, made from JSON schemas.

JSON is spaced exactly as `to_json` and chat templates space it, so that a call which is retold in
the next prompt is the text that the model wrote.
"""

from collections.abc import Callable
from typing import Any

from sidekin.models.local.calls.schema import ANY, MOST_DEPTH, Json, alternatives, properties
from sidekin.models.local.template import to_json

# llama.cpp makes a rule of each repetition, and refuses a grammar with too many.
MOST_COUNTED = 200

_BASICS = r"""
any ::= string | number | boolean | null | "[" (any (", " any)*)? "]" | object
object ::= "{" (string ": " any (", " string ": " any)*)? "}"
string ::= "\"" character* "\""
character ::= [^"\\\x00-\x1f] | "\\" (["\\/bfnrt] | "u" code-point)
code-point ::= [0-9a-ce-fA-CE-F] hex{3} | [dD] [0-7] hex{2} | surrogate-pair
surrogate-pair ::= [dD] [89abAB] hex{2} "\\u" [dD] [c-fC-F] hex{2}
hex ::= [0-9a-fA-F]
integer ::= "-"? ("0" | [1-9] [0-9]{0,18})
number ::= integer ("." [0-9]{1,17})? ([eE] [-+]? [0-9]{1,2})?
boolean ::= "true" | "false"
null ::= "null"
word ::= [a-zA-Z_] [a-zA-Z0-9_-]*
"""


def literal(text: str) -> str:
    plain = (c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in text)
    return f'"{"".join(plain)}"'


def either(options: list[str]) -> str:
    return f"({' | '.join(options)})"


def repeated(item: str, separator: str, least: int = 0, most: int | None = None) -> str:
    if most == 0:
        return '""'
    count = f"{{{max(least - 1, 0)},{'' if most is None else most - 1}}}"
    more = "" if most == 1 else f" ({literal(separator)} {item}){count}"
    return f"({item}{more}){'' if least else '?'}"


class Grammar:
    """Its methods return expressions, and keep the rules that those refer to."""

    def __init__(self) -> None:
        self._rules: list[str] = []
        self._values: dict[tuple[int, str], str] = {}

    def text(self, root: str) -> str:
        rules = [f"rule{number} ::= {body}" for number, body in enumerate(self._rules)]
        return "\n".join([f"root ::= {root}", *rules]) + _BASICS

    def rule(self, body: str) -> str:
        self._rules.append(body)
        return f"rule{len(self._rules) - 1}"

    def value(self, schema: Any, root: Json, depth: int = 0) -> str:
        """JSON that suits `schema`, whose references are looked up in `root`."""
        key = (id(root), to_json(schema))
        if key not in self._values:
            if depth > MOST_DEPTH:
                return "any"
            # Named before it is written, because a schema may contain itself.
            number, self._values[key] = len(self._rules), self.rule("")
            shapes = alternatives(schema, root)
            self._rules[number] = either([self._shape(each, root, depth + 1) for each in shapes])
        return self._values[key]

    def members(
        self, keys: tuple[Json, Json], member: Callable[[str, Any], str], separator: str
    ) -> str:
        """Every required member, and then any of the optional ones, in order and once each."""
        required, optional = ([member(*each) for each in group.items()] for group in keys)
        between = literal(separator)
        rest = ""
        for each in reversed(optional):
            rest = self.rule(f"{each} ({between} {rest})? | {rest}" if rest else each)
        if not required:
            return f"{rest}?" if rest else '""'
        return f" {between} ".join(required) + (f" ({between} {rest})?" if rest else "")

    def text_through(self, ending: str) -> str:
        """Any text up to the first `ending`, whose first character must not recur in it."""
        first = len(self._rules)
        for matched, wanted in enumerate(ending):
            onward = f" rule{first + matched + 1}" if matched + 1 < len(ending) else ""
            anew = f" | {literal(ending[0])} rule{first + 1}" if matched else ""
            other = f"[^{ending[0]}{wanted}\\x00] rule{first}"
            self.rule(f"{literal(wanted)}{onward}{anew} | {other}")
        return f"rule{first}"

    def _shape(self, shape: Json, root: Json, depth: int) -> str:
        def member(key: str, schema: Any) -> str:
            return f"{literal(f'{to_json(key)}: ')} {self.value(schema, root, depth)}"

        match shape:
            case {"enum": [_, *_] as values}:
                return either([literal(to_json(value)) for value in values])
            case {"type": "object"} if keys := properties(shape):
                return f'"{{" {self.members(keys, member, ", ")} "}}"'
            case {"type": "object"}:
                item = self.value(shape.get("additionalProperties"), root, depth)
                pair = self.rule(f'string ": " {item}')
                return f'"{{" {repeated(pair, ", ")} "}}"'
            case {"type": "array"}:
                items = ANY if "prefixItems" in shape else shape.get("items")
                item = self.value(items, root, depth)
                return f'"[" {repeated(item, ", ", *_bounds(shape, "Items"))} "]"'
            case {"type": "string", "not": {"enum": [*barred]}} if all(map(_is_plain, barred)):
                return rf'"\"" {self._string_but(barred)}'
            case {"type": "string"}:
                characters = repeated("character", "", *_bounds(shape, "Length"))
                return rf'"\"" {characters} "\""'
        return str(shape.get("type", "any"))

    def _string_but(self, barred: list[str]) -> str:
        """The rest of a string, with its closing quote, that is none of these."""
        firsts = sorted({text[0] for text in barred if text})
        spelt = "".join(f"\\U{ord(first):08x}" for first in firsts)
        options = [rf'[^{spelt}"\\\x00-\x1f] character* "\""', *[r'"\""'] * ("" not in barred)]
        for first in firsts:
            onward = [text[1:] for text in barred if text.startswith(first)]
            options.append(f"{literal(first)} {self._string_but(onward)}")
        return self.rule(" | ".join(options))


def _is_plain(value: Any) -> bool:
    """Short text that JSON writes as it is."""
    return isinstance(value, str) and len(value) <= MOST_COUNTED and to_json(value) == f'"{value}"'


def _bounds(shape: Json, measure: str) -> tuple[int, int | None]:
    least, most = (
        bound if type(bound) is int and 0 <= bound <= MOST_COUNTED else None
        for bound in (shape.get(f"min{measure}"), shape.get(f"max{measure}"))
    )
    return least or 0, most if most is not None and most >= (least or 0) else None
