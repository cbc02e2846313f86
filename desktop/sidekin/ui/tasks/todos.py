"""The to-do list, which the user and the agent share in tasks.json."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QWidget

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.home.todos import TODOS_FILE, Todo
from sidekin.ui.banner import Banner
from sidekin.ui.labels import Paragraph, badge
from sidekin.ui.opening import open_path
from sidekin.ui.session import Session
from sidekin.ui.watcher import FileWatcher
from sidekin.ui.widgets import STRETCH, Action, Button, Part, clear, column, frame, label, row

SHOWN_AT_ONCE = 50


class TodoList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._most = SHOWN_AT_ONCE
        self._title = QLineEdit(placeholderText="Add a to-do")
        self._title.setAccessibleName("New to-do")
        self._title.returnPressed.connect(self._add)
        self._banner, self._broken = Banner(), Banner()
        self._ticked = ""
        self._rows = column()
        self.setLayout(
            column(
                row(self._title, Button("Add", self._add, "primary")),
                self._banner,
                self._broken,
                self._rows,
                spacing=16,
            )
        )

        async def file(assistant: Assistant) -> Path:
            return assistant.files.path(TODOS_FILE)

        session.bridge.call(self, file, self._watch)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        self._session.bridge.call(self, lambda a: a.agenda.todos(), self._draw, self._unreadable)

    def _watch(self, file: Path) -> None:
        self._file = file
        FileWatcher([file], self).changed.connect(self._load)

    def _unreadable(self, error: SidekinError) -> None:
        clear(self._rows)
        text = f"Your to-do list cannot be read. {error}"
        self._broken.tell(text, "failure", {"Open the file": lambda: open_path(self._file)})

    def _change(self, work: Callable[[Assistant], Awaitable[None]], then: Action = tuple) -> None:
        self._banner.hide()
        self._session.bridge.call(self, work, lambda _: then(), self._banner.fail)
        self._load()

    def _add(self) -> None:
        title = self._title.text()
        self._change(lambda assistant: assistant.agenda.add_todo(title), self._title.clear)

    def _tick(self, todo: Todo, is_done: bool) -> None:
        self._ticked = todo.id
        self._change(lambda a: a.agenda.set_status(todo.id, "done" if is_done else "open"))

    def _remove(self, todo: Todo) -> None:
        self._change(lambda assistant: assistant.agenda.remove_todo(todo.id))

    def _draw(self, todos: list[Todo]) -> None:
        self._broken.hide()
        if self.isAncestorOf(QApplication.focusWidget() or self.window()):
            self._title.setFocus()
        clear(self._rows)
        for todo in sorted(todos, key=lambda each: each.status == "done")[: self._most]:
            self._rows.addWidget(self._row(todo))
        if len(todos) > self._most:
            self._rows.addWidget(frame(row(Button("Show more", self._show_more), STRETCH)))
        if not todos:
            empty = "You and your assistant share this list. Add to it here, or ask in a chat."
            self._rows.addWidget(label(empty, "muted"))

    def _show_more(self) -> None:
        self._most += SHOWN_AT_ONCE
        self._load()

    def _row(self, todo: Todo) -> QWidget:
        is_done = todo.status == "done"
        box = QCheckBox()
        box.setChecked(is_done)
        box.setAccessibleName(f"Done: {todo.title}")
        if todo.id == self._ticked:  # The keyboard stays with it as it moves in the list.
            self._ticked = ""
            QTimer.singleShot(0, box, box.setFocus)
        box.toggled.connect(partial(self._tick, todo))
        text = column(Paragraph(todo.title, "muted" if is_done else ""), spacing=2)
        if todo.next_action and not is_done:
            text.addWidget(Paragraph(f"Next: {todo.next_action}", "small"))
        end: list[Part] = []
        if todo.is_private:
            end.append(badge("Private", "plain-badge"))
        if todo.status == "waiting":
            end.append(badge("Waiting", "plain-badge"))
        if is_done:  # So that one stray click loses nothing that is still open.
            end.append(Button(f"Remove {todo.title}", partial(self._remove, todo), "icon", "trash"))
        card = frame(row(box, text, *end, margins=(14, 8)), "card")
        card.setMinimumHeight(48)
        return card
