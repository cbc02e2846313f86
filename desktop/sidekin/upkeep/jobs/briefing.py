"""A brief's run. It ends as a finished task, to be shown and followed up like any other."""

import asyncio
import logging
from dataclasses import replace
from datetime import datetime

from sidekin.agent.budget import Budget
from sidekin.agent.services import Services
from sidekin.agent.transcript import Transcript, storable
from sidekin.core.cards import Errand, Task
from sidekin.core.errors import SidekinError, unexpected
from sidekin.core.messages import Message, new_conversation_id
from sidekin.core.usage import Usage
from sidekin.home.proactive.job import Job
from sidekin.schedule.alerts import MARKS
from sidekin.schedule.holds import cap_in_words
from sidekin.schedule.ledger import Slot
from sidekin.schedule.routines import profile_for
from sidekin.store.usage import Purpose
from sidekin.upkeep.brief.advice import advise
from sidekin.upkeep.brief.facts import Facts
from sidekin.upkeep.brief.gathering import gather
from sidekin.upkeep.brief.layout import lay_out
from sidekin.upkeep.brief.sections import MAIL

MODEL_SECONDS = 600.0

_log = logging.getLogger(__name__)


class Briefing:
    def __init__(self, services: Services, slot: Slot, job: Job) -> None:
        self._services = services
        self._slot = slot
        self._job = job
        self._usage = Usage()

    async def gather(self) -> Facts:
        last = self._services.schedule.ledger.note(self._job.id, "briefed")
        return await gather(self._services, datetime.fromisoformat(last) if last else None)

    async def deliver(self, facts: Facts) -> None:
        """Whatever becomes of the model's part, the facts go out."""
        try:
            text = lay_out(facts, await self._advice(facts))
        except SidekinError as error:
            text = lay_out(facts, without_advice=str(error))
        self._report(facts, storable(text))

    async def _advice(self, facts: Facts) -> str:
        holds = self._services.schedule.holds
        profile = profile_for(self._services.settings.read())
        if not profile or not any(section.lines for section in facts.sections):
            return ""  # With no notes, a model could only invent.
        if cap := holds.cap_reached(self._job.id, facts.at):
            raise SidekinError(cap_in_words(cap))
        if holds.pause and not self._slot.is_extra:
            raise SidekinError(holds.pause)
        budget = Budget(self._services, profile)
        budget.meter.purpose = Purpose(self._job.id, self._job.title)
        try:
            async with asyncio.timeout(MODEL_SECONDS):
                engine = await self._services.selection.engine(profile)
                advice = await advise(self._services, engine, budget, self._job.instruction, facts)
        except TimeoutError:
            raise SidekinError("The model took too long.") from None
        except SidekinError as error:
            if not holds.cap_reached(self._job.id, facts.at):
                holds.model_failed(str(error))
            raise
        except Exception as error:
            _log.exception("The model's part of a brief failed")
            raise unexpected(error) from None
        self._usage = budget.usage
        holds.model_works()
        return advice

    def _report(self, facts: Facts, text: str) -> None:
        services, job, chat_id = self._services, self._job, self._slot.chat_id
        store, board = services.records.store, services.tasks.board
        sources = facts.sources + services.marks.sources(MARKS, job.instruction)
        title, instruction = store.get(chat_id).title, storable(job.instruction)
        task = Task(new_conversation_id(), chat_id, title, instruction, "background", facts.at)
        task = replace(task, status="completed", summary=text, skill="", action_sets=())
        task = replace(task, usage=self._usage, ended=services.records.clock())
        task = replace(task, errand=Errand(job.id))
        with store.transaction():
            store.create_within(chat_id, task.id, title)
            services.cards.post(task)
            own = Transcript(task.id, services.records, services.emit)
            own.add(Message("relayed", instruction))
            own.add(Message("assistant", text, sources=sources))
            board.report(task, "completed", text)
            # Otherwise the next brief would pass over the mail that this one missed.
            if not any(each.name == MAIL and each.problems for each in facts.sections):
                services.schedule.ledger.set_note(job.id, "briefed", facts.at.isoformat())
        board.write_history(task)
        services.records.logs.flush()
