"""CraftBot: a checkout with agent_file_system/, skills/ and app/config/, or the first alone."""

from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import Timing
from sidekin.schedule.phrases import resolve_when
from sidekin.upkeep.importing.files import bring_files
from sidekin.upkeep.importing.jobs import add_job, new_job
from sidekin.upkeep.importing.layouts.common import (
    bring_loose_notes,
    bring_notes,
    bring_workspace,
    items,
    read_config,
    table,
    tell_keys,
)
from sidekin.upkeep.importing.plan import Plan
from sidekin.upkeep.importing.settings import offer_model, offer_server
from sidekin.upkeep.importing.skills import bring_skills
from sidekin.upkeep.importing.source import Node
from sidekin.upkeep.importing.texts import name_the_agent

_OWN_ROUTINES = ("memory_processing", "proactive_heartbeat", "proactive_planner")


def read_craftbot(plan: Plan, top: Node) -> None:
    folder = top.find("agent_file_system") or top
    bring_files(plan, folder)
    bring_notes(plan, folder.find("memory"))
    bring_loose_notes(plan, folder)
    bring_workspace(plan, folder.find("workspace"))
    bring_skills(plan, folder.find("skills"))
    if folder is top:
        return

    def config(name: str) -> dict[str, object]:
        return read_config(plan, top.find(f"app/config/{name}.json"))

    settings = config("settings")
    tell_keys(plan, top.find("app/config/settings.json"))
    name = table(settings.get("general")).get("agent_name")
    for each in (config("onboarding_config").get("agent_name"), name):
        if isinstance(each, str) and each.strip() not in ("", "CraftBot"):
            name_the_agent(plan, " ".join(each.split())[:60])
            break
    if model := table(settings.get("model")):
        offer_model(plan, model.get("llm_provider"), model.get("llm_model"), "")
    _servers(plan, items(config("mcp_config").get("mcp_servers")))
    machinery = _schedules(plan, items(config("scheduler_config").get("schedules")))
    switches = config("skills_config")
    on, off = items(switches.get("enabled_skills")), items(switches.get("disabled_skills"))
    bring_skills(
        plan,
        top.find("skills"),
        lambda name: name in off + machinery or bool(on and name not in on),
    )


def _servers(plan: Plan, servers: list[object]) -> None:
    """Its file is a catalogue of over a hundred, of which the user has switched on a few."""
    for server in map(table, servers):
        name = str(server.get("name"))
        if server.get("enabled", True):
            offer_server(plan, name, server)
        else:
            plan.tell("Left out", name, "These connected tools were not switched on.")


def _schedules(plan: Plan, schedules: list[object]) -> list[str]:
    """Returns the skills that only serve CraftBot's own routines."""
    machinery = []
    for each in map(table, schedules):
        title = str(each.get("name") or each.get("id"))
        if table(each.get("payload")).get("type") in _OWN_ROUTINES:
            machinery += items(each.get("skills"))
            plan.tell("Left out", title, "Sidekin has routines of its own for these.")
        elif each.get("recurring") is False:
            plan.tell("Left out", f"Job “{title}”", "It was to run only once.")
        else:
            with plan.reading(f"Job “{title}”"):
                timing = resolve_when(str(each.get("schedule")), plan.top.when)
                if not isinstance(timing, Timing):
                    raise SidekinError("It was to run only once.")
                instruction = plan.without_keys(str(each.get("instruction") or ""), plan.top)
                add_job(plan, new_job(title, instruction, timing))
    return machinery
