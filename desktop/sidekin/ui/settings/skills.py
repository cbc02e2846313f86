"""The Skills section of Settings."""

import asyncio
import textwrap
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent, QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QFrame, QWidget

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.core.events import Event, SettingsChanged
from sidekin.skills.library import SkillExistsError
from sidekin.skills.skill import Skill
from sidekin.ui.file_dialogs import (
    DOWNLOADS,
    ask_for_file,
    ask_for_folder,
)
from sidekin.ui.opening import open_path
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.widgets import (
    STRETCH,
    Action,
    Button,
    ElidedLabel,
    clear,
    column,
    frame,
    label,
    reveal,
    row,
    tooltip,
)

_LONGEST_DESCRIPTION_SHOWN = 170


class SkillsSection(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._bridge = session.bridge
        self._shown: object = None
        self._switches: dict[str, QCheckBox] = {}
        self._rows = column()
        self._operation = Operation(session.bridge)
        self._installers = (
            Button("Install from a folder", partial(self._choose, True), icon_name="folder-plus"),
            Button("Install from a zip", partial(self._choose, False), icon_name="archive"),
        )
        self._list = frame(self._rows)
        self.setLayout(column(self._list, self._operation, row(*self._installers, STRETCH)))
        session.bridge.happened.connect(self._handle)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:  # Back from editing a skill, perhaps.
            self._refresh()
        return super().event(event)

    def _handle(self, event: Event) -> None:
        if isinstance(event, SettingsChanged) and self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        async def survey(assistant: Assistant) -> list[Skill]:
            return await asyncio.to_thread(assistant.skills.survey)

        self._bridge.call(self, survey, self._show, self._operation.fail)

    def _show(self, skills: list[Skill]) -> None:
        # Rows outlive a switch, so that the keyboard's focus stays where it was.
        shown = [(skill.name, skill.description, skill.folder, skill.problem) for skill in skills]
        if shown != self._shown:
            self._shown, self._switches = shown, {}
            clear(self._rows)
            self._list.hide()  # In sight, the page would be laid out again for each new row.
            controls: list[QAbstractButton] = []
            for card in map(self._row, skills):
                self._rows.addWidget(card)
                controls += card.findChildren(QAbstractButton)
            self._list.show()
            # Qt would reach new widgets last on the page, so they are moved up to the buttons.
            for pair in pairwise([self._installers[0], *controls, *self._installers]):
                self.setTabOrder(*pair)
        for skill in skills:
            with QSignalBlocker(switch := self._switches[skill.name]):
                switch.setChecked(skill.enabled and not skill.problem)

    def _row(self, skill: Skill) -> QFrame:
        switch = self._switches[skill.name] = QCheckBox()
        switch.setAccessibleName(f"Use {skill.name}")
        switch.setToolTip("On or off")
        switch.setEnabled(not skill.problem)
        switch.toggled.connect(partial(self._switch, skill.name))
        about = textwrap.shorten(skill.description, _LONGEST_DESCRIPTION_SHOWN, placeholder="…")
        detail = label(skill.problem, "error") if skill.problem else label(about, "small")
        detail.setMinimumWidth(1)  # A long word must not widen the page.
        if about != skill.description:
            detail.setToolTip(tooltip(skill.description))
        show = partial(open_path, skill.folder)
        remove = partial(self._ask_to_remove, skill.name)
        actions: list[QWidget] = (
            [frame(column(STRETCH, label("Built in", "badge", wrap=False), STRETCH))]
            if skill.built_in
            else [Button(f"Remove {skill.name}", remove, "icon", "trash")]
        )
        actions.append(Button(f"Open the folder of {skill.name}", show, "icon", "folder-open"))
        words = column(ElidedLabel(f"/{skill.name}", "strong"), detail, spacing=2)
        return frame(row(switch, words, *actions, margins=(14, 10)), "card")

    def _switch(self, name: str, on: bool) -> None:
        def failed(error: SidekinError) -> None:
            self._tell(str(error), "failure")
            self._refresh()

        self._bridge.call(self, lambda a: a.skills.set_enabled(name, on), failed=failed)

    def _choose(self, folder: bool) -> None:
        title, kinds = "Install a skill", "Skills (*.zip *.skill *.md)"
        if folder:
            ask_for_folder(self, title, DOWNLOADS, self._install)
        else:
            ask_for_file(self, title, DOWNLOADS, kinds, self._install)

    def _install(self, source: Path, replace: bool = False) -> None:
        def done(names: list[str]) -> None:
            self._tell(f"Installed {', '.join(f'/{name}' for name in names)}.", "success")

        def failed(error: SidekinError) -> None:
            if isinstance(error, SkillExistsError):
                again = partial(self._install, source, True)
                self._ask(f"{error} What you replace is kept as a backup.", "Replace", again)
            else:
                self._tell(f"Nothing was installed. {error}", "failure")

        self._operation.run(
            "Installing…", lambda a: a.skills.install(source, replace=replace), done, failed
        )

    def _ask_to_remove(self, name: str) -> None:
        def remove() -> None:
            self._operation.run("Removing…", lambda a: a.skills.remove(name), lambda _: None)

        self._ask(f"Remove /{name}? A copy is kept in the backups folder.", "Remove", remove)

    def _ask(self, question: str, answer: str, action: Action) -> None:
        self._operation.tell(question, actions={answer: action, "Keep": self._operation.hide})
        reveal(self._operation)

    def _tell(self, text: str, kind: str) -> None:
        self._operation.tell(text, kind)
        reveal(self._operation)
