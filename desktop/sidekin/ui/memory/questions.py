"""What consolidation would not decide by itself, each with the words that it rests on."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QWidget

from sidekin.arithmetic.moments import write_day
from sidekin.core.wording import counted
from sidekin.memory.notebook import LONGEST_MEMORY
from sidekin.memory.proposals import Proposal
from sidekin.ui.banner import Banner
from sidekin.ui.labels import Paragraph
from sidekin.ui.memory.result import excerpt
from sidekin.ui.session import Session
from sidekin.ui.widgets import STRETCH, Button, clear, column, label, row
from sidekin.upkeep.remembering import Verdict

# The next takes the place of one that is answered.
MOST_SHOWN = 2
_ANSWERS: dict[str, dict[Verdict, str]] = {
    "conflict": {"yes": "Use the new", "no": "Keep the old", "both": "Both are true"},
    "profile": {"yes": "Change it", "no": "Leave it"},
    "note": {"yes": "Remember it", "no": "Don’t remember"},
}


class Questions(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._session = session
        self._shown: list[Proposal] = []
        self._heading, self._cards, self._banner = label(kind="heading"), column(), Banner()
        self.setLayout(column(self._heading, self._banner, self._cards))

    def show_questions(self, waiting: list[Proposal]) -> None:
        self._heading.setText(f"{counted(len(waiting), 'question')} for you")
        if waiting[:MOST_SHOWN] == self._shown:
            return
        self._shown = waiting[:MOST_SHOWN]
        if self.isAncestorOf(QApplication.focusWidget() or self.window()):
            self.setFocus()
        clear(self._cards)
        for proposal in self._shown:
            self._cards.addWidget(self._card(proposal))

    def _card(self, proposal: Proposal) -> QFrame:
        card = QFrame()
        card.setProperty("kind", "attention")
        card.setAccessibleName(proposal.question)
        buttons = [
            Button(words, partial(self._answer, proposal, verdict), "compact")
            for verdict, words in _ANSWERS[proposal.kind].items()
        ]
        day = write_day(datetime.fromisoformat(proposal.when))
        origin = f"A note of {day} says" if proposal.kind == "note" else f"On {day} you said"
        grounds = Paragraph(f"{origin}: “{excerpt(proposal.said, 600)}”", "small")
        title = Paragraph(_title(proposal), "strong")
        card.setLayout(
            column(title, _facts(proposal), grounds, row(*buttons, STRETCH), margins=(14, 12))
        )
        return card

    def _answer(self, proposal: Proposal, verdict: Verdict) -> None:
        self._banner.hide()
        self._session.bridge.call(
            self, lambda a: a.memory.answer(proposal.id, verdict), failed=self._banner.fail
        )


def _title(proposal: Proposal) -> str:
    if proposal.kind == "profile":
        return f"Change “{proposal.place}” in your profile?"
    return "Which is right?" if proposal.kind == "conflict" else "Remember this?"


def _facts(proposal: Proposal) -> QGridLayout:
    """In full, since they are what is agreed to."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(4)
    if not proposal.old_text:
        grid.addWidget(Paragraph(excerpt(proposal.text, LONGEST_MEMORY)))
        return grid
    for line, (name, text) in enumerate({"Old": proposal.old_text, "New": proposal.text}.items()):
        grid.addWidget(label(name, "muted", wrap=False), line, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(Paragraph(excerpt(text, LONGEST_MEMORY)), line, 1)
    return grid
