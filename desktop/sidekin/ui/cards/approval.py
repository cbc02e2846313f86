"""The card that asks before an action, showing all that it would do, or asks which is meant."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetrics, QSyntaxHighlighter, QTextOption
from PySide6.QtWidgets import QSizePolicy, QWidget

from sidekin.core.actions import Style
from sidekin.core.cards import Answer, Approval, Proposal
from sidekin.core.wording import counted, shorten
from sidekin.ui.cards.base import CardView
from sidekin.ui.chat.rows import Fold
from sidekin.ui.chat.text import LongText
from sidekin.ui.labels import Glyph, Paragraph
from sidekin.ui.theme import colours, fixed_font
from sidekin.ui.widgets import STRETCH, Action, Button, Part, column, frame, label, row

MOST_SHOWN_APART = 3
LINES_SHOWN = 10
# So that the second half of a double click cannot allow a card that has only just appeared.
ARMING_MILLISECONDS = 700
_OUTCOMES = {
    "allowed": "Allowed",
    "in chat": "Allowed in this chat",
    "always": "Always allowed",
    "declined": "Not allowed",
    "unanswered": "Not answered, so not done",
}


class ApprovalCard(CardView[Approval]):
    def _draw(self) -> QWidget:
        self.setFocusProxy(None)  # type: ignore[arg-type]  # The stub forgets None.
        return self._ask_which() if self.card.options else self._ask_whether()

    def _ask_whether(self) -> QWidget:
        proposals = _gathered(self.card.proposals)
        title = proposals[0].title if len(proposals) == 1 else f"{len(proposals):,} actions"
        if self.card.state != "waiting":
            if len(proposals) == 1 and proposals[0].style == "command":
                title = shorten(proposals[0].detail, 200)
            return Fold(f"{_OUTCOMES[self.card.state]}: {title}", _as_text(proposals))

        parts = [self._heading("shield-check", "asks to")]
        if len(proposals) <= MOST_SHOWN_APART:
            for proposal in proposals:
                parts.append(Paragraph(proposal.title, "strong"))
                parts += [Detail(proposal.detail, proposal.style)] if proposal.detail else []
        else:
            parts += [label(f"Take {title}", "strong"), Detail(_as_text(proposals), "text")]
        reasons = dict.fromkeys(each.reason for each in self.card.proposals if each.reason)
        parts += [Paragraph(reason, "caution") for reason in reasons]
        refuse = Button("Don’t allow", partial(self._answer, "declined"))
        allow = Button("Allow", partial(self._answer, "allowed"), "primary")
        parts += [2, row(allow, refuse, STRETCH)]
        if self.card.grant:
            in_chat = Button("Allow in this chat", partial(self._answer, "in chat"), "link")
            always = Button("Always allow", partial(self._answer, "always"), "link")
            offer = Paragraph(f"To stop being asked ({self.card.grant}):", "small")
            parts += [2, column(offer, row(in_chat, always, STRETCH), spacing=2)]
        return self._waiting_card(f"Approval needed: {title}", parts, refuse)

    def _ask_which(self) -> QWidget:
        card = self.card
        question = card.proposals[0].title
        if card.state != "waiting":
            unpicked = "Not answered" if card.state == "unanswered" else "You chose none of these"
            outcome = f"You chose: {card.picked}" if card.picked else unpicked
            return Fold(outcome, "\n    ".join([question, *card.options]))
        options = (_Option(each, partial(self._answer, "allowed", each)) for each in card.options)
        refuse = Button("None of these", partial(self._answer, "declined"), "quiet")
        parts = [self._heading("chat-circle", "asks"), Paragraph(question, "strong"), *options]
        return self._waiting_card(f"Question: {question}", [*parts, row(refuse, STRETCH)], refuse)

    def _heading(self, icon_name: str, verb: str) -> Part:
        task = self._session.tasks.get(self.card.task_id)
        asker = f"The task “{task.title}”" if task else self._session.agent_name
        return row(Glyph(icon_name), Paragraph(f"{asker} {verb}", "muted"))

    def _waiting_card(self, name: str, parts: list[Part], refuse: Button) -> QWidget:
        card = frame(column(*parts, margins=(14, 12)), "chosen-card")
        for button in card.findChildren(Button):
            if button is not refuse:
                button.setEnabled(False)
                QTimer.singleShot(ARMING_MILLISECONDS, button, partial(button.setEnabled, True))
        refuse.setToolTip("Ctrl+J in the chat comes here")
        self.setFocusProxy(refuse)
        card.setAccessibleName(name)
        return card

    def _answer(self, answer: Answer, picked: str = "") -> None:
        approval_id = self.card.id
        self._command(lambda assistant: assistant.approvals.answer(approval_id, answer, picked))


class _Option(Button):
    """Its words wrap, since a time with its exact date can be wider than the popup."""

    def __init__(self, text: str, action: Action) -> None:
        super().__init__("", action)
        self.setAccessibleName(text)
        words = Paragraph(text)
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(row(words, margins=(12, 8)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)


class Detail(QWidget):
    """Grows to a few lines and then scrolls, saying so, since all of it is being approved."""

    def __init__(self, text: str, style: Style) -> None:
        super().__init__()
        self._colours: _DiffColours | None = None
        extent = ""
        if style == "diff":  # Line numbers mean nothing to most people.
            lines = text.split("\n")[1:] if text.startswith("@@") else text.split("\n")
            shown = (
                "⋯" if line.startswith("@@") else f"{line[:1]} {line[1:]}"
                for line in lines
                if line[:1] != "\\"
            )
            text, signs = "\n".join(shown), [line[:1] for line in lines]
            extent = f" It removes {counted(signs.count('-'), 'line')}"
            extent += f" and adds {signs.count('+'):,}."
        self._box = box = LongText("Details")
        box.setObjectName("detail")
        box.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        if style in ("diff", "command"):
            box.setFont(fixed_font())
        box.show_text(text)
        if style == "diff":
            self._colours = _DiffColours(box.document())
        self._more = label(f"There is more. Scroll to see all of it.{extent}", "caution")
        self.setLayout(column(box, self._more, spacing=4))
        box.document().documentLayout().documentSizeChanged.connect(self._fit)
        box.verticalScrollBar().rangeChanged.connect(self._fit)  # As a long line wraps.
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._colours:
            self._colours.rehighlight()
        super().changeEvent(event)

    def _fit(self) -> None:
        lines = max(round(self._box.document().size().height()), 1)
        spacing = QFontMetrics(self._box.font()).lineSpacing() + 1
        self._box.setFixedHeight(min(lines, LINES_SHOWN) * spacing + 18)
        self._more.setHidden(lines <= LINES_SHOWN and not self._box.verticalScrollBar().maximum())


class _DiffColours(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        tokens = colours()
        if colour := {"+": tokens.accent_text, "-": tokens.danger}.get(text[:1]):
            self.setFormat(0, self.currentBlock().length(), QColor(colour))


def _gathered(proposals: tuple[Proposal, ...]) -> tuple[Proposal, ...]:
    """One action on several things, such as saving to-dos, reads best as one list."""
    title = proposals[0].title
    is_one_list = len(proposals) > 1 and all(
        each.title == title and each.style == "text" and len(each.detail.splitlines()) == 1
        for each in proposals
    )
    if not is_one_list:
        return proposals
    listed = "\n".join(f"• {each.detail}" for each in proposals)
    return (Proposal(f"{title} ({len(proposals):,} in all)", listed, "list"),)


def _as_text(proposals: tuple[Proposal, ...]) -> str:
    return "\n".join(
        line
        for proposal in proposals
        for line in (proposal.title, *(f"    {each}" for each in proposal.detail.splitlines()))
    )
