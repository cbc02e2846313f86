"""The sidebar's list of chats, with search, rename, export and delete."""

from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu, QWidget

from sidekin.core.messages import Conversation
from sidekin.ui.banner import Banner
from sidekin.ui.bridge import Call
from sidekin.ui.chat.private import PRIVATE_ICON
from sidekin.ui.session import Session
from sidekin.ui.theme import icon
from sidekin.ui.widgets import Action, column, label, tooltip

_ID = Qt.ItemDataRole.UserRole
# Older chats are found by searching.
MOST_LISTED = 500


class ConversationList(QWidget):
    chosen = Signal(str)
    export_wanted = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._current = ""
        self._listed: list[tuple[str, str]] = []
        self._searching: Call | None = None
        self.search = QLineEdit(placeholderText="Search chats", clearButtonEnabled=True)
        self.search.setAccessibleName("Search chats")
        self._list = QListWidget()
        self._list.setAccessibleName("Chats")
        self._list.setObjectName("chats")
        self._list.setIconSize(QSize(18, 18))
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setEditTriggers(QListWidget.EditTrigger.DoubleClicked)
        self._list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._empty = label(kind="small", wrap=False)  # Wrapping would squeeze the pages above.
        self._empty.setContentsMargins(8, 8, 8, 0)
        self._banner = Banner()
        self.setLayout(column(self.search, self._empty, self._list, self._banner))

        self.menu = QMenu(self)
        for name, keys, action in (
            ("Rename", "F2", self._rename),
            ("Export…", "Ctrl+E", lambda: self.export_wanted.emit(self._current)),
            ("Delete…", "Del", self._ask_to_delete),
        ):
            entry = QAction(name, self, shortcut=QKeySequence(keys))
            entry.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            entry.triggered.connect(lambda _=False, act=action: self._if_stored(act))
            self.menu.addAction(entry)
            self._list.addAction(entry)
        self._list.customContextMenuRequested.connect(self._show_menu)
        self._list.itemSelectionChanged.connect(self._picked)
        self._list.itemClicked.connect(self._picked)
        self._list.itemChanged.connect(self._renamed)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(lambda: self._list.setCurrentRow(0))
        session.changed.connect(self._refresh)
        self._refresh()

    def mark(self, conversation_id: str) -> None:
        self._current = conversation_id
        ids = [each for each, _ in self._listed]
        with QSignalBlocker(self._list):
            self._list.setCurrentRow(ids.index(conversation_id) if conversation_id in ids else -1)
        self._list.viewport().update()

    def _refresh(self) -> None:
        if self._searching:
            self._searching.cancel()
        if query := self.search.text().strip():
            self._searching = self._session.bridge.call(
                self, lambda assistant: assistant.conversations.search(query), self._show
            )
        else:
            self._show(list(self._session.conversations.values()))

    def _show(self, conversations: list[Conversation]) -> None:
        listed = [(each.id, each.title) for each in conversations[:MOST_LISTED]]
        self._empty.setText(
            "No chat matches." if self.search.text() else "Your chats will be here."
        )
        self._empty.setVisible(not listed)
        if listed == self._listed:
            return
        self._listed = listed
        with QSignalBlocker(self._list):
            self._list.clear()
            for conversation_id, title in listed:
                item = QListWidgetItem(title, self._list)
                item.setSizeHint(QSize(0, 32))
                item.setData(_ID, conversation_id)
                item.setToolTip(tooltip(title))
                if conversation_id in self._session.private_ids:
                    item.setIcon(icon(PRIVATE_ICON, "faint"))
                    item.setToolTip(tooltip(f"Private: {title}"))
                    item.setData(Qt.ItemDataRole.AccessibleTextRole, f"Private: {title}")
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.mark(self._current)

    def _picked(self) -> None:
        for item in self._list.selectedItems():
            self.chosen.emit(item.data(_ID))

    def _show_menu(self, position: QPoint) -> None:
        if self._list.itemAt(position):
            self.menu.popup(self._list.viewport().mapToGlobal(position))

    def _if_stored(self, action: Action) -> None:
        if self._current in self._session.conversations:
            action()

    def _rename(self) -> None:
        self.search.clear()
        if item := self._list.currentItem():
            self._list.editItem(item)

    def _renamed(self, item: QListWidgetItem) -> None:
        conversation_id, title = item.data(_ID), item.text()
        self._listed = []  # Whatever happens, the stored title is shown next.
        self._session.bridge.call(
            self,
            lambda assistant: assistant.conversations.rename(conversation_id, title),
            failed=lambda _: self._refresh(),
        )

    def _ask_to_delete(self) -> None:
        doomed = self._session.conversations[self._current]

        def delete() -> None:
            self._banner.hide()
            self._session.bridge.call(
                self, lambda a: a.conversations.delete(doomed.id), failed=self._banner.fail
            )

        question = f"Delete “{doomed.title}”? This cannot be undone."
        self._banner.tell(question, "failure", {"Delete": delete, "Keep": self._banner.hide})
        self._banner.focus_last_action()
