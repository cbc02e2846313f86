"""Every task, the open ones first, and a form to start one."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from sidekin.agent.chat import AsTask
from sidekin.agent.drafts import Draft
from sidekin.core.cards import Task, TaskMode
from sidekin.core.messages import new_conversation_id
from sidekin.ui.banner import Banner
from sidekin.ui.cards.task import status_badge
from sidekin.ui.forms import Dropdown
from sidekin.ui.session import Session
from sidekin.ui.widgets import STRETCH, Button, ElidedLabel, clear, column, frame, label, row

MODES: dict[TaskMode, str] = {
    "complex": "Plan, and check with me",
    "simple": "Just do it",
    "background": "In the background",
}
_KINDS = {"complex": "Planned task", "simple": "Quick task", "background": "Background task"}
SHOWN_AT_ONCE = 20


def facts(task: Task) -> str:
    tokens = task.usage.input_tokens + task.usage.output_tokens
    about = "about " if task.usage.estimated else ""
    started = task.created.astimezone()
    parts = [_KINDS[task.mode], f"{started.day} {started:%b, %H:%M}"]
    return " · ".join([*parts, f"{about}{tokens:,} tokens"] if tokens else parts)


class TaskList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._most = SHOWN_AT_ONCE
        self._drawn: object = None
        self._instruction = QLineEdit(placeholderText="Describe a new task")
        self._instruction.setAccessibleName("New task")
        self._instruction.returnPressed.connect(self._start)
        self._mode = Dropdown(MODES.values())
        self._mode.setMinimumContentsLength(16)
        self._mode.setAccessibleName("How to work")
        self._banner = Banner()
        self._rows = column()
        form = column(
            self._instruction, row(self._mode, Button("Start", self._start, "primary"), STRETCH)
        )
        self.setLayout(column(form, self._banner, self._rows, spacing=16))
        session.work_changed.connect(self._draw)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _draw(self) -> None:
        tasks = sorted(self._session.tasks.values(), key=lambda t: (t.is_open, t.created))[::-1]
        looks = [(task.id, task.status) for task in tasks], [*self._session.approvals], self._most
        if not self.isVisible() or looks == self._drawn:
            return
        self._drawn = looks
        clear(self._rows)
        for task in tasks[: self._most]:
            self._rows.addWidget(self._row(task))
        if len(tasks) > self._most:
            self._rows.addWidget(frame(row(Button("Show older tasks", self._show_more), STRETCH)))
        if not tasks:
            empty = (
                "Larger jobs run here while you keep chatting, such as comparing offers or sorting "
                "a folder. Describe one above, or just ask in a chat."
            )
            self._rows.addWidget(label(empty, "muted"))

    def _row(self, task: Task) -> QWidget:
        text = column(
            ElidedLabel(task.title, "strong"), ElidedLabel(facts(task), "small"), spacing=2
        )
        details = Button("Details", partial(self._session.wanted.emit, f"task:{task.id}"), "link")
        details.setAccessibleName(f"Details of {task.title}")
        return frame(
            row(text, status_badge(self._session, task), details, margins=(14, 10)), "card"
        )

    def _show_more(self) -> None:
        self._most += SHOWN_AT_ONCE
        self._draw()

    def _start(self) -> None:
        draft = Draft(new_conversation_id(), self._instruction.text())
        task = AsTask([*MODES][self._mode.currentIndex()])
        if not draft.text.strip():
            self._banner.tell("Describe the task first.")
            return
        self._banner.hide()
        self._session.bridge.call(
            self,
            lambda assistant: assistant.chat.send(draft, task=task),
            lambda _: self._instruction.clear(),
            self._banner.fail,
        )
