"""The wizard's frame. It gathers answers, and writes them all at the last click."""

import asyncio
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QStackedWidget, QWidget

from sidekin.assistant import Assistant
from sidekin.home.soul import Soul
from sidekin.home.user import UserProfile
from sidekin.models.local.catalogue import included_models_folder
from sidekin.ui.desktop.autostart import set_start_at_login, starts_at_login
from sidekin.ui.desktop.hotkey import Hotkey
from sidekin.ui.importing.panel import WHAT_IMPORTS, ImportPanel
from sidekin.ui.importing.waiting import WaitingModels
from sidekin.ui.memory.download import DOWNLOAD_SIZE, ModelDownload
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

# Each step's title and subtitle, by its name.
_STEPS = {
    "Import": ("Bring your assistant along", WHAT_IMPORTS),
    "About you": (
        "Welcome to Sidekin",
        "Only your name is needed. The rest makes its answers fit you better.",
    ),
    "Character": ("Meet your assistant", "Give it a name and a way of speaking."),
    "Initiative": ("How proactive should it be?", "You can change this at any time."),
    "Approvals": ("What needs your approval?", "Some things always do. You can add more."),
    "Model": ("Choose a model", "The model does the thinking. You can add others later."),
    "Done": ("You are all set", "Finish saves your answers."),
}
# Most people have nothing to import, so they start at the second step.
_IMPORT, _ABOUT, _CHARACTER, _INITIATIVE, _APPROVALS, _MODEL, _DONE = range(len(_STEPS))


