"""Starts runs, stops them, and reports how each ended."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass, field

from sidekin.agent.budget import Budget
from sidekin.agent.loop import Run
from sidekin.agent.services import Services
from sidekin.agent.speaker import Speaker
from sidekin.agent.transcript import Transcript
from sidekin.core import events
from sidekin.core.errors import DiskFullError, SidekinError, unexpected
from sidekin.core.messages import Message
from sidekin.core.usage import Usage

Work = Callable[[Run], Awaitable[object]]
Ended = Callable[[events.Outcome, str], object]
"""Takes the outcome and, after a failure, its cause."""

_log = logging.getLogger(__name__)


@dataclass
class _Running:
    claim: ExitStack
    task: asyncio.Task[None] = field(init=False)
    unstored_events: list[events.Event] = field(default_factory=list)


class Runner:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._store = services.records.store
        self._running: dict[str, _Running] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def start(self, conversation_id: str, claim: ExitStack, work: Work, ended: Ended) -> None:
        running = self._running[conversation_id] = _Running(claim)

        def emit(event: events.Event) -> None:
            if isinstance(event, events.MessageAdded):
                del running.unstored_events[1:]
            else:
                running.unstored_events.append(event)
            self._services.emit(event)

        transcript = Transcript(conversation_id, self._services.records, emit)
        running.task = asyncio.create_task(self._run(transcript, work, ended))
        self._tasks.add(running.task)
        running.task.add_done_callback(self._tasks.discard)
        emit(events.RunStarted(conversation_id, self._store.get(conversation_id).profile))
        await asyncio.sleep(0)  # A task cancelled before its first step would report nothing.

    def unstored_events(self, conversation_id: str) -> list[events.Event]:
        """What a view that opens in mid-run has missed. Empty if nothing is running."""
        running = self._running.get(conversation_id)
        return list(running.unstored_events) if running else []

    @property
    def is_chatting(self) -> bool:
        chats = map(self._store.find, self._running)
        return any(chat and not chat.parent_id and not chat.job_id for chat in chats)

    async def stop(self, conversation_id: str) -> None:
        if running := self._running.get(conversation_id):
            if not running.task.cancelling():  # A second cancel would cut its tidying up short.
                running.task.cancel()
            await asyncio.wait([running.task])

    async def stop_all(self) -> None:
        while self._running:
            await asyncio.gather(*map(self.stop, list(self._running)))
        await self.wait()

    async def wait(self) -> None:
        """Until every run has ended and been written down."""
        while self._tasks:
            await asyncio.wait(self._tasks)

    async def _run(self, transcript: Transcript, work: Work, ended: Ended) -> None:
        run: Run | None = None
        outcome: events.Outcome = "failed"
        error: SidekinError | None = None
        try:
            run = await self._new_run(transcript)
            await work(run)
            outcome = "completed"
        except asyncio.CancelledError:
            outcome = "stopped"
        except Exception as raised:
            error = _worded(raised)
        finally:
            with self._running.pop(transcript.id).claim:
                self._write_down(transcript, outcome, error, ended)
            usage = run.budget.usage if run else Usage()
            self._services.emit(events.RunFinished(transcript.id, outcome, usage))
        self._services.records.logs.flush()
        await self._services.receipts.tidy()
        if run:
            await run.speaker.record_last_request()

    def _write_down(
        self,
        transcript: Transcript,
        outcome: events.Outcome,
        error: SidekinError | None,
        ended: Ended,
    ) -> None:
        try:
            if self._store.find(transcript.id):
                if error:
                    transcript.failure(str(error), error.remedy)
                ended(outcome, str(error or ""))
        except DiskFullError as full:
            unstored = Message("notice", str(full), state="failed", remedy=full.remedy)
            self._services.emit(events.MessageAdded(transcript.id, unstored))
        except Exception:  # Whoever waits must still hear of the end.
            _log.exception("The end of a run could not be stored")

    async def _new_run(self, transcript: Transcript) -> Run:
        services = self._services
        profile = services.selection.profile(transcript.id)
        services.selection.switch(transcript.id, profile.name)
        budget = Budget(services, profile)
        speaker = Speaker(
            transcript, await services.selection.engine(profile), profile.name, budget
        )
        chat_id = self._store.get(transcript.id).parent_id
        return Run(
            services,
            transcript,
            speaker,
            budget,
            chat_id or transcript.id,
            transcript.id if chat_id else "",
        )


def _worded(error: BaseException) -> SidekinError:
    if isinstance(error, ExceptionGroup):
        return _worded(error.exceptions[0])
    if isinstance(error, SidekinError):
        return error
    _log.error("A run failed", exc_info=error)
    return unexpected(error)
