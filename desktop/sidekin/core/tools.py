"""Tools are typed functions: the signature gives the schema and the validation."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, get_type_hints

from pydantic import ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from sidekin.core.errors import SidekinError, describe_invalid


class Effect(IntEnum):
    """What a tool can do to the world. The value is its approval tier."""

    READS = 0
    UNDOABLE = 1
    REACHES_OUTSIDE = 2
    IRREVERSIBLE = 3


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema."""
    effect: Effect
    run: Callable[[dict[str, Any]], Awaitable[str]]


class _SchemaWithoutTitles(GenerateJsonSchema):
    """A title only repeats the parameter's name, and every token is paid for."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def tool(effect: Effect) -> Callable[[Callable[..., Any]], Tool]:
    """Turn a function that returns text into a Tool, described by its docstring."""

    def decorate(function: Callable[..., Any]) -> Tool:
        hints = get_type_hints(function, include_extras=True)
        fields: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in inspect.signature(function).parameters.items()
        }
        signature = create_model(function.__name__, __config__=ConfigDict(extra="forbid"), **fields)
        schema = signature.model_json_schema(schema_generator=_SchemaWithoutTitles)
        del schema["title"], schema["additionalProperties"]

        async def run(arguments: dict[str, Any]) -> str:
            try:
                values = dict(signature.model_validate(arguments))
            except ValidationError as error:
                raise SidekinError(f"Wrong arguments. {describe_invalid(error)}") from None
            if inspect.iscoroutinefunction(function):
                return str(await function(**values))
            return str(await asyncio.to_thread(function, **values))

        return Tool(function.__name__, inspect.getdoc(function) or "", schema, effect, run)

    return decorate
