"""An import's preview or report: what happens to each thing, and why."""

from PySide6.QtWidgets import QFrame, QWidget

from sidekin.ui.labels import Paragraph, badge
from sidekin.ui.widgets import STRETCH, column, frame, row
from sidekin.upkeep.importing.report import Line, Outcome, Report

MOST_NAMES = 12
MOST_LINES = 30

_BADGES: dict[Outcome, str] = {
    "Switched off": "alert-badge",
    "Kept as it is here": "plain-badge",
    "Left out": "plain-badge",
}


def report_card(report: Report) -> QFrame:
    groups = (_group(outcome, lines) for outcome, lines in report.groups().items())
    return frame(column(*groups, spacing=16, margins=(16, 16)), "card")


def _group(outcome: Outcome, lines: list[Line]) -> QWidget:
    shown = column(row(badge(outcome, _BADGES.get(outcome, "badge")), STRETCH))
    for line in lines[:MOST_LINES]:
        words = column(Paragraph(line.listed(MOST_NAMES)), spacing=0)
        if line.detail:
            words.addWidget(Paragraph(line.detail, "small"))
        shown.addLayout(words)
    if len(lines) > MOST_LINES:
        shown.addWidget(Paragraph(f"And {len(lines) - MOST_LINES:,} more.", "small"))
    return frame(shown)
