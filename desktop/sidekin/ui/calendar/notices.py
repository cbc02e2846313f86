"""What the page says above its view: that work is paused, a task is broken, or nothing is here."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, shorten, visible
from sidekin.home.proactive.job import PROACTIVE_FILE
from sidekin.schedule.starters import STARTERS
from sidekin.ui.calendar.commands import Commands
from sidekin.ui.calendar.strip import Strip
from sidekin.ui.widgets import STRETCH, Action, Button, clear, column, frame, label, row
from sidekin.upkeep.calendar import Overview

_LONGEST_CAUSE = 200
_WELCOME = (
    "Reminders, and work that your assistant does on its own. Click a day to add one, "
    "ask in a chat, or begin with one of these."
)


class Notices(QWidget):
    def __init__(self, commands: Commands, show_jobs: Action) -> None:
        super().__init__()
        self._commands, self._show_jobs = commands, show_jobs
        self._said: object = None
        self._notices = column(margins=(12, 8))
        self.setLayout(self._notices)
        self.hide()

    def refresh(self, overview: Overview, calendar_problems: Sequence[str]) -> None:
        commands, written = self._commands, overview.written
        notices: dict[str, dict[str, Action]] = {}
        if overview.pause:
            text = f"Background work is paused. {shorten(overview.pause, _LONGEST_CAUSE)}"
            notices[text] = {"Resume": partial(commands.run, lambda a: a.calendar.resume())}
        if overview.cap:
            notices[overview.cap] = {"Open Settings": commands.open_settings}
        if written.problems:
            text = f"{PROACTIVE_FILE} has {counted(len(written.problems), 'problem')}."
            notices[text] = {"Show": self._show_jobs}
        if calendar_problems:  # One strip for all: offline, every calendar has the same to say.
            first, *others = calendar_problems
            more = f" ({counted(len(others), 'more problem')})" if others else ""
            notices[visible(first) + more] = {
                "Try again": partial(commands.run, lambda a: a.calendars.read_again()),
                "Open Settings": partial(commands.go_to, "settings:Accounts"),
            }
        is_empty = not (written.jobs or overview.has_reminders or overview.has_calendars or notices)
        self._say(notices, "attention", welcome=is_empty)

    def fail(self, error: SidekinError) -> None:
        self._say({str(error): {"Open the file": self._commands.open_file}}, "failure")

    def _say(self, notices: dict[str, dict[str, Action]], kind: str, welcome: bool = False) -> None:
        if ([*notices], welcome) == self._said:
            return
        self._said = [*notices], welcome
        clear(self._notices)
        for text, actions in notices.items():
            self._notices.addWidget(strip := Strip())
            strip.tell(text, kind, actions)
        if welcome:
            self._notices.addWidget(self._welcome())
        self.setVisible(bool(notices) or welcome)

    def _welcome(self) -> QWidget:
        starters = [
            Button(job.title, partial(self._commands.start_from, name), "compact")
            for name, job in STARTERS.items()
        ]
        words = column(
            label("Nothing is planned yet", "heading"), label(_WELCOME, "muted"), spacing=2
        )
        return frame(column(words, row(*starters, STRETCH), margins=(16, 12)), "info")
