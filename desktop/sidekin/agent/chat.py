"""Chat: sending, stopping and redoing, with at most one run in each conversation."""

import asyncio
import logging
import textwrap
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass, field

from filelock import FileLock, Timeout

from sidekin.agent.attachments import MOST_ATTACHMENTS
from sidekin.agent.drafts import Draft, Drafts
from sidekin.agent.loop import Run
from sidekin.agent.selection import ModelSelection
from sidekin.agent.transcript import Records, Transcript, storable
from sidekin.context.inspection import Inspection, inspect
from sidekin.core import events
from sidekin.core.errors import SidekinError, unexpected
from sidekin.core.messages import Usage
from sidekin.core.tools import Tool
from sidekin.home.settings import LocalProfile, Profile

LONGEST_MESSAGE = 2_000_000

Work = Callable[[Run], Awaitable[None]]

_log = logging.getLogger(__name__)


@dataclass
class _Running:
    claim: ExitStack
    task: asyncio.Task[None] = field(init=False)
    unstored_events: list[events.Event] = field(default_factory=list)


class Chat:
    def __init__(
        self,
        records: Records,
        selection: ModelSelection,
        tools: tuple[Tool, ...],
        emit: events.Emit,
    ) -> None:
        self.drafts = Drafts(records, selection, tools)
        self._records = records
        self._store = records.store
        self._selection = selection
        self._tools = tools
        self._emit = emit
        self._running: dict[str, _Running] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def send(self, draft: Draft, *, replacing: int = 0) -> None:
        """Returns once the message is stored. If it raises, nothing was, so keep the draft.

        With `replacing`, that message and all after it give way to this one.
        """
        conversation_id = draft.conversation_id
        profile = self._selection.profile(conversation_id, draft.profile)
        _check(draft, profile)
        with self._claim(conversation_id) as claim, self._store.transaction():
            is_new = not self._store.find(conversation_id)
            if is_new:
                self._store.create(conversation_id, _title(draft), profile.name)
            self._selection.switch(conversation_id, profile.name, agreed=is_new)
            replaced = self._store.ids_from(conversation_id, replacing) if replacing else ()
            self._store.remove(replaced)
            transcript = Transcript(conversation_id, self._records, self._emit)
            message = transcript.write(self.drafts.take(draft))
            running = _Running(claim.pop_all())
        if replaced:
            self._emit(events.MessagesRemoved(conversation_id, replaced))
        self._emit(events.MessageAdded(conversation_id, message))
        await self._start(conversation_id, running, profile, Run.answer)

    async def regenerate(self, conversation_id: str) -> None:
        """Answer the last message again. This is also Retry."""
        await self._resume(conversation_id, Run.answer_again)

    async def compact(self, conversation_id: str) -> None:
        await self._resume(conversation_id, Run.summarise)

    async def stop(self, conversation_id: str) -> None:
        if running := self._running.get(conversation_id):
            running.task.cancel()
            await asyncio.wait([running.task])

    async def profile(self, conversation_id: str) -> Profile:
        """The one that its next reply will use."""
        return self._selection.profile(conversation_id)

    async def switch_profile(
        self, conversation_id: str, name: str, *, agreed: bool = False
    ) -> None:
        """For a stored conversation. Raises ConsentNeededError if it would leave the machine."""
        self._selection.switch(conversation_id, name, agreed=agreed)
        self._emit(events.ConversationsChanged())

    async def preview(self, draft: Draft) -> Inspection:
        """The request that sending the draft would make."""
        profile = self._selection.profile(draft.conversation_id, draft.profile)
        engine = await self._selection.engine(profile)
        return await inspect(engine, await self.drafts.context(engine, draft), profile.name)

    async def last_sent(self, conversation_id: str) -> Inspection | None:
        body = self._store.last_request(conversation_id)
        return Inspection.model_validate_json(body) if body else None

    def unstored_events(self, conversation_id: str) -> list[events.Event]:
        """What a view that opens in mid-run has missed. Empty if nothing is running."""
        running = self._running.get(conversation_id)
        return list(running.unstored_events) if running else []

    async def wait(self) -> None:
        """Until every run has ended and been written down."""
        if self._tasks:
            await asyncio.wait(self._tasks)

    async def stop_all(self) -> None:
        self.drafts.cancel()
        for conversation_id in list(self._running):
            await self.stop(conversation_id)
        await self.wait()

    def _claim(self, conversation_id: str) -> ExitStack:
        """A lock on disk, because the app and the command line may share a conversation."""
        claim = ExitStack()
        try:
            lock = FileLock(self._records.locks / f"chat-{conversation_id}.lock", blocking=False)
            claim.enter_context(lock)
        except Timeout:
            raise SidekinError("A reply is still being written. Wait for it, or stop it.") from None
        return claim

    async def _resume(self, conversation_id: str, work: Work) -> None:
        if not self._store.find(conversation_id):
            raise SidekinError("Nothing has been said in this chat yet.")
        profile = self._selection.profile(conversation_id)
        self._selection.switch(conversation_id, profile.name)
        await self._start(conversation_id, _Running(self._claim(conversation_id)), profile, work)

    async def _start(
        self, conversation_id: str, running: _Running, profile: Profile, work: Work
    ) -> None:
        self._running[conversation_id] = running

        def emit(event: events.Event) -> None:
            if isinstance(event, events.MessageAdded):
                del running.unstored_events[1:]
            else:
                running.unstored_events.append(event)
            self._emit(event)

        transcript = Transcript(conversation_id, self._records, emit)
        running.task = asyncio.create_task(self._run(transcript, profile, work))
        self._tasks.add(running.task)
        running.task.add_done_callback(self._tasks.discard)
        emit(events.RunStarted(conversation_id, profile.name))
        self._emit(events.ConversationsChanged())
        await asyncio.sleep(0)  # A task cancelled before its first step would report nothing.

    async def _run(self, transcript: Transcript, profile: Profile, work: Work) -> None:
        run: Run | None = None
        outcome: events.Outcome = "failed"
        try:
            run = Run(transcript, await self._selection.engine(profile), profile.name, self._tools)
            await work(run)
            outcome = "completed"
        except asyncio.CancelledError:
            outcome = "stopped"
        except SidekinError as error:
            if self._store.find(transcript.id):
                transcript.failure(str(error), error.remedy)
        except Exception as error:
            _log.exception("A run failed")
            transcript.failure(str(unexpected(error)))
        finally:
            self._running.pop(transcript.id).claim.close()
            self._emit(events.RunFinished(transcript.id, outcome, run.usage if run else Usage()))
        self._records.logs.flush()
        if run:
            await run.record_last_request()


def _check(draft: Draft, profile: Profile) -> None:
    if not draft.text.strip() and not draft.attachments:
        raise SidekinError("There is nothing to send.")
    if len(draft.text) > LONGEST_MESSAGE:
        raise SidekinError(f"A message can have up to {LONGEST_MESSAGE:,} characters.")
    if len(draft.attachments) > MOST_ATTACHMENTS:
        raise SidekinError(f"A message can have up to {MOST_ATTACHMENTS} attachments.")
    if isinstance(profile, LocalProfile) and any(each.is_image for each in draft.attachments):
        raise SidekinError(f"{profile.name} cannot see images. Remove it, or switch model.")


def _title(draft: Draft) -> str:
    """From the opening words, since a model call for it would make the first reply wait."""
    opening = " ".join(storable(draft.text.lstrip()[:1000]).split()) or draft.attachments[0].name
    first_line, *rest = textwrap.wrap(opening, 48)
    return f"{first_line}…" if rest else first_line
