"""The form for USER.md. It asks what the wizard asks, in the same words."""

import asyncio
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QWidget

from sidekin.home.languages import language_choices
from sidekin.home.markdown import Markdown
from sidekin.home.places import zone_names
from sidekin.home.soul import Soul
from sidekin.home.user import MESSAGING_PLATFORMS, UserProfile, user_fields, with_user_value
from sidekin.ui.bridge import Bridge
from sidekin.ui.editors.controls import Control, Line, Pick, Prose
from sidekin.ui.editors.form import Form, grid, group
from sidekin.ui.widgets import clear, column, frame
from sidekin.ui.wizard.pages import ApprovalsPage, InitiativePage
from sidekin.upkeep.onboarding import Answers

MOST_OTHER_FIELDS = 40


class UserForm(Form):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._values: dict[str, str] = {}
        self._other_labels: list[str] = []
        self._other_fields = column()
        self._others = group("Your own lines", self._other_fields)
        self.follow(self, self._show)
        zone, ask = Pick(), self._ask
        you = (
            ask("Your name", "Full Name", Line()),
            ask("What to call you", "Preferred Name", Line("A first name, perhaps")),
            ask("Where you live", "Location", Line("Town, country")),
            ask("Time zone", "Timezone", zone),
            ask("Your work", "Job", Line()),
            ask("Email", "Email", Line()),
        )
        reach = Pick(MESSAGING_PLATFORMS)
        talk = (
            ask("Language", "Language", Pick(dict(language_choices()))),
            ask("Tone", "Preferred Tone", Pick(["warm", "casual", "formal", "blunt"])),
            ask("Length of answers", "Response Style", Pick(["Brief", "Balanced", "Detailed"])),
            ask("Best way to reach you", "Preferred Messaging Platform", reach),
        )
        initiative = _WizardQuestion(InitiativePage, "proactivity")
        approvals = _WizardQuestion(ApprovalsPage, "approval_required_for")
        self.lay_out(
            group(
                "Who you are",
                grid(you),
                ask("What you are working towards", "Life Goals", Prose()),
                ask("What you are like", "Personality", Prose()),
            ),
            group("How it talks to you", grid(talk)),
            group(
                "How it acts",
                ask("When it speaks up", "Prefer Proactive Assistance", initiative),
                ask("When it asks first", "Approval Required For", approvals),
            ),
            self._others,
        )
        zone.set_hint("As this computer")
        bridge.call(self, lambda _: asyncio.to_thread(zone_names), zone.offer)

    def _ask(self, title: str, key: str, control: Control) -> QWidget:
        return self.field(
            title,
            control,
            lambda _: self._values.get(key, ""),
            lambda document, text: with_user_value(document, key, text),
        )

    def _show(self, document: Markdown) -> None:
        fields = user_fields(document)
        self._values = {field.key: field.value for field in fields}
        labels = [field.key for field in fields if field.group == "Other"][:MOST_OTHER_FIELDS]
        self._others.setVisible(bool(labels))
        if labels != self._other_labels:
            self._other_labels = labels
            self.drop(self._others)
            clear(self._other_fields)
            lines = [self._ask(f"{each}:", each, Line()) for each in labels]
            self._other_fields.addWidget(frame(grid(lines)))


class _WizardQuestion(QWidget):
    """One of the wizard's pages, as a control for the field of the profile that it sets."""

    edited = Signal(str)

    def __init__(self, page: Callable[[Answers], InitiativePage | ApprovalsPage], field: str):
        super().__init__()
        self._make_page, self._field = page, field
        self._shown: str | None = None
        self._place = column()
        self.setLayout(self._place)

    def show_text(self, text: str) -> None:
        if text == self._shown:
            return
        self._shown, answers = text, Answers(UserProfile(**{self._field: text}), Soul())
        page = self._make_page(answers)

        def report() -> None:
            self._shown = getattr(page.apply(answers).user, self._field)
            self.edited.emit(self._shown)

        for button in page.findChildren(QAbstractButton):
            button.clicked.connect(report)
        for line in page.findChildren(QLineEdit):
            line.textEdited.connect(report)
        clear(self._place)
        self._place.addWidget(page)
