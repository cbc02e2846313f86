"""The wizard's first page: who the user is."""

import asyncio
import re
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from sidekin.core.errors import SidekinError
from sidekin.home.languages import language_choices
from sidekin.home.places import clean_zone, zone_for_location, zone_names
from sidekin.home.user import MESSAGING_PLATFORMS
from sidekin.ui.bridge import Bridge
from sidekin.ui.forms import Dropdown, Field
from sidekin.upkeep.onboarding import Answers

_TYPING_PAUSE_MILLISECONDS = 250


class AboutPage(QWidget):
    def __init__(self, bridge: Bridge, answers: Answers) -> None:
        super().__init__()
        self._bridge = bridge
        self._initial = user = answers.user
        self._zone_chosen_by_hand = False
        languages = dict(language_choices())
        self._titles = {"language": languages, "messaging_platform": MESSAGING_PLATFORMS}
        self._lines = {
            "full_name": QLineEdit(user.full_name),
            "preferred_name": QLineEdit(
                user.preferred_name, placeholderText="A first name, perhaps"
            ),
            "location": QLineEdit(user.location, placeholderText="Town, country"),
            "job": QLineEdit(user.job),
            "email": QLineEdit(user.email),
        }
        self._lists = {
            "timezone": Dropdown(editable=True),
            "language": Dropdown(languages.values(), editable=True),
            "response_style": Dropdown(["Brief", "Balanced", "Detailed"], editable=True),
            "messaging_platform": Dropdown(MESSAGING_PLATFORMS.values(), editable=True),
        }
        self._texts = {"life_goals": QPlainTextEdit(), "personality": QPlainTextEdit()}
        for name, box in self._lists.items():
            box.setCurrentIndex(-1)
            value = getattr(user, name)
            box.setEditText(self._titles.get(name, {}).get(value, value))
        for name, text in self._texts.items():
            text.setPlainText(getattr(user, name))
            text.setTabChangesFocus(True)
            text.setFixedHeight(48)

        controls: dict[str, QWidget] = {**self._lines, **self._lists, **self._texts}
        labels = {
            "full_name": "Your name",
            "preferred_name": "What to call you",
            "location": "Where you live",
            "timezone": "Time zone",
            "language": "Language",
            "job": "Your work",
            "email": "Email",
            "messaging_platform": "Best way to reach you",
            "response_style": "Length of answers",
            "life_goals": "What you are working towards",
            "personality": "What you are like",
        }
        self._fields = {name: Field(text, controls[name]) for name, text in labels.items()}
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(8)
        grid.setContentsMargins(0, 0, 0, 0)
        for position, (name, field) in enumerate(self._fields.items()):
            if name in self._texts:
                grid.addWidget(field, grid.rowCount(), 0, 1, 2)
            else:
                grid.addWidget(field, *divmod(position, 2))
            grid.setColumnStretch(position % 2, 1)
        self.setFocusProxy(self._lines["full_name"])

        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._follow_location)
        self._lines["location"].textEdited.connect(lambda: self._pause.start())
        self._lines["location"].editingFinished.connect(self._location_finished)
        zone = self._lists["timezone"]
        zone.activated.connect(self._zone_chosen)
        if editor := zone.lineEdit():
            editor.textEdited.connect(self._zone_chosen)
        bridge.call(self, lambda _: asyncio.to_thread(zone_names), self._list_zones)

    def validate(self) -> bool:
        zone, email = self._lists["timezone"].currentText(), self._lines["email"].text().strip()
        if not (self._lines["full_name"].text() + self._lines["preferred_name"].text()).strip():
            self._fields["full_name"].refuse("Please give a name. Nothing else is needed.")
            return False
        if email not in ("", self._initial.email) and not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
            self._fields["email"].refuse("That does not look like an email address.")
            return False
        try:
            if zone.strip():
                clean_zone(zone)
        except SidekinError as error:
            self._fields["timezone"].refuse(str(error))
            return False
        return True

    def apply(self, answers: Answers) -> Answers:
        values = {name: line.text().strip() for name, line in self._lines.items()}
        values |= {name: box.currentText().strip() for name, box in self._lists.items()}
        for name, text in self._texts.items():
            if text.document().isModified():
                values[name] = text.toPlainText().strip()
        for name, titles in self._titles.items():
            by_title = {title: value for value, title in titles.items()}
            values[name] = by_title.get(values[name], values[name])
        return replace(answers, user=replace(answers.user, **values))

    def _list_zones(self, names: list[str]) -> None:
        zone = self._lists["timezone"]
        shown = zone.currentText()
        zone.addItems(names)
        zone.setCurrentIndex(zone.findText(shown))
        zone.setEditText(shown)

    def _zone_chosen(self) -> None:
        self._zone_chosen_by_hand = True

    def _location_finished(self) -> None:
        if self._pause.isActive():
            self._pause.stop()
            self._follow_location()

    def _follow_location(self) -> None:
        location, preset = self._lines["location"].text(), self._initial.timezone

        def follow(zone: str | None) -> None:
            if not self._zone_chosen_by_hand and location == self._lines["location"].text():
                self._lists["timezone"].setEditText(zone or preset)

        self._bridge.call(
            self, lambda _: asyncio.to_thread(zone_for_location, location, preset), follow
        )
