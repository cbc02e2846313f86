"""What the user has allowed: for good, or in one chat until Sidekin quits."""

from dataclasses import dataclass
from pathlib import Path

from sidekin.computer.reach import Reach
from sidekin.core.actions import Grant
from sidekin.core.events import Emit, GrantsChanged
from sidekin.store.grants import GrantStore


@dataclass(frozen=True)
class ListedGrant:
    grant: Grant
    text: str
    for_good: bool


class Grants:
    def __init__(self, store: GrantStore, reach: Reach, emit: Emit) -> None:
        self._store = store
        self._reach = reach
        self._emit = emit
        self._in_chats: dict[str, set[Grant]] = {}

    def in_force(self, chat_id: str) -> list[Grant]:
        return [*self._store.all(), *self._in_chats.get(chat_id, ())]

    def give(self, grant: Grant, *, in_chat: str = "") -> None:
        if in_chat:
            self._in_chats.setdefault(in_chat, set()).add(grant)
        else:
            self._store.add(grant)
        self._emit(GrantsChanged())

    def describe(self, grant: Grant) -> str:
        if grant.kind == "folder":
            return f"Read {self._reach.shown(Path(grant.subject))}"
        return "Use " + " on ".join(reversed(grant.subject.split("__", 1)))

    async def listed(self) -> list[ListedGrant]:
        for_good = self._store.all()
        passing = set().union(*self._in_chats.values()) - set(for_good)
        return [
            ListedGrant(grant, self.describe(grant), grant in for_good)
            for grant in (*for_good, *sorted(passing, key=str))
        ]

    async def revoke(self, grant: Grant) -> None:
        self._remove(grant)

    def forget_tools(self, prefix: str) -> None:
        """A new server under an old name must not inherit what the old one was allowed."""
        for grant in {*self._store.all()}.union(*self._in_chats.values()):
            if grant.kind == "tool" and grant.subject.startswith(prefix):
                self._remove(grant)

    def _remove(self, grant: Grant) -> None:
        self._store.remove(grant)
        for held in self._in_chats.values():
            held.discard(grant)
        self._emit(GrantsChanged())
