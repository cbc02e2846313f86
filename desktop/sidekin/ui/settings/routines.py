"""The controls of each of Sidekin's own routines. They report changes, and save nothing."""

from datetime import time
from typing import get_args

from PySide6.QtCore import QSignalBlocker, Qt, QTime, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QTimeEdit

from sidekin.arithmetic.moments import WEEKDAYS
from sidekin.core.wording import counted
from sidekin.home.settings import Heartbeat, Profile, RemoteProfile, Routine, Settings
from sidekin.ui.forms import Dropdown, Field
from sidekin.ui.widgets import column, frame, label, row

_BOX_HEIGHT, _NARROWEST_BOX = 36, 64
_WIDTHS = {"day": 7, "at": 4, "profile": 10}


class TimeBox(QTimeEdit):
    chosen = Signal(object)

    def __init__(self, at: time = time()) -> None:
        super().__init__(QTime(at.hour, at.minute))
        self.setDisplayFormat("HH:mm")
        self.setKeyboardTracking(False)
        self.setWrapping(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.timeChanged.connect(lambda: self.chosen.emit(self.value))

    @property
    def value(self) -> time:
        return time(self.time().hour(), self.time().minute())

    def show_value(self, at: time) -> None:
        if not self.hasFocus():
            with QSignalBlocker(self):
                self.setTime(QTime(at.hour, at.minute))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ValueBox(Dropdown):
    """A list whose lines stand for values."""

    chosen = Signal(object)

    def __init__(self, words: dict[int, str] | None = None) -> None:
        super().__init__()
        for value, text in (words or {}).items():
            self.addItem(text, value)
        self.activated.connect(lambda: self.chosen.emit(self.currentData()))

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(max(self.findData(value), 0))


class ModelBox(ValueBox):
    def show_models(self, settings: Settings, name: str, otherwise: str) -> None:
        """`otherwise` is the line for having none of its own."""
        lines = [(otherwise, ""), *((each.name, each.name) for each in settings.profiles)]
        if lines != [(self.itemText(i), self.itemData(i)) for i in range(self.count())]:
            self.clear()
            for line in lines:
                self.addItem(*line)
        self.show_value(name)


def interval_box() -> ValueBox:
    allowed = get_args(Heartbeat.model_fields["every_minutes"].annotation)
    return ValueBox(
        {n: counted(n, "minute") if n < 60 else counted(n // 60, "hour") for n in allowed}
    )


class WeekdayBox(ValueBox):
    def __init__(self) -> None:
        super().__init__(dict(enumerate(WEEKDAYS)))

    def show_value(self, value: object) -> None:
        super().show_value(value % 7 if isinstance(value, int) else value)  # As it is scheduled.


def date_box() -> ValueBox:
    return ValueBox({day: f"Day {day}" for day in range(1, 31)} | {31: "The last day"})


class RoutineCard(QFrame):
    changed = Signal(str, object)
    """The name of a setting, and its new value."""

    def __init__(self, title: str, **controls: tuple[str, TimeBox | ValueBox]) -> None:
        """`controls` has a label and a box under the name of each setting."""
        super().__init__()
        self.setProperty("kind", "card")
        self._switch = QCheckBox(title)
        self._switch.setAccessibleName(title)
        self._switch.clicked.connect(lambda on: self.changed.emit("enabled", on))
        self._model = ModelBox()
        self._boxes = {name: box for name, (_, box) in controls.items()}
        fields = row(spacing=12)
        for name, (words, box) in {**controls, "profile": ("Model", self._model)}.items():
            fields.addWidget(Field(words, box), _WIDTHS[name] if len(controls) > 1 else 1)
            box.setFixedHeight(_BOX_HEIGHT)
            box.setMinimumWidth(_NARROWEST_BOX)
            box.setAccessibleName(f"{title}: {words}")
            box.chosen.connect(lambda value, name=name: self.changed.emit(name, value))
        self._online = label(kind="caution")
        self._details = frame(column(fields, self._online))
        self.setLayout(column(self._switch, self._details, spacing=10, margins=(14, 12)))

    def show_routine(self, routine: Routine, settings: Settings, shared: Profile | None) -> None:
        """`shared` is the model of all background work."""
        self._switch.setChecked(routine.enabled)
        self._details.setVisible(routine.enabled)
        for name, box in self._boxes.items():
            box.show_value(getattr(routine, name))
        self._model.show_models(settings, routine.profile, "Background model")
        own = settings.profile(routine.profile)
        self._online.setText(what_leaves(own) if own != shared else "")
        self._online.setVisible(bool(self._online.text()))


def what_leaves(profile: Profile | None) -> str:
    """Empty if nothing does."""
    if not isinstance(profile, RemoteProfile) or profile.on_this_machine:
        return ""
    place = "Ollama’s servers" if profile.is_relayed else profile.host
    return (
        f"{profile.name} is online. Without asking, each run sends {place} its instruction, your "
        "profile, the assistant’s instructions and whatever the run reads. A planner sends your "
        "goals, to-dos, reminders and job titles, and what you said in online chats. Consolidation "
        "sends what you said in online chats, and memories related to it."
    )
