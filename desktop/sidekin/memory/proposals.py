"""Changes to memory that wait for the user's word: contradictions, and all that touches USER.md."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Literal

from sidekin.core.errors import SidekinError
from sidekin.store.database import Database


@dataclass(frozen=True)
class Proposal:
    kind: Literal["conflict", "profile", "note"]
    """A note is a fact from somewhere other than the user's own words."""
    text: str
    said: str
    """The words that it rests on."""
    when: str
    """When they were said, in ISO form."""
    old_text: str = ""
    old_id: str = ""
    place: str = ""
    """The old memory's file, or the field of USER.md."""

    @property
    def question(self) -> str:
        if self.kind == "profile":
            return f"Set {self.place} in your profile to “{self.text}”?"
        if self.kind == "conflict":
            return f"Should “{self.text}” take the place of “{self.old_text}”?"
        return f"Remember “{self.text}”?"

    @property
    def id(self) -> str:
        told = f"{self.kind} {self.place} {self.old_id} {self.text.casefold()}"
        return hashlib.sha256(told.encode()).hexdigest()[:8]


class Proposals:
    def __init__(self, database: Database) -> None:
        self._run = database.run

    def add(self, proposal: Proposal) -> bool:
        """False if it waits already."""
        row = (proposal.id, json.dumps(asdict(proposal), ensure_ascii=False))
        return self._run("INSERT OR IGNORE INTO memory_questions VALUES (?, ?)", *row).rowcount == 1

    def waiting(self) -> list[Proposal]:
        rows = self._run("SELECT body FROM memory_questions ORDER BY rowid")
        return [Proposal(**json.loads(body)) for (body,) in rows]

    def get(self, proposal_id: str) -> Proposal:
        for proposal in self.waiting():
            if proposal.id == proposal_id:
                return proposal
        raise SidekinError("That has been answered already.")

    def remove(self, proposal: Proposal) -> None:
        for key, body in self._run("SELECT id, body FROM memory_questions").fetchall():
            if Proposal(**json.loads(body)) == proposal:
                self._run("DELETE FROM memory_questions WHERE id = ?", key)
