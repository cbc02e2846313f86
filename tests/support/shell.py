"""The whole app but for its process: the shell on a real core, with a clock that tests move."""

from datetime import timedelta
from types import SimpleNamespace

from PySide6.QtWidgets import QApplication

from sidekin.assistant import Assistant
from sidekin.home.secrets import Secrets
from sidekin.ui.bridge import Bridge
from sidekin.ui.desktop.stage import Stage
from sidekin.ui.session import Session
from sidekin.ui.shell import Shell
from sidekin.ui.tray import Tray
from sidekin.ui.watcher import FileWatcher
from sidekin.upkeep.profiles import ModelChoice
from tests.support.diary import Diary
from tests.support.fakes import MemoryKeyring
from tests.support.obedient import Obedient
from tests.support.screen import PATIENCE_MILLISECONDS, Screen


class RunningShell(Screen):
    def __init__(self, qtbot, theme, paths, clock, server, user_home):
        self.qtbot, self.clock, self._theme, self._paths = qtbot, clock, theme, paths
        self.start()
        self.core(lambda assistant: assistant.profiles.save(ModelChoice(server.profile())))
        self.until(lambda: self.session.settings.profiles)
        user = SimpleNamespace(assistant=self.assistant)
        self.diary = Diary(Obedient(user, server, user_home), clock)

    def start(self):
        def make():
            self.assistant = Assistant(
                self._paths, clock=self.clock, secrets=Secrets(MemoryKeyring)
            )
            return self.assistant

        self._bridge = bridge = Bridge(make)
        self.events = []
        bridge.happened.connect(self.events.append)
        self.tray = Tray(bridge)
        self.shell = Shell(bridge, self._paths, self.tray, self._theme, "hidden")
        self.session, self.stage = bridge.findChild(Session), bridge.findChild(Stage)
        self.until(lambda: self.session.is_loaded)

    def stop(self):
        """Windows are not closed, since with no tray that quits Qt for all later tests."""
        self.shell.close()
        self._bridge.close()
        for window in QApplication.topLevelWidgets():
            window.hide()
            window.deleteLater()
        with self.qtbot.waitSignal(self._bridge.destroyed, timeout=PATIENCE_MILLISECONDS):
            self._bridge.deleteLater()

    def open(self, what="window"):
        self.shell.request(what)
        return self.show(self.stage.window)

    def remind(self, text, **span):
        at = self.clock.now + timedelta(**span or {"minutes": 1})
        return self.core(lambda assistant: assistant.reminders.save(text, at))

    def sleep(self, **span):
        """Then whatever has come due is rung, or begun."""

        async def wake(assistant):
            await assistant.scheduler.step()
            self.clock.advance(**span)
            await assistant.scheduler.step()

        self.core(wake)
        self.settle()

    def settle(self):
        """What was announced so far has been asked about, and the answers have been acted on."""
        for _ in range(3):
            self.core(lambda assistant: assistant.reminders.ringing())

    def rest(self):
        """Until every change to a file has been noticed, and has led to no other."""

        def is_watching_quietly():
            self.settle()
            watchers = self.session.findChildren(FileWatcher)
            return not any(each._settling.isActive() for each in watchers)

        # Twice, since a watcher that has just fired leaves work that the first time did not cover.
        self.until(lambda: is_watching_quietly() and is_watching_quietly())

    def choose(self, group, **changes):
        def change(settings):
            options = getattr(settings, group).model_copy(update=changes)
            return settings.model_copy(update={group: options})

        self.core(lambda assistant: assistant.change_settings(change))
        self.until(lambda: changes.items() <= dict(getattr(self.session.settings, group)).items())

    @property
    def ringing(self):
        return [alert.title for alert in self.session.ringing.alerts]
