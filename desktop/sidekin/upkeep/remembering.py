"""Memory as the user adds to it, corrects it, and answers its questions."""

from dataclasses import replace
from datetime import datetime
from typing import Literal

from sidekin.agent.services import Services
from sidekin.core.errors import SidekinError
from sidekin.core.events import MemoryChanged, SettingsChanged
from sidekin.core.wording import shorten
from sidekin.home.memories import MEMORY_FILE, Memory, read_memories, topic_file
from sidekin.home.user import USER_FILE, with_user_value
from sidekin.memory.comparing import says_no_more
from sidekin.memory.notebook import new_memory
from sidekin.memory.proposals import Proposal
from sidekin.upkeep.consolidation.run import QUESTIONS_NOTICE

Verdict = Literal["yes", "no", "both"]
"""To a contradiction, "yes" takes the new fact and "no" keeps the old."""


class Remembering:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._notebook = services.notebook
        self._now = services.records.now

    async def add(self, text: str, topic: str = "") -> Memory | None:
        """None if those very words are remembered already."""
        memory = new_memory(text, self._now(), "you, directly")
        return memory if self._notebook.add(memory, topic_file(topic)) else None

    async def correct(self, passage_id: str, text: str) -> None:
        """Chats and sources are never rewritten. A new memory then says what it replaces."""
        if not (old := await self._services.index.get(passage_id)):
            raise SidekinError("That memory no longer exists.")
        new = new_memory(text, self._now(), "you, as a correction")
        if old.kind in ("memory", "note"):
            if stored := self._notebook.find(old.source, old.id):
                self._notebook.supersede(old.source, stored, replace(new, category=stored.category))
                return

            def reworded(note: str) -> str:
                return note.replace(old.text, new.text) if note.count(old.text) == 1 else note

            if self._notebook.edit(old.source, reworded):
                return
        self._notebook.add(replace(new, replaces=shorten(old.text, 300)))

    async def questions(self) -> list[Proposal]:
        return self._services.proposals.waiting()

    async def answer(self, proposal_id: str, verdict: Verdict) -> None:
        services, proposal = self._services, self._services.proposals.get(proposal_id)
        if proposal.kind != "profile":
            self._settle(proposal, verdict)
        elif verdict == "yes":
            place, value = proposal.place, proposal.text
            services.records.files.edit({USER_FILE: lambda d: with_user_value(d, place, value)})
            services.emit(SettingsChanged())
        services.proposals.remove(proposal)
        if not services.proposals.waiting():
            services.schedule.alerts.remove(QUESTIONS_NOTICE)
        services.emit(MemoryChanged())

    def _settle(self, proposal: Proposal, verdict: Verdict) -> None:
        new = new_memory(proposal.text, datetime.fromisoformat(proposal.when), "you, confirmed")
        old = self._notebook.find(proposal.place, proposal.old_id) if proposal.old_id else None
        # The user may also have had the new fact remembered at once.
        entries = read_memories(self._services.records.files.read(MEMORY_FILE).text)
        later = (each for each in entries if each.when >= new.when and each != old)
        twin = next((each for each in later if says_no_more(new.text, each.text)), None)
        if twin:
            self._notebook.replace(MEMORY_FILE, twin.id, None)
            new = twin
        if verdict == "no":
            if old:  # So that the chat in which the other was said does not bring it back.
                kept = replace(old, when=self._now().replace(tzinfo=None), replaces=proposal.said)
                self._notebook.replace(proposal.place, old.id, kept)
        elif verdict == "both" or not proposal.old_text:
            self._notebook.add(new)
        elif not (old and self._notebook.supersede(proposal.place, old, new)):
            self._notebook.add(replace(new, replaces=proposal.old_text))
