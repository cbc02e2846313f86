"""Approvals, receipts and tasks. A message only points at one, so its state is kept once."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, TypeVar

from pydantic import Field, TypeAdapter

from sidekin.core.cards import OPEN_STATUSES, Approval, Card, Receipt, Task
from sidekin.core.errors import SidekinError
from sidekin.store.database import Database

SomeCard = TypeVar("SomeCard", Approval, Receipt, Task)


@cache
def _card_format() -> TypeAdapter[Card]:
    return TypeAdapter(Annotated[Card, Field(discriminator="kind")])


class CardStore:
    def __init__(self, database: Database) -> None:
        self._run = database.run

    def put(self, card: Card) -> None:
        self._run(
            "INSERT INTO cards VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body",
            *(card.id, card.chat_id, card.kind, _card_format().dump_json(card).decode()),
        )

    def remove(self, card_id: str) -> None:
        self._run("DELETE FROM cards WHERE id = ?", card_id)

    def find(self, card_id: str) -> Card | None:
        row = self._run("SELECT body FROM cards WHERE id = ?", card_id).fetchone()
        return _card_format().validate_json(row[0]) if row else None

    def get(self, kind: type[SomeCard], card_id: str) -> SomeCard:
        if isinstance(card := self.find(card_id), kind):
            return card
        raise SidekinError(f"That {kind.kind} no longer exists.")

    def newest(self, kind: type[SomeCard], most: int = -1, **equal: str) -> list[SomeCard]:
        """Those whose fields have these values, newest first."""
        tests = "".join(
            " AND chat_id = ?" if name == "chat_id" else f" AND json_extract(body, '$.{name}') = ?"
            for name in equal
        )
        return self._matching(kind, tests, equal.values(), most)

    def tasks_in_sight(self, most_ended: int) -> list[Task]:
        """All that are open, and then the newest of the rest, but for jobs' hidden runs."""
        is_open = f"json_extract(body, '$.status') IN {OPEN_STATUSES}"
        in_sight = "NOT (SELECT hidden FROM conversations WHERE id = chat_id)"
        ended = self._matching(Task, f" AND {in_sight} AND NOT {is_open}", (), most_ended)
        return self._matching(Task, f" AND {is_open}", (), -1) + ended

    def _matching(
        self, kind: type[SomeCard], tests: str, values: Iterable[str], most: int
    ) -> list[SomeCard]:
        # The plus keeps SQLite from reading every card of the kind to spare itself a small sort.
        order = "+rowid" if most < 0 else "rowid"
        rows = self._run(
            f"SELECT body FROM cards WHERE kind = ?{tests} ORDER BY {order} DESC LIMIT ?",
            *(kind.kind, *values, most),
        )
        cards = (_card_format().validate_json(body) for (body,) in rows.fetchall())
        return [card for card in cards if isinstance(card, kind)]
