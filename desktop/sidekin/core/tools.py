"""Tools are typed functions: the signature gives the schema and the validation.

A call is first planned, which changes nothing, and the plan is what the approval policy judges.
A function whose effect depends on its arguments returns that plan, an `Action`, itself. Any other
function is simply not run until it is allowed.
"""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from sidekin.core.actions import Action, Effect, describe_arguments
from sidekin.core.errors import SidekinError, describe_invalid

Arguments = dict[str, Any]
Example = tuple[str, Arguments]
"""What a user might say, and the call for it. Models that know no tools learn from these."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema."""
    plan: Callable[[Any, Arguments], Awaitable[Action]]
    """Takes the run's scope and the call's arguments."""
    examples: tuple[Example, ...] = ()
    spareness: int = 0
    """Where the context is too small for all the tools, the highest above zero are left out."""
    forms: tuple[dict[str, Any], ...] = ()
    """Narrower schemas, which no prompt shows. A local model's call is held to one of them."""


class _LeanSchema(GenerateJsonSchema):
    """Titles and defaults tell a model little, and every token is paid for."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])


def one_of(*names: str) -> Callable[[Tool], Tool]:
    """Holds a local model to exactly one of these optional parameters."""

    def decorate(whole: Tool) -> Tool:
        def form(name: str) -> dict[str, Any]:
            every = whole.parameters["properties"]
            kept = {key: every[key] for key in every if key == name or key not in names}
            return {"properties": kept, "required": [*whole.parameters["required"], name]}

        return replace(whole, forms=tuple(map(form, names)))

    return decorate


def tool(least_effect: Effect, *examples: Example) -> Callable[[Callable[..., Any]], Tool]:
    """Turn a function into a Tool, described by its docstring.

    A parameter named `scope` is filled by the run, and hidden from the model.
    """

    def decorate(function: Callable[..., Any]) -> Tool:
        name, parameters = function.__name__, inspect.signature(function).parameters
        plans_itself = get_type_hints(function).get("return") is Action
        # Built again on first use, since most tools are never called and a model takes memory.
        signature = cache(partial(_signature, function))
        schema = _signature(function).model_json_schema(schema_generator=_LeanSchema)
        del schema["title"], schema["additionalProperties"]

        async def plan(scope: Any, arguments: Arguments) -> Action:
            # Some models fill every optional parameter, with null where they have nothing to say.
            given = {key: value for key, value in arguments.items() if value is not None}
            try:
                values = dict(signature().model_validate(given))
            except ValidationError as error:
                raise SidekinError(f"Wrong arguments. {describe_invalid(error)}") from None
            call = partial(function, **values, **{"scope": scope} if "scope" in parameters else {})
            if plans_itself:
                action: Action = await complete(call)
                return replace(action, effect=max(action.effect, least_effect))
            detail, reads = describe_arguments(given), least_effect == Effect.READS
            return Action(f"Use {name}", call, least_effect, detail, read_only=reads)

        description = " ".join((inspect.getdoc(function) or "").split())
        return Tool(name, description, schema, plan, examples)

    return decorate


async def complete(work: Callable[[], Any]) -> Any:
    """Plain functions get a thread, so that a slow disk holds up no other chat."""
    return await (work() if inspect.iscoroutinefunction(work) else asyncio.to_thread(work))


def _signature(function: Callable[..., Any]) -> type[BaseModel]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(function).parameters.items()
        if name != "scope"
    }
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    return create_model(function.__name__, __config__=config, **fields)
