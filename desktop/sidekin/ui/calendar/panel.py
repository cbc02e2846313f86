"""The side panel: goals, ideas and jobs, and over them whatever has been chosen."""

from collections.abc import Callable
from datetime import date

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QFrame, QStackedWidget

from sidekin.home.problems import Problem
from sidekin.schedule.entries import Entry
from sidekin.ui.bridge import Bridge
from sidekin.ui.calendar.commands import Commands, id_of
from sidekin.ui.calendar.details import Details
from sidekin.ui.calendar.event_sheet import EventSheet
from sidekin.ui.calendar.goals import Goals
from sidekin.ui.calendar.ideas import Ideas
from sidekin.ui.calendar.lists import DayList, JobList, ProblemDetails
from sidekin.ui.forms import Switch
from sidekin.ui.widgets import STRETCH, Button, column, discard, row
from sidekin.upkeep.calendar import Overview

Subject = Entry | str | date | Problem
"""A text is the id of a job."""
_Tab = Goals | Ideas | JobList
_Sheet = Details | EventSheet | DayList | ProblemDetails


class SidePanel(QFrame):
    closed = Signal()
    emptied = Signal()
    """Nothing is chosen any more."""
    subject_changed = Signal()

    def __init__(self, bridge: Bridge, commands: Commands, overview: Overview) -> None:
        super().__init__()
        self.setObjectName("side-panel")
        self._commands, self._overview = commands, overview
        self._makers: dict[str, Callable[[], _Tab]] = {
            "Goals": lambda: Goals(bridge),
            "Ideas": lambda: Ideas(commands),
            "Jobs": self._job_list,
        }
        self._tabs: dict[str, _Tab] = {}
        self._tab = "Ideas" if overview.suggestions else "Goals"
        self._sheets: list[_Sheet] = []
        self._stack, self._switch = QStackedWidget(), Switch([*self._makers])
        self._switch.edited.connect(self.show_tab)
        self._back = Button("Back", self.go_back, "quiet", "caret-left")
        close = Button("Close the panel", self.closed.emit, "icon", "x")
        top = row(8, self._switch, self._back, STRETCH, close, spacing=0, margins=(8, 0))
        self.setLayout(column(8, top, 4, self._stack, spacing=0))
        commands.gone.connect(self._forget)

    @property
    def subject(self) -> Entry | str | None:
        top = self._sheets[-1] if self._sheets else None
        return top.subject if isinstance(top, Details | EventSheet) else None

    @property
    def has_sheet(self) -> bool:
        return bool(self._sheets)

    def refresh(self, overview: Overview) -> None:
        self._overview = overview
        if self.isVisible():
            self._show_top()

    def show_tab(self, name: str = "") -> None:
        self._tab = name or self._tab
        self._drop_sheets(0)
        self._show_top()

    def open(self, subject: Subject, *, focus: bool = False) -> None:
        """In place of whatever was chosen before."""
        self._drop_sheets(0)
        self._push(subject, focus=focus)

    def go_back(self) -> None:
        had_focus = self.isAncestorOf(QApplication.focusWidget() or self.window())
        self._drop_sheets(len(self._sheets) - 1)
        top = self._show_top()
        if had_focus:
            top.setFocus()
        if not self._sheets:
            self.emptied.emit()

    def _push(self, subject: Subject, *, focus: bool = True) -> None:
        sheet: _Sheet
        if isinstance(subject, date):
            sheet = DayList(self._commands, subject)
            sheet.chosen.connect(self._push)
        elif isinstance(subject, Problem):
            sheet = ProblemDetails(self._commands, subject)
            sheet.vanished.connect(self._leave_sender)
        elif isinstance(subject, Entry) and subject.kind == "event":
            sheet = EventSheet(self._commands, subject)
            sheet.vanished.connect(self._leave_sender)
        else:
            sheet = Details(self._commands, subject)
            sheet.run_chosen.connect(self._push)
            sheet.vanished.connect(self._leave_sender)
        self._sheets.append(sheet)
        self._stack.addWidget(sheet)
        self._show_top()
        if focus:
            sheet.setFocus()

    def _show_top(self) -> _Tab | _Sheet:
        if not self._sheets and self._tab not in self._tabs:
            self._tabs[self._tab] = self._makers[self._tab]()
            self._stack.addWidget(self._tabs[self._tab])
        top = self._sheets[-1] if self._sheets else self._tabs[self._tab]
        self._stack.setCurrentWidget(top)
        self._switch.show_text(self._tab)
        self._switch.setVisible(not self._sheets)
        self._back.setVisible(bool(self._sheets))
        self.subject_changed.emit()
        top.refresh(self._overview)
        return top

    def _drop_sheets(self, kept: int) -> None:
        while len(self._sheets) > max(kept, 0):
            sheet = self._sheets.pop()
            self._stack.removeWidget(sheet)
            discard(sheet)

    def _leave_sender(self) -> None:
        if self._sheets and self.sender() is self._sheets[-1]:
            self.go_back()

    def _forget(self, deleted_id: str) -> None:
        while self.subject and id_of(self.subject) == deleted_id:
            self.go_back()

    def _job_list(self) -> JobList:
        jobs = JobList(self._commands)
        jobs.chosen.connect(self._push)
        return jobs
