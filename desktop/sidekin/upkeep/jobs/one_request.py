"""A run that asks the model once, with no tools.

It ends as a finished task, to be shown and followed up like any other.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from sidekin.agent.budget import Budget
from sidekin.agent.services import Services
from sidekin.agent.transcript import Transcript, storable
from sidekin.context.engine import ContextEngine
from sidekin.core.actions import Source
from sidekin.core.cards import Errand, Task, TaskStatus
from sidekin.core.errors import SidekinError, unexpected
from sidekin.core.messages import Message, new_conversation_id
from sidekin.core.usage import Usage
from sidekin.home.proactive.job import Job
from sidekin.home.settings import Profile
from sidekin.schedule.alerts import MARKS
from sidekin.schedule.holds import cap_in_words
from sidekin.schedule.ledger import Slot
from sidekin.store.usage import Purpose

MODEL_SECONDS = 600.0

T = TypeVar("T")
_log = logging.getLogger(__name__)


class OneRequest:
    def __init__(self, services: Services, slot: Slot, job: Job) -> None:
        self._services = services
        self._slot = slot
        self._job = job
        self._usage = Usage()
        self._began = services.records.now()

    async def ask(
        self, profile: Profile, request: Callable[[ContextEngine, Budget], Awaitable[T]]
    ) -> T:
        """Raises SidekinError, whatever went wrong."""
        holds = self._services.schedule.holds
        if cap := holds.cap_reached(self._job.id, self._began):
            raise SidekinError(cap_in_words(cap))
        if holds.pause and not self._slot.is_extra:
            raise SidekinError(holds.pause)
        budget = Budget(self._services, profile)
        budget.meter.purpose = Purpose(self._job.id, self._job.title)
        try:
            async with asyncio.timeout(MODEL_SECONDS):
                engine = await self._services.selection.engine(profile)
                answer = await request(engine, budget)
        except TimeoutError:
            raise SidekinError("The model took too long.") from None
        except SidekinError as error:
            if not holds.cap_reached(self._job.id, self._began):
                holds.model_failed(str(error))
            raise
        except Exception as error:
            _log.exception("The model's part of a job failed")
            raise unexpected(error) from None
        self._usage = budget.usage
        holds.model_works()
        return answer

    def report(
        self,
        text: str,
        sources: tuple[Source, ...],
        notes: dict[str, str],
        status: TaskStatus = "completed",
    ) -> None:
        """The job's `notes` are set in the ledger together with it."""
        text = storable(text)
        services, job, chat_id = self._services, self._job, self._slot.chat_id
        store, board = services.records.store, services.tasks.board
        sources += services.marks.sources(MARKS, job.instruction)
        title, instruction = store.get(chat_id).title, storable(job.instruction)
        task = Task(new_conversation_id(), chat_id, title, instruction, "background", self._began)
        task = replace(task, status=status, summary=text, skill="", action_sets=())
        task = replace(task, usage=self._usage, ended=services.records.clock())
        task = replace(task, errand=Errand(job.id))
        with store.transaction():
            store.create_within(chat_id, task.id, title)
            services.cards.post(task)
            own = Transcript(task.id, services.records, services.emit)
            own.add(Message("relayed", instruction))
            own.add(Message("assistant", text, sources=sources))
            board.report(task, status, text)
            for name, value in notes.items():
                services.schedule.ledger.set_note(job.id, name, value)
        board.write_history(task)
        services.records.logs.flush()
