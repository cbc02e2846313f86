"""Consolidate now: the wait, and then what changed. A nightly run in progress shows here too."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sidekin.agent.conversations import Opened
from sidekin.core import events
from sidekin.core.errors import SidekinError
from sidekin.schedule.entries import Entry
from sidekin.schedule.routines import CONSOLIDATION
from sidekin.ui.banner import Banner
from sidekin.ui.chat.rows import Fold
from sidekin.ui.labels import Paragraph
from sidekin.ui.memory.result import excerpt
from sidekin.ui.session import Session
from sidekin.ui.widgets import Button, Part, clear, column, frame, row
from sidekin.upkeep.calendar import JobDetails

MOST_LINES = 8
_WAITING = "Consolidation will start when the model is free…"
_READING = "Reading your recent chats for lasting facts…"
_STOPPED = "What it had not read yet is kept for the next run."


class Consolidating(QWidget):
    busy_changed = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._bridge = session.bridge
        self._open_run: Entry | None = None
        self._is_awaited = False
        self._chat_id = ""
        """The run's own, by which it reports progress and is stopped."""
        self._banner, self._report = Banner(), column()
        self.setLayout(column(self._banner, self._report, spacing=0))
        self.hide()
        session.bridge.happened.connect(self._handle)

    def start(self) -> None:
        self.dismiss()
        self._is_awaited = True
        self._bridge.call(self, lambda a: a.calendar.run_now(CONSOLIDATION), None, self._fail)

    def look(self) -> None:
        self._bridge.call(self, lambda a: a.calendar.details(CONSOLIDATION), self._adopt)

    def _handle(self, event: events.Event) -> None:
        match event:
            case events.ScheduleChanged() if (
                self._open_run or (self.parentWidget() or self).isVisible()
            ):
                self.look()
            case events.RunStarted(chat_id):
                self._bridge.call(self, lambda a: a.conversations.open(chat_id), self._recognise)
            case events.StatusChanged(chat_id, text, fraction) if chat_id == self._chat_id:
                self._banner.progress(text, fraction or None)
            case events.RunFinished(chat_id) if chat_id == self._chat_id:
                self._chat_id = ""
            case events.RunSettled(job_id, _, state, result) if job_id == CONSOLIDATION:
                if self._is_awaited:
                    self.dismiss()
                    self._show_result(result, has_failed=state != "done")

    def _recognise(self, opened: Opened) -> None:
        # A quick run may have ended by now, and its result must stay.
        is_running = any(isinstance(each, events.RunStarted) for each in opened.events)
        if is_running and opened.conversation and opened.conversation.job_id == CONSOLIDATION:
            self._chat_id = opened.conversation.id
            self._show_wait()

    def _adopt(self, details: JobDetails) -> None:
        was_open, runs = self._open_run, details.runs
        running = (run.entry for run in runs if run.entry.status == "running")
        # The night's run may wait for hours, until the user is away.
        asked = (r.entry for r in runs[:1] if r.entry.status == "upcoming" and r.entry.is_extra)
        self._open_run = next(running, None) or next(asked, None)
        self.busy_changed.emit(bool(self._open_run))
        if self._open_run and self._open_run != was_open:
            self._show_wait()
        elif was_open and not self._open_run and self._is_awaited:
            self.dismiss()  # It was cancelled, or ran in another copy.

    def _show_wait(self) -> None:
        if not (run := self._open_run):
            return
        self._is_awaited = True
        clear(self._report)
        is_running, chat_id = run.status == "running", self._chat_id
        call = partial(self._bridge.call, self)
        if not is_running:
            actions = {"Cancel": partial(call, lambda a: a.calendar.skip(run))}
        else:
            actions = {"Stop": partial(call, lambda a: a.chat.stop(chat_id))} if chat_id else {}
        self._banner.tell(_READING if is_running else _WAITING, "info", actions)
        self._banner.progress(self._banner.message.text(), None)
        self.show()

    def _show_result(self, result: str, *, has_failed: bool) -> None:
        lines = result.splitlines() + [_STOPPED] * (has_failed and "kept for" not in result)
        title = "Consolidation did not finish" if has_failed else "Consolidated"
        close = Button("Dismiss", self.dismiss, "icon", "x")
        parts: list[Part] = [row(Paragraph(title, "strong"), close)]
        parts += [Paragraph(excerpt(line), "finding") for line in lines[:MOST_LINES]]
        if len(lines) > MOST_LINES:
            parts.append(Fold(f"Show all {len(lines):,} changes", result))
        content = column(*parts, spacing=4)
        content.setContentsMargins(14, 6, 8, 12)
        self._report.addWidget(frame(content, "failure" if has_failed else "success"))
        self.show()

    def _fail(self, error: SidekinError) -> None:
        self._banner.fail(error, {"Dismiss": self.dismiss})
        self.show()

    def dismiss(self) -> None:
        self._is_awaited = False
        clear(self._report)
        self._banner.hide()
        self.hide()
