"""Putting a card to the user, and waiting for the answer. No answer means no."""

import asyncio
import uuid
from collections.abc import Sequence
from dataclasses import replace

from sidekin.agent.approvals.grants import Grants
from sidekin.agent.cards import Cards
from sidekin.agent.claims import Claims
from sidekin.core.actions import Action
from sidekin.core.cards import Answer, Approval, Proposal, Task
from sidekin.core.errors import SidekinError
from sidekin.core.wording import visible

CHAT_PATIENCE_SECONDS = 3600
TASK_PATIENCE_SECONDS = 24 * 3600


class Approvals:
    def __init__(self, cards: Cards, grants: Grants, claims: Claims) -> None:
        self._cards = cards
        self._grants = grants
        self._claims = claims
        self._waiting: dict[str, asyncio.Future[tuple[Answer, str]]] = {}

    async def ask(
        self, chat_id: str, task_id: str, asked: Sequence[tuple[Action, str]], *, in_chat: bool
    ) -> bool:
        """One card for all the actions, each with its reason. It offers grants only `in_chat`."""
        offers = [*dict.fromkeys(action.offers for action, _ in asked if action.offers)]
        if not in_chat or not all(action.offers for action, _ in asked):
            offers = []
        proposals = tuple(_proposal(action, reason) for action, reason in asked)
        grant = visible("; ".join(map(self._grants.describe, offers)))
        card = await self._wait_for(Approval(uuid.uuid4().hex, chat_id, task_id, proposals, grant))
        answer = card.state
        for offer in offers if answer in ("in chat", "always") else ():
            self._grants.give(offer, in_chat=chat_id if answer == "in chat" else "")
        return answer not in ("unanswered", "declined")

    async def choose(
        self, chat_id: str, task_id: str, question: str, options: Sequence[str]
    ) -> int | None:
        """None if the user took none of them."""
        proposals, options = (Proposal(visible(question)),), tuple(options)
        card = Approval(uuid.uuid4().hex, chat_id, task_id, proposals, options=options)
        picked = (await self._wait_for(card)).picked
        return options.index(picked) if picked in options else None

    async def answer(self, approval_id: str, answer: Answer, picked: str = "") -> None:
        waiting = self._waiting.get(approval_id)
        if waiting and not waiting.done():
            waiting.set_result((answer, picked))
            return
        self.drop_abandoned()
        if self._cards.store.get(Approval, approval_id).state == "waiting":
            raise SidekinError("This was asked on the command line. Please answer it there.")
        raise SidekinError("This is no longer waiting for an answer.")

    async def waiting(self) -> list[Approval]:
        return [self._cards.store.get(Approval, each) for each in self._waiting]

    def drop_abandoned(self) -> None:
        """Cards that were still waiting when their process died."""
        for approval in self._cards.store.newest(Approval, state="waiting"):
            if self._claims.is_free(approval.task_id or approval.chat_id):
                self._cards.change(replace(approval, state="unanswered"))

    async def _wait_for(self, approval: Approval) -> Approval:
        """The card, as it was answered."""
        answer = self._waiting[approval.id] = asyncio.get_running_loop().create_future()
        try:
            self._cards.post(approval)
            await asyncio.wait([answer], timeout=self._patience(approval))
        finally:
            del self._waiting[approval.id]
            state, picked = answer.result() if answer.done() else (None, "")
            answered = replace(approval, state=state or "unanswered", picked=picked)
            self._cards.change(answered)
        return answered

    def _patience(self, approval: Approval) -> int | None:
        """A job waits until its next slot, when the scheduler stops it."""
        task = self._cards.store.find(approval.task_id)
        if isinstance(task, Task):
            return None if task.errand else TASK_PATIENCE_SECONDS
        return CHAT_PATIENCE_SECONDS


def _proposal(action: Action, reason: str) -> Proposal:
    """Whatever would let a card show something other than what it holds is spelled out."""
    detail = "\n".join(map(visible, action.detail.split("\n")))
    why = visible(f"{action.caution} {reason}".strip())
    return Proposal(visible(action.title), detail, action.style, why)
