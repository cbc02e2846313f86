"""The stored state of tasks, and their entries in TASK_HISTORY.md."""

from dataclasses import replace
from typing import Any

from sidekin.agent.services import Services
from sidekin.agent.transcript import Transcript
from sidekin.context.system import local_time
from sidekin.core.cards import Task, TaskStatus
from sidekin.core.messages import Message, State
from sidekin.home.task_history import TASK_HISTORY, history_entry

_HISTORY_STATUS = {"stopped": "cancelled"}


class Board:
    def __init__(self, services: Services) -> None:
        self._records = services.records
        self._cards = services.cards
        self._emit = services.emit

    def get(self, task_id: str) -> Task:
        return self._cards.store.get(Task, task_id)

    def update(self, task_id: str, **changes: Any) -> Task:
        """Of the task as it is stored now, since the command line may have changed it too."""
        with self._records.store.transaction():
            before = self.get(task_id)
            if (task := replace(before, **changes)) != before:
                self._cards.change(task)
        return task

    def report(self, task: Task, status: TaskStatus, text: str) -> None:
        """Into its chat, with the marks of all that it has read."""
        if text and status != "silent":
            state: State = "failed" if status == "failed" else "complete"
            sources = self._records.store.sources(task.id)
            self.chat(task).add(Message("relayed", text, card=task, sources=sources, state=state))

    def chat(self, task: Task) -> Transcript:
        return Transcript(task.chat_id, self._records, self._emit)

    def write_history(self, task: Task) -> None:
        if self._records.store.get(task.chat_id).is_private:
            return
        files = self._records.files
        entry = history_entry(
            name=task.title,
            task_id=task.id,
            status=_HISTORY_STATUS.get(task.status, task.status),
            created=local_time(files, task.created),
            ended=local_time(files, task.ended or self._records.clock()),
            summary=task.summary,
            instruction=task.instruction,
            skills=task.skills,
            action_sets=task.action_sets or (),
        )
        self._records.logs.add(TASK_HISTORY, entry)
