"""One occurrence of an event, and what a look at the calendars finds."""

from dataclasses import dataclass
from datetime import datetime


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


@dataclass(frozen=True)
class FoundEvents:
    events: tuple[CalendarEvent, ...] = ()
    """The earliest first."""
    problems: tuple[str, ...] = ()
    """A sentence for each calendar that could not be read, which names it."""
