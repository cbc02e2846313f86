"""The run of a watch that only tells: code gives the change, and the model a word about it."""

from functools import partial
from typing import Any

from sidekin.agent.asides import aside, object_in
from sidekin.agent.budget import Budget
from sidekin.agent.services import Services
from sidekin.context.engine import ContextEngine
from sidekin.context.registry import fill_prompt
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.home.proactive.job import Job
from sidekin.schedule.ledger import Slot
from sidekin.schedule.routines import profile_for
from sidekin.upkeep.brief.advice import (
    LONGEST_ADVICE,
    in_their_language,
    numbers_in,
    summary_in,
)
from sidekin.upkeep.brief.layout import escaped
from sidekin.upkeep.jobs.change import Change
from sidekin.upkeep.jobs.conditions import may_keep_quiet
from sidekin.upkeep.jobs.one_request import OneRequest
from sidekin.upkeep.jobs.watching import UNTOLD
from sidekin.web.addresses import addresses_in


async def report_change(services: Services, slot: Slot, job: Job, change: Change) -> None:
    """Whatever becomes of the model's part, the change goes out."""
    request, profile = OneRequest(services, slot, job), profile_for(services.settings.read())
    judges = change.is_read_whole and may_keep_quiet(profile, job.instruction)
    reply = problem = ""
    try:
        if profile:
            reply = await request.ask(profile, partial(_ask, services, job, change, judges))
    except SidekinError as error:
        problem = f"No summary. {error}"
    summary = shorten(summary_in(reply), LONGEST_ADVICE)
    known = numbers_in(f"{job.instruction}\n{change.for_model}")
    if addresses_in(summary) or numbers_in(summary) - known:
        summary = ""
    text = "\n\n".join(filter(None, [escaped(summary), change.for_user, escaped(problem)]))
    is_unwanted = judges and object_in(reply).get("condition") == "not met"
    request.report(text, change.sources, {UNTOLD: ""}, "silent" if is_unwanted else "completed")


async def _ask(
    services: Services,
    job: Job,
    change: Change,
    judges: bool,
    engine: ContextEngine,
    budget: Budget,
) -> str:
    prompt = fill_prompt("WATCH_PROMPT", instruction=job.instruction.strip())
    fields: dict[str, Any] = {"summary": {"type": "string", "maxLength": LONGEST_ADVICE}}
    if judges:
        prompt += f" {fill_prompt('WATCH_CONDITION_PROMPT')}"
        fields["condition"] = {"type": "string", "enum": ["met", "unsure", "not met"]}
    schema = {"type": "object", "properties": fields, "required": [*fields]}
    prompt, text = in_their_language(services, prompt), change.for_model
    return (await aside(services.pool, engine, budget, prompt, text, schema, background=True)).text
