"""All that is asked of one account's server. This module is slow to import."""

import json
import uuid
from datetime import datetime, timedelta
from typing import NamedTuple

from sidekin.connectors.calendars.caldav import CalDav, ConflictError, Stored
from sidekin.connectors.calendars.connection import Connection, StatusError, connect
from sidekin.connectors.calendars.event import (
    AlreadyThereError,
    CalendarEvent,
    FoundEvents,
    NewEvent,
    Origin,
    Times,
)
from sidekin.connectors.calendars.lines import text_of
from sidekin.connectors.calendars.reading import Reader, check_whole
from sidekin.connectors.calendars.writing import folded, moved, new_event
from sidekin.core.actions import Reversal
from sidekin.core.errors import SidekinError
from sidekin.core.threads import on_daemon_thread
from sidekin.core.wording import counted

__all__ = ["Held", "Server", "connect"]

# A server may put a day, or a time with no zone, on another clock than the user's.
_MARGIN = timedelta(days=2)


class Held(NamedTuple):
    """An event as its server has it now."""

    event: CalendarEvent
    stored: Stored


class Server:
    def __init__(self, connection: Connection, mail_addresses: set[str]) -> None:
        self._connection, self._account = connection, connection.account
        self._dav = CalDav(connection)
        self._own = frozenset(each.lower() for each in {*mail_addresses, self._account.username})

    async def calendars(self) -> list[Origin]:
        """None for a subscription."""
        found = await self._dav.calendars() if self._account.kind == "caldav" else []
        return [each._replace(own_addresses=each.own_addresses | self._own) for each in found]

    async def events(self, calendars: list[Origin], start: datetime, end: datetime) -> FoundEvents:
        name, texts, problems = self._account.name, [], []
        if self._account.kind == "ics":
            texts.append((await self._download(), Origin(name, name, own_addresses=self._own)))
        for calendar in calendars:
            try:
                texts += await self._dav.events(calendar, start - _MARGIN, end + _MARGIN)
            except StatusError as error:
                problems.append(f"{calendar.calendar} in {name} could not be read. {error}")
        reader = await _read(texts, start, end)
        if reader.left_out:
            problems.append(
                f"Left out of {name}: {counted(reader.left_out, 'event')} that cannot be read, "
                "being damaged or recurring too often."
            )
        return FoundEvents(tuple(reader.events), tuple(problems))

    async def add(self, new: NewEvent, uid: uuid.UUID, now: datetime) -> Reversal | None:
        """Raises `AlreadyThereError` in place of adding the same event again."""
        start, end, _ = new.times
        there = await self._dav.events(new.calendar, start - _MARGIN, end + _MARGIN)
        address = f"{new.calendar.address.rstrip('/')}/{uid}.ics"
        for each in (await _read(there, start, end)).events:
            if (each.title.casefold(), each.times) == (new.title.casefold(), new.times):
                raise AlreadyThereError
        text = new_event(str(uid), new.title, new.times, new.location, now)
        try:
            return self._reversal(address, await self._dav.put(address, text, None), "")
        except ConflictError:
            raise AlreadyThereError from None

    async def hold(self, event: CalendarEvent) -> Held:
        if stored := await self._dav.get(event.origin.address):
            if not stored.etag:
                raise SidekinError("This server gives no way to change an event safely.")
            around = event.start - _MARGIN, event.end + _MARGIN
            for each in (await _read([(stored.text, event.origin)], *around)).events:
                if each.id == event.id:
                    return Held(each, stored)
        raise SidekinError("That event was moved or deleted elsewhere. Look for it again.")

    async def move(self, held: Held, to: Times, now: datetime) -> Reversal | None:
        address, (before, etag) = held.event.origin.address, held.stored
        text = await on_daemon_thread(lambda: moved(before, held.event, to, now))
        return self._reversal(address, await self._dav.put(address, text, etag), before)

    async def take_back(self, address: str, etag: str, before: str) -> None:
        try:
            if before:
                await self._dav.put(address, folded(before), etag)
            elif await self._dav.get(address):
                await self._dav.delete(address, etag)
        except ConflictError:
            raise SidekinError("The event has been changed since, so it was left alone.") from None

    async def _download(self) -> str:
        answer = await self._connection.ask("GET", self._connection.address)
        check_whole(text := await on_daemon_thread(lambda: text_of(answer.data, answer.charset)))
        return text

    def _reversal(self, address: str, etag: str, before: str) -> Reversal | None:
        """Without a version, Undo could not tell whether the event has changed since."""
        subject = json.dumps([self._account.name, address, etag])
        return Reversal("event", subject, before) if etag else None


async def _read(texts: list[tuple[str, Origin]], start: datetime, end: datetime) -> Reader:
    def read() -> Reader:
        reader = Reader(start, end)
        for text, origin in texts:
            reader.read(text, origin)
        return reader

    return await on_daemon_thread(read)
