"""The strip under an editor that lists what is wrong, each with a way to its line."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from sidekin.home.problems import Problem
from sidekin.ui.labels import Glyph, Paragraph
from sidekin.ui.widgets import STRETCH, Button, clear, column, frame, label, row

MOST_SHOWN = 2


class Findings(QFrame):
    line_wanted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._found: list[tuple[Problem, str]] = []
        self._first = 0
        self._rows, self._count = column(spacing=4), label(kind="small", wrap=False)
        more = Button("Next problems", self._turn, "link")
        self._pager = frame(row(26, self._count, STRETCH, more, spacing=0))
        self.setLayout(column(self._rows, self._pager, spacing=0))
        self.hide()

    def show_found(self, problems: list[Problem], warnings: list[Problem]) -> None:
        found = [(each, "danger") for each in problems] + [(each, "alert") for each in warnings]
        if found != self._found:
            self._found, self._first = found, 0
            self._draw()

    def _draw(self) -> None:
        clear(self._rows)
        shown = self._found[self._first : self._first + MOST_SHOWN]
        for problem, colour in shown:
            go = Button(
                f"Line {problem.line}", partial(self.line_wanted.emit, problem.line), "link"
            )
            text = Paragraph(problem.text[:300], "finding")
            self._rows.addWidget(frame(row(Glyph("warning-circle", colour), text, go)))
        self._count.setText(f"{self._first + 1}–{self._first + len(shown)} of {len(self._found):,}")
        self._pager.setVisible(len(self._found) > MOST_SHOWN)
        self.setVisible(bool(self._found))

    def _turn(self) -> None:
        following = self._first + MOST_SHOWN
        self._first = following if following < len(self._found) else 0
        self._draw()
