"""Decides what goes to the phone: the answers to what it asked, and notices if they are wanted."""

import asyncio
from collections.abc import Iterator

from sidekin.assistant import Assistant
from sidekin.core import events
from sidekin.core.alerts import Alert
from sidekin.core.cards import Approval, Receipt, Task
from sidekin.core.messages import Message
from sidekin.home.accounts.telegram import Owner
from sidekin.telegram.courier import Courier
from sidekin.telegram.markdown import from_markdown
from sidekin.telegram.preference import prefers_telegram
from sidekin.telegram.subjects import Subject, Subjects, alert_key

MOST_RECEIPTS_WATCHED = 30
"""The Undo on older ones still works, but stays in sight if they are undone in the window."""


class Relay:
    def __init__(self, assistant: Assistant, courier: Courier, owner: Owner) -> None:
        self.turn = ""
        """The chat in which a message from the phone is being answered."""
        self._ended: asyncio.Future[events.Outcome] = asyncio.Future()
        self._assistant = assistant
        self._store = assistant.phone
        self._cards = assistant.phone.chats.cards
        self._courier = courier
        self._owner = owner
        self._subjects = Subjects(assistant)
        self._receipts: dict[str, list[str]] = {}
        """By run. They are sent at its end, since one can grow until then."""
        self._stirred = asyncio.Event()

    def begin_turn(self, chat_id: str) -> asyncio.Future[events.Outcome]:
        self.turn, self._ended = chat_id, asyncio.Future()
        return self._ended

    def follow(self, task_id: str) -> None:
        self._store.set_followed(self._store.followed() | {task_id})

    def handle(self, event: events.Event) -> None:
        match event:
            case events.MessageAdded(run_id, Message(role="notice", card=Receipt() as receipt)):
                if run_id == (receipt.task_id or receipt.chat_id) and self._is_for_phone(receipt):
                    self._receipts.setdefault(run_id, []).append(receipt.id)
            case events.MessageAdded(chat_id, Message(role="notice", card=Task() as task)):
                is_unattended = task.mode == "background" and not task.errand
                if chat_id == self.turn or (is_unattended and self._wants_notices()):
                    self.follow(task.id)
            case events.MessageAdded(chat_id, message) if chat_id == self.turn:
                self._pass_on(message)
            case events.RunStarted(chat_id) if chat_id == self.turn and self._ended.done():
                self.turn = ""  # That is the window's.
            case events.RunFinished(run_id, outcome):
                self._send_receipts(run_id)
                if run_id == self.turn and not self._ended.done():
                    self._ended.set_result(outcome)
            case events.CardChanged(card):
                if isinstance(card, Task) and card.inbox and card.chat_id == self.turn:
                    self.follow(card.id)  # The message was passed on to it.
                self._stirred.set()
            case events.ScheduleChanged() | events.SettingsChanged() | events.ConversationDeleted():
                self._stirred.set()

    async def run(self) -> None:
        while True:
            self._stirred.clear()
            await self._withdraw_what_is_settled()
            await self._send_what_is_new()
            await self._stirred.wait()

    def _pass_on(self, message: Message) -> None:
        if message.role == "assistant" and message.state != "stopped":
            self._courier.post(from_markdown(message.text), self.turn)
        elif message.role == "notice":
            self._courier.say(message.text, self.turn)

    def _send_receipts(self, run_id: str) -> None:
        for receipt in filter(None, map(self._cards.find, self._receipts.pop(run_id, ()))):
            self._send(self._subjects.of_card(receipt))

    async def _withdraw_what_is_settled(self) -> None:
        keys = self._store.keys()
        old = [key for key in keys if key.startswith("receipt:")][MOST_RECEIPTS_WATCHED:]
        is_all_sent = not self._store.next_unsent()
        for key in keys:
            if not await self._subjects.find(key):
                self._courier.withdraw(key)
            elif key in old and is_all_sent:
                self._store.withdraw(key)

    async def _send_what_is_new(self) -> None:
        waiting = await self._assistant.approvals.waiting()
        subjects = [self._subjects.of_card(card) for card in waiting if self._is_for_phone(card)]
        sent = set(self._store.keys())
        reminders = self._assistant.reminders
        if ringing := [a for a in await reminders.ringing() if not reminders.is_private(a)]:
            for alert in ringing if self._wants_notices() else ():
                if alert.at >= self._owner.since and alert_key(alert) not in sent:
                    subjects += self._behind(alert, waiting)
        with self._store.transaction():
            for subject in (*subjects, *self._reports()):
                if subject.key not in sent or not subject.choices:
                    sent.add(subject.key)
                    self._send(subject)

    def _behind(self, alert: Alert, waiting: list[Approval]) -> list[Subject]:
        """A job that waits is shown as what it waits for. Its alert observes the quiet hours."""
        if alert.kind != "news" or alert.id != f"{alert.job_id}:waiting":
            return [self._subjects.of_alert(alert)]
        approvals = [card for card in waiting if card.chat_id == alert.chat_id]
        questions = self._cards.newest(Task, chat_id=alert.chat_id, status="question")
        return [*map(self._subjects.of_card, approvals), *map(self._subjects.of_card, questions)]

    def _reports(self) -> Iterator[Subject]:
        for task_id in self._store.followed():
            task = self._cards.find(task_id)
            if not isinstance(task, Task) or not task.is_open:
                self._store.set_followed(self._store.followed() - {task_id})
            # One that was accepted has told its result already.
            if isinstance(task, Task) and task.status != "running" and not _was_accepted(task):
                yield self._subjects.of_card(task)

    def _send(self, subject: Subject) -> None:
        chat = self._store.chats.find(subject.chat_id)
        if not (chat and chat.is_private):
            labels = [choice.label for choice in subject.choices]
            self._courier.post(subject.text, subject.chat_id, subject.key * bool(labels), labels)

    def _is_for_phone(self, card: Approval | Receipt) -> bool:
        return card.task_id in self._store.followed() if card.task_id else card.chat_id == self.turn

    def _wants_notices(self) -> bool:
        return prefers_telegram(self._assistant.files)


def _was_accepted(task: Task) -> bool:
    return task.mode == "complex" and task.status == "completed"
