"""One entry or one job: how it stands, what came of it, and what can be done."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QGridLayout, QWidget

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, visible
from sidekin.schedule.describing import describe
from sidekin.schedule.entries import Entry
from sidekin.schedule.routines import CONSOLIDATION, PLANNERS, is_routine
from sidekin.ui.calendar.commands import Commands, Work, id_of
from sidekin.ui.calendar.looks import can_move, day_name, look_of, moment_name
from sidekin.ui.calendar.rows import LINE_HEIGHT, Row, RowList
from sidekin.ui.calendar.start import TIERS
from sidekin.ui.desktop.notification import plain
from sidekin.ui.labels import Glyph, Paragraph
from sidekin.ui.widgets import STRETCH, Action, Button, Part, column, frame, label, row, scrolling
from sidekin.upkeep.brief.briefs import WHAT_IT_DOES
from sidekin.upkeep.brief.layout import as_plain
from sidekin.upkeep.calendar import JobDetails, Overview, PastRun

LONGEST_SHOWN = 1500
_MOST_ROWS_IN_SIGHT = 24
_HELD = "It paused itself after failing several times in a row."
_PURPOSES = dict.fromkeys(PLANNERS, "Keeps your goals up to date.") | {
    CONSOLIDATION: "Picks lasting facts out of what you said, and keeps them in memory. It waits "
    "until you are away, and runs only if there is something new."
}
_VOID = "It was changed outside the form, so what you approved no longer holds. Edit it to approve."


@dataclass(frozen=True)
class _Facts:
    run: PastRun | None
    details: JobDetails | None
    unfolded: list[Entry]
    is_held: bool


class Details(QWidget):
    run_chosen = Signal(object)
    vanished = Signal()

    def __init__(self, commands: Commands, subject: Entry | str) -> None:
        """The subject is an entry, or the id of a job."""
        super().__init__()
        self.subject, self._commands = subject, commands
        self._shown: object = None
        self._area = scrolling(QWidget())
        self.setLayout(column(self._area))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def refresh(self, overview: Overview) -> None:
        subject, job_id = self.subject, id_of(self.subject)

        async def fetch(assistant: Assistant) -> _Facts:
            calendar, run, details, unfolded = assistant.calendar, None, None, []
            if isinstance(subject, Entry) and subject.count > 1:
                unfolded = await calendar.runs_on(job_id, subject.at.date())
            elif isinstance(subject, Entry):
                run = await calendar.result(subject)
            if not isinstance(subject, Entry) or subject.slot:
                with suppress(SidekinError):  # Runs outlast their job.
                    details = await calendar.details(job_id)
            return _Facts(run, details, unfolded, job_id in overview.held)

        self._commands.run(fetch, partial(self._draw, overview.now), owner=self)

    def _draw(self, now: datetime, facts: _Facts) -> None:
        if isinstance(self.subject, Entry) and not facts.unfolded:
            self.subject = facts.run.entry if facts.run else self.subject.id
        if facts.details:
            title = facts.details.job.title
        elif isinstance(self.subject, Entry):
            title = self.subject.title
        else:
            self.vanished.emit()
            return
        if (facts, now.date()) == self._shown:
            return
        self._shown = facts, now.date()
        parts: list[Part] = [_text(title, "heading")]
        if facts.run:
            parts += self._about_run(facts.run, facts.details, now)
        if facts.details:
            parts += self._about_job(facts.details, facts.is_held, now)
        if facts.unfolded:
            day = day_name(facts.unfolded[0].at.date(), now.date())
            rows = [_run_row(entry, f"{entry.at:%H:%M}") for entry in facts.unfolded]
            parts.append(self._list(f"{counted(len(rows), 'run')} on {day}", rows))
        elif facts.details and (runs := facts.details.runs):
            rows = [_run_row(run.entry, moment_name(run.entry.at, now)) for run in runs]
            parts.append(self._list("Past runs", rows))
        self._replace(frame(column(*parts, STRETCH, spacing=14, margins=(16, 8))))

    def _replace(self, content: QWidget) -> None:
        """The keyboard stays on the button of the same name, or else in the panel."""
        focused, scrolled = QApplication.focusWidget(), self._area.verticalScrollBar().value()
        name = focused.accessibleName() if focused and self._area.isAncestorOf(focused) else None
        if name is not None:
            self.setFocus()
        self._area.takeWidget().deleteLater()
        self._area.setWidget(content)
        self._area.verticalScrollBar().setValue(scrolled)
        for each in content.findChildren(QWidget):
            if name and each.accessibleName() == name:
                each.setFocus()

    def _about_run(self, run: PastRun, details: JobDetails | None, now: datetime) -> list[Part]:
        entry, look, commands = run.entry, look_of(run.entry), self._commands
        status = Paragraph(f"{moment_name(entry.at, now)}  ·  {look.words}", "finding")
        parts: list[Part] = [row(Glyph(look.icon, look.colour), status)]
        if run.result and entry.kind != "reminder":
            kind = {"failed": "failure", "waiting": "attention"}.get(entry.status, "card")
            job = details.job if details and entry.status == "done" else None
            if job and job.action == "brief":  # Whole, since it ends with what is missing from it.
                result = Paragraph(as_plain(run.result), "finding")
            else:
                result = _text(plain(run.result) if job and job.watch else run.result)
            parts.append(frame(column(result, margins=(12, 10)), kind))
        elif run.result and entry.status in ("missed", "failed"):
            parts.append(_text(run.result, "small"))
        actions: dict[str, Action] = {}
        is_ahead = entry.at.timestamp() > now.timestamp()
        if run.chat_id:
            words = "Answer it" if entry.status == "waiting" else "Open its chat"
            actions[words] = partial(commands.open_chat, run.chat_id)
        elif entry.status == "waiting":
            actions["Done"] = self._do(lambda a: a.reminders.finish(entry.id))
            actions["Snooze"] = self._do(lambda a: a.reminders.snooze(entry.id))
        elif entry.slot and entry.status == "upcoming":
            actions["Skip once"] = self._do(lambda a: a.calendar.skip(entry))
        elif details and entry.status == "skipped" and is_ahead:
            actions["Don’t skip"] = self._do(lambda a: a.calendar.skip(entry, skipped=False))
        if can_move(entry):
            actions["Move…"] = partial(commands.move, entry)
        if not entry.slot:
            actions["Edit"] = partial(commands.edit, entry)
            actions["Delete"] = partial(commands.delete, entry)
        return [*parts, _buttons(actions), *([frame(row(), "divider")] if details else [])]

    def _about_job(self, details: JobDetails, is_held: bool, now: datetime) -> list[Part]:
        job, commands, is_on = details.job, self._commands, details.job.enabled and not is_held
        coming = details.coming if is_on else None
        state = f"Next: {moment_name(coming.at, now) if coming else 'never'}" if is_on else "Paused"
        parts: list[Part] = [column(_text(describe(job.timing)), _text(state, "small"), spacing=2)]
        cautions = {_HELD: is_held, _VOID: details.is_permit_void}
        parts += [Paragraph(text, "caution") for text, applies in cautions.items() if applies]
        actions: dict[str, Action] = {"Run now": self._do(lambda a: a.calendar.run_now(job.id))}
        if is_held or not is_routine(job.id):
            switch = self._do(lambda a: a.calendar.set_enabled(job.id, not is_on))
            actions["Pause" if is_on else "Resume"] = switch
        if job.id == CONSOLIDATION:
            actions["Open Memory"] = partial(commands.go_to, "memory")
            actions["Open Settings"] = partial(commands.go_to, "settings:consolidation")
        elif is_routine(job.id):
            actions["Open Settings"] = commands.open_settings
        else:
            actions["Edit"] = partial(commands.edit, job.id)
            actions["Delete"] = partial(commands.delete, job.id)
            if coming and not (isinstance(self.subject, Entry) and self.subject.count == 1):
                actions["Skip the next run"] = partial(self._skip_and_show, coming)
        parts.append(_buttons(actions))
        terms = [f"Watches {job.watch}"] * bool(job.watch)
        terms += [WHAT_IT_DOES] * (job.action == "brief")
        if job.action != "injection" and not is_routine(job.id):
            terms.append(TIERS[job.permission_tier])
        terms += [f"Follows the skill {name}" for name in job.attached_skills]
        terms += [] if details.is_permit_void else details.permit.lines
        told = _PURPOSES.get(job.id, job.instruction)
        about = [_text(told, "finding"), *(_text(each, "small") for each in terms)]
        if told != job.title or terms:
            parts.append(column(label("What it does", "column-title"), *about, spacing=4))
        return parts

    def _list(self, name: str, rows: list[Row]) -> Part:
        runs = RowList(name)
        runs.show_rows(rows)
        runs.setFixedHeight(LINE_HEIGHT * min(len(rows), _MOST_ROWS_IN_SIGHT))
        runs.chosen.connect(self.run_chosen)
        return column(label(name, "column-title"), runs, spacing=4)

    def _skip_and_show(self, entry: Entry) -> None:
        self._commands.run(
            lambda a: a.calendar.skip(entry), lambda _: self.run_chosen.emit(entry), self
        )

    def _do(self, work: Work[Any]) -> Action:
        return partial(self._commands.run, work)


def _run_row(entry: Entry, title: str) -> Row:
    look = look_of(entry)
    return Row(entry, title, look, end=look.words, key=entry.slot)


def _text(text: str, kind: str = "finding") -> Paragraph:
    """Anybody's text, in full if it is not too long."""
    text = text.strip()
    lines = (text[:LONGEST_SHOWN] + "…" * (len(text) > LONGEST_SHOWN)).splitlines()
    return Paragraph("\n".join(map(visible, lines)), kind)


def _buttons(actions: dict[str, Action]) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(6)
    for number, (text, action) in enumerate(actions.items()):
        line, place = divmod(number, 2)
        is_alone = number == len(actions) - 1 and not place
        grid.addWidget(Button(text, action, "compact"), line, place, 1, 1 + is_alone)
    return grid
