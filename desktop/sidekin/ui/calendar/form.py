"""The form for a reminder, a job or a watch."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.core.masking import HIDDEN
from sidekin.core.wording import shorten, visible
from sidekin.home.proactive.editing import LONGEST_TITLE
from sidekin.home.proactive.job import Job, Timing
from sidekin.schedule.describing import describe, in_words, when_in_words
from sidekin.schedule.permits import Permit
from sidekin.ui.banner import Banner
from sidekin.ui.calendar.controls import FieldError, FormField
from sidekin.ui.calendar.more_fields import MoreFields
from sidekin.ui.calendar.start import JOB, KINDS, REMINDER, WATCH, Start
from sidekin.ui.calendar.when_fields import WhenFields, next_runs
from sidekin.ui.editors.controls import Line, Prose
from sidekin.ui.editors.tab_order import follow_the_layout
from sidekin.ui.forms import Switch
from sidekin.ui.labels import Paragraph
from sidekin.ui.session import Session
from sidekin.ui.widgets import STRETCH, Button, column, frame, label, reveal, row, scrolling
from sidekin.upkeep.brief.briefs import WHAT_IT_DOES, who_reads_it
from sidekin.upkeep.calendar import Overview
from sidekin.web.addresses import parse_address

_WIDTH = 560
_PURPOSES = {
    REMINDER: "A notification with your own words.",
    JOB: "Work that your assistant does again and again.",
    WATCH: "Checks a page or a feed, and acts only when it has changed.",
}
_BRIEF = f"{WHAT_IT_DOES} Connect things under Settings, Accounts."
_HINTS = {
    REMINDER: "Water the plants",
    JOB: "What to do, where to look, and what to tell you",
    WATCH: "What to do when it has changed",
}
_VOID = (
    "This job was changed outside this form, so what you approved for it no longer holds. "
    "Read its instruction. Saving approves it again."
)
_NEVER = "With these times and conditions it would never run."
_LACKS_KEY = "An export left its key out. Enter the whole address again."
_PASSED = "That time has passed."


class JobForm(QDialog):
    saved = Signal(str)
    """What was saved, in words."""

    def __init__(self, session: Session, start: Start, overview: Overview, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("calendar-form")
        self._bridge, self._start, job = session.bridge, start, start.job
        self._now, self._model, self._kind = overview.now, overview.model, start.kind
        self._brief_terms = who_reads_it(session.settings)
        self._title, self._address = Line(), Line("https://example.com/page")
        self._text = Prose(fewest_lines=2)
        self._title.show_text(job.title)
        self._address.show_text(job.watch)
        self._text.show_text(job.instruction.rstrip())
        self._title_field = FormField("Title", self._title)
        self._address_field = FormField("Address", self._address)
        self._text_field = FormField("Instruction", self._text)
        self._when = WhenFields(job.timing, start.at, self._now)
        self._more = MoreFields(session, start)
        self._fold = Button("More options", self._toggle_more, "quiet", "caret-right")
        self._heading, self._purpose = label(kind="title", wrap=False), label(kind="muted")
        self._summary, self._runs = Paragraph(kind="strong"), label(kind="muted")
        self._terms = Paragraph(kind="small")
        self._notice, self._problem = Banner(), Banner()
        self._save_button = Button("Save", self._save, "primary")
        self._save_button.setDefault(True)
        self._lay_out()
        self._show_kind(start.kind)
        self._when.changed.connect(self._preview)
        self._more.changed.connect(self._preview)
        self._text.edited.connect(self._text_field.forgive)
        self._text.installEventFilter(self)
        QShortcut(QKeySequence("Ctrl+Return"), self, self._save_button.click)
        if start.is_permit_void or start.note:
            self._notice.tell(_VOID if start.is_permit_void else start.note, "attention")
        is_blank_watch = start.kind == WATCH and not job.watch
        first = self._text if start.kind == REMINDER else self._title
        (self._address if is_blank_watch else first).setFocus()
        self._tallest = parent.window().height() - 16
        self.resize(_WIDTH, 0)
        self._grow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A reminder is seldom more than a line, so Enter saves it."""
        if (
            isinstance(event, QKeyEvent)
            and (event.type(), self._kind) == (QEvent.Type.KeyPress, REMINDER)
            and event.matches(QKeySequence.StandardKey.InsertParagraphSeparator)
        ):
            self._save_button.click()
            return True
        return False

    def focusNextPrevChild(self, forwards: bool) -> bool:
        follow_the_layout(self)
        return super().focusNextPrevChild(forwards)

    def _grow(self) -> None:
        """To what it holds, as far as the window reaches. Save never moves up from the pointer."""
        wanted = self._body.totalHeightForWidth(self.width()) + self._footer.sizeHint().height()
        self.resize(self.width(), max(min(wanted + 8, self._tallest), self.height()))

    def _lay_out(self) -> None:
        kinds = Switch(KINDS)
        kinds.show_text(self._kind)
        kinds.edited.connect(self._show_kind)
        self._body = column(
            column(row(self._heading, STRETCH, kinds), self._purpose, spacing=4),
            *(self._notice, self._title_field, self._address_field, self._text_field, self._when),
            frame(column(self._summary, self._runs, spacing=4, margins=(14, 10)), "info"),
            *(row(self._fold, STRETCH), self._more, STRETCH),
            spacing=12,
            margins=(24, 20),
        )
        buttons = row(self._terms, Button("Cancel", self.reject), self._save_button)
        self._footer = frame(column(self._problem, buttons, margins=(24, 12)), name="footer")
        self.setLayout(column(scrolling(frame(self._body)), self._footer, spacing=0))
        self._more.hide()

    def _show_kind(self, kind: str) -> None:
        self._kind, start = kind, self._start
        is_saved = start.job.id or start.reminder_id
        self._heading.setText(f"{'Edit' if is_saved else 'New'} {kind.lower()}")
        self.setWindowTitle(self._heading.text())
        self._address_field.setVisible(kind == WATCH)
        self._text.setPlaceholderText(_HINTS[kind])
        self._text_field.rename("Remind me to" if kind == REMINDER else "Instruction")
        self._title.set_hint("The first words of the text below")
        self._when.allow_once(kind == REMINDER and not start.job.id)
        self._more.show_kind(kind)
        self._preview()

    def _toggle_more(self) -> None:
        self._show_more(self._more.isHidden())
        QTimer.singleShot(0, self, self._grow)
        reveal(self._fold if self._more.isHidden() else self._more.timing)

    def _show_more(self, is_shown: bool) -> None:
        self._more.setVisible(is_shown)
        self._fold.show_icon("caret-down" if is_shown else "caret-right")

    def _preview(self) -> None:
        self._forgive()
        is_once, is_brief = self._when.is_once, self._more.is_brief
        self._purpose.setText(_BRIEF if is_brief else _PURPOSES[self._kind])
        self._title_field.setVisible(not is_once)
        self._fold.setVisible(not is_once)
        if is_once:
            self._show_more(False)
        try:
            when = self._checked_when()
            summary = describe(when) if isinstance(when, Timing) else in_words(when, self._now)
            runs = next_runs(when, self._now) if isinstance(when, Timing) else []
        except FieldError as fault:
            summary, runs = str(fault), []
        lines = [in_words(at, self._now) for at in runs]
        paused = ["It is switched off. If it were on:"] * (bool(runs) and not self._more.is_enabled)
        self._summary.setText(summary)
        self._runs.setText("\n".join([*paused, *lines]))
        self._runs.setVisible(bool(runs))
        model = (
            f"Runs on {self._model}." if self._model else "It needs a model, and none is set up."
        )
        approved = [shorten(visible(line), 200) for line in self._more.permit.lines]
        terms = [
            self._brief_terms if is_brief else model,
            *["Saving approves:"] * bool(approved),
            *approved,
        ]
        self._terms.setText("\n".join(terms) if self._more.uses_model else "Uses no model.")

    def _checked_when(self) -> datetime | Timing:
        when = self._when.value(self._more.conditions)
        if isinstance(when, Timing) and not next_runs(when, self._now):
            raise self._when.refusal(_NEVER)
        is_kept = self._start.reminder_id and when == self._start.at
        if isinstance(when, datetime) and not is_kept and when.timestamp() <= self._now.timestamp():
            raise self._when.refusal(_PASSED)
        return when

    def _checked_job(self) -> Job:
        before, text = self._start.job, self._text.text()
        if not text.strip():
            wanted = "Say what to remind you of." if self._kind == REMINDER else "Say what to do."
            raise FieldError(self._text_field, wanted)
        title = self._title.text().strip() or shorten(text)
        if len(title) > LONGEST_TITLE:
            raise FieldError(self._title_field, f"Keep it to {LONGEST_TITLE} characters.")
        address = self._address.text().strip() if self._kind == WATCH else ""
        if HIDDEN in address:
            raise FieldError(self._address_field, _LACKS_KEY)
        if self._kind == WATCH:
            try:
                parse_address(address)
            except SidekinError as error:
                raise FieldError(self._address_field, str(error)) from None
        instruction = before.instruction if text == before.instruction.rstrip() else text.strip()
        job = replace(before, title=title, instruction=instruction, watch=address)
        return self._more.applied_to(job)

    def _forgive(self) -> None:
        self._problem.hide()
        QTimer.singleShot(0, self, self._grow)  # Once the fields have come and gone.
        for field in self.findChildren(FormField):
            field.forgive()

    def _save(self) -> None:
        self._forgive()
        try:
            job, when = self._checked_job(), self._checked_when()
        except FieldError as fault:
            fault.show()
            return
        start, permit = self._start, self._more.permit

        def done(faults: dict[str, str]) -> None:
            self._save_button.setEnabled(True)
            for part, reason in faults.items():
                self._show_more(True)
                self._more.permit_fields[part].refuse(reason)
            if not faults:
                is_on = job.enabled or isinstance(when, datetime)
                words = when_in_words(when, self._now) if is_on else "It is switched off"
                self.saved.emit(f"Saved. {words}.")
                self.accept()

        def failed(error: SidekinError) -> None:
            self._save_button.setEnabled(True)
            self._problem.fail(error)

        self._save_button.setEnabled(False)
        self._bridge.call(self, lambda a: _store(a, start, job, when, permit), done, failed)


async def _store(
    assistant: Assistant, start: Start, job: Job, when: datetime | Timing, permit: Permit
) -> dict[str, str]:
    """Returns what is wrong with the permit, if that kept it from being saved."""
    calendar = assistant.calendar
    if isinstance(when, datetime):
        await assistant.reminders.save(job.instruction, when, start.reminder_id)
    elif faults := await calendar.permit_faults(permit):
        return faults
    else:
        await calendar.save(start.job if start.job.id else None, replace(job, timing=when), permit)
        if start.reminder_id:
            with suppress(SidekinError):  # It is gone already.
                await assistant.reminders.delete(start.reminder_id)
    if start.suggestion_id:
        await calendar.close_suggestion(start.suggestion_id, accepted=True)
    return {}
