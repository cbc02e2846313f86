"""Which tools a chat or a task is offered. Every schema is paid for in every request."""

import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from sidekin.agent.app_offer import held_to_fields, lists_with_fields
from sidekin.agent.services import Services
from sidekin.core.cards import Task
from sidekin.core.tools import Tool
from sidekin.core.wording import stems
from sidekin.home.settings import LocalProfile, Profile

if TYPE_CHECKING:
    from sidekin.living_ui.spec import Spec

SERVER_SET_PREFIX = "mcp:"
LONGEST_LIST_OF_NAMES = 160


def chat_tools(services: Services, profile: Profile) -> tuple[Tool, ...]:
    """Skills and servers appear by name alone, in the tool that leads to them."""
    toolbox, servers = services.toolbox, services.mcp.names()
    skills = [skill.name for skill in services.skills.available() if skill.model_may_choose]
    hints = {"task_start": _hint("Skills", skills), "find_tools": _hint("Connected", servers)}
    find_tools, use_tool = toolbox.finders
    specs = services.apps.outlines()
    apps = _apps_hint(specs)
    for_apps = toolbox.for_apps if apps else ()
    if isinstance(profile, LocalProfile):
        finders = toolbox.finders if servers else ()
        if apps:
            for_apps = held_to_fields(specs, for_apps)
        more = (*toolbox.occasional, *toolbox.if_room, *for_apps, *finders)
        hints[toolbox.for_apps[0].name] = apps
    else:
        more = (find_tools, use_tool) if servers else (use_tool,)
        listed = (*toolbox.occasional, *toolbox.on_request, *for_apps)
        hints["use_tool"] = f" {' '.join(map(_signature, listed))}{apps}"
    tools = {t.name: t for t in (*toolbox.always["conversation"], *more)}.values()
    return tuple(replace(t, description=t.description + hints.get(t.name, "")) for t in tools)


async def task_tools(services: Services, task: Task) -> tuple[Tool, ...]:
    toolbox = services.toolbox
    chosen = (toolbox.action_sets.get(name) for name in task.action_sets or ())
    tools = [tool for action_set in chosen if action_set for tool in action_set.tools]
    tools += [tool for tool in await server_tools(services, task) if tool.name in task.server_tools]
    if any(skill.files() for skill in services.skills.named(task.skills)):
        tools += toolbox.for_skills
    if (first := toolbox.for_apps[0]) in tools:
        hint = _apps_hint(services.apps.outlines())
        tools.append(replace(first, description=first.description + hint))
    return tuple(
        {t.name: t for t in (*tools, *toolbox.always[task.mode], *toolbox.finders)}.values()
    )


async def server_tools(services: Services, task: Task) -> list[Tool]:
    """All that the task's chosen servers have."""
    return [
        tool
        for server in services.mcp.names()
        if SERVER_SET_PREFIX + server in (task.action_sets or ())
        for tool in (await services.mcp.tools(server))[0]
    ]


def most_fitting(tools: Iterable[Tool], query: str) -> list[tuple[float, Tool]]:
    """Best first. A word counts for more in a name, and the fewer tools share it."""
    named = [(tool, stems(tool.name), stems(tool.description)) for tool in tools]
    weights = {
        stem: 1 / count
        for stem in stems(query)
        if (count := sum(stem in name | described for _, name, described in named))
    }
    scored = [
        (sum(w * (2 * (s in name) + (s in described)) for s, w in weights.items()), tool)
        for tool, name, described in named
    ]
    return sorted(scored, key=lambda pair: -pair[0])


def _signature(tool: Tool) -> str:
    """Its first parameters. A wrong call is answered with the rest."""
    names = [*tool.parameters.get("properties", ())]
    return f"{tool.name}({','.join(names[: len(tool.parameters.get('required', ())) or 1])})"


def _apps_hint(specs: Mapping[str, "Spec"]) -> str:
    """Each list with its fields, or with many apps their names alone."""
    return f" Apps: {lists}" if (lists := lists_with_fields(specs)) else _hint("Apps", [*specs])


def _hint(label: str, names: list[str]) -> str:
    listed = textwrap.shorten(", ".join(names), LONGEST_LIST_OF_NAMES, break_on_hyphens=False)
    return listed and f" {label}: {listed}"
