"""The form's folded part: conditions, how much it tells, and what it may use unasked."""

import re
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from sidekin.assistant import Assistant
from sidekin.connectors.mcp.naming import tool_name
from sidekin.home.proactive.job import Job
from sidekin.schedule.permits import Permit
from sidekin.ui.calendar.controls import FormField, Picker, tick
from sidekin.ui.calendar.start import JOB, REMINDER, TIERS, WATCH, Start
from sidekin.ui.editors.controls import Prose
from sidekin.ui.file_dialogs import (
    HOME,
    ask_for_folder,
)
from sidekin.ui.forms import Dropdown, NumberBox
from sidekin.ui.session import Session
from sidekin.ui.widgets import Button, column, frame, label, row

_IF_MISSED = ("Run once, as soon as it can", "Leave that run out")
_CONDITIONS = {
    "weekdays_only": "Only on weekdays",
    "market_hours_only": "Only in market hours (weekdays, 09:30 to 16:00)",
    "user_available": "Wait until I am at the computer",
}
_AS_A_BRIEF = "Make it a brief of my day, gathered from what is connected"
_PERMIT = "Saving approves these. For anything else, a run stops and waits for your answer."


class MoreFields(QWidget):
    changed = Signal()

    def __init__(self, session: Session, start: Start) -> None:
        super().__init__()
        self._bridge, self._job = session.bridge, (job := start.job)
        self._enabled = tick("Switched on", job.enabled)
        self._conditions = {
            name: tick(words, name in job.timing.conditions) for name, words in _CONDITIONS.items()
        }
        self._tier, self._if_missed = Dropdown(TIERS), Dropdown(_IF_MISSED)
        self._tier.setCurrentIndex(job.permission_tier)
        self._if_missed.setCurrentIndex(job.if_missed == "skip")
        self._priority = NumberBox(1, 100)
        self._priority.setValue(job.priority)
        is_fixed = start.kind == WATCH and job.action == "injection"
        self._is_fixed = tick("On a change, show my text as it is, with no model", is_fixed)
        self._is_brief = tick(_AS_A_BRIEF, job.action == "brief")
        self._skills = Picker(job.attached_skills, session.skills)
        self._folders = Prose("One on each line", 1)
        self._folders.show_text("\n".join(start.permit.folders))
        self._hosts = QLineEdit(", ".join(start.permit.hosts), placeholderText="example.com")
        self._tools = Picker(start.permit.tools)
        self._tools.offer((), "Looking…")
        self._tools.choices.aboutToShow.connect(self._list_tools)
        choose = Button("Choose…", self._ask_for_folder)
        self.permit_fields = {
            "folders": FormField("Folders to read", self._folders, choose),
            "hosts": FormField("Websites to open", self._hosts),
            "tools": FormField("Connected tools that only read", self._tools),
        }
        timing = row(
            FormField("If its time is missed", self._if_missed),
            FormField("Priority (1 goes first)", self._priority),
            spacing=12,
        )
        timing.setStretch(0, 1)
        heading = column(
            label("May use without asking", "heading"), label(_PERMIT, "small"), spacing=2
        )
        self._tier_field = FormField("When it is due", self._tier)
        self._for_tools = frame(
            column(
                FormField("Skills to follow", self._skills),
                4,
                heading,
                *self.permit_fields.values(),
                spacing=12,
            )
        )
        ticks = column(self._enabled, *self._conditions.values(), self._is_fixed, self._is_brief)
        self.timing = frame(column(ticks, timing, spacing=12))
        self.setLayout(column(self.timing, self._tier_field, self._for_tools, spacing=12))
        self._kind = start.kind
        self._is_watching_brief = job.action == "brief" and bool(job.watch)
        for box in (self._enabled, self._is_fixed, self._is_brief, *self._conditions.values()):
            box.toggled.connect(lambda _: self._note_change())
        for signal in (self._folders.edited, self._hosts.textChanged):
            signal.connect(lambda _: self.changed.emit())
        self._tools.changed.connect(self.changed)

    @property
    def uses_model(self) -> bool:
        return self._kind != REMINDER and not (self._kind == WATCH and self._is_fixed.isChecked())

    @property
    def is_brief(self) -> bool:
        return self.uses_model and self._is_brief.isChecked() and not self._is_brief.isHidden()

    @property
    def is_enabled(self) -> bool:
        return self._enabled.isChecked()

    @property
    def conditions(self) -> tuple[str, ...]:
        """In the order in which they were written."""
        names = dict.fromkeys([*self._job.timing.conditions, *self._conditions])
        return tuple(name for name in names if self._conditions[name].isChecked())

    @property
    def permit(self) -> Permit:
        if not self.uses_model or self.is_brief:
            return Permit()
        folders = filter(None, map(str.strip, self._folders.text().splitlines()))
        hosts = filter(None, re.split(r"[,\s]+", self._hosts.text()))
        return Permit(tuple(folders), tuple(hosts), self._tools.chosen)

    def show_kind(self, kind: str) -> None:
        self._kind = kind
        self._is_fixed.setVisible(kind == WATCH)
        # Only PROACTIVE.md can make a brief wait for a page to change.
        self._is_brief.setVisible(kind == JOB or (kind == WATCH and self._is_watching_brief))
        self._note_change()

    def applied_to(self, job: Job) -> Job:
        self._priority.interpretText()
        return replace(
            job,
            enabled=self.is_enabled,
            priority=self._priority.value(),
            permission_tier=self._tier.currentIndex(),
            action="brief" if self.is_brief else "task" if self.uses_model else "injection",
            attached_skills=self._skills.chosen,
            if_missed="skip" if self._if_missed.currentIndex() else "run_once",
        )

    def _note_change(self) -> None:
        self._tier_field.setVisible(self.uses_model)
        self._for_tools.setVisible(self.uses_model and not self.is_brief)
        self.changed.emit()

    def _ask_for_folder(self) -> None:
        def add(folder: Path) -> None:
            self._folders.show_text("\n".join(dict.fromkeys([*self.permit.folders, str(folder)])))
            self.changed.emit()

        ask_for_folder(self, "Choose a folder", HOME, add)

    def _list_tools(self) -> None:
        """Only when asked, since it starts the servers."""

        async def reading_tools(assistant: Assistant) -> list[str]:
            await assistant.mcp.connect_all()
            return [
                tool_name(server.name, tool.name)
                for server in await assistant.mcp.statuses()
                for tool in server.tools
                if tool.read_only and not tool.destructive
            ]

        self._bridge.call(self, reading_tools, self._tools.offer)
