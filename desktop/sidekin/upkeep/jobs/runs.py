"""Beginning a slot's run: a chat of its own, and in it a background task, a brief or a routine."""

import asyncio
import json
import logging
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace

from sidekin.agent.loop import Run
from sidekin.agent.runner import Runner
from sidekin.agent.services import Services
from sidekin.agent.tasks.choice import action_sets
from sidekin.agent.transcript import Transcript, storable
from sidekin.core.actions import Action, Grant
from sidekin.core.cards import Errand, Proposal
from sidekin.core.errors import DiskFullError, SidekinError, unexpected
from sidekin.core.events import Outcome
from sidekin.core.messages import Message, new_conversation_id
from sidekin.core.usage import Usage
from sidekin.core.wording import shorten
from sidekin.home.proactive.job import Job
from sidekin.schedule.alerts import GRACE
from sidekin.schedule.ledger import Slot
from sidekin.schedule.permits import Permit, digest
from sidekin.schedule.routines import CONSOLIDATION, PLANNERS, profile_for
from sidekin.store.usage import Purpose
from sidekin.upkeep.brief.briefs import WHAT_IT_DOES, who_reads_it
from sidekin.upkeep.consolidation.run import consolidate
from sidekin.upkeep.jobs.briefing import Briefing
from sidekin.upkeep.jobs.change import Change
from sidekin.upkeep.jobs.endings import NOT_ALLOWED, Ending, Endings, blame
from sidekin.upkeep.jobs.open_runs import OpenRuns
from sidekin.upkeep.jobs.planning import plan
from sidekin.upkeep.jobs.reporting_changes import report_change
from sidekin.upkeep.jobs.watching import BrokenWatchError, look, only_tells
from sidekin.web.addresses import addresses_in

MOST_REMEMBERED = 100
_ROUTINES = {CONSOLIDATION: consolidate} | dict.fromkeys(PLANNERS, plan)

_log = logging.getLogger(__name__)


