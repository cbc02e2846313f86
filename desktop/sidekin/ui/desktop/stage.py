"""The popup and the main window: which of them a request opens, and what is in sight."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from sidekin.ui.desktop.clipboard import ask_about_clipboard
from sidekin.ui.popup import Popup
from sidekin.ui.session import Session
from sidekin.ui.tray import Tray

if TYPE_CHECKING:
    from sidekin.ui.window import MainWindow

_FOR_THE_POPUP = ("toggle", "hotkey", "chat", "new", "private", "clipboard")
_COMING_INTO_SIGHT = (QEvent.Type.Show, QEvent.Type.WindowActivate)


class Stage(QObject):
    sight_changed = Signal()
    user_came = Signal()
    """The popup or the window was opened, or was given the focus."""
    window_closed = Signal()

    def __init__(self, session: Session, tray: Tray, memory: Path) -> None:
        super().__init__(session)
        self._session, self._tray, self._memory = session, tray, memory
        self._popup: Popup | None = None
        self._window: MainWindow | None = None

    @property
    def popup(self) -> Popup:
        if not self._popup:
            self._popup = Popup(self._session)
            self._popup.window_wanted.connect(self._move_to_window)
            self._popup.chat.changed.connect(self.sight_changed)
            self._popup.chat.installEventFilter(self)
        return self._popup

    @property
    def window(self) -> "MainWindow":
        if not self._window:
            from sidekin.ui.window import MainWindow

            self._window = MainWindow(self._session, self._memory)
            self._window.closed.connect(self.window_closed)
            self._window.chat.changed.connect(self.sight_changed)
            self._window.page_shown.connect(self.sight_changed)
            self._window.installEventFilter(self)
        return self._window

    @property
    def window_is_open(self) -> bool:
        return bool(self._window and self._window.isVisible())

    def shows(self, chat_id: str) -> bool:
        """The popup stays on top. The window may be buried, unless it has the focus."""
        views = [self._popup.chat] if self._popup else []
        if self._window and self._window.isActiveWindow():
            views.append(self._window.chat)
        return any(view.isVisible() and view.conversation_id == chat_id for view in views)

    @property
    def shows_tasks(self) -> bool:
        window = self._window
        return bool(window and window.isActiveWindow() and window.page_name == "Tasks")

    def show(self, what: str) -> QWidget | None:
        """A request of the tray or of `Session.wanted`. Returns the window that it raised."""
        place, _, chat_id = what.partition(":")
        wants_popup = place in _FOR_THE_POPUP and not (chat_id and self.window_is_open)
        if wants_popup and self._tray.is_available():
            return self._show_popup(place, chat_id)
        self.window.go_to(what)
        if place in _FOR_THE_POPUP:
            self.window.show_page("Chat")
        self.hide_popup()  # It stays on top, and would cover the window.
        bring_forward(self.window)
        return self.window

    def hide_popup(self) -> None:
        if self._popup:
            self._popup.hide()

    def remember(self) -> None:
        if self._window:
            self._window.remember()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _COMING_INTO_SIGHT:
            self.sight_changed.emit()
            if isinstance(watched, QWidget) and watched.isVisible():  # Not when drawn unseen.
                self.user_came.emit()
        return False

    def _show_popup(self, place: str, chat_id: str) -> Popup | None:
        popup = self.popup
        # The hotkey first brings the keyboard back to it, which Wayland may not allow.
        refocuses = not popup.isActiveWindow() and QGuiApplication.platformName() != "wayland"
        if popup.isVisible() and (place == "toggle" or (place == "hotkey" and not refocuses)):
            popup.hide()
            return None
        if place in ("new", "private"):
            popup.chat.new_chat(private=place == "private")
        elif chat_id and chat_id != popup.chat.conversation_id:
            popup.chat.open(chat_id)
        popup.show_by(self._tray.geometry())
        if place == "clipboard":
            ask_about_clipboard(popup.chat)
        return popup

    def _move_to_window(self) -> None:
        chat = self.popup.chat
        conversation_id = chat.conversation_id
        chat.hand_over()
        self.window.chat.open(conversation_id)
        self.window.show_page("Chat")
        self._session.wanted.emit("window")


def bring_forward(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
