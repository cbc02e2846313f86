"""Forgetting for the interfaces: work is stopped, the home is swept on a thread, caches go."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any, TypeVar

from sidekin.agent.services import Services
from sidekin.agent.transcript import Transcript
from sidekin.core import events
from sidekin.core.cards import Receipt
from sidekin.core.errors import SidekinError, unexpected
from sidekin.home.settings import RemoteProfile
from sidekin.memory.comparing import OBSERVED_FROM, share_within
from sidekin.models.local.snapshots import wipe_snapshots
from sidekin.upkeep.forgetting.gate import GatedClaims
from sidekin.upkeep.forgetting.traces import Traces
from sidekin.web.fetch import forget_pages

if TYPE_CHECKING:
    from sidekin.upkeep.forgetting.database import Rewritten
    from sidekin.upkeep.forgetting.phrase import Phrase

T = TypeVar("T")

MOST_TURNS = 10
SAME_EXCHANGE = timedelta(minutes=10)
EXPORTS = "Out of reach: exports, other backups of this computer, and files in its trash."
_REST_NOT_DONE = (
    "Forgetting ends the reply. Anything else that you asked for in that message was not done, "
    "unless it has a receipt above. Please ask for it again."
)
_ERASED_TOO = "Something that this reply saved held the same words, so it was erased too."
_log = logging.getLogger(__name__)


class Forgetting:
    def __init__(
        self,
        services: Services,
        gate: GatedClaims,
        stop_work: Callable[[], Awaitable[None]],
        store_edits: Callable[[], None],
    ) -> None:
        self._services, self._gate = services, gate
        self._stop_work, self._store_edits = stop_work, store_edits
        self._one_at_a_time = asyncio.Lock()
        self._under_way: set[asyncio.Task[Any]] = set()

    async def find(self, phrase: str) -> Traces:
        """Changes nothing."""
        return (await self._sweep(_phrase(phrase), "", removes=False, everywhere=False))[0]

    async def forget(self, phrase: str, *, everywhere: bool) -> Traces:
        """It stops every run, so a tool uses `after_run`. Once begun, it cannot be cancelled."""
        return await asyncio.shield(self._begin(self._forget(_phrase(phrase), "", everywhere)))

    async def find_passage(self, id: str) -> Traces:
        return (await self._sweep(*await self._passage(id), removes=False, everywhere=False))[0]

    async def forget_passage(self, id: str, *, everywhere: bool = False) -> Traces:
        if self._gate.was_cut_short:  # The passage may be gone, with the index not yet wiped.
            await self._services.index.purge()
        passage = await self._passage(id)
        turns = [await self._passage(each) for each in await self._made_from(id)]

        async def forget_all() -> Traces:
            for turn in turns:
                await self._forget(*turn, everywhere)
            return await self._forget(*passage, everywhere)

        return await asyncio.shield(self._begin(forget_all()))

    def after_run(self, conversation_id: str, forget: Callable[[], Awaitable[Traces]]) -> None:
        """For a tool. Its run ends by itself first, and a notice then says what was done."""
        self._begin(self._after_run(conversation_id, forget))

    async def wait(self) -> None:
        """Until all that was begun has been forgotten."""
        while self._under_way:
            await asyncio.wait(self._under_way)

    def _begin(self, work: Coroutine[None, None, T]) -> asyncio.Task[T]:
        self._under_way.add(task := asyncio.create_task(work))
        task.add_done_callback(self._under_way.discard)
        return task

    async def _after_run(self, run_id: str, forget: Callable[[], Awaitable[Traces]]) -> None:
        services = self._services
        while not services.claims.is_free(run_id):
            await asyncio.sleep(0.02)
        transcript = Transcript(run_id, services.records, services.emit)
        saved = _saved_in_turn(transcript)
        try:
            tell, text = transcript.notice, (await forget()).summary
        except Exception as error:
            if not isinstance(error, SidekinError):
                _log.exception("Forgetting failed")
            worded = error if isinstance(error, SidekinError) else unexpected(error)
            tell, text = lambda text: transcript.failure(text, None), str(worded)
        if services.records.store.find(run_id):
            erased = [_ERASED_TOO] * bool(saved - _saved_in_turn(transcript))
            tell(f"{text}\n\n{' '.join([*erased, _REST_NOT_DONE])}")

    async def _passage(self, id: str) -> tuple["Phrase", str]:
        from sidekin.upkeep.forgetting.phrase import Quotation

        if not (passage := await self._services.index.get(id.strip())):
            raise SidekinError("Nothing that is remembered has that id. It may be gone already.")
        return Quotation(passage.text), passage.source

    async def _made_from(self, id: str) -> list[str]:
        """The turns that said a memory in other words, and would bring it back."""
        index = self._services.index
        memory = await index.get(id.strip())
        if not memory or not memory.when or memory.kind not in ("memory", "note"):
            return []
        return [
            turn.id
            for turn in await index.search(memory.text, MOST_TURNS, ("said", "reply"))
            if turn.when
            and abs(turn.when - memory.when) <= SAME_EXCHANGE
            and memory.text.casefold() not in turn.text.casefold()
            and share_within(memory.text, turn.text) >= OBSERVED_FROM
        ]

    async def _forget(self, phrase: "Phrase", original: str, everywhere: bool) -> Traces:
        services = self._services
        async with self._one_at_a_time:
            with self._gate.closed():
                await self._stop_work()
                await asyncio.to_thread(self._gate.wait_for_runs)
                for task in await services.tasks.listed():
                    if task.is_open and phrase.holds(task.instruction):
                        await services.tasks.stop(task.id)
                try:
                    await self._wipe_models()
                    traces, rewritten = await self._sweep(
                        phrase, original, removes=True, everywhere=everywhere
                    )
                finally:
                    await self._wipe_models()  # A draft may have been read meanwhile.
                    await services.index.purge()
        forget_pages()
        self._announce(rewritten)
        return traces

    async def _wipe_models(self) -> None:
        """Tokens cannot be searched without their model, so every saved state goes."""
        try:
            await asyncio.to_thread(wipe_snapshots, self._services.paths.cache)
        except OSError as error:
            message = f"Forgetting is not finished: {error.filename} cannot be changed."
            raise SidekinError(f"{message} {error.strerror}.") from error
        await self._services.pool.close()

    async def _sweep(
        self, phrase: "Phrase", original: str, *, removes: bool, everywhere: bool
    ) -> tuple[Traces, "Rewritten"]:
        services, unreachable = self._services, self._unreachable()

        def work() -> tuple[Traces, "Rewritten"]:
            from sidekin.upkeep.forgetting.sweep import Sweep
            from sidekin.upkeep.forgetting.tally import Tally

            tally = Tally(phrase, removes=removes, everywhere=everywhere)
            rewritten = Sweep(services.paths, services.records.files, tally).run(original)
            return tally.traces(unreachable), rewritten

        services.records.logs.flush()
        self._store_edits()
        return await asyncio.to_thread(work)

    def _unreachable(self) -> list[str]:
        spent = self._services.usage.between(date.min, date.max)
        names = []
        for name in sorted({each.profile for each in spent if each.is_remote}):
            profile = self._services.settings.read().profile(name)
            names.append(f"{name} ({profile.host})" if isinstance(profile, RemoteProfile) else name)
        names += ["Telegram"] * bool(self._services.settings.read().telegram_bots)
        online = f"Out of reach: whatever was sent to {', '.join(names)}, which may keep a copy."
        return [online, EXPORTS] if names else [EXPORTS]

    def _announce(self, rewritten: "Rewritten") -> None:
        emit, cards = self._services.emit, self._services.cards.store
        for conversation_id, message_ids in rewritten.messages.items():
            emit(events.MessagesRemoved(conversation_id, tuple(message_ids)))
        for card in filter(None, map(cards.find, rewritten.cards)):
            emit(events.CardChanged(card))
        for event in (events.MemoryChanged, events.ConversationsChanged, events.SettingsChanged):
            emit(event())
        self._services.schedule.bell.announce()


def _saved_in_turn(transcript: Transcript) -> set[str]:
    """The receipts that offer Undo. One loses it when what it made is forgotten."""
    cards = (message.card for message in transcript.turn())
    return {card.id for card in cards if isinstance(card, Receipt) and card.can_undo}


def _phrase(text: str) -> "Phrase":
    from sidekin.upkeep.forgetting.phrase import Phrase

    return Phrase(text)
