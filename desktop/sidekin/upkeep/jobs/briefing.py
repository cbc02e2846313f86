"""A brief's run: the facts, and a few words from the model."""

from datetime import datetime

from sidekin.agent.services import Services
from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import Job
from sidekin.schedule.ledger import Slot
from sidekin.schedule.routines import profile_for
from sidekin.upkeep.brief.advice import advise
from sidekin.upkeep.brief.facts import Facts
from sidekin.upkeep.brief.gathering import gather
from sidekin.upkeep.brief.layout import lay_out
from sidekin.upkeep.brief.sections import MAIL
from sidekin.upkeep.jobs.one_request import OneRequest


class Briefing:
    def __init__(self, services: Services, slot: Slot, job: Job) -> None:
        self._services = services
        self._job = job
        self._request = OneRequest(services, slot, job)

    async def gather(self) -> Facts:
        last = self._services.schedule.ledger.note(self._job.id, "briefed")
        return await gather(self._services, datetime.fromisoformat(last) if last else None)

    async def deliver(self, facts: Facts) -> None:
        """Whatever becomes of the model's part, the facts go out."""
        try:
            text = lay_out(facts, await self._advice(facts))
        except SidekinError as error:
            text = lay_out(facts, without_advice=str(error))
        # Or the next brief would pass over the mail that this one missed.
        missed_mail = any(each.name == MAIL and each.problems for each in facts.sections)
        notes = {} if missed_mail else {"briefed": facts.at.isoformat()}
        self._request.report(text, facts.sources, notes)

    async def _advice(self, facts: Facts) -> str:
        profile = profile_for(self._services.settings.read())
        if not profile or not any(section.lines for section in facts.sections):
            return ""  # With no notes, a model could only invent.
        return await self._request.ask(
            profile,
            lambda engine, budget: advise(
                self._services, engine, budget, self._job.instruction, facts
            ),
        )
