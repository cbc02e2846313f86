"""The side panel's lists: all the jobs, and all of one day."""

from datetime import date
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from sidekin.home.proactive.job import PROACTIVE_FILE, Job
from sidekin.home.problems import Problem
from sidekin.schedule.describing import describe
from sidekin.schedule.entries import Day
from sidekin.ui.calendar.commands import Commands
from sidekin.ui.calendar.looks import Look, brief, day_name, in_order
from sidekin.ui.calendar.rows import Row, RowList, entry_row
from sidekin.ui.calendar.start import JOB, REMINDER, WATCH, kind_of
from sidekin.ui.labels import Paragraph
from sidekin.ui.widgets import STRETCH, Button, column, frame, label, row, scrolling
from sidekin.upkeep.calendar import Overview

MOST_IN_A_DAY = 10_000
_SEARCH_FROM = 12
_ICONS = {REMINDER: "bell", JOB: "circle", WATCH: "eye"}
_PAUSED = Look("Paused", "pause-circle", "faint")
_HELD = Look("Paused", "warning-circle", "alert")
_BROKEN = Look("Cannot run", "warning-circle", "danger")


class JobList(QWidget):
    chosen = Signal(object)
    """The id of a job, or a problem with the file."""

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._groups: dict[str, list[Row]] = {}
        self._search = QLineEdit(placeholderText="Find a job", clearButtonEnabled=True)
        self._search.setAccessibleName("Find a job")
        self._search.textChanged.connect(self._draw)
        self._empty = label("Jobs and reminders that repeat are listed here.", "small")
        self._list = RowList("All jobs")
        self._list.chosen.connect(self.chosen)
        links = row(
            Button("Export to ICS", commands.export, "link"),
            STRETCH,
            Button(PROACTIVE_FILE, commands.open_file, "link"),
        )
        top = column(self._search, self._empty, margins=(8, 0))
        self.setLayout(column(top, self._list, links, spacing=4, margins=(8, 8)))

    def refresh(self, overview: Overview) -> None:
        written, row_of = overview.written, partial(_job_row, overview.held)
        titles = {each.problem: brief(each.title) for each in written.broken}
        self._groups = {
            "To mend": [
                Row(
                    each, titles.get(each) or PROACTIVE_FILE, _BROKEN, below=_placed(each), key=each
                )
                for each in written.problems
            ],
            "Your jobs": [*map(row_of, written.jobs)],
            "Sidekin’s own": [*map(row_of, overview.routines)],
        }
        self._search.setVisible(len(written.jobs) >= _SEARCH_FROM or bool(self._search.text()))
        self._empty.setVisible(not written.jobs)
        self._draw()

    def _draw(self) -> None:
        wanted, rows = self._search.text().casefold(), []
        for name, group in self._groups.items():
            if found := [each for each in group if wanted in f"{each.title} {each.end}".casefold()]:
                rows += [Row(None, name), *found]
        self._list.show_rows(rows)


class ProblemDetails(QWidget):
    vanished = Signal()

    def __init__(self, commands: Commands, problem: Problem) -> None:
        super().__init__()
        self._problem = problem
        content = column(
            label(f"Line {problem.line} of {PROACTIVE_FILE}", "heading"),
            frame(column(Paragraph(problem.text, "finding"), margins=(12, 10)), "failure"),
            Button(f"Open {PROACTIVE_FILE}", commands.open_file, "compact"),
            STRETCH,
            spacing=12,
            margins=(16, 8),
        )
        self.setLayout(column(scrolling(frame(content))))

    def refresh(self, overview: Overview) -> None:
        if self._problem not in overview.written.problems:
            self.vanished.emit()


class DayList(QWidget):
    chosen = Signal(object)

    def __init__(self, commands: Commands, day: date) -> None:
        super().__init__()
        self._commands, self._day = commands, day
        self._title, self._empty = label(kind="heading"), label("Nothing on this day.", "muted")
        self._add = Button("Add to this day", partial(commands.create, day), "icon", "plus")
        self._list = RowList("Entries of the day")
        self._list.chosen.connect(self.chosen)
        heading = row(self._title, self._add)
        heading.setStretch(0, 1)
        self.setLayout(
            column(column(heading, self._empty, margins=(8, 0)), self._list, margins=(8, 4))
        )
        self._empty.hide()
        self.setFocusProxy(self._list)

    def refresh(self, overview: Overview) -> None:
        day, today = self._day, overview.now.date()
        self._title.setText(day_name(day, today))
        self._add.setVisible(day >= today)
        self._commands.run(lambda a: a.calendar.days(day, day, MOST_IN_A_DAY), self._draw, self)

    def _draw(self, days: list[Day]) -> None:
        self._empty.setVisible(not days[0].total)
        self._list.show_rows([*map(entry_row, in_order(days[0].ranked))])
        if not self._list.current and self._list.rows:
            self._list.setCurrentRow(0)


def _job_row(held: set[str], job: Job) -> Row:
    usual = Look("", _ICONS[kind_of(job)], "accent_text")
    look = _HELD if job.id in held else usual if job.enabled else _PAUSED
    return Row(job.id, brief(job.title), look, "", look.words, describe(job.timing), job.id)


def _placed(problem: Problem) -> str:
    return f"Line {problem.line}: {problem.text.partition(' cannot run. ')[2] or problem.text}"
