"""The four goal sections of PROACTIVE.md. Each is saved when the keyboard leaves it."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import GOAL_SECTIONS
from sidekin.ui.banner import Banner
from sidekin.ui.bridge import Bridge
from sidekin.ui.editors.controls import Prose
from sidekin.ui.widgets import STRETCH, column, frame, label, scrolling
from sidekin.upkeep.calendar import Overview

_HINTS = (
    "What you are working towards",
    "What matters most this week",
    "What went well lately",
    "What comes next",
)
_PLANNED = "The planners keep these up to date, and leave your own lines alone."
_UNPLANNED = "With proactive help switched on in your profile, planners keep these up to date."


class Goals(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        pairs = zip(GOAL_SECTIONS, _HINTS, strict=True)
        self._goals = [_Goal(bridge, section, hint) for section, hint in pairs]
        self._about = label(kind="small")
        content = column(*self._goals, self._about, STRETCH, spacing=16, margins=(16, 8))
        self.setLayout(column(scrolling(frame(content))))

    def refresh(self, overview: Overview) -> None:
        self._about.setText(_PLANNED if overview.wants_help else _UNPLANNED)
        for goal in self._goals:
            goal.show_saved(overview.written.goals[goal.section])


class _Goal(QWidget):
    def __init__(self, bridge: Bridge, section: str, hint: str) -> None:
        super().__init__()
        self.section, self._bridge = section, bridge
        self._base = ""
        """The saved text that the one in the box was made from."""
        self._latest = ""
        self._is_saving = False
        self._box, self._problem = Prose(hint, 2), Banner()
        self._box.setAccessibleName(section)
        self._box.setObjectName("goal")
        self._box.installEventFilter(self)
        self.setLayout(column(label(section, "field"), self._box, self._problem, spacing=4))

    def show_saved(self, text: str) -> None:
        """What is being typed stays."""
        self._latest = text
        if self._box.text().strip() == self._base != text:
            self._take_theirs()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide):
            self._save()
        return False

    def _save(self) -> None:
        section, before, typed = self.section, self._base, self._box.text().strip()

        async def save(assistant: Assistant) -> str:
            await assistant.calendar.set_goal(section, before, typed)
            return (await assistant.calendar.overview()).written.goals[section]

        def saved(text: str) -> None:
            self._is_saving = False
            self._base = self._latest = text
            self._problem.hide()
            if self._box.text().strip() == typed != text:
                self._box.show_text(text)
            if not self._box.hasFocus():  # More may have been typed meanwhile.
                self._save()

        def refuse(error: SidekinError) -> None:
            self._is_saving = False
            self._problem.fail(error, {"Keep mine": self._keep_mine, "Discard": self._take_theirs})

        if typed != before and not self._is_saving:
            self._is_saving = True
            self._bridge.call(self, save, saved, refuse)

    def _keep_mine(self) -> None:
        self._base = self._latest
        self._problem.hide()
        self._save()

    def _take_theirs(self) -> None:
        self._base = self._latest
        self._box.show_text(self._latest)
        self._problem.hide()
