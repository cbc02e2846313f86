"""The main window: a sidebar, and the page that it picks."""

from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from sidekin.ui.chat.command_runner import export_chat
from sidekin.ui.chat.conversation_list import ConversationList
from sidekin.ui.chat.private import PRIVATE_ICON
from sidekin.ui.chat.view import ChatView
from sidekin.ui.session import Session
from sidekin.ui.slices import Slices, Steps
from sidekin.ui.widgets import Action, Button, ElidedLabel, column, frame, logo, row

if TYPE_CHECKING:
    from sidekin.ui.apps.page import AppsPage
    from sidekin.ui.calendar.page import CalendarPage
    from sidekin.ui.editors.page import FilesPage
    from sidekin.ui.memory.page import MemoryPage
    from sidekin.ui.settings.page import SettingsPage
    from sidekin.ui.tasks.page import TasksPage

_PAGE_ICONS = {
    "Chat": "chat-circle",
    "Tasks": "list-checks",
    "Calendar": "calendar-dots",
    "Memory": "brain",
    "Apps": "app-window",
    "Files": "files",
    "Settings": "gear-six",
}


class MainWindow(QMainWindow):
    closed = Signal()
    page_shown = Signal()

    def __init__(self, session: Session, memory: Path) -> None:
        super().__init__()
        self.setWindowTitle("Sidekin")
        self.setMinimumSize(760, 520)
        self._session = session
        self._memory = QSettings(str(memory), QSettings.Format.IniFormat, self)
        self.chat = ChatView(session)
        self._chats = ConversationList(session)
        self._chats.setMinimumHeight(96)  # In a low window it gives way, and the pages do not.
        self._title, self._agent = ElidedLabel(kind="strong"), ElidedLabel(kind="heading")
        self._more = Button("Rename, export or delete", kind="icon", icon_name="dots-three-bold")
        self._more.setMenu(self._chats.menu)
        header = frame(row(self._title, self._more, margins=(20, 0)), name="header")
        header.setFixedHeight(52)
        self._chat_page = frame(column(header, self.chat, spacing=0))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._chat_page)
        self._buttons = {
            name: Button(name, partial(self.go_to, name.lower()), "page", icon_name)
            for name, icon_name in _PAGE_ICONS.items()
        }
        self._preparing = Slices(self)
        for name, button in self._buttons.items():
            button.setCheckable(True)
            button.pressed.connect(lambda name=name: self._preparing.start(self._prepare(name)))
        new_chat = Button("New chat", self._new_chat, "icon", "note-pencil")
        private = Button("New private chat", partial(self.go_to, "private"), "icon", PRIVATE_ICON)
        brand = row(8, logo(24), self._agent, row(private, new_chat, spacing=0))
        pages = column(*self._buttons.values(), spacing=2)
        sidebar = frame(
            column(brand, pages, self._chats, spacing=12, margins=(12, 12)), name="sidebar"
        )
        sidebar.setFixedWidth(256)
        self.setCentralWidget(frame(row(sidebar, self._stack, spacing=0)))

        self._chats.chosen.connect(self.open_conversation)
        self._chats.export_wanted.connect(lambda chat_id: export_chat(self.chat, chat_id))
        self.chat.changed.connect(self._refresh)
        session.work_changed.connect(self._refresh)
        session.questions_changed.connect(self._refresh)
        shortcuts: dict[str, Action] = {
            "Ctrl+N": self._new_chat,
            "Ctrl+Shift+N": partial(self.go_to, "private"),
            "Ctrl+F": self._search,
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
        self.show_page(remembered if remembered in _PAGE_ICONS else "Chat")
        self._refresh()

    @cached_property
    def tasks(self) -> "TasksPage":
        from sidekin.ui.tasks.page import TasksPage

        return TasksPage(self._session)

    @cached_property
    def calendar(self) -> "CalendarPage":
        from sidekin.ui.calendar.page import CalendarPage

        return CalendarPage(self._session, self._memory)

    @cached_property
    def memory(self) -> "MemoryPage":
        from sidekin.ui.memory.page import MemoryPage

        return MemoryPage(self._session)

    @cached_property
    def apps(self) -> "AppsPage":
        from sidekin.ui.apps.page import AppsPage

        return AppsPage(self._session)

    @cached_property
    def files(self) -> "FilesPage":
        from sidekin.ui.editors.page import FilesPage

        return FilesPage(self._session)

    @cached_property
    def settings(self) -> "SettingsPage":
        from sidekin.ui.settings.page import SettingsPage

        return SettingsPage(self._session)

    def show_page(self, name: str, *, focus: bool = True) -> None:
        """A page is built when it is first shown, since memory once taken is not given back."""
        page = self._page(name)
        self.page_name = name
        self._stack.setCurrentWidget(page)
        if name != "Chat":  # Or the first button would take the focus, and look chosen.
            page.setFocus()
        self.page_shown.emit()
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
        elif place == "chat":
            self.show_page("Chat")
        elif place in ("new", "private"):
            self._new_chat(private=place == "private")
        elif place == "job":
            self.show_page("Calendar")
            self.calendar.open_job(identifier)
        elif place in ("calendar", "apps"):
            self.show_page(place.capitalize())
        elif place == "memory":
            self.memory.go_to(identifier)
            self.show_page("Memory")
        elif place in ("files", "file"):
            if identifier:
                self.files.open_file(identifier)
            self.show_page("Files")
        elif place in ("settings", "reset"):
            self.show_page("Settings")
            if place == "reset":
                self.settings.ask_to_reset()
            elif identifier:
                self.settings.show_tab(identifier)

    def open_conversation(self, conversation_id: str) -> None:
        if conversation_id != self.chat.conversation_id:
            self.chat.open(conversation_id)
        self.show_page("Chat", focus=False)

    def remember(self) -> None:
        self._memory.setValue("geometry", self.saveGeometry())
        self._memory.setValue("page", self.page_name)
        self._memory.sync()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.remember()
        self.closed.emit()
        QTimer.singleShot(0, self, self._release_picture)

    def _page(self, name: str) -> QWidget:
        page: QWidget = self._chat_page if name == "Chat" else getattr(self, name.lower())
        if self._stack.indexOf(page) < 0:
            self._stack.addWidget(page)
        return page

    def _prepare(self, name: str) -> Steps:
        """While its button is down, and in steps, since all at once would hold up the window."""
        if name != "Chat":
            import_module(f"sidekin.ui.{'editors' if name == 'Files' else name.lower()}.page")
            yield
            getattr(self, name.lower())
            yield
            self._page(name).ensurePolished()

    def _release_picture(self) -> None:
        """A hidden window still holds a copy of its every pixel."""
        if self.isHidden() and not self.isMaximized():  # That state would be lost.
            geometry = self.saveGeometry()
            self.destroy()
            self.restoreGeometry(geometry)

    def _new_chat(self, *, private: bool = False) -> None:
        self.chat.new_chat(private=private)
        self.show_page("Chat")

    def _search(self) -> None:
        if self.page_name == "Memory":
            self.memory.focus_search()
        else:
            self._chats.search.setFocus()

    def _refresh(self) -> None:
        self._title.setText(self.chat.title)
        self._agent.setText(self._session.agent_name)
        self._more.setVisible(self.chat.conversation_id in self._session.conversations)
        session = self._session
        counts = {
            "Tasks": len(session.tasks_that_need_you),
            "Memory": len(session.memory_questions),
        }
        for name, waiting in counts.items():
            self._buttons[name].setText(f"{name}  ·  {waiting} for you" if waiting else name)
        self._chats.mark(self.chat.conversation_id)
