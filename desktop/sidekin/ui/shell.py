"""Joins the tray to the popup, the main window and the wizard. Each is built when first wanted."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QSystemTrayIcon, QWidget

from sidekin.assistant import Assistant
from sidekin.context.system import INJECTED_FILES
from sidekin.core.errors import SidekinError
from sidekin.core.events import Event, RunFinished
from sidekin.home.paths import Paths
from sidekin.home.settings import Profile
from sidekin.ui.bridge import Bridge
from sidekin.ui.clipboard import WindowClipboard
from sidekin.ui.popup import Popup
from sidekin.ui.session import Session
from sidekin.ui.theme import Theme
from sidekin.ui.tray import Tray
from sidekin.ui.watcher import FileWatcher
from sidekin.ui.window import MainWindow
from sidekin.ui.wizard.wizard import Wizard
from sidekin.upkeep.onboarding import Answers


class Shell(QObject):
    def __init__(self, bridge: Bridge, paths: Paths, tray: Tray, theme: Theme, first: str) -> None:
        super().__init__(bridge)
        self._bridge, self._paths, self._tray, self._theme = bridge, paths, tray, theme
        self._waiting_request: str | None = first
        self._popup: Popup | None = None
        self._window: MainWindow | None = None
        self._wizard: Wizard | None = None
        self._default_profile: Profile | None = None
        self._session = Session(bridge)
        self._session.changed.connect(self._session_changed)
        self._session.failed.connect(self._show_error)
        self._session.wanted.connect(self.request)
        tray.wanted.connect(self.request)
        tray.paused_changed.connect(lambda on: bridge.call(self, lambda a: a.set_paused(on)))
        bridge.happened.connect(self._handle)
        self._session.work_changed.connect(lambda: tray.set_asking(bool(self._session.approvals)))
        self._session.refresh()
        clipboard = WindowClipboard(bridge)
        bridge.call(self, lambda assistant: assistant.take_charge(clipboard))

    @property
    def popup(self) -> Popup:
        if not self._popup:
            self._popup = Popup(self._session)
            self._popup.window_wanted.connect(self._move_to_window)
        return self._popup

    @property
    def window(self) -> MainWindow:
        if not self._window:
            self._window = MainWindow(self._session, self._paths.home / "window.ini")
            self._window.closed.connect(self._quit_if_unreachable)
        return self._window

    def request(self, what: str) -> None:
        if what == "quit":
            QApplication.exit(0)
        elif what == "stop":
            self._bridge.call(self, lambda assistant: assistant.stop_everything())
        elif self._waiting_request:
            self._waiting_request = what
        elif what == "setup" or not self._session.settings.profiles:
            self._bridge.call(self, _answers, self._open_wizard, self._show_error)
        else:
            self._session.refresh()  # The command line may have been used meanwhile.
            self._tray.set_needs_you(False)
            self._show(what)

    def close(self) -> None:
        if self._window:
            self.window.remember()

    def _show(self, what: str) -> None:
        if what in ("toggle", "chat", "new") and QSystemTrayIcon.isSystemTrayAvailable():
            if what == "toggle" and self.popup.isVisible():
                self.popup.hide()
                return
            if what == "new":
                self.popup.chat.new_chat()
            self.popup.show_by(self._tray.geometry())
            return
        self.window.go_to(what)
        if self._popup:
            self.popup.hide()  # It stays on top, and would cover the window.
        _raise(self.window)

    def _move_to_window(self) -> None:
        chat = self.popup.chat
        conversation_id = chat.conversation_id
        chat.hand_over()
        self.window.chat.open(conversation_id)
        self.window.show_page("Chat")
        self.request("window")

    def _session_changed(self) -> None:
        self._theme.choose(self._session.settings.theme)
        default = self._session.settings.profile_or_default()
        previous, self._default_profile = self._default_profile, default
        if first := self._waiting_request:
            self._waiting_request = None
            files = [self._paths.agent_files / name for name in INJECTED_FILES]
            FileWatcher(files, self).changed.connect(self._files_edited)
            self.request(first)
        elif default != previous:  # Edits to the injected files come through the watcher.
            self._read_prefix()

    def _files_edited(self) -> None:
        self._session.refresh()
        self._read_prefix()

    def _read_prefix(self) -> None:
        self._bridge.call(self, lambda assistant: assistant.chat.drafts.read_prefix())

    def _handle(self, event: Event) -> None:
        self._tray.handle(event)
        if isinstance(event, RunFinished) and event.outcome != "stopped":
            task = self._session.tasks.get(event.conversation_id)
            chat_id = task.chat_id if task else event.conversation_id
            views = (each.chat for each in (self._popup, self._window) if each)
            is_seen = any(view.isVisible() and view.conversation_id == chat_id for view in views)
            if not is_seen and not (task and task.status == "silent"):
                self._tray.set_needs_you(True)

    def _open_wizard(self, answers: tuple[Answers, Answers]) -> None:
        if not self._wizard:
            self._wizard = Wizard(self._session, *answers)
            self._wizard.finished.connect(self._wizard_closed)
        if self._popup:
            self.popup.hide()
        _raise(self._wizard)

    def _wizard_closed(self, finished: int) -> None:
        self._wizard = None
        window_is_open = self._window and self._window.isVisible()
        self._tray.set_needs_you(not finished and not self._session.settings.profiles)
        if finished and not window_is_open:
            self._show("chat")
        elif not window_is_open:
            self._quit_if_unreachable()

    def _quit_if_unreachable(self) -> None:
        """With no tray and no window, a running app would be lost."""
        if not QSystemTrayIcon.isSystemTrayAvailable() and not self._wizard:
            QApplication.exit(0)

    def _show_error(self, error: SidekinError) -> None:
        box = QMessageBox(QMessageBox.Icon.Warning, "Sidekin", str(error))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()
        if self._waiting_request:
            QApplication.exit(1)
        elif not self._window:
            self._quit_if_unreachable()


async def _answers(assistant: Assistant) -> tuple[Answers, Answers]:
    current = await assistant.onboarding.current()
    return current, current.with_presets()


def _raise(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
