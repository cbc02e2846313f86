"""One task: an overview, and every step that it took."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from sidekin.agent.conversations import Opened
from sidekin.core.cards import PHASES, FileChange, Receipt, Task
from sidekin.core.events import CardChanged, Event
from sidekin.ui.banner import Banner
from sidekin.ui.cards.approval import ApprovalCard
from sidekin.ui.cards.task import TaskActions, status_badge, step_rows
from sidekin.ui.chat.message_list import MessageList
from sidekin.ui.chat.text import MarkdownView
from sidekin.ui.forms import Segments
from sidekin.ui.labels import Glyph, Paragraph
from sidekin.ui.opening import file_buttons
from sidekin.ui.session import Session
from sidekin.ui.tabs import PAGE_WIDTH, page_body
from sidekin.ui.tasks.task_list import facts
from sidekin.ui.widgets import (
    STRETCH,
    Action,
    Button,
    ElidedLabel,
    Part,
    centred,
    clear,
    column,
    frame,
    label,
    row,
)

MOST_FILES_SHOWN = 30
LONGEST_INSTRUCTION_SHOWN = 2000
_SAVE_AS_SKILL = "Save how you did this as a skill, with save_skill, so that I can run it again."


class TaskDetail(QWidget):
    def __init__(self, session: Session, task: Task, back: Action) -> None:
        super().__init__()
        self._session, self._task = session, task
        self._files: list[FileChange] = []
        self._is_opening = True
        self.setProperty("takes_back_focus", True)
        self._banner = Banner()
        self._badge, self._approvals, self._result, self._plan = row(), column(), column(), column()
        self._facts = ElidedLabel(kind="small")
        self._stop = Button("Stop", self._stop_task)
        self._keep = Button("Save as a skill", self._save_as_skill)
        self._steps = MessageList(session, of_task=True)
        views, stack = Segments(["Overview", "Steps"]), QStackedWidget()
        now = column(
            self._banner, self._approvals, self._result, TaskActions(session, task), spacing=12
        )
        stack.addWidget(page_body(now, self._plan))
        stack.addWidget(self._steps)
        views.choose(0)
        views.chosen.connect(stack.setCurrentIndex)
        to_chat = Button("Open its chat", partial(session.wanted.emit, f"chat:{task.chat_id}"))
        top = column(
            row(Button("All tasks", back, "quiet", "caret-left"), STRETCH),
            row(ElidedLabel(task.title, "title"), self._badge),
            self._facts,
            8,
            row(views, STRETCH, self._keep, to_chat, self._stop),
            spacing=4,
        )
        self.setLayout(
            column(16, centred(frame(top), PAGE_WIDTH, margins=(32, 0)), 8, stack, spacing=0)
        )

        self._steps.earlier_wanted.connect(self._load_earlier)
        session.bridge.happened.connect(self._handle)
        session.bridge.call(
            self, lambda a: a.conversations.open(task.id), self._show_steps, self._banner.fail
        )
        self._load_files()
        self._draw_state()
        self._draw_result()

    def _show_steps(self, opened: Opened) -> None:
        self._is_opening = False
        self._steps.show_messages(opened.messages)
        for event in opened.events:
            self._steps.handle(event)

    def _load_earlier(self, before_id: int) -> None:
        task_id = self._task.id
        self._session.bridge.call(
            self, lambda a: a.conversations.earlier(task_id, before_id), self._steps.prepend
        )

    def _load_files(self) -> None:
        def show(files: list[FileChange]) -> None:
            self._files = files
            self._draw_plan()

        task_id = self._task.id
        self._session.bridge.call(self, lambda assistant: assistant.tasks.files_made(task_id), show)

    def _handle(self, event: Event) -> None:
        before = self._task
        match event:
            case CardChanged(Task() as task) if task.id == before.id:
                self._task = task
                self._draw_state()
                self._draw_plan()
                if (task.summary, task.status) != (before.summary, before.status):
                    self._draw_result()
            case CardChanged(Receipt(task_id=before.id)):
                self._load_files()
            case CardChanged(card) if getattr(card, "task_id", "") == before.id:
                self._draw_state()
            case _ if getattr(event, "conversation_id", "") == before.id and not self._is_opening:
                self._steps.handle(event)

    def _draw_state(self) -> None:
        task = self._task
        self._facts.setText(facts(task))
        self._stop.setVisible(task.is_open)
        self._keep.setVisible(task.status == "completed" and not task.skill)
        clear(self._badge)
        self._badge.addWidget(status_badge(self._session, task))
        clear(self._approvals)
        for approval in self._session.approvals.values():
            if approval.task_id == task.id:
                self._approvals.addWidget(ApprovalCard(self._session, approval))

    def _draw_result(self) -> None:
        clear(self._result)
        if self._task.summary and self._task.status != "running":
            summary = MarkdownView()
            summary.set_text(self._task.summary)
            kind = "failure" if self._task.status == "failed" else "info"
            self._result.addWidget(frame(column(summary, margins=(14, 12)), kind))

    def _draw_plan(self) -> None:
        task = self._task
        uses = [f"the skill /{task.skill}"] * bool(task.skill) + [*(task.action_sets or ())]
        parts: dict[str, list[Part]] = {
            "Phase": [_phases(task)] if task.mode == "complex" else [],
            "To-dos": step_rows(task),
            "Requirements": [Paragraph(f"•  {each}") for each in task.requirements],
            "Files made": [_file_row(file) for file in self._files[:MOST_FILES_SHOWN]],
            "Asked to": [Paragraph(task.instruction[:LONGEST_INSTRUCTION_SHOWN])],
            "Uses": [Paragraph(", ".join(uses).capitalize())] if uses else [],
        }
        clear(self._plan)
        sections = (
            column(label(name, "heading"), *rows, spacing=6) for name, rows in parts.items() if rows
        )
        self._plan.addWidget(frame(column(*sections, spacing=20)))

    def _stop_task(self) -> None:
        task_id = self._task.id
        self._session.bridge.call(self, lambda a: a.tasks.stop(task_id), None, self._banner.fail)

    def _save_as_skill(self) -> None:
        task_id = self._task.id
        self._session.bridge.call(
            self, lambda a: a.tasks.tell(task_id, _SAVE_AS_SKILL), None, self._banner.fail
        )


def _phases(task: Task) -> Part:
    now = PHASES.index(task.phase)
    bars = (
        frame(row(), "phase-reached" if index <= now else "phase") for index in range(len(PHASES))
    )
    said = f"{now + 1} of {len(PHASES)}: {task.phase.capitalize()}"
    return column(row(*bars, spacing=4), label(said, "muted"), spacing=6)


def _file_row(file: FileChange) -> Part:
    name = ElidedLabel(file.text.partition(" ")[2])
    return row(Glyph("file-text", "muted"), name, *file_buttons(file.path))
