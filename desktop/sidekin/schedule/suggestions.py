"""The agent's own ideas. The model scores each, and code decides who hears of it."""

import json
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Literal

from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.core.wording import slug
from sidekin.schedule.bell import Bell
from sidekin.store.database import Database

RUBRIC = ("impact", "risk", "cost", "urgency", "confidence")
PROPOSED_FROM = 18
KEPT_FROM = 13
LAPSES_AFTER = timedelta(days=30)

State = Literal["open", "accepted", "dismissed"]


@dataclass(frozen=True)
class Suggestion:
    title: str
    instruction: str
    when: str
    """In words, if it is to recur."""
    scores: dict[str, int]
    """From 1 to 5 for each row of the rubric, where 5 favours acting."""

    @property
    def id(self) -> str:
        return slug(self.title)

    @property
    def total(self) -> int:
        return sum(self.scores.values())


class Suggestions:
    def __init__(self, database: Database, clock: Clock, bell: Bell) -> None:
        self._run = database.run
        self._clock = clock
        self._bell = bell

    def offer(self, suggestion: Suggestion) -> bool:
        """False if it is dropped: it scores too little, or was suggested before."""
        if suggestion.total < KEPT_FROM or not suggestion.id:
            return False
        row = (suggestion.id, self._clock().timestamp(), json.dumps(asdict(suggestion)))
        added = self._run("INSERT OR IGNORE INTO suggestions VALUES (?, 'open', ?, ?)", *row)
        self._bell.announce()
        return added.rowcount == 1

    def open(self) -> list[Suggestion]:
        """The best first."""
        oldest = (self._clock() - LAPSES_AFTER).timestamp()
        return sorted(self._where("state = 'open' AND made > ?", oldest), key=lambda s: -s.total)

    def recent(self, most: int) -> list[Suggestion]:
        return self._where("1 ORDER BY made DESC LIMIT ?", most)

    def get(self, suggestion_id: str) -> Suggestion:
        for suggestion in self._where("id = ? AND state = 'open'", suggestion_id):
            return suggestion
        raise SidekinError("That suggestion has been dealt with already.")

    def close(self, suggestion_id: str, state: State) -> None:
        self._run("UPDATE suggestions SET state = ? WHERE id = ?", state, suggestion_id)
        self._bell.announce()

    def _where(self, test: str, *values: object) -> list[Suggestion]:
        rows = self._run(f"SELECT body FROM suggestions WHERE {test}", *values)
        return [Suggestion(**json.loads(body)) for (body,) in rows]
