"""Showing a card in its chat, and in its task if it has one."""

from sidekin.agent.transcript import Records, Transcript
from sidekin.core.cards import Approval, Card, Receipt
from sidekin.core.events import CardChanged, Emit
from sidekin.core.messages import Message


class Cards:
    def __init__(self, records: Records, emit: Emit) -> None:
        self.store = records.store.cards
        self._records = records
        self._emit = emit

    def post(self, card: Card) -> None:
        self.store.put(card)
        for transcript in self._transcripts(card):
            transcript.add(Message("notice", card=card))
        self._emit(CardChanged(card))

    def change(self, card: Card) -> None:
        if self.store.find(card.id):  # Its chat may have been deleted.
            self.store.put(card)
            self._emit(CardChanged(card))

    def tell_model(self, card: Card, text: str) -> None:
        sources = self._records.store.sources(self._transcripts(card)[-1].id)
        for transcript in self._transcripts(card):
            transcript.add(Message("relayed", text, sources=sources, card=card))

    def _transcripts(self, card: Card) -> list[Transcript]:
        task_id = card.task_id if isinstance(card, Approval | Receipt) else ""
        return [
            Transcript(each, self._records, self._emit) for each in (card.chat_id, task_id) if each
        ]
