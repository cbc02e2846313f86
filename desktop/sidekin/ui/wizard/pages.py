"""The wizard's short pages: the agent's character, its initiative, and what it must ask about."""

import re
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from sidekin.home.soul import DEFAULT_AGENT_NAME, Soul
from sidekin.ui.forms import Choices, Field, Option
from sidekin.ui.widgets import column, frame, label
from sidekin.upkeep.onboarding import Answers

_VOICES = (
    Option("Warm and plain-spoken", "Warm", "Friendly and to the point, like a good colleague."),
    Option("Casual and light-hearted", "Casual", "Relaxed, with a little humour."),
    Option("Formal and precise", "Formal", "Courteous and exact."),
    Option("Blunt, with no small talk", "Blunt", "Just the answer."),
)
_AS_WRITTEN = Option("", "As it is", "Keep the character that you wrote or imported.")
_INITIATIVE = (
    Option("low", "Only when I ask", "It speaks when it is spoken to."),
    Option("medium", "Now and then", "It may suggest something when that is clearly useful."),
    Option("high", "Look ahead for me", "It offers next steps and plans of its own accord."),
)
_APPROVALS = {
    "workspace files": "Creating or changing files in its own folder",
    "reminders": "Setting reminders and to-dos",
    "memories": "Remembering something about me",
    "web access": "Searching or reading the web",
}


class CharacterPage(QWidget):
    def __init__(self, answers: Answers) -> None:
        super().__init__()
        self._name = QLineEdit(answers.soul.name, placeholderText=DEFAULT_AGENT_NAME)
        self._voice = Choices(_VOICES if answers.soul.voice else (_AS_WRITTEN, *_VOICES))
        self._voice.choose(answers.soul.voice)
        name = Field("Its name", self._name)
        self.setLayout(column(name, 8, label("Its tone", "field"), self._voice, spacing=4))
        self.setFocusProxy(self._name)

    def apply(self, answers: Answers) -> Answers:
        voice = self._voice.value
        # USER.md's tone follows the choice, unless it was written by hand and nothing was chosen.
        tone = answers.user.tone
        if voice != answers.soul.voice or not tone:
            tone = next((each.title.lower() for each in _VOICES if each.value == voice), tone)
        soul = Soul(self._name.text().strip() or DEFAULT_AGENT_NAME, voice)
        return Answers(replace(answers.user, tone=tone), soul)


class InitiativePage(QWidget):
    def __init__(self, answers: Answers) -> None:
        super().__init__()
        self._level = Choices(_INITIATIVE)
        self._level.choose(answers.user.proactivity or "low")
        self.setLayout(column(self._level))

    def apply(self, answers: Answers) -> Answers:
        return replace(answers, user=replace(answers.user, proactivity=self._level.value))


class ApprovalsPage(QWidget):
    def __init__(self, answers: Answers) -> None:
        super().__init__()
        written = [each.strip() for each in re.split("[,;]", answers.user.approval_required_for)]
        self._boxes = {kind: QCheckBox(text) for kind, text in _APPROVALS.items()}
        for kind, box in self._boxes.items():
            box.setChecked(kind in map(str.casefold, written))
            box.setAccessibleName(_APPROVALS[kind])
        others = (each for each in written if each and each.casefold() not in _APPROVALS)
        self._other = QLineEdit(", ".join(others))
        self._initial = self._value()
        always = column(
            label("It always has to ask before", "strong"),
            label(
                "sending anything to other people, doing what cannot be undone, running commands, "
                "or touching files outside its own folder.",
                "muted",
            ),
            spacing=2,
            margins=(14, 12),
        )
        self.setLayout(
            column(
                *(frame(always, "info"), 4, label("Also ask me before", "field")),
                *self._boxes.values(),
                *(4, Field("Anything else", self._other)),
                spacing=12,
            )
        )

    def apply(self, answers: Answers) -> Answers:
        if self._value() == self._initial:
            return answers
        return replace(answers, user=replace(answers.user, approval_required_for=self._value()))

    def _value(self) -> str:
        kinds = [kind for kind, box in self._boxes.items() if box.isChecked()]
        return ", ".join(filter(None, [*kinds, self._other.text().strip()]))
