"""Finding and calling a tool that is not in the request, so that its schema costs nothing."""

import json
from collections.abc import Iterable

from sidekin.agent.approvals.policy import tool_list_source
from sidekin.agent.offer import most_fitting
from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Effect, Result
from sidekin.core.errors import SidekinError
from sidekin.core.tools import Arguments, Tool, tool

MOST_FOUND = 4


@tool(Effect.READS)
async def find_tools(scope: Scope, query: str) -> Result:
    """Find more tools by what they do."""
    connected, problems = await scope.services.mcp.tools()
    tools = {each.name: each for each in (*_built_in(scope), *connected)}
    found = [each for score, each in most_fitting(tools.values(), query) if score][:MOST_FOUND]
    lines = [
        f"{each.name}: {each.description} {json.dumps(each.parameters, separators=(',', ':'))}"
        for each in found
    ]
    hint = "Call one through use_tool." if found else f"None fits. There are: {', '.join(tools)}"
    named = [each.name for each in connected if not found or each in found]
    sources = [
        *map(tool_list_source, named),
        *([tool_list_source("a failing server")] * bool(problems)),
    ]
    return Result("\n".join([*lines, hint, *problems]), tuple(dict.fromkeys(sources)))


@tool(Effect.READS)
async def use_tool(scope: Scope, name: str, arguments: Arguments = {}) -> Action:  # noqa: B006
    """Call any other tool."""
    found = _named(_built_in(scope), name)
    if not found and "__" in name:
        found = _named((await scope.services.mcp.tools())[0], name)
    if not found:
        raise SidekinError(f"There is no tool named {name[:64]}. Look with find_tools.")
    return await found.plan(scope, arguments)


def _built_in(scope: Scope) -> list[Tool]:
    toolbox = scope.services.toolbox
    sets = scope.services.action_sets().values()
    named = (*toolbox.occasional, *toolbox.on_request)
    return [*named, *(each for action_set in sets for each in action_set.tools)]


def _named(tools: Iterable[Tool], name: str) -> Tool | None:
    return next((each for each in tools if each.name == name), None)
