"""Lets a local model read a message while it is typed, so that Enter leaves almost nothing."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sidekin.agent.last_word import before_last_word, with_last_word_finished
from sidekin.agent.offer import chat_tools
from sidekin.agent.recall import recall
from sidekin.agent.services import Services
from sidekin.agent.transcript import Transcript, storable
from sidekin.context.engine import Context, ContextEngine
from sidekin.context.history import History
from sidekin.context.system import local_time, time_preamble
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Attachment, Message
from sidekin.home.settings import LocalProfile, Profile
from sidekin.models.protocol import Readiness

# After each key the tokens that close a message are read too. The next key wastes that work, so on
# battery it waits for a real pause.
PAUSE_ON_BATTERY_SECONDS = 0.35
# With no key for so long, the last word is taken to be whole as it stands.
PAUSE_AFTER_A_GUESS_SECONDS = 0.5
# For a remote model there is only memory to search, and that is soon done.
PAUSE_BEFORE_RECALL_SECONDS = 0.1
OLDEST_RECALL_SECONDS = 10
# The time stands ahead of the text, so changing it means reading the draft again. A message keeps
# the time at which it was begun, and a slow writer's is renewed well before it is too old to send.
RENEW_TIME_AFTER = timedelta(seconds=90)
OLDEST_TIME_SENT = timedelta(seconds=120)
_SENTENCE_ENDS = tuple(".?!。？！؟।")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Draft:
    conversation_id: str
    text: str = ""
    attachments: tuple[Attachment, ...] = ()
    profile: str = ""
    """For a conversation that is not stored yet. Empty is the default profile."""
    is_private: bool = False
    """Likewise."""


@dataclass(frozen=True)
class _Recall:
    asked: tuple[str, str, str]
    """The conversation, the profile and the text."""
    at: float
    found: Message | None


class Drafts:
    def __init__(self, services: Services) -> None:
        self.paused = False
        """While set, the model does nothing that was not asked for."""
        self._services = services
        self._records = services.records
        self._selection = services.selection
        self._latest = Draft("")
        self._begun: datetime | None = None
        self._on_battery = False
        self._reading: asyncio.Task[None] | None = None
        self._recall: _Recall | None = None
        self._foreseen: tuple[Draft, list[str]] | None = None
        """The words that are likely to follow that draft."""

    async def update(self, draft: Draft) -> None:
        """Call when the composer gains focus and on each change. It returns at once."""
        previous, self._latest = self._latest, draft
        now = self._records.clock()
        fresh_start = previous.conversation_id != draft.conversation_id or not previous.text
        if fresh_start or not self._begun or abs(now - self._begun) > RENEW_TIME_AFTER:
            self._begun, self._on_battery = now, _is_on_battery()
        pasted = len(draft.text) - len(previous.text) > 8
        self.cancel()
        if not self.paused:
            self._reading = asyncio.create_task(self._read(draft, pasted=pasted))

    def cancel(self) -> None:
        self._recall = None
        if self._reading:
            self._reading.cancel()

    def message(self, draft: Draft) -> Message:
        """The draft as it would be sent now."""
        when = self._records.clock()
        typed = self._latest.conversation_id == draft.conversation_id and self._latest.text
        if typed and self._begun and timedelta() <= when - self._begun <= OLDEST_TIME_SENT:
            when = self._begun
        preamble = time_preamble(local_time(self._records.files, when))
        text = storable(draft.text).replace("\r\n", "\n").rstrip().lstrip("\n")
        return Message("user", text, preamble, draft.attachments)

    def take(self, draft: Draft) -> Message:
        message, kept = self.message(draft), self._recall
        self.cancel()
        self._latest, self._recall, self._foreseen = Draft(""), kept, None
        return message

    async def recall_for(self, transcript: Transcript, profile: Profile) -> Message | None:
        """For the last message. What was found for that very text a moment ago still serves."""
        earlier, ahead, self._recall = transcript.history().messages, self._recall, None
        text = next((each.text for each in reversed(earlier) if each.role == "user"), "")
        is_fresh = ahead and time.monotonic() - ahead.at < OLDEST_RECALL_SECONDS
        if ahead and is_fresh and ahead.asked == (transcript.id, profile.name, text):
            # It may have been found while it was being forgotten.
            recalled = ahead.found.recalled if ahead.found else ()
            if await self._services.index.still_has([each.id for each in recalled]):
                return ahead.found
        return await recall(self._services, profile, text, earlier)

    async def context(
        self, engine: ContextEngine, draft: Draft, readiness: Readiness | None = None
    ) -> Context:
        """Memories follow the text, so they are looked for only once it may be complete."""
        profile = self._selection.profile(draft.conversation_id, draft.profile)
        history = self._history(draft)
        message, recalled = self.message(draft), None
        if readiness == "paused":
            recalled = await self._recall_ahead(draft, profile, history.messages)
        elif not readiness:
            recalled = await recall(self._services, profile, message.text, history.messages)
        history.messages.extend([message, *filter(None, [recalled])])
        tools = chat_tools(self._services, profile)
        return await engine.build(draft.conversation_id, history, tools)

    async def read_prefix(self) -> None:
        """Have the default model, if it is local, read the system prompt and keep it on disk."""
        profile = self._selection.profile("")
        if isinstance(profile, LocalProfile) and not self.paused:
            engine = await self._selection.engine(profile)
            await engine.model.warm_up()
            await self._prepare(engine, Draft(""), "prefix")

    async def _read(self, draft: Draft, *, pasted: bool) -> None:
        try:
            profile = self._selection.profile(draft.conversation_id, draft.profile)
            engine = await self._selection.engine(profile)
            await engine.model.warm_up()
            if not isinstance(profile, LocalProfile):  # A remote model is told nothing of a draft.
                await asyncio.sleep(PAUSE_BEFORE_RECALL_SECONDS)
                await self._recall_ahead(draft, profile, self._history(draft).messages)
            elif self._selection.settings.read().local.read_while_typing:
                await self._read_ahead(engine, draft, pasted=pasted)
            else:
                await self._prepare(engine, replace(draft, text="", attachments=()), "typing")
        except SidekinError as error:  # Sending the message will report it.
            _log.debug("The draft was not read: %s", error)

    async def _read_ahead(self, engine: ContextEngine, draft: Draft, *, pasted: bool) -> None:
        if not pasted and not draft.text.rstrip().endswith(_SENTENCE_ENDS):
            guess = with_last_word_finished(draft.text, await self._read_settled(engine, draft))
            if self._on_battery:
                await asyncio.sleep(PAUSE_ON_BATTERY_SECONDS)
            elif guess != draft.text:  # Keys that bear it out do not waste the work.
                await self._prepare(engine, replace(draft, text=guess), "paused")
                await asyncio.sleep(PAUSE_AFTER_A_GUESS_SECONDS)
        if draft.text.strip():
            await self._prepare(engine, draft, "paused")

    async def _read_settled(self, engine: ContextEngine, draft: Draft) -> list[str]:
        """All but the last word, once for each word. Returns what that word is likely to be."""
        settled = replace(draft, text=before_last_word(draft.text))
        if settled == draft or not self._foreseen or self._foreseen[0] != settled:
            self._foreseen = settled, await self._prepare(engine, settled, "typing")
        return self._foreseen[1]

    def _history(self, draft: Draft) -> History:
        return Transcript(draft.conversation_id, self._records, lambda _: None).history()

    async def _recall_ahead(
        self, draft: Draft, profile: Profile, earlier: list[Message]
    ) -> Message | None:
        text, is_final = self.message(draft).text, self._services.index.is_warm
        found = await recall(self._services, profile, text, earlier, wait=False)
        if is_final:
            asked = (draft.conversation_id, profile.name, text)
            self._recall = _Recall(asked, time.monotonic(), found)
        return found

    async def _prepare(
        self, engine: ContextEngine, draft: Draft, readiness: Readiness
    ) -> list[str]:
        context = await self.context(engine, draft, readiness)
        # Stop must leave the processor alone, so a message that was stopped before its reply began
        # is read again only once the user writes on.
        was_stopped = len(context.steps) > 1 and context.steps[-2].starts_turn
        if context.fits and (draft.text or not was_stopped):
            return await engine.model.prepare(context.request, readiness)
        return []


def _is_on_battery() -> bool:
    import psutil

    with suppress(OSError):  # Containers and virtual machines may have no power supply to ask.
        battery = psutil.sensors_battery()
        return battery is not None and battery.power_plugged is False
    return False
