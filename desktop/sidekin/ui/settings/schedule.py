"""Background work: its model, quiet hours, Sidekin's own routines and the daily caps."""

from datetime import time
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox

from sidekin.core.events import Event, ScheduleChanged
from sidekin.home.settings import ScheduleOptions, Settings
from sidekin.home.user import USER_FILE
from sidekin.schedule.routines import HEARTBEAT, HEARTBEAT_FILE, profile_for
from sidekin.ui.banner import Banner
from sidekin.ui.forms import Field, NumberBox
from sidekin.ui.session import Session
from sidekin.ui.settings.form import SettingsForm
from sidekin.ui.settings.routines import (
    ModelBox,
    RoutineCard,
    TimeBox,
    WeekdayBox,
    date_box,
    interval_box,
    what_leaves,
)
from sidekin.ui.tabs import section
from sidekin.ui.widgets import STRETCH, Button, column, frame, label, reveal, row
from sidekin.upkeep.calendar import Overview

HIGHEST_CAP = 1_000_000_000
_NO_HELP_WANTED = (
    f"The planners will not run, because {USER_FILE} does not ask for proactive help. "
    "Set “Prefer Proactive Assistance” there to medium or high."
)


class ScheduleSettings(SettingsForm):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "schedule")
        self._model = ModelBox()
        self._model.chosen.connect(partial(self._set, "profile"))
        self._stays, self._leaves = label(kind="small"), label(kind="caution")
        usual = ScheduleOptions()
        self._quiet = QCheckBox("Keep quiet hours")
        self._quiet.setAccessibleName(self._quiet.text())
        self._from, self._until = TimeBox(usual.quiet_from), TimeBox(usual.quiet_until)
        self._hours = frame(row(Field("From", self._from), Field("Until", self._until), spacing=16))
        self._quiet.clicked.connect(self._switch_quiet_hours)
        for box in (self._from, self._until):
            box.chosen.connect(lambda: self._save_hours(self._from.value, self._until.value))
        self._cards = {
            "consolidation": RoutineCard("Memory consolidation", at=("Time", TimeBox())),
            "heartbeat": RoutineCard("Heartbeat", every_minutes=("Every", interval_box())),
            "day_planner": RoutineCard("Day planner", at=("Time", TimeBox())),
            "week_planner": RoutineCard(
                "Week planner", day=("Day", WeekdayBox()), at=("Time", TimeBox())
            ),
            "month_planner": RoutineCard(
                "Month planner", day=("Day", date_box()), at=("Time", TimeBox())
            ),
        }
        for name, card in self._cards.items():
            card.changed.connect(partial(self._set_in_routine, name))
        consolidation, heartbeat, *planners = self._cards.values()
        self._no_checks = label("It lists no checks now, so nothing runs.", "small")
        self._no_checks.hide()
        self._no_help = Banner()
        edit_checks = Button(f"Edit {HEARTBEAT_FILE}", partial(self._open, HEARTBEAT_FILE))
        checks = row(edit_checks, self._no_checks, STRETCH, spacing=12)
        checks.setStretchFactor(self._no_checks, 100)
        caps = {
            name: NumberBox(0, HIGHEST_CAP, " tokens", "No cap")
            for name in ("remote_tokens_a_day", "local_tokens_a_day")
        }
        cap_names = ("Online models", "Models on this computer")
        content = column(
            self._banner,
            section(
                "Background work",
                "Jobs, the heartbeat, the planners and consolidation. Reminders need no model.",
                column(Field("Model for background work", self._model), self._stays, self._leaves),
            ),
            section(
                "Quiet hours",
                "The heartbeat rests, and news from frequent or late runs waits. Reminders, and "
                "jobs at a time that you chose, still reach you.",
                *(self._quiet, self._hours),
            ),
            section(
                "Heartbeat",
                f"Repeats the quick checks in {HEARTBEAT_FILE}. An empty file costs nothing.",
                *(heartbeat, checks),
            ),
            section(
                "Planners",
                "They keep your goals on the calendar up to date, and suggest jobs. Each runs "
                "only if something has changed.",
                *(self._no_help, *planners),
            ),
            section(
                "Memory consolidation",
                "Picks lasting facts out of what you said that day. It waits until you are away, "
                "and runs only if there is something new.",
                consolidation,
            ),
            section(
                "Daily cap",
                "At the cap, background work pauses until tomorrow. Chat is not counted. Zero is "
                "no cap.",
                row(*map(Field, cap_names, caps.values()), spacing=16),
            ),
            spacing=28,
        )
        self.setLayout(content)
        self._bind({}, caps)
        session.bridge.happened.connect(self._handle)

    def show_caps(self) -> None:
        reveal(self._numbers["remote_tokens_a_day"])

    def show_consolidation(self) -> None:
        reveal(self._cards["consolidation"])

    def showEvent(self, event: QShowEvent) -> None:
        self._look_at_files()

    def _handle(self, event: Event) -> None:
        if isinstance(event, ScheduleChanged) and self.isVisible():
            self._look_at_files()

    def _look_at_files(self) -> None:
        self._session.bridge.call(self, lambda a: a.calendar.overview(), self._show_what_runs)

    def _show_what_runs(self, overview: Overview) -> None:
        is_on = self._session.settings.schedule.heartbeat.enabled
        self._no_checks.setVisible(is_on and all(job.id != HEARTBEAT for job in overview.routines))
        if overview.wants_help:
            self._no_help.hide()
        elif self._no_help.isHidden():
            actions = {f"Edit {USER_FILE}": partial(self._open, USER_FILE)}
            self._no_help.tell(_NO_HELP_WANTED, "attention", actions)

    def _refresh(self) -> None:
        super()._refresh()
        settings = self._session.settings
        options, used = settings.schedule, profile_for(settings)
        automatic = profile_for(_with_options(settings, profile=""))
        otherwise = f"Automatic (now {automatic.name})" if automatic else "Automatic"
        self._model.show_models(settings, options.profile, otherwise)
        is_local = bool(used and used.on_this_machine)
        self._stays.setText(f"{used.name} runs on this computer." if used else "")
        self._stays.setVisible(is_local)
        self._leaves.setText(what_leaves(used))
        self._leaves.setVisible(not is_local)
        is_quiet = options.quiet_from != options.quiet_until
        self._quiet.setChecked(is_quiet)
        self._hours.setVisible(is_quiet or self._from.hasFocus() or self._until.hasFocus())
        if is_quiet:  # Or the boxes keep the hours, for when they are switched on again.
            self._from.show_value(options.quiet_from)
            self._until.show_value(options.quiet_until)
        for name, card in self._cards.items():
            card.show_routine(getattr(options, name), settings, used)
        if self.isVisible():
            self._look_at_files()

    def _switch_quiet_hours(self, is_on: bool) -> None:
        start, end = self._from.value, self._until.value
        if is_on and start == end:
            start, end = ScheduleOptions().quiet_from, ScheduleOptions().quiet_until
        self._hours.setVisible(is_on)
        self._save_hours(start, end if is_on else start)

    def _save_hours(self, start: time, end: time) -> None:
        self._change(partial(_with_options, quiet_from=start, quiet_until=end))

    def _set_in_routine(self, routine: str, name: str, value: object) -> None:
        def change(settings: Settings) -> Settings:
            changed = getattr(settings.schedule, routine).model_copy(update={name: value})
            return _with_options(settings, **{routine: changed})

        self._change(change)

    def _open(self, file_name: str) -> None:
        self._session.wanted.emit(f"file:{file_name}")


def _with_options(settings: Settings, **changes: object) -> Settings:
    return settings.model_copy(update={"schedule": settings.schedule.model_copy(update=changes)})
