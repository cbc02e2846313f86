"""Choosing a task's skill and action sets, in one call at most."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sidekin.agent.asides import decide
from sidekin.agent.loop import Run
from sidekin.agent.offer import SERVER_SET_PREFIX, most_fitting, server_tools
from sidekin.agent.services import Services
from sidekin.context.registry import fill_prompt
from sidekin.core.cards import Task
from sidekin.core.errors import SidekinError

USUAL_SETS = ("files", "data", "web")
MOST_SERVER_TOOLS = 8
LONGEST_DESCRIPTION = 300


def action_sets(services: Services) -> dict[str, str]:
    """Each name, and what it is for."""
    sets = {name: each.description for name, each in services.action_sets().items()}
    return sets | {
        SERVER_SET_PREFIX + name: f"the tools of the {name} server" for name in services.mcp.names()
    }


def check_known(services: Services, skill: str | None, sets: Sequence[str]) -> None:
    if skill and not services.skills.find(skill):
        raise SidekinError(f"There is no skill named {skill}.")
    known = action_sets(services)
    if unknown := [name for name in sets if name not in known]:
        raise SidekinError(f"There is no action set {unknown[0]}. There are: {', '.join(known)}.")


async def choose(run: Run, task: Task) -> Task:
    """Only what is not known yet is asked."""
    services, sets = run.services, action_sets(run.services)
    skills = {s.name: s.description for s in services.skills.available() if s.model_may_choose}
    fields: dict[str, Any] = {}
    if task.skill is None and skills:
        fields["skill"] = {"enum": ["none", *skills]}
    if task.action_sets is None and _skill_sets(services, task.skill) is None:
        fields["action_sets"] = {"type": "array", "items": {"enum": [*sets]}, "maxItems": 3}
    prompts = {
        ("skill", "action_sets"): "SKILLS_AND_ACTION_SETS_SELECTION_PROMPT",
        ("skill",): "SKILL_SELECTION_PROMPT",
        ("action_sets",): "ACTION_SET_SELECTION_PROMPT",
    }
    chosen: dict[str, Any] = {}
    if fields:
        run.speaker.status("Choosing tools")
        prompt = fill_prompt(prompts[tuple(fields)], skills=_list(skills), action_sets=_list(sets))
        chosen = await decide(run, prompt, task.instruction, **fields)

    skill = task.skill
    if skill is None:
        skill = name if (name := str(chosen.get("skill"))) in skills else ""
    wanted = chosen.get("action_sets") if task.action_sets is None else [*task.action_sets]
    names = [*(wanted if isinstance(wanted, list) else ()), *(_skill_sets(services, skill) or ())]
    names += [name for each in task.skills for name in _skill_sets(services, each) or ()]
    known = tuple(name for name in sets if name in names)
    task = replace(task, skill=skill, action_sets=known or USUAL_SETS)
    best = most_fitting(await server_tools(services, task), task.instruction)[:MOST_SERVER_TOOLS]
    return replace(task, server_tools=tuple(tool.name for _, tool in best))


def _skill_sets(services: Services, name: str | None) -> tuple[str, ...] | None:
    skill = services.skills.find(name or "")
    return skill.action_sets if skill else None


def _list(described: dict[str, str]) -> str:
    return "\n".join(
        f"- {name}: {textwrap.shorten(text, LONGEST_DESCRIPTION)}"
        for name, text in described.items()
    )