class Runs:
    def __init__(
        self,
        services: Services,
        runner: Runner,
        endings: Endings,
        open_runs: OpenRuns,
        ended: Callable[[], object],
    ) -> None:
        self._services = services
        self._schedule = services.schedule
        self._store = services.records.store
        self._runner = runner
        self._endings = endings
        self._open_runs = open_runs
        self._ended = ended
        self._beginning: dict[asyncio.Task[None], str] = {}
        """With the chat of each."""
        self._own: deque[str] = deque(maxlen=MOST_REMEMBERED)

    @property
    def is_working(self) -> bool:
        """In this process."""
        running = self._schedule.ledger.in_state("running")
        waiting = {slot.chat_id for slot in self._schedule.ledger.in_state("waiting")}
        is_beginning = not waiting.issuperset(self._beginning.values())
        return is_beginning or any(slot.chat_id in self._own for slot in running)

    def begin(self, queued: Slot, job: Job) -> None:
        """The chat's claim shows other copies that the run is alive, until its task has one."""
        chat_id = new_conversation_id()
        is_late = queued.late or self._services.records.clock() - queued.at > GRACE
        slot = queued._replace(state="running", chat_id=chat_id, late=is_late)
        with self._services.claims.take(chat_id) as held:
            if not self._schedule.ledger.change(queued, slot):
                return
            claim = held.pop_all()
        self._own.append(chat_id)
        self._schedule.bell.announce()

        async def run() -> None:
            with suppress(DiskFullError):  # Its slot stays open, and is later found interrupted.
                await self._run(slot, job, claim)

        def done(task: asyncio.Task[None]) -> None:
            claim.close()
            del self._beginning[task]
            self._ended()

        task = asyncio.create_task(run())
        self._beginning[task] = chat_id
        task.add_done_callback(done)

    async def stop(self) -> None:
        for task in list(self._beginning):
            task.cancel()
            await asyncio.wait([task])

    async def _run(self, slot: Slot, job: Job, claim: ExitStack) -> None:
        try:
            news = await look(self._schedule, job) if job.watch else None
            change = news.change if news else None
            if news and not change:
                self._endings.end_quietly(slot, news.remark)
            elif job.action == "injection":
                self._endings.deliver(slot, job)
            elif job.action == "brief":
                await self._run_brief(slot, job)
            elif job.id in _ROUTINES:
                self._open_chat(slot, job)
                await self._run_routine(slot, job, claim.pop_all())
            elif change and only_tells(self._schedule, job):
                await self._report_change(slot, job, change)
            else:
                await self._start_task(slot, job, change)
        except BrokenWatchError as error:
            self._endings.end(slot, job, Ending("failed", str(error), blame="page"))
        except SidekinError as error:
            ending = Ending("failed", str(error), blame="model" if error.remedy else "job")
            self._endings.end(slot, job, ending)
        except Exception as error:
            _log.exception("A job could not begin")
            self._endings.end(slot, job, Ending("failed", str(unexpected(error))))

    def _open_chat(self, slot: Slot, job: Job) -> None:
        services = self._services
        chosen = profile_for(services.settings.read(), job.id)
        if not chosen and (job.action == "brief" or only_tells(self._schedule, job)):
            self._store.create(slot.chat_id, shorten(job.title, 200), "", job.id)
            return
        profile = services.selection.profile(slot.chat_id, chosen.name if chosen else "")
        with self._store.transaction():
            self._store.create(slot.chat_id, shorten(job.title, 200), profile.name, job.id)
            services.selection.switch(slot.chat_id, profile.name, agreed=True)

    async def _run_brief(self, slot: Slot, job: Job) -> None:
        asked = _question(job, Permit())
        readers = who_reads_it(self._services.settings.read())
        if asked and not await self._may_begin(slot, job, asked, WHAT_IT_DOES, readers):
            return
        briefing = Briefing(self._services, slot, job)
        facts = await briefing.gather()
        if not asked:
            if facts.seem_offline and self._endings.is_just_awake(slot):
                self._endings.try_again_later(slot, job)
                return
            self._open_chat(slot, job)
        await briefing.deliver(facts)

    async def _report_change(self, slot: Slot, job: Job, change: Change) -> None:
        if not (asked := _question(job, Permit())):
            self._open_chat(slot, job)
        elif not await self._may_begin(slot, job, asked):
            return
        await report_change(self._services, slot, job, change)

    async def _may_begin(self, slot: Slot, job: Job, asked: Proposal, *more: str) -> bool:
        """It has no task to ask through, so its slot is put to wait here."""
        self._open_chat(slot, job)
        await self._open_runs.wait_for_approval(slot, job, asked.title)
        detail = "\n".join([asked.detail, *more])
        action, waiting = Action(asked.title, str, detail=detail), slot._replace(state="waiting")
        if await self._services.approvals.ask(slot.chat_id, "", [(action, "")], in_chat=False):
            return self._open_runs.go_on(waiting)
        self._endings.end(waiting, job, NOT_ALLOWED)
        return False

    async def _run_routine(self, slot: Slot, job: Job, claim: ExitStack) -> None:
        summary, budget = "", None

        async def work(run: Run) -> None:
            nonlocal summary, budget
            budget = run.budget
            run.unattended, run.budget.meter.purpose = True, Purpose(job.id, job.title)
            summary = await _ROUTINES[job.id](run, job)

        def ended(outcome: Outcome, cause: str) -> None:
            if outcome == "completed":
                self._endings.end(slot, job, Ending("done", summary))
            elif outcome == "failed":
                self._endings.end(
                    slot,
                    job,
                    Ending("failed", cause, blame=blame(budget.usage if budget else Usage())),
                )

        await self._runner.start(slot.chat_id, claim, work, ended)

    async def _start_task(self, slot: Slot, job: Job, change: Change | None) -> None:
        services = self._services
        if missing := [name for name in job.attached_skills if not services.skills.find(name)]:
            raise SidekinError(f"Its skill {missing[0]} is not installed, or is switched off.")
        permit = self._schedule.permits.in_force(job)
        named = addresses_in(f"{job.instruction}\n{job.watch}")
        errand = Errand(
            job.id,
            _question(job, permit),
            job.attached_skills,
            (*sorted(named), *permit.hosts),
            change.for_model if change else "",
            change.sources if change else (),
        )
        self._open_chat(slot, job)
        if change:
            shown = Message("assistant", storable(change.for_user), sources=change.sources)
            Transcript(slot.chat_id, services.records, services.emit).add(shown)
        await services.tasks.start(
            slot.chat_id,
            job.instruction,
            "background",
            skill="",
            sets=self._sets_chosen_before(job),
            held=[*permit.grants, *(Grant("address", each) for each in named)],
            errand=errand,
        )

    def _sets_chosen_before(self, job: Job) -> list[str]:
        """The same instruction needs the same tools, so choosing costs a call only once."""
        told, sets = json.loads(self._schedule.ledger.note(job.id, "sets") or '["", []]')
        known = action_sets(self._services)
        return [name for name in sets if name in known] if told == digest(job) else []


def _question(job: Job, permit: Permit) -> Proposal | None:
    brief = Proposal(f"Run “{shorten(job.title)}” now", shorten(job.instruction, 200))
    skills = [f"Follows the skill {name}" for name in job.attached_skills]
    plan = "\n".join([job.instruction.strip(), *skills, *permit.lines])
    return {2: brief, 3: replace(brief, detail=plan)}.get(job.permission_tier)
