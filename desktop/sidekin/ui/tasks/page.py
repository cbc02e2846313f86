"""The Tasks page, which opens one task at a time in its own place."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from sidekin.ui.session import Session
from sidekin.ui.tabs import TabbedPage
from sidekin.ui.tasks.detail import TaskDetail
from sidekin.ui.tasks.missions import MissionList
from sidekin.ui.tasks.task_list import TaskList
from sidekin.ui.tasks.todos import TodoList
from sidekin.ui.widgets import discard


class TasksPage(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._detail: QWidget | None = None
        tabs = {
            "Activity": lambda: TaskList(session),
            "To-dos": lambda: TodoList(session),
            "Missions": lambda: MissionList(session),
        }
        self.addWidget(TabbedPage("Tasks", tabs))
        session.work_changed.connect(self._leave_if_gone)

    def open_task(self, task_id: str) -> None:
        self.close_task()
        if task := self._session.tasks.get(task_id):
            self._detail = TaskDetail(self._session, task, self.close_task)
            self._detail.setObjectName(task_id)
            self.setCurrentIndex(self.addWidget(self._detail))
            self._detail.setFocus()

    def close_task(self) -> None:
        if self._detail:
            discard(self._detail)
            self._detail = None

    def _leave_if_gone(self) -> None:
        if self._detail and self._detail.objectName() not in self._session.tasks:
            self.close_task()
