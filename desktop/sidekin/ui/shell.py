"""Takes requests from the tray, the hotkey, notifications and the views, and passes each on."""

import asyncio
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.home.paths import Paths
from sidekin.telegram.phone import Phone
from sidekin.ui.bridge import Bridge
from sidekin.ui.chat.markdown import load_parser
from sidekin.ui.clipboard import WindowClipboard
from sidekin.ui.desktop.alert_announcer import AlertAnnouncer
from sidekin.ui.desktop.announcer import Announcer
from sidekin.ui.desktop.hotkey import Hotkey
from sidekin.ui.desktop.notifier import Notifier
from sidekin.ui.desktop.outside import watch_outside_changes
from sidekin.ui.desktop.prefix import PrefixKeeper
from sidekin.ui.desktop.stage import Stage, bring_forward
from sidekin.ui.memory.watching import keep_index_fresh
from sidekin.ui.session import Session
from sidekin.ui.theme import Theme
from sidekin.ui.tray import Tray
from sidekin.upkeep.onboarding import Answers

if TYPE_CHECKING:
    from sidekin.ui.wizard.wizard import Wizard

# Long enough for a window to be drawn before anything else wants the processor.
_DRAWING_MILLISECONDS = 100


class Shell(QObject):
    def __init__(self, bridge: Bridge, paths: Paths, tray: Tray, theme: Theme, first: str) -> None:
        super().__init__(bridge)
        self._bridge, self._paths, self._tray, self._theme = bridge, paths, tray, theme
        self._waiting_request: str | None = first
        self._wizard: Wizard | None = None
        self._session = session = Session(bridge)
        self._stage = Stage(session, tray, paths.home / "window.ini")
        self._hotkey = Hotkey.of(session)
        self.notifier = Notifier(session, tray)
        Announcer(session, self._stage, self.notifier).missed.connect(tray.set_needs_you)
        AlertAnnouncer(session, self._stage, self.notifier)
        watch_outside_changes(session, paths)
        session.changed.connect(self._session_changed)
        session.failed.connect(self._show_error)
        session.wanted.connect(self.request)
        session.work_changed.connect(self._show_need)
        session.ringing.changed.connect(self._show_need)
        tray.wanted.connect(self.request)
        tray.paused_changed.connect(lambda on: bridge.call(self, lambda a: a.set_paused(on)))
        tray.never_came.connect(self._stay_reachable)
        bridge.happened.connect(tray.handle)
        self._hotkey.pressed.connect(lambda: self.request("hotkey"))
        self._stage.window_closed.connect(self._window_closed)
        self._stage.user_came.connect(lambda: bridge.call(self, _saw_user))
        session.refresh()
        clipboard = WindowClipboard(bridge)
        bridge.call(self, lambda assistant: _take_charge(assistant, clipboard))
        keep_index_fresh(bridge, self)

    def request(self, what: str, *, just_fetched: bool = False) -> None:
        if what == "quit":
            QApplication.exit(0)
        elif what == "stop":
            self._bridge.call(self, lambda assistant: assistant.stop_everything())
        elif self._waiting_request:
            self._waiting_request = what
        elif what == "hidden":
            self._tray.set_needs_you(not self._session.settings.profiles)
        elif what == "setup" or not self._session.settings.profiles:
            self._bridge.call(self, _answers, self._open_wizard, self._show_error)
        else:
            if (raised := self._stage.show(what)) and what == "hotkey":
                self._hotkey.give_focus(raised)
            self._tray.set_needs_you(False)
            if not just_fetched:  # The command line may have been used meanwhile.
                QTimer.singleShot(_DRAWING_MILLISECONDS, self, self._session.refresh)

    def close(self) -> None:
        self._stage.remember()
        self.notifier.close()

    def _session_changed(self) -> None:
        self._theme.choose(self._session.settings.theme)
        if first := self._waiting_request:
            self._waiting_request = None
            PrefixKeeper(self._session, self._paths)
            self.request(first, just_fetched=True)
            QTimer.singleShot(_DRAWING_MILLISECONDS, self, lambda: self._stage.popup.warm_up())

    def _show_need(self) -> None:
        self._tray.set_asking(self._session.is_asking or bool(self._session.ringing.alerts))

    def _open_wizard(self, answers: tuple[Answers, Answers]) -> None:
        if not self._wizard:
            from sidekin.ui.wizard.wizard import Wizard

            self._wizard = Wizard(self._session, *answers)
            self._wizard.finished.connect(self._wizard_closed)
        self._stage.hide_popup()
        bring_forward(self._wizard)

    def _wizard_closed(self, finished: int) -> None:
        self._wizard = None
        self._tray.set_needs_you(not finished and not self._session.settings.profiles)
        if finished and not self._stage.window_is_open:
            self._stage.show("chat")
        elif not self._stage.window_is_open:
            self._quit_if_unreachable()

    def _window_closed(self) -> None:
        if self._session.settings.desktop.close_to_tray or self._wizard:
            self._quit_if_unreachable()
        else:
            QApplication.exit(0)

    def _stay_reachable(self) -> None:
        if not self._stage.window_is_open and not self._wizard:
            self.request("window")

    def _quit_if_unreachable(self) -> None:
        """With no tray and no window, a running app would be lost."""
        if not self._tray.is_available() and not self._wizard:
            QApplication.exit(0)

    def _show_error(self, error: SidekinError) -> None:
        box = QMessageBox(QMessageBox.Icon.Warning, "Sidekin", str(error))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()
        if self._waiting_request:
            QApplication.exit(1)
        elif not self._stage.window_is_open:
            self._quit_if_unreachable()


async def _take_charge(assistant: Assistant, clipboard: WindowClipboard) -> None:
    await assistant.take_charge(clipboard)
    Phone(assistant).start()


async def _saw_user(assistant: Assistant) -> None:
    assistant.scheduler.saw_user()
    await asyncio.to_thread(load_parser)  # Or importing it would hold up the first reply.


async def _answers(assistant: Assistant) -> tuple[Answers, Answers]:
    current = await assistant.onboarding.current()
    return current, current.with_presets()
