"""The main window: a sidebar, and the page that it picks."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from sidekin.ui.chat.conversation_list import ConversationList
from sidekin.ui.chat.view import ChatView
from sidekin.ui.session import Session
from sidekin.ui.settings.page import SettingsPage
from sidekin.ui.tasks.page import TasksPage
from sidekin.ui.widgets import Action, Button, ElidedLabel, column, frame, logo, row


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, session: Session, memory: Path) -> None:
        super().__init__()
        self.setWindowTitle("Sidekin")
        self.setMinimumSize(760, 520)
        self._session = session
        self._memory = QSettings(str(memory), QSettings.Format.IniFormat, self)
        self.chat = ChatView(session)
        self.tasks = TasksPage(session)
        self.settings = SettingsPage(session)
        self._chats = ConversationList(session)
        self._title, self._agent = ElidedLabel(kind="strong"), ElidedLabel(kind="heading")
        self._more = Button("Rename, export or delete", kind="icon", icon_name="dots-three-bold")
        self._more.setMenu(self._chats.menu)
        header = frame(row(self._title, self._more, margins=(20, 0)), name="header")
        header.setFixedHeight(52)
        self._pages = {
            "Chat": frame(column(header, self.chat, spacing=0)),
            "Tasks": self.tasks,
            "Settings": self.settings,
        }
        self._stack = QStackedWidget()
        self._buttons: dict[str, Button] = {}
        for (name, page), icon_name in zip(
            self._pages.items(), ("chat-circle", "clipboard-text", "gear-six"), strict=True
        ):
            self._stack.addWidget(page)
            self._buttons[name] = Button(name, partial(self.show_page, name), "page", icon_name)
            self._buttons[name].setCheckable(True)
        new_chat = Button("New chat", self._new_chat, "icon", "note-pencil")
        brand = row(8, logo(24), self._agent, new_chat)
        pages = column(*self._buttons.values(), spacing=2)
        sidebar = frame(
            column(brand, pages, self._chats, spacing=12, margins=(12, 12)), name="sidebar"
        )
        sidebar.setFixedWidth(256)
        self.setCentralWidget(frame(row(sidebar, self._stack, spacing=0)))

        self._chats.chosen.connect(self.open_conversation)
        self._chats.export_wanted.connect(self.chat.export)
        self.chat.changed.connect(self._refresh)
        self._buttons["Tasks"].clicked.connect(self.tasks.close_task)
        session.work_changed.connect(self._refresh)
        shortcuts: dict[str, Action] = {
            "Ctrl+N": self._new_chat,
            "Ctrl+F": self._chats.search.setFocus,
            "Ctrl+,": partial(self.show_page, "Settings"),
            "Ctrl+W": self.close,
            "Ctrl+Q": partial(session.wanted.emit, "quit"),
        }
        for keys, action in shortcuts.items():
            QShortcut(QKeySequence(keys), self, action)
        geometry = self._memory.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(QSize(1080, 720).boundedTo(self.screen().availableSize() * 0.9))
        remembered = str(self._memory.value("page"))
        self.show_page(remembered if remembered in self._pages else "Chat")
        self._refresh()

    def show_page(self, name: str, *, focus: bool = True) -> None:
        self._stack.setCurrentWidget(self._pages[name])
        if name != "Chat":  # Or the first button would take the focus, and look chosen.
            self._pages[name].setFocus()
        for other, button in self._buttons.items():
            button.setChecked(other == name)
        if name == "Chat" and focus:
            self.chat.setFocus()

    def go_to(self, what: str) -> None:
        """One of the places that `Session.wanted` names."""
        place, _, identifier = what.partition(":")
        if place in ("tasks", "task"):
            self.tasks.open_task(identifier)
            self.show_page("Tasks")
        elif place == "chat" and identifier:
            self.open_conversation(identifier)
        elif place in ("settings", "reset"):
            self.show_page("Settings")
            if place == "reset":
                self.settings.ask_to_reset()

    def open_conversation(self, conversation_id: str) -> None:
        if conversation_id != self.chat.conversation_id:
            self.chat.open(conversation_id)
        self.show_page("Chat", focus=False)

    def remember(self) -> None:
        self._memory.setValue("geometry", self.saveGeometry())
        self._memory.setValue("page", list(self._pages)[self._stack.currentIndex()])
        self._memory.sync()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.remember()
        self.closed.emit()

    def _new_chat(self) -> None:
        self.chat.new_chat()
        self.show_page("Chat")

    def _refresh(self) -> None:
        self._title.setText(self.chat.title)
        self._agent.setText(self._session.agent_name)
        self._more.setVisible(self.chat.conversation_id in self._session.conversations)
        waiting = len(self._session.tasks_that_need_you)
        self._buttons["Tasks"].setText(f"Tasks  ·  {waiting} for you" if waiting else "Tasks")
        self._chats.mark(self.chat.conversation_id)
