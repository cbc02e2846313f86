"""A tool's JSON schema: a small one for the model, and the full one to check a call against."""

import json
from collections.abc import Callable
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten

LONGEST_DESCRIPTION = 500
LONGEST_SCHEMA = 4000
MOST_NODES = 1000
MOST_CHOICES = 50
# Depth, and the length of each description. The first that fits is used.
_DETAIL = ((8, 200), (5, 80), (2, 80), (3, 0), (1, 0))
_TYPES = ("string", "number", "integer", "boolean", "array", "object", "null")

Schema = dict[str, Any]


def trim_schema(schema: Schema, hide: Callable[[str], str] = str) -> Schema:
    """Only what helps to write a call, with no references, in a form that every provider takes."""
    for depth, words in _DETAIL:
        whole = _Trimmer(schema, words, hide).trim(schema, depth)
        trimmed = {"type": "object", "properties": whole.get("properties", {})}
        if "required" in whole:
            trimmed["required"] = whole["required"]
        if len(json.dumps(trimmed)) <= LONGEST_SCHEMA:
            return trimmed
    # Hundreds of parameters: as many as fit, the required ones first.
    required, kept = whole.get("required", []), {}
    for name in dict.fromkeys([*required, *whole["properties"]]):
        kept[name] = whole["properties"][name]
        trimmed = {"type": "object", "properties": kept}
        if len(json.dumps(trimmed)) > LONGEST_SCHEMA // 2:
            del kept[name]
    return trimmed | {"required": [name for name in required if name in kept]}


class _Trimmer:
    def __init__(self, root: Schema, longest_description: int, hide: Callable[[str], str]) -> None:
        self._root, self._longest, self._hide = root, longest_description, hide
        self._nodes = 0

    def trim(self, given: object, depth: int) -> Schema:
        self._nodes += 1  # References can multiply a small schema without end.
        if self._nodes > MOST_NODES:
            depth = 0
        node = self._flatten(given)
        trimmed: Schema = {}
        if kinds := [each for each in _listed(node.get("type")) if each in _TYPES]:
            kinds = [each for each in kinds if each != "null"] or kinds
            trimmed["type"] = kinds[0] if len(kinds) == 1 else kinds
        if self._longest and isinstance(description := node.get("description"), str):
            trimmed["description"] = shorten(self._hide(description), self._longest)
        choices = [node["const"]] if "const" in node else _listed(node.get("enum"))
        if 0 < len(choices) <= MOST_CHOICES:
            trimmed["enum"] = choices
        for key in ("minimum", "maximum", "minItems", "maxItems"):
            # Libraries write the largest safe integer where there is no limit.
            if type(node.get(key)) in (int, float) and abs(node[key]) < 2**31 - 1:
                trimmed[key] = node[key]
        if "array" in kinds:
            trimmed["items"] = self.trim(node.get("items"), depth - 1) if depth > 0 else {}
        if depth > 0:
            trimmed |= self._inner(node, depth - 1)
        return trimmed

    def _inner(self, node: Schema, depth: int) -> Schema:
        inner: Schema = {}
        if options := _options(node):
            inner["anyOf"] = [self.trim(option, depth) for option in options]
        if properties := _mapping(node.get("properties")):
            inner["properties"] = {key: self.trim(each, depth) for key, each in properties.items()}
            if required := [key for key in properties if key in _listed(node.get("required"))]:
                inner["required"] = required
        elif values := node.get("additionalProperties"):
            inner["additionalProperties"] = values is True or self.trim(values, depth)
        return inner

    def _flatten(self, given: object) -> Schema:
        """Merges in what it refers to, each part of `allOf`, and a choice of only one."""
        flat: Schema = {}
        pending = [given]
        for _ in range(20):  # References may go round in a circle.
            if not pending:
                break
            node = dict(_mapping(pending.pop(0)))
            if len(options := _options(node)) == 1:
                node.pop("anyOf", None)
                node.pop("oneOf", None)
                pending += options
            pending += _listed(node.get("allOf"))
            if "$ref" in node:
                pending.append(self._follow(str(node["$ref"])))
            properties = _mapping(flat.get("properties")) | _mapping(node.get("properties"))
            required = _listed(flat.get("required")) + _listed(node.get("required"))
            flat = node | flat | {"properties": properties, "required": required}
        return flat

    def _follow(self, reference: str) -> object:
        document, *steps = reference.split("/")
        target: object = self._root if document == "#" else {}
        for step in steps:
            target = _mapping(target).get(step.replace("~1", "/").replace("~0", "~"))
        return target


def _mapping(value: object) -> Schema:
    return value if isinstance(value, dict) else {}


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _options(node: Schema) -> list[Any]:
    options = _listed(node.get("anyOf") or node.get("oneOf"))
    return [option for option in options if _mapping(option).get("type") != "null"]


def check_arguments(schema: Schema, arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments to send. It imports jsonschema, so call it in a thread."""
    if not _problem(schema, arguments):
        return arguments
    # Some models fill every optional parameter, with null where they have nothing to say.
    given = {key: value for key, value in arguments.items() if value is not None}
    if problem := _problem(schema, given):
        raise SidekinError(f"Wrong arguments. {problem}")
    return given


def _problem(schema: Schema, arguments: dict[str, Any]) -> str:
    from jsonschema import Draft202012Validator, validators
    from jsonschema.exceptions import best_match
    from referencing import Registry

    try:
        dialect = validators.validator_for(schema, default=Draft202012Validator)
        # Patterns are JavaScript's, and a slow one would hold up the whole app.
        checker = validators.extend(dialect, {"pattern": lambda *_: None})  # type: ignore[no-untyped-call]
        # An empty registry fetches nothing.
        error = best_match(checker(schema, registry=Registry()).iter_errors(arguments))
    except Exception:  # The schema is broken or refers elsewhere, so the server must judge.
        return ""
    if error is None:
        return ""
    value = repr(error.instance)
    message = error.message.replace(value, shorten(value, 40), 1)
    place = ".".join(map(str, error.absolute_path))
    return shorten(f"{place}: {message}" if place else message, 200)
