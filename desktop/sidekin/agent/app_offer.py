"""What a model is told of the user's apps, and how a local one is held to their fields."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sidekin.core.tools import Tool

if TYPE_CHECKING:
    from sidekin.living_ui.spec import Spec

LONGEST_LIST_OF_APPS = 500
Schema = dict[str, Any]
Lists = dict[str, list[str]]
"""The names of each list's fields, by the name that a tool knows it by."""


def lists_with_fields(specs: Mapping[str, "Spec"]) -> str:
    """Empty if there are too many to tell."""
    lists = (each for name, spec in specs.items() for each in _lists(name, spec).items())
    text = ", ".join(f"{name}({','.join(fields)})" for name, fields in lists)
    return text if len(text) <= LONGEST_LIST_OF_APPS else ""


def held_to_fields(specs: Mapping[str, "Spec"], tools: tuple[Tool, ...]) -> tuple[Tool, ...]:
    """So that it cannot make up a field, or take one from another app. The first tool adds."""
    apps = [_lists(name, spec) for name, spec in specs.items()]
    every = {name: fields for lists in apps for name, fields in lists.items()}
    if sum(len(", ".join(fields)) for fields in every.values()) > LONGEST_LIST_OF_APPS // 2:
        return tools

    def held(tool: Tool, *, adds: bool) -> Tool:
        # An app that does not exist must stay sayable, or its entry would land in another.
        unknown = _with(tool, app={"type": "string", "not": {"enum": [*every]}})
        known = (_with(tool, app={"enum": [*each]}, **_fields(each, adds)) for each in apps)
        return replace(tool, forms=(*known, unknown))

    adding = replace(tools[0], parameters=_with(tools[0], **_fields(every, adds=True)))
    return held(adding, adds=True), *(held(tool, adds=False) for tool in tools[1:])


def _lists(name: str, spec: "Spec") -> Lists:
    return {
        f"{name}/{each.name}" if number else name: [field.name for field in each.fields]
        for number, each in enumerate(spec.collections)
    }


def _fields(lists: Lists, adds: bool) -> dict[str, Schema]:
    """The parameters that name fields. A new record needs its first."""
    names = [*dict.fromkeys(name for fields in lists.values() for name in fields)]
    shapes = [
        {"properties": {name: {} for name in fields}, "required": fields[:adds]}
        for fields in lists.values()
    ]
    return {
        "values": {"anyOf": shapes},
        "total": {"enum": names},
        "sort": {"enum": [*names, *(f"-{name}" for name in names)]},
    }


def _with(tool: Tool, **narrower: Schema) -> Schema:
    given = tool.parameters["properties"]
    return tool.parameters | {"properties": {key: narrower.get(key, given[key]) for key in given}}
