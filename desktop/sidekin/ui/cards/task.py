"""A task in a chat: how far it has come, what it reports, and what the user can do about it."""

from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from sidekin.assistant import Assistant
from sidekin.core.cards import Task
from sidekin.core.messages import Message
from sidekin.ui.cards.base import CardView
from sidekin.ui.chat.text import CopyButton, MarkdownView
from sidekin.ui.labels import Glyph, Paragraph, badge
from sidekin.ui.session import Session
from sidekin.ui.widgets import STRETCH, Button, ElidedLabel, Part, column, frame, row

_STATUSES = {
    "running": ("Working", "badge"),
    "question": ("Has a question", "alert-badge"),
    "review": ("Ready for you", "alert-badge"),
    "completed": ("Done", "plain-badge"),
    "silent": ("Nothing to report", "plain-badge"),
    "failed": ("Failed", "danger-badge"),
    "stopped": ("Stopped", "plain-badge"),
}


def status_badge(session: Session, task: Task) -> QLabel:
    return badge(*_status(session, task))


def _status(session: Session, task: Task) -> tuple[str, str]:
    for card in session.approvals.values():
        if card.task_id == task.id:
            return _STATUSES["question"] if card.options else ("Needs approval", "alert-badge")
    return _STATUSES[task.status]


def step_rows(task: Task) -> list[Part]:
    return [
        row(
            Glyph("check-circle") if step.done else Glyph("circle", "faint"),
            Paragraph(step.title, "muted" if step.done else ""),
        )
        for step in task.steps
    ]


class TaskCard(CardView[Task]):
    def _looks(self, card: Task) -> object:
        return card.status, card.requirements, card.steps, _status(self._session, card)

    def _draw(self) -> QWidget:
        task = self.card
        status = status_badge(self._session, task)
        parts: list[Part] = [row(Glyph("list-checks"), ElidedLabel(task.title, "strong"), status)]
        if task.requirements and task.status == "running":
            parts += [
                Paragraph(f"Aiming for: {'; '.join(task.requirements)}", "muted"),
                *step_rows(task),
            ]
        details = partial(self._session.wanted.emit, f"task:{task.id}")
        buttons: list[Part] = [Button("Details", details, "link")]
        if task.is_open:
            buttons.append(Button("Stop task", self._stop, "link"))
        elif task.status == "stopped":
            buttons.append(Button("Carry on", partial(self._command, _resuming(task)), "link"))
        return frame(column(*parts, row(*buttons, STRETCH), spacing=6, margins=(12, 10)), "card")

    def _stop(self) -> None:
        task_id = self.card.id
        self._command(lambda assistant: assistant.tasks.stop(task_id))


class TaskActions(CardView[Task]):
    """Accept, Request changes, an answer, or Retry. Under a `report`, only the latest."""

    def __init__(self, session: Session, task: Task, report: str | None = None) -> None:
        self._report = report
        self._is_asking_for_changes = False
        super().__init__(session, task)

    def _looks(self, card: Task) -> object:
        return card.status, card.summary

    def _draw(self) -> QWidget | None:
        task = self.card
        wants_text, self._is_asking_for_changes = self._is_asking_for_changes, False
        if self._report not in (None, task.summary):
            return None
        match task.status:
            case "question":
                return self._text_box("Your answer")
            case "review" if wants_text:
                return self._text_box("What should change?", Button("Cancel", self._redraw))
            case "review":
                accept = Button("Accept", self._accept, "primary")
                return frame(row(accept, Button("Request changes", self._ask_for_changes), STRETCH))
            case "failed" | "stopped":
                again = "Try again" if task.status == "failed" else "Carry on"
                return frame(row(Button(again, partial(self._command, _resuming(task))), STRETCH))
        return None

    def _text_box(self, name: str, *beside: Part) -> QWidget:
        box, task_id = QLineEdit(placeholderText=name), self.card.id
        box.setAccessibleName(name)

        def send() -> None:
            text = box.text()
            self._command(lambda assistant: assistant.tasks.tell(task_id, text))

        box.returnPressed.connect(send)
        return frame(row(box, Button("Reply", send, "primary"), *beside))

    def _ask_for_changes(self) -> None:
        self._is_asking_for_changes = True
        self._redraw()
        self.findChildren(QLineEdit)[-1].setFocus()

    def _accept(self) -> None:
        task_id = self.card.id
        self._command(lambda assistant: assistant.tasks.accept(task_id))


def _resuming(task: Task) -> Callable[[Assistant], Awaitable[None]]:
    return lambda assistant: assistant.tasks.resume(task.id)


def report_row(session: Session, message: Message, task: Task) -> QWidget:
    has_failed = message.state == "failed"
    heading = ElidedLabel(f"{'Failed' if has_failed else 'From'}: {task.title}", "small")
    body = MarkdownView()
    body.set_text(message.text)
    copy = CopyButton("Copy report", lambda: message.text)
    top = row(Glyph("list-checks", "muted"), heading, copy)
    return frame(column(top, body, TaskActions(session, task, message.text), spacing=4))
