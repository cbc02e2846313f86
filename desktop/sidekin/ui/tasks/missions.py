"""Missions: work that spans many tasks, each with an index in the workspace."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from sidekin.agent.chat import AsTask
from sidekin.agent.drafts import Draft
from sidekin.core.messages import new_conversation_id
from sidekin.home.missions import INDEX_FILE, Mission
from sidekin.ui.banner import Banner
from sidekin.ui.labels import Paragraph, badge
from sidekin.ui.opening import open_path
from sidekin.ui.session import Session
from sidekin.ui.widgets import STRETCH, Button, ElidedLabel, Part, clear, column, frame, label, row

_NEXT_STEP = (
    "Take the next step of the mission “{title}”. First read missions/{name}/{index}. "
    "Afterwards record what you found with save_mission, under the name {name}."
)


class MissionList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._goal = QLineEdit(placeholderText="Name a goal, such as “Find a flat by June”")
        self._goal.setAccessibleName("New mission")
        self._goal.returnPressed.connect(self._add)
        self._banner = Banner()
        self._rows = column()
        form = row(self._goal, Button("Add", self._add, "primary"))
        self.setLayout(column(form, self._banner, self._rows, spacing=16))
        session.changed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        if self.isVisible():
            self._session.bridge.call(
                self, lambda a: a.agenda.missions(), self._draw, self._banner.fail
            )

    def _add(self) -> None:
        def added(_: None) -> None:
            self._goal.clear()
            self._load()

        goal = self._goal.text()
        self._banner.hide()
        self._session.bridge.call(
            self,
            lambda assistant: assistant.agenda.add_mission(goal),
            added,
            self._banner.fail,
        )

    def _draw(self, missions: list[Mission]) -> None:
        clear(self._rows)
        for mission in missions:
            self._rows.addWidget(self._card(mission))
        if not missions:
            empty = (
                "A mission is a goal that takes many sittings. Each task picks up from the "
                "findings and next steps that the last one left."
            )
            self._rows.addWidget(label(empty, "muted"))

    def _card(self, mission: Mission) -> QWidget:
        phase = [badge(mission.phase[:24].capitalize(), "plain-badge")] if mission.phase else []
        parts: list[Part] = [row(ElidedLabel(mission.title or mission.name, "strong"), *phase)]
        lines = [
            (mission.problem, "error"),
            (mission.goal if mission.goal != mission.title else "", ""),
            (mission.summary and f"Last time: {mission.summary}", "muted"),
            (f"Next: {mission.next_steps[0]}" if mission.next_steps else "", "muted"),
        ]
        parts += [Paragraph(text[:400], kind) for text, kind in lines if text]
        work = Button("Work on it", partial(self._work_on, mission), "link")
        notes = Button("Open its notes", partial(open_path, mission.path), "link")
        return frame(column(*parts, row(work, notes, STRETCH), spacing=6, margins=(14, 10)), "card")

    def _work_on(self, mission: Mission) -> None:
        text = _NEXT_STEP.format(title=mission.title, name=mission.name, index=INDEX_FILE)
        draft = Draft(new_conversation_id(), text)
        task = AsTask("complex", "", ("files", "web", "notes"))
        self._session.bridge.call(
            self,
            lambda assistant: assistant.chat.send(draft, task=task),
            lambda _: self._session.wanted.emit(f"chat:{draft.conversation_id}"),
            self._banner.fail,
        )
