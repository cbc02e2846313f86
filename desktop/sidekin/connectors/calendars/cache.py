"""What was last read of one account. It is kept in memory alone, and read only when looked at."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sidekin.connectors.calendars.event import FoundEvents
from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError, unexpected

FRESH = timedelta(minutes=5)
# Read beyond what is asked, so that the next and the previous month are there at once.
AROUND = timedelta(days=42)
MOST_STRETCHES = 4

_log = logging.getLogger(__name__)


@dataclass
class Stretch:
    start: datetime
    end: datetime
    found: FoundEvents
    """After a failure, the events that were known before it."""
    read_at: datetime
    has_failed: bool = False
    is_outdated: bool = False

    def covers(self, start: datetime, end: datetime) -> bool:
        return start.tzinfo == self.start.tzinfo and self.start <= start and end <= self.end


class Cache:
    def __init__(
        self,
        name: str,
        fetch: Callable[[datetime, datetime], Awaitable[FoundEvents]],
        clock: Clock,
        announce: Callable[[], None],
    ) -> None:
        self.stretches: list[Stretch] = []
        """The newest first."""
        self.name, self._fetch, self._clock, self._announce = name, fetch, clock, announce
        self._reading: asyncio.Task[Stretch] | None = None
        self._changes = 0

    def at_hand(self, start: datetime, end: datetime) -> FoundEvents:
        """Whatever is known. If that is not fresh, more is read, and announced when it has come."""
        known = self._covering(start, end)
        if not (known and self._is_fresh(known)):
            self._read(start, end)
        return known.found if known else FoundEvents()

    async def fresh(self, start: datetime, end: datetime) -> FoundEvents:
        known = self._covering(start, end)
        if known and self._is_fresh(known) and not known.has_failed:
            return known.found
        while True:  # A reading that is under way may be of another time.
            await asyncio.wait([reading := self._read(start, end)])
            if reading.cancelled():  # The account was changed or removed meanwhile.
                return FoundEvents((), (f"The calendar {self.name} was not read to the end.",))
            known = reading.result()
            if known.covers(start, end) and not known.is_outdated:
                return known.found

    def outdate(self) -> None:
        self._changes += 1
        for each in self.stretches:
            each.is_outdated = True

    async def close(self) -> None:
        if self._reading:
            self._reading.cancel()
            await asyncio.wait([self._reading])

    def _covering(self, start: datetime, end: datetime) -> Stretch | None:
        return next((each for each in self.stretches if each.covers(start, end)), None)

    def _is_fresh(self, stretch: Stretch) -> bool:
        return not stretch.is_outdated and abs(self._clock() - stretch.read_at) < FRESH

    def _read(self, start: datetime, end: datetime) -> "asyncio.Task[Stretch]":
        """One at a time, however fast the user pages."""
        if not self._reading or self._reading.done():
            self._reading = asyncio.create_task(self._renewed(start, end))
        return self._reading

    async def _renewed(self, start: datetime, end: datetime) -> Stretch:
        changes, old = self._changes, self._covering(start, end)
        start, end = (old.start, old.end) if old else (start - AROUND, end + AROUND)
        try:
            new = Stretch(start, end, await self._fetch(start, end), self._clock())
        except Exception as error:
            if not isinstance(error, SidekinError):
                _log.exception("A calendar could not be read")
            cause = error if isinstance(error, SidekinError) else unexpected(error)
            events = old.found.events if old else ()
            problem = f"The calendar {self.name} could not be read. {cause}"
            problem += " Its events are as they were last seen." * bool(events)
            new = Stretch(start, end, FoundEvents(events, (problem,)), self._clock(), True)
        new.is_outdated = changes != self._changes
        self.stretches = [new, *(each for each in self.stretches if each is not old)]
        del self.stretches[MOST_STRETCHES:]
        self._announce()
        return new
