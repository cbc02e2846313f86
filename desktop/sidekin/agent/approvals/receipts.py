"""Receipts, drawn from the undo journal, and the Undo on them."""

import asyncio
import collections
import inspect
import re
import uuid
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace

from sidekin.agent.cards import Cards
from sidekin.agent.claims import Claims
from sidekin.computer.changes import Change
from sidekin.computer.ledger import SET_ID
from sidekin.computer.reach import Reach
from sidekin.computer.undo import Journal
from sidekin.context.registry import fill_prompt
from sidekin.core.actions import Reversal
from sidekin.core.cards import FileChange, Receipt, Task
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message
from sidekin.core.wording import visible

MOST_FILES_LISTED = 1000
MOST_RECEIPTS_LISTED = 200
_CLAIM = re.compile(
    r"\bI(?:['’]ll| will) remind you|\b(?:reminder|alarm|timer) (?:is|has been) set"
    r"|\bI(?:['’]ve| have)? (?:just |now )?(?:saved|moved|deleted|scheduled|booked|emailed)\b"
    r"|\bI(?:['’]ve| have) (?:set (?:up )?(?:a|an|the|your) |sent |created (?:a|the) file)"
    r"|\b(?:has|have) been (?:successfully )?(?:saved|moved|deleted|written) (?:to|as)\b",
    re.IGNORECASE,
)


def is_empty_claim(turn: Sequence[Message]) -> bool:
    """Whether the reply sounds like something was done, although nothing was.

    It knows English only. In any language, the reply's footer says that no action was taken.
    """
    has_acted = any(
        isinstance(m.card, Task) or (isinstance(m.card, Receipt) and not m.card.undone)
        for m in turn
    )
    return not has_acted and any(
        _CLAIM.search(message.text) for message in turn if message.role == "assistant"
    )


class Receipts:
    def __init__(
        self,
        cards: Cards,
        journal: Journal,
        reach: Reach,
        claims: Claims,
        restorers: Mapping[str, Callable[[str, str], Awaitable[None] | None]],
    ) -> None:
        self._restorers = restorers
        self._cards = cards
        self._journal = journal
        self._reach = reach
        self._claims = claims
        self._undoing = asyncio.Lock()
        self._journal_has_grown = False

    def begin(self, chat_id: str, task_id: str, changes_id: str) -> Receipt:
        """Before a change, so that a crash in mid-change cannot lose its Undo.

        Calls that were made together share a receipt, and so one Undo.
        """
        earlier = self._cards.store.find(changes_id)
        receipt = earlier if isinstance(earlier, Receipt) else Receipt(changes_id, chat_id, task_id)
        self._cards.store.put(replace(receipt, state="changing"))
        return receipt

    def settle(self, before: Receipt, new: Sequence[Change], line: str, *, can_undo: bool) -> None:
        """The `new` changes are those that `line` does not already put in better words."""
        room = MOST_FILES_LISTED - len(before.files)
        counts = collections.Counter(before.counts) + collections.Counter(c.verb for c in new)
        receipt = replace(
            before,
            lines=(*before.lines, visible(line)) if line else before.lines,
            files=(*before.files, *map(self._describe, new[:room])),
            counts=dict(counts),
            can_undo=can_undo,
            state="settled",
        )
        self._journal_has_grown |= can_undo
        if not receipt.headlines:
            self._cards.store.remove(receipt.id)
        else:
            (self._cards.change if before.headlines else self._cards.post)(receipt)

    def post_apart(self, chat_id: str, task_id: str, line: str, reversal: Reversal | None) -> None:
        """For what the journal knows nothing of."""
        receipt = Receipt(uuid.uuid4().hex, chat_id, task_id, (visible(line),), reversal=reversal)
        self._cards.post(replace(receipt, can_undo=reversal is not None))

    def settle_abandoned(self) -> None:
        for receipt in self._cards.store.newest(Receipt, state="changing"):
            if self._claims.is_free(receipt.task_id or receipt.chat_id):
                made = self._journal.entries(receipt.id)[sum(receipt.counts.values()) :]
                self.settle(
                    receipt, made, "Sidekin was ended in the middle of a step", can_undo=True
                )

    async def tidy(self, *, anyway: bool = False) -> None:
        """Let go of what is too old to undo."""
        if self._journal_has_grown or anyway:
            self._journal_has_grown = False
            await asyncio.to_thread(self._journal.prune)

    async def undo(self, receipt_id: str) -> None:
        async with self._undoing:
            receipt = self._cards.store.get(Receipt, receipt_id)
            if receipt.undone or not receipt.can_undo:
                raise SidekinError("There is nothing to undo here.")
            if receipt.state == "changing":
                raise SidekinError("These changes are still being made. Wait for them, or stop.")
            if reversal := receipt.reversal:
                restoring = self._restorers[reversal.kind](reversal.subject, reversal.before)
                if inspect.isawaitable(restoring):
                    await restoring
            else:
                await asyncio.to_thread(self._journal.undo, receipt_id)
            self._cards.change(replace(self._cards.store.get(Receipt, receipt_id), undone=True))
        told = fill_prompt("UNDONE_PROMPT", changes="\n".join(receipt.headlines))
        self._cards.tell_model(receipt, told)

    async def undoable(self) -> list[Receipt]:
        """The newest first."""
        self.settle_abandoned()
        recent = self._cards.store.newest(Receipt, MOST_RECEIPTS_LISTED)
        return [receipt for receipt in recent if receipt.can_undo and not receipt.undone]

    def forget_chat(self, chat_id: str) -> None:
        for receipt in self._cards.store.newest(Receipt, chat_id=chat_id):
            if SET_ID.fullmatch(receipt.id):  # One that was posted apart is not in the journal.
                self._journal.forget(receipt.id)

    def _describe(self, change: Change) -> FileChange:
        shown = self._reach.shown
        text = f"{change.verb.capitalize()} {shown(change.path)}"
        if change.verb == "moved" and change.to:
            return FileChange(f"{text} to {shown(change.to)}", str(change.to))
        is_there = change.verb in ("created", "changed")
        return FileChange(text, str(change.path) if is_there else "", is_there)
