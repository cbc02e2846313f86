"""All that can be done from the page, and the strip that says how it went."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from sidekin.agent.chat import AsTask
from sidekin.agent.drafts import Draft
from sidekin.assistant import Assistant
from sidekin.core.actions import Reversal
from sidekin.core.errors import SidekinError
from sidekin.core.messages import new_conversation_id
from sidekin.core.wording import shorten, visible
from sidekin.home.proactive.job import PROACTIVE_FILE, Job, Timing
from sidekin.schedule.entries import Entry
from sidekin.schedule.recurrence import DEFAULT_TIME, at_wall_clock
from sidekin.schedule.routines import is_routine
from sidekin.schedule.starters import STARTERS, WATCH_STARTER
from sidekin.schedule.suggestions import Suggestion
from sidekin.ui.calendar.looks import can_move, is_event, moment_name
from sidekin.ui.calendar.start import JOB, REMINDER, WATCH, Start
from sidekin.ui.calendar.strip import Strip
from sidekin.ui.file_dialogs import (
    DOCUMENTS,
    ask_where_to_save,
)
from sidekin.ui.session import Session
from sidekin.ui.widgets import Action, present
from sidekin.upkeep.calendar import Overview

T = TypeVar("T")
Work = Callable[[Assistant], Awaitable[T]]


class Commands(QObject):
    gone = Signal(str)
    """The id of a job or reminder that was deleted."""

    def __init__(self, session: Session, page: QWidget) -> None:
        super().__init__(page)
        self.strip = Strip(closable=True)
        self.strip.setObjectName("calendar-strip")
        self._session, self._page = session, page
        self._undo: Action | None = None
        self._accepting = asyncio.Lock()

    def run(
        self, work: Work[T], done: Callable[[T], object] | None = None, owner: QObject | None = None
    ) -> None:
        self._session.bridge.call(owner or self, work, done, self.strip.fail)

    def go_to(self, place: str) -> None:
        self._session.wanted.emit(place)

    def open_file(self) -> None:
        self.go_to(f"file:{PROACTIVE_FILE}")

    def open_settings(self) -> None:
        self.go_to("settings:Schedule")

    def open_chat(self, chat_id: str) -> None:
        self.run(lambda a: a.calendar.reveal(chat_id), lambda _: self.go_to(f"chat:{chat_id}"))

    def create(self, day: date | None = None, clock: time | None = None) -> None:
        async def prepare(assistant: Assistant) -> Start:
            now = await assistant.calendar.now()
            at = at_wall_clock(day or now.date(), clock or DEFAULT_TIME, now.tzinfo or UTC)
            if not clock and at <= now:
                at = (now.astimezone(UTC) + timedelta(hours=1)).astimezone(now.tzinfo)
                at = at.replace(minute=0, second=0, microsecond=0)
            return Start(REMINDER, at=at)

        self.run(prepare, self._open_form)

    def start_from(self, starter: str) -> None:
        self._open_form(Start(WATCH if starter == WATCH_STARTER else JOB, STARTERS[starter]))

    def edit(self, subject: Entry | str) -> None:
        """An entry, or the id of a job."""

        async def prepare(assistant: Assistant) -> Start:
            if isinstance(subject, Entry) and not subject.slot:
                return Start.of_reminder(subject)
            return Start.of_job(await assistant.calendar.details(id_of(subject)))

        if is_routine(id_of(subject)):
            self.open_settings()
        elif not is_event(subject):
            self.run(prepare, self._open_form)

    def delete(self, subject: Entry | str) -> None:
        async def delete(assistant: Assistant) -> tuple[str, Reversal]:
            if isinstance(subject, Entry) and not subject.slot:
                return subject.title, await assistant.reminders.delete(subject.id)
            job = (await assistant.calendar.details(id_of(subject))).job
            return job.title, await assistant.calendar.delete(job.id)

        def deleted(result: tuple[str, Reversal]) -> None:
            title, reversal = result
            self.gone.emit(id_of(subject))
            self._tell(f"Deleted {_named(title)}.", lambda a: a.calendar.undo(reversal))

        if not (is_routine(id_of(subject)) or is_event(subject)):
            self.run(delete, deleted)

    def move(self, entry: Entry, to: datetime | None = None) -> None:
        """With no time, or for one of a series, the user is asked."""
        from sidekin.ui.calendar.moving import MoveDialog

        def moved(at: datetime, now: datetime) -> None:
            can_go_back = not entry.slot and entry.status == "upcoming"
            text = f"Moved {_named(entry.title)}. {moment_name(at, now)}."
            self._tell(text, (lambda a: a.calendar.move(entry, entry.at)) if can_go_back else None)

        def begin(now: datetime) -> None:
            if to and not entry.slot:
                self.run(lambda a: a.calendar.move(entry, to), lambda _: moved(to, now))
            else:
                dialog = MoveDialog(self._session.bridge, entry, to or entry.at, self._page)
                dialog.moved.connect(lambda at: moved(at, now))
                present(dialog)

        if can_move(entry):
            self.run(lambda assistant: assistant.calendar.now(), begin)

    def undo(self) -> None:
        if self._undo and self.strip.isVisible() and self.strip.offers("Undo"):
            self._undo()

    def accept(self, suggestion: Suggestion) -> None:
        draft = Draft(new_conversation_id(), suggestion.instruction)

        async def start_task(assistant: Assistant) -> None:
            async with self._accepting:  # A double click must not start two.
                await assistant.calendar.suggestion(suggestion.id)
                await assistant.chat.send(draft, task=AsTask())
                await assistant.calendar.close_suggestion(suggestion.id, accepted=True)

        def go_on(start: Start | None) -> None:
            if start:
                self._open_form(start)
            else:
                self.run(start_task, lambda _: self.go_to(f"chat:{draft.conversation_id}"))

        self.run(partial(_as_job, suggestion), go_on)

    def export(self) -> None:
        def save(target: Path) -> None:
            text = f"Saved {target.name}. Any calendar app can import it."
            self.run(lambda a: a.calendar.export(target), lambda _: self._tell(text))

        title, kinds = "Export the calendar", "iCalendar (*.ics)"
        ask_where_to_save(self._page, title, DOCUMENTS, kinds, "Sidekin.ics", save)

    def _tell(self, text: str, undo: Work[None] | None = None) -> None:
        def take_back() -> None:
            assert undo
            self.strip.hide()
            self.run(undo)

        self._undo = take_back if undo else None
        self.strip.tell(text, "info", {"Undo": take_back} if undo else {})

    def _open_form(self, start: Start) -> None:
        from sidekin.ui.calendar.form import JobForm

        def show(overview: Overview) -> None:
            if not any(form.isVisible() for form in self._page.findChildren(JobForm)):
                form = JobForm(self._session, start, overview, self._page)
                form.saved.connect(self._tell)
                present(form)

        self.run(lambda assistant: assistant.calendar.overview(), show)


def id_of(subject: Entry | str) -> str:
    return subject.id if isinstance(subject, Entry) else subject


def _named(title: str) -> str:
    return f"“{visible(shorten(title, 40))}”"


async def _as_job(suggestion: Suggestion, assistant: Assistant) -> Start | None:
    """None if it is to be done once."""
    from sidekin.schedule.phrases import AmbiguousTime, resolve_when

    if not suggestion.when.strip():
        return None
    note = f"It was suggested for {_named(suggestion.when)}. Check the times below."
    try:
        when, note = resolve_when(suggestion.when, await assistant.calendar.now()), ""
    except AmbiguousTime as question:
        when = question.choices[0]
    except SidekinError:
        when = Timing()
    if isinstance(when, datetime):
        return None
    job = Job("", suggestion.title, suggestion.instruction, when)
    return Start(JOB, job, note=note, suggestion_id=suggestion.id)
