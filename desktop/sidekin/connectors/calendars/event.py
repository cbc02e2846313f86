"""One occurrence of an event, and what a look at the calendars finds."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from sidekin.core.actions import Source
from sidekin.core.wording import shorten

CALENDARS = Source("your calendar", private=True)
"""Anyone who knows the user's address can put text there, with an invitation."""


class Times(NamedTuple):
    start: datetime
    end: datetime
    all_day: bool = False

    @property
    def last_day(self) -> date:
        """One that ends at midnight takes nothing of the next day."""
        return max(self.start, self.end - timedelta.resolution).date()

    def overlaps(self, start: datetime, end: datetime) -> bool:
        begins, ends = self.start.timestamp(), self.end.timestamp()
        return begins < end.timestamp() and (
            ends > start.timestamp() or begins == start.timestamp()
        )

    def in_words(self, write_day: Callable[[date], str] = "{:%a %d %b}".format) -> str:
        start, end = self.start, self.end
        if self.all_day:
            until = f" to {write_day(self.last_day)}" if self.last_day > start.date() else ""
            return f"{write_day(start)}{until}, all day"
        if self.last_day > start.date():
            return f"{write_day(start)} {start:%H:%M} to {write_day(end)} {end:%H:%M}"
        return f"{write_day(start)} {start:%H:%M}" + (f"-{end:%H:%M}" if end != start else "")


class Origin(NamedTuple):
    """Where an event is kept."""

    account: str = ""
    calendar: str = ""
    address: str = ""
    """Of its resource on a CalDAV server. A subscription's events have none."""
    can_write: bool = False
    own_addresses: frozenset[str] = frozenset()
    """The user's mail addresses, in lower case, to tell them from the other guests."""


@dataclass(frozen=True)
class CalendarEvent:
    id: str
    calendar: str
    title: str
    start: datetime
    end: datetime
    """Both in the zone that was asked in. An all-day event runs from midnight to midnight."""
    all_day: bool = False
    location: str = ""
    notes: str = ""
    guests: tuple[str, ...] = ()
    """The addresses of the others who take part, the organiser included."""
    is_invitation: bool = False
    """Someone else organises it."""
    is_declined: bool = False
    is_busy: bool = True
    occurrence: date | None = None
    """For one of a series, the start that the rule gave it."""
    origin: Origin = Origin()  # noqa: RUF009 (It cannot be changed.)

    @property
    def times(self) -> Times:
        return Times(self.start, self.end, self.all_day)

    def in_words(self) -> str:
        """One line for a list."""
        about = [shorten(self.location, 80), "declined" * self.is_declined]
        aside = ", ".join(filter(None, about))
        line = f"{self.times.in_words()} event {self.id}: {shorten(self.title, 120)}"
        return f"{line} ({aside})" if aside else line


@dataclass(frozen=True)
class FoundEvents:
    events: tuple[CalendarEvent, ...] = ()
    """The earliest first."""
    problems: tuple[str, ...] = ()
    """A sentence for each calendar that could not be read, which names it."""

    @property
    def sources(self) -> tuple[Source, ...]:
        return (CALENDARS,) if self.events or self.problems else ()


class NewEvent(NamedTuple):
    calendar: Origin
    title: str
    times: Times
    location: str = ""


class AlreadyThereError(Exception):
    """The calendar has an event of that title at that very time."""
