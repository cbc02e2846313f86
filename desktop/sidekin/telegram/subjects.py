"""Approvals, receipts, tasks and alerts as the phone shows them, drawn from stored state.

A button carries only its subject's key and its own number. What it does is looked up when it is
pressed, so it works after a restart, and does nothing once its subject has moved on.
"""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from sidekin.arithmetic.moments import write_day
from sidekin.assistant import Assistant
from sidekin.core.alerts import Alert
from sidekin.core.cards import Approval, Card, Receipt, Task
from sidekin.core.wording import shorten, visible
from sidekin.schedule.alerts import SNOOZE
from sidekin.telegram.markdown import from_markdown
from sidekin.telegram.text import Text, joined, styled

_TASK_HEADINGS = {
    "question": "Question from",
    "review": "Ready for you",
    "completed": "Done",
    "silent": "Nothing to report",
    "failed": "Failed",
    "stopped": "Stopped",
}
_NEXT_STEPS = {
    "question": "To answer, reply to this message.",
    "review": "For changes, reply to this message.",
}


@dataclass(frozen=True)
class Choice:
    label: str
    outcome: str
    act: Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Subject:
    key: str
    chat_id: str
    text: Text
    choices: tuple[Choice, ...] = ()
    task_id: str = ""
    """The task that a reply to it goes to."""


class Subjects:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._cards = assistant.phone.chats.cards

    async def find(self, key: str) -> Subject | None:
        """None unless there is still something to choose."""
        kind, _, name = key.partition(":")
        if kind == "alert":
            ringing = await self._assistant.reminders.ringing()
            return next((self.of_alert(each) for each in ringing if alert_key(each) == key), None)
        card = self._cards.find(name.partition(":")[0])
        subject = self.of_card(card) if card else None
        return subject if subject and subject.key == key and subject.choices else None

    def of_card(self, card: Card) -> Subject:
        if isinstance(card, Approval):
            return self._approval(card)
        return self._receipt(card) if isinstance(card, Receipt) else self._task(card)

    def of_alert(self, alert: Alert) -> Subject:
        reminders = self._assistant.reminders
        finish = partial(reminders.finish, alert.id)
        if alert.kind != "reminder":
            text = joined(styled(alert.title, "bold"), from_markdown(alert.text))
            dismiss = Choice("Dismiss", "Dismissed", finish)
            return Subject(alert_key(alert), alert.chat_id, text, (dismiss,))

        def snooze(words: str, span: timedelta) -> Choice:
            act = partial(reminders.snooze, alert.id, span)
            return Choice(f"Snooze {words}", f"Snoozed for {words}", act)

        # Always with its time, since it may wait long for a connection.
        heading = styled(f"Reminder for {write_day(alert.at)} at {alert.at:%H:%M}", "bold")
        choices = (
            snooze(f"{SNOOZE.seconds // 60} min", SNOOZE),
            snooze("1 hour", timedelta(hours=1)),
            Choice("Done", "Done", finish),
        )
        text = joined(heading, styled(alert.title), from_markdown(alert.text))
        return Subject(alert_key(alert), "", text, choices)

    def _approval(self, card: Approval) -> Subject:
        task = self._cards.find(card.task_id)
        asker = f"The task “{task.title}” asks" if isinstance(task, Task) else ""
        text, choices = self._ask_which(card) if card.options else self._ask_whether(card)
        text = joined(styled(asker, "italic"), text)
        return Subject(
            f"approval:{card.id}", card.chat_id, text, choices if card.state == "waiting" else ()
        )

    def _ask_whether(self, card: Approval) -> tuple[Text, tuple[Choice, ...]]:
        answer = partial(self._assistant.approvals.answer, card.id)
        # Within "pre", Telegram makes no link or command of what it finds.
        parts = [
            joined(styled(each.title, "bold"), styled(each.detail, "pre"), between="\n")
            for each in card.proposals
        ]
        parts += map(styled, dict.fromkeys(each.reason for each in card.proposals))
        choices = [
            Choice("Allow", "Allowed", partial(answer, "allowed")),
            Choice("Don’t allow", "Not allowed", partial(answer, "declined")),
        ]
        if card.grant:
            parts.append(styled(f"You can also stop being asked ({card.grant})."))
            choices += [
                Choice("Allow in chat", "Allowed in this chat", partial(answer, "in chat")),
                Choice("Always allow", "Always allowed", partial(answer, "always")),
            ]
        return joined(styled("Approval needed"), *parts), tuple(choices)

    def _ask_which(self, card: Approval) -> tuple[Text, tuple[Choice, ...]]:
        """The options are in the text too, since a button shows only the start of a long one."""
        answer = partial(self._assistant.approvals.answer, card.id)
        lines = [f"{number}. {visible(each)}" for number, each in enumerate(card.options, 1)]
        choices = [
            Choice(shorten(line), shorten(line, 150), partial(answer, "allowed", option))
            for line, option in zip(lines, card.options, strict=True)
        ]
        choices.append(Choice("None of these", "None of these", partial(answer, "declined")))
        text = joined(styled(card.proposals[0].title, "bold"), styled("\n".join(lines)))
        return text, tuple(choices)

    def _receipt(self, card: Receipt) -> Subject:
        undo = Choice("Undo", "Undone", partial(self._assistant.receipts.undo, card.id))
        text = styled("\n".join(f"✓ {line}" for line in card.headlines))
        can_undo = card.can_undo and not card.undone
        return Subject(f"receipt:{card.id}", card.chat_id, text, (undo,) * can_undo)

    def _task(self, task: Task) -> Subject:
        tasks = self._assistant.tasks
        accept = Choice("Accept", "Accepted", partial(tasks.accept, task.id))
        stop = Choice("Stop task", "Stopped", partial(tasks.stop, task.id))
        text = joined(
            styled(f"{_TASK_HEADINGS.get(task.status, 'Working')}: {task.title}", "bold"),
            from_markdown(task.summary) if task.status != "stopped" else [],
            styled(_NEXT_STEPS.get(task.status, ""), "italic"),
        )
        choices = {"review": (accept, stop), "question": (stop,)}.get(task.status, ())
        key = f"task:{task.id}:{_digest(task.status, task.summary)}"
        return Subject(key, task.chat_id, text, choices, task.id)


def alert_key(alert: Alert) -> str:
    """Each ring has its own, so that an old button cannot settle a later one."""
    return f"alert:{_digest(alert.id, alert.at.timestamp())}"


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