class Wizard(QDialog):
    def __init__(self, session: Session, before: Answers, preset: Answers) -> None:
        super().__init__()
        self.setWindowTitle("Set up Sidekin")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(880, 660)
        self._session, self._before = session, before
        self._choice: ModelChoice | None = None
        self._operation = Operation(session.bridge)
        self._import = ImportPanel(session, is_a_step=True)
        self._picker = ModelPicker(session, self._operation)
        self._keep = QCheckBox()
        self._keep.toggled.connect(self._picker.setHidden)
        self._keep.toggled.connect(self._operation.cancel)
        self._summary = column(spacing=12, margins=(16, 16))
        self._login = QCheckBox("Start Sidekin when I log in")
        self._login.setChecked(starts_at_login())
        self._login.setAccessibleName(self._login.text())
        self._holders = [column() for _ in _STEPS]
        self._shown: dict[int, QWidget] = {}
        self._build()
        self._place(_IMPORT, self._import)
        self._ask(preset)
        models = column(self._keep, WaitingModels(session), self._picker, spacing=16)
        self._place(_MODEL, frame(models))
        self._place(_DONE, frame(column(frame(self._summary, "card"), self._login, spacing=16)))
        self._kept_model: str | None = None
        self._offer_to_keep()
        session.changed.connect(self._offer_to_keep)
        for operation in (self._operation, self._import.operation):
            self.finished.connect(operation.cancel)
            operation.busy_changed.connect(self._next.setDisabled)
        for signal in (self._picker.changed, self._keep.toggled, self._import.changed):
            signal.connect(self._label_next)
        self._import.changed.connect(self._next.setFocus)
        self._import.imported.connect(self._take_up_import)
        self._show(_ABOUT)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:  # One stray key must not discard every answer.
            super().keyPressEvent(event)

    def _build(self) -> None:
        self._pages = QStackedWidget()
        for (title, subtitle), holder in zip(_STEPS.values(), self._holders, strict=True):
            heading = (label(title, "title"), label(subtitle, "muted"))
            content = column(*heading, 12, holder, STRETCH, spacing=4, margins=(32, 24))
            self._pages.addWidget(scrolling(frame(content)))
        self._marks = [label(name, "step", wrap=False) for name in _STEPS]
        brand = row(8, logo(28), label("Sidekin", "heading"), STRETCH)
        rail = frame(
            column(brand, 20, *self._marks, STRETCH, spacing=4, margins=(16, 24)), name="sidebar"
        )
        rail.setFixedWidth(184)
        self._marks[_IMPORT].hide()
        self._to_import = Button("Import from another assistant…", lambda: self._show(_IMPORT))
        self._back = Button("Back", lambda: self._show(self._pages.currentIndex() - 1))
        self._next = Button("Next", self._advance, "primary")
        self._next.setMinimumWidth(104)
        leave = Button("Not now", self.reject, "quiet")
        buttons = row(leave, STRETCH, self._to_import, self._back, self._next)
        footer = frame(
            column(self._operation, buttons, spacing=12, margins=(24, 12)), name="footer"
        )
        self.setLayout(row(rail, column(self._pages, footer, spacing=0), spacing=0))
        self._next.setDefault(True)

    def _place(self, step: int, page: QWidget) -> None:
        clear(self._holders[step])
        self._holders[step].addWidget(page)
        self._shown[step] = page

    def _ask(self, preset: Answers) -> None:
        """Make the pages of questions, filled in with these answers."""
        self._preset = preset
        self._about = AboutPage(self._session.bridge, preset)
        self._questions = (
            self._about,
            CharacterPage(preset),
            InitiativePage(preset),
            ApprovalsPage(preset),
        )
        for step, page in enumerate(self._questions, _ABOUT):
            self._place(step, page)
        self._unanswered = self._answers()

    def _take_up_import(self) -> None:
        """The questions start from what was imported, but keep what was typed before it."""

        def ask_again(current: Answers) -> None:
            preset, typed, blank = current.with_presets(), self._answers(), self._unanswered
            user = replace(preset.user, **_changes(blank.user, typed.user))
            soul = replace(preset.soul, **_changes(blank.soul, typed.soul))
            self._before = current
            self._ask(Answers(user, soul))

        self._session.bridge.call(
            self, lambda a: a.onboarding.current(), ask_again, self._operation.fail
        )

    def _offer_to_keep(self) -> None:
        """A model may come with an import, or be set up from one."""
        if (name := self._session.settings.default_profile) != self._kept_model:
            self._kept_model = name
            self._keep.setText(caption(f"Keep using {name} (untick to choose another)"))
            self._keep.setChecked(bool(self._session.settings.profiles))
            self._keep.setVisible(bool(self._session.settings.profiles))

    def _show(self, index: int) -> None:
        self._operation.cancel()
        self._pages.setCurrentIndex(index)
        for number, mark in enumerate(self._marks):
            set_kind(mark, "current-step" if number == index else "step")
        if index == _IMPORT:
            self._marks[_IMPORT].show()
        self._to_import.setVisible(index == _ABOUT)
        self._back.setVisible(index > _ABOUT)
        self._label_next()
        page = self._shown[index]
        (page if page.focusProxy() else self._next).setFocus()

    def _label_next(self) -> None:
        index = self._pages.currentIndex()
        choosing = index == _MODEL and not self._keep.isChecked()
        usual = "Finish" if index == _DONE else "Next"
        if index == _IMPORT and self._import.previewed:
            usual = "Import"
        self._next.show_text((choosing and self._picker.download_label) or usual)

    def _advance(self) -> None:
        index = self._pages.currentIndex()
        if index == _IMPORT and self._import.previewed:
            self._import.confirm()
        elif index == _MODEL:
            if self._keep.isChecked():
                self._review(None)
            else:
                self._picker.resolve(self._review)
        elif index == _DONE:
            self._finish()
        elif index != _ABOUT or self._about.validate():
            self._show(index + 1)

    def _finish(self) -> None:
        before, after, at_login = self._before, self._answers(), self._login.isChecked()

        async def save(assistant: Assistant, choice: ModelChoice | None) -> None:
            # First, so that if it fails, nothing is saved yet and the box can be unticked.
            if at_login != starts_at_login():
                await asyncio.to_thread(set_start_at_login, at_login)
            await assistant.onboarding.finish(before, after, choice)

        def saved() -> None:
            if _fetches_search_model(self._session):
                ModelDownload.of(self._session).start()
            self.accept()

        self._operation.save_model(self._choice, save, saved)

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
        if _fetches_search_model(self._session):
            facts["Memory"] = f"A small search model ({DOWNLOAD_SIZE}) is downloaded once."
        clear(self._summary)
        for name, value in facts.items():
            self._summary.addWidget(frame(column(label(name, "small"), label(value), spacing=2)))
        self._show(_DONE)


def _fetches_search_model(session: Session) -> bool:
    """The offline edition downloads nothing unasked."""
    return session.settings.memory.search_by_meaning and not included_models_folder().is_dir()


def _changes(before: UserProfile | Soul, after: UserProfile | Soul) -> dict[str, str]:
    return {name: value for name, value in vars(after).items() if value != getattr(before, name)}
