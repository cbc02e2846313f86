"""The wizard's frame. It only gathers answers, and writes them all at the last click."""

import asyncio
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QStackedWidget, QWidget

from sidekin.assistant import Assistant
from sidekin.ui.desktop.autostart import set_start_at_login, starts_at_login
from sidekin.ui.desktop.hotkey import Hotkey
from sidekin.ui.models.picker import ModelPicker
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.tray import Tray
from sidekin.ui.widgets import (
    STRETCH,
    Button,
    caption,
    clear,
    column,
    frame,
    label,
    logo,
    row,
    scrolling,
    set_kind,
)
from sidekin.ui.wizard.about import AboutPage
from sidekin.ui.wizard.pages import ApprovalsPage, CharacterPage, InitiativePage
from sidekin.upkeep.onboarding import Answers
from sidekin.upkeep.profiles import ModelChoice


@dataclass(frozen=True)
class _Step:
    name: str
    title: str
    subtitle: str
    page: QWidget


class Wizard(QDialog):
    def __init__(self, session: Session, before: Answers, preset: Answers) -> None:
        super().__init__()
        self.setWindowTitle("Set up Sidekin")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(880, 660)
        self._session, self._before, self._preset = session, before, preset
        self._choice: ModelChoice | None = None
        self._operation = Operation(session.bridge)
        self._about = AboutPage(session.bridge, preset)
        self._questions = (
            self._about,
            CharacterPage(preset),
            InitiativePage(preset),
            ApprovalsPage(preset),
        )
        self._picker = ModelPicker(session, self._operation)
        self._keep = QCheckBox(
            caption(f"Keep using {session.settings.default_profile} (untick to choose another)")
        )
        self._model_page = frame(column(self._keep, self._picker, spacing=16))
        self._keep.toggled.connect(self._picker.setHidden)
        self._keep.toggled.connect(self._operation.cancel)
        self._keep.setChecked(bool(session.settings.profiles))
        self._keep.setVisible(bool(session.settings.profiles))
        self._summary = column(spacing=12, margins=(16, 16))
        self._login = QCheckBox("Start Sidekin when I log in")
        self._login.setChecked(starts_at_login())
        self._login.setAccessibleName(self._login.text())
        about, character, initiative, approvals = self._questions
        self._steps = (
            _Step(
                "About you",
                "Welcome to Sidekin",
                "Only your name is needed. The rest makes its answers fit you better.",
                about,
            ),
            _Step(
                "Character",
                "Meet your assistant",
                "Give it a name and a way of speaking.",
                character,
            ),
            _Step(
                "Initiative",
                "How proactive should it be?",
                "You can change this at any time.",
                initiative,
            ),
            _Step(
                "Approvals",
                "What needs your approval?",
                "Some things always do. You can add more.",
                approvals,
            ),
            _Step(
                "Model",
                "Choose a model",
                "The model does the thinking. You can add others later.",
                self._model_page,
            ),
            _Step(
                "Done",
                "You are all set",
                "Finish saves your answers.",
                frame(column(frame(self._summary, "card"), self._login, spacing=16)),
            ),
        )
        self._build()
        self.finished.connect(self._operation.cancel)
        self._operation.busy_changed.connect(self._next.setDisabled)
        self._picker.changed.connect(self._label_next)
        self._keep.toggled.connect(self._label_next)
        self._show(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:  # One stray key must not discard every answer.
            super().keyPressEvent(event)

    def _build(self) -> None:
        self._pages = QStackedWidget()
        for step in self._steps:
            heading = (label(step.title, "title"), label(step.subtitle, "muted"))
            content = column(*heading, 12, step.page, STRETCH, spacing=4, margins=(32, 24))
            self._pages.addWidget(scrolling(frame(content)))
        self._marks = [label(step.name, "step", wrap=False) for step in self._steps]
        brand = row(8, logo(28), label("Sidekin", "heading"), STRETCH)
        rail = frame(
            column(brand, 20, *self._marks, STRETCH, spacing=4, margins=(16, 24)), name="sidebar"
        )
        rail.setFixedWidth(184)
        self._back = Button("Back", lambda: self._show(self._pages.currentIndex() - 1))
        self._next = Button("Next", self._advance, "primary")
        self._next.setMinimumWidth(104)
        buttons = row(Button("Not now", self.reject, "quiet"), STRETCH, self._back, self._next)
        footer = frame(
            column(self._operation, buttons, spacing=12, margins=(24, 12)), name="footer"
        )
        self.setLayout(row(rail, column(self._pages, footer, spacing=0), spacing=0))
        self._next.setDefault(True)

    def _show(self, index: int) -> None:
        self._operation.cancel()
        self._pages.setCurrentIndex(index)
        for number, mark in enumerate(self._marks):
            set_kind(mark, "current-step" if number == index else "step")
        self._back.setVisible(index > 0)
        self._label_next()
        page = self._steps[index].page
        (page if page.focusProxy() else self._next).setFocus()

    def _label_next(self) -> None:
        index = self._pages.currentIndex()
        choosing = self._steps[index].page is self._model_page and not self._keep.isChecked()
        usual = "Finish" if index == len(self._steps) - 1 else "Next"
        self._next.show_text((choosing and self._picker.download_label) or usual)

    def _advance(self) -> None:
        index = self._pages.currentIndex()
        page = self._steps[index].page
        if page is self._model_page:
            if self._keep.isChecked():
                self._review(None)
            else:
                self._picker.resolve(self._review)
        elif index == len(self._steps) - 1:
            self._finish()
        elif page is not self._about or self._about.validate():
            self._show(index + 1)

    def _finish(self) -> None:
        before, after, at_login = self._before, self._answers(), self._login.isChecked()

        async def save(assistant: Assistant, choice: ModelChoice | None) -> None:
            # First, so that if it fails, nothing is saved yet and the box can be unticked.
            if at_login != starts_at_login():
                await asyncio.to_thread(set_start_at_login, at_login)
            await assistant.onboarding.finish(before, after, choice)

        self._operation.save_model(self._choice, save, self.accept)

    def _answers(self) -> Answers:
        answers = self._preset
        for page in self._questions:
            answers = page.apply(answers)
        return answers

    def _review(self, choice: ModelChoice | None) -> None:
        self._choice = choice
        answers, settings = self._answers(), self._session.settings
        profile = choice.profile if choice else settings.profile_or_default()
        where = "on this computer" if profile and profile.on_this_machine else "online"
        keys = Hotkey.of(self._session).working_keys
        by_keys = f", or press {keys}" if keys else ""
        facts = {
            "You": f"{answers.user.name}, {answers.user.timezone}",
            "Your assistant": answers.soul.name,
            "Model": f"{profile.name}, {where}" if profile else "",
            "Where to find it": f"Click the Sidekin icon in the tray, near the clock{by_keys}."
            if Tray.is_available()
            else "In the window that opens next.",
        }
        clear(self._summary)
        for name, value in facts.items():
            self._summary.addWidget(frame(column(label(name, "small"), label(value), spacing=2)))
        self._show(len(self._steps) - 1)
