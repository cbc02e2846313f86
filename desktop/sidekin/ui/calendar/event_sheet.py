"""An event of one of the user's own calendars. It is only shown here, and never changed."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from sidekin.connectors.calendars.event import CalendarEvent
from sidekin.core.wording import visible
from sidekin.schedule.entries import Entry
from sidekin.ui.calendar.commands import Commands
from sidekin.ui.calendar.looks import day_name
from sidekin.ui.labels import Glyph, Paragraph
from sidekin.ui.widgets import STRETCH, Part, column, frame, label, row, scrolling
from sidekin.upkeep.calendar import Overview

_MOST_GUESTS = 20


class EventSheet(QWidget):
    vanished = Signal()

    def __init__(self, commands: Commands, subject: Entry) -> None:
        super().__init__()
        self.subject, self._commands = subject, commands
        self._shown: CalendarEvent | None = None
        self._area = scrolling(QWidget())
        self.setLayout(column(self._area))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def refresh(self, overview: Overview) -> None:
        wanted = self.subject.id
        self._commands.run(lambda a: a.calendars.seen(wanted), partial(self._draw, overview), self)

    def _draw(self, overview: Overview, event: CalendarEvent | None) -> None:
        if not event:
            self.vanished.emit()
        elif event != self._shown:
            self._shown = event
            content = column(*_parts(event, overview), STRETCH, spacing=14, margins=(16, 8))
            self._area.takeWidget().deleteLater()
            self._area.setWidget(frame(content))


def _parts(event: CalendarEvent, overview: Overview) -> list[Part]:
    when = event.times.in_words(lambda day: day_name(day, overview.now.date(), short=True))
    facts = {
        "One of a series": bool(event.occurrence),
        "You declined": event.is_declined,
        "Leaves the time free": not (event.is_busy or event.is_declined or event.all_day),
    }
    parts: list[Part] = [
        _text(event.title, "heading"),
        row(Glyph("calendar-dots", "accent_text"), _text(when)),
    ]
    if said := "  ·  ".join(text for text, holds in facts.items() if holds):
        parts.append(_text(said, "small"))
    more = len(event.guests) - _MOST_GUESTS
    for name, text in {
        "Place": event.location,
        "With": "\n".join([*event.guests[:_MOST_GUESTS], *[f"and {more:,} more"] * (more > 0)]),
        "Notes": event.notes,
        "Calendar": ", ".join(dict.fromkeys([event.calendar, event.origin.account])),
    }.items():
        parts += [column(label(name, "column-title"), _text(text), spacing=4)] if text else []
    can_move = event.origin.can_write and not event.is_invitation
    advice = "To move it, ask in a chat." if can_move else "It can only be read here."
    return [*parts, label(advice, "small")]


def _text(text: str, kind: str = "finding") -> Paragraph:
    return Paragraph("\n".join(map(visible, text.splitlines())), kind)
