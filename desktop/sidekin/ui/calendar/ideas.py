"""The agent's suggestions with their scores, and the jobs to begin from."""

from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sidekin.core.wording import visible
from sidekin.schedule.describing import describe
from sidekin.schedule.starters import STARTERS
from sidekin.schedule.suggestions import RUBRIC, Suggestion
from sidekin.ui.calendar.commands import Commands
from sidekin.ui.calendar.looks import RIGHT, Ink, brief
from sidekin.ui.labels import Paragraph, badge
from sidekin.ui.widgets import STRETCH, Button, Part, clear, column, frame, label, row, scrolling
from sidekin.upkeep.calendar import Overview

_BEST, _LINE = 5, 18
# A high score always favours acting, so a 5 for risk must not read as a danger.
_SCORE_NAMES = {"risk": "Low risk", "cost": "Low cost"}
_NONE = "When your assistant sees something worth doing for you, it appears here."


class Ideas(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._shown: list[Suggestion] | None = None
        self._cards = column()
        content = column(
            *(label("Suggested", "column-title"), self._cards, 8),
            label("Starters", "column-title"),
            *map(self._starter, STARTERS),
            STRETCH,
            margins=(16, 8),
        )
        self.setLayout(column(scrolling(frame(content))))

    def refresh(self, overview: Overview) -> None:
        if overview.suggestions != self._shown:
            self._shown = overview.suggestions
            clear(self._cards)
            for card in [*map(self._card, self._shown)] or [label(_NONE, "small")]:
                self._cards.addWidget(card)

    def _starter(self, name: str) -> QWidget:
        job = STARTERS[name]
        add = Button(
            f"Set up {job.title}", partial(self._commands.start_from, name), "icon", "plus"
        )
        words = column(label(job.title), label(describe(job.timing), "small"), spacing=0)
        layout = row(words, add, margins=(12, 8))
        layout.setStretch(0, 1)
        return frame(layout, "card")

    def _card(self, suggestion: Suggestion) -> QWidget:
        def close() -> None:
            self._commands.run(lambda a: a.calendar.close_suggestion(suggestion.id, accepted=False))

        title, when = brief(suggestion.title), brief(suggestion.when)
        accept = Button("Accept", partial(self._commands.accept, suggestion), "compact-primary")
        dismiss = Button("Dismiss", close, "compact")
        accept.setAccessibleName(f"Accept {title}")
        dismiss.setAccessibleName(f"Dismiss {title}")
        # All of it, since accepting makes these the user's own words.
        instruction = "\n".join(map(visible, suggestion.instruction.strip().splitlines()))
        parts: list[Part] = [
            row(Paragraph(title, "strong"), badge(f"{suggestion.total} of {_BEST * len(RUBRIC)}")),
            Paragraph(instruction, "finding"),
            Paragraph(when[:1].upper() + when[1:] or "Once, right away", "small"),
            _Scores(suggestion.scores),
            row(dismiss, accept, spacing=6),
        ]
        return frame(column(*parts, margins=(12, 10)), "card")


class _Scores(QWidget):
    def __init__(self, scores: dict[str, int]) -> None:
        super().__init__()
        self._scores = {
            _SCORE_NAMES.get(name, name.capitalize()): scores.get(name, 0) for name in RUBRIC
        }
        self.setFixedHeight(_LINE * len(RUBRIC))
        self.setAccessibleName(", ".join(f"{name} {n}" for name, n in self._scores.items()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            ink, step = Ink(painter), (self.width() - 96) // _BEST
            for number, (name, score) in enumerate(self._scores.items()):
                line = QRect(0, number * _LINE, self.width(), _LINE)
                ink.text(line, name)
                ink.text(line, str(score), align=RIGHT)
                for point in range(_BEST):
                    bar = QRect(80 + point * step, line.center().y() - 1, step - 3, 4)
                    ink.box(bar, "accent_text" if point < score else "border", radius=2)
