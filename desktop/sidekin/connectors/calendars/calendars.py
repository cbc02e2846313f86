"""The user's calendars elsewhere: reading them all at once, and changing an event of one."""

import asyncio
import importlib
import json
import uuid
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from sidekin.connectors.accounts import Accounts
from sidekin.connectors.calendars.cache import Cache
from sidekin.connectors.calendars.event import (
    AlreadyThereError,
    CalendarEvent,
    FoundEvents,
    NewEvent,
    Origin,
    Times,
)
from sidekin.connectors.calendars.presets import Access
from sidekin.core.actions import Reversal
from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.core.events import Emit, ScheduleChanged
from sidekin.core.wording import counted, shorten, visible
from sidekin.home.accounts.calendar import CalendarAccount
from sidekin.home.secrets import Secrets
from sidekin.home.settings import SettingsFile

if TYPE_CHECKING:
    from sidekin.connectors.calendars.server import Held, Server

YEARS = range(1900, 2200)
DAYS_TESTED = 30
NOT_CONNECTED = "No calendar is connected. Add one under Settings, Accounts."


class Calendars(Accounts[CalendarAccount]):
    """Its secrets are those of `Access`. One with no address changes only the password."""

    group = "calendars"
    noun = "calendar"
    secret_noun = "address or password"

    def __init__(self, settings: SettingsFile, secrets: Secrets, emit: Emit, clock: Clock) -> None:
        super().__init__(settings, secrets, emit)
        self._clock = clock
        self._caches: dict[CalendarAccount, Cache] = {}
        self._unconfirmed: dict[NewEvent, uuid.UUID] = {}

    async def test(self, account: CalendarAccount, secret: str = "", replacing: str = "") -> str:
        return await super().test(account, await self._whole(account, secret, replacing), replacing)

    async def save(
        self,
        account: CalendarAccount,
        secret: str = "",
        replacing: str = "",
        *,
        until_quit: bool = False,
    ) -> None:
        secret = await self._whole(account, secret, replacing)
        await super().save(account, secret, replacing, until_quit=until_quit)

    async def events(self, start: datetime, end: datetime, account: str = "") -> FoundEvents:
        """All that touch that time, read no more than five minutes ago."""
        caches = [each for each in await self._in_use() if account in ("", each.name)]
        if caches and not (start.year in YEARS and end.year in YEARS):
            raise SidekinError(f"Calendars are read from {YEARS[0]} to {YEARS[-1]}.")
        return _within(await asyncio.gather(*(c.fresh(start, end) for c in caches)), start, end)

    async def at_hand(self, start: datetime, end: datetime) -> FoundEvents:
        """What is known, without waiting. `ScheduleChanged` follows if more had to be read."""
        caches = await self._in_use() if start.year in YEARS and end.year in YEARS else []
        return _within([each.at_hand(start, end) for each in caches], start, end)

    async def seen(self, event_id: str) -> CalendarEvent | None:
        """Among those that have been read, as it was last."""
        stretches = [each for cache in await self._in_use() for each in cache.stretches]
        return next((e for each in stretches for e in each.found.events if e.id == event_id), None)

    async def read_again(self, account: str = "") -> None:
        """At the next look: that account, or all."""
        for cache in self._caches.values():
            if account in ("", cache.name):
                cache.outdate()
        self._emit(ScheduleChanged())

    async def writable(self, name: str = "") -> Origin:
        """The calendar or the account of that name, or else the usual one for new events."""
        accounts = [each for each in self.in_use() if each.kind == "caldav"]
        if not accounts:
            only_read = "Subscriptions can only be read. Add a CalDAV account under Settings."
            raise SidekinError(only_read if self.in_use() else NOT_CONNECTED)
        wanted, failure = name.strip().casefold(), None
        for account in sorted(accounts, key=lambda a: (a.name.casefold() != wanted, not a.add_to)):
            is_meant = wanted in ("", account.name.casefold())
            try:
                async with self._server(account) as server:
                    found = [each for each in await server.calendars() if each.can_write]
            except SidekinError as error:
                if is_meant:
                    raise
                found, failure = [], error
            called = account.add_to.casefold() if is_meant else wanted
            if fitting := [each for each in found if called in ("", each.calendar.casefold())]:
                return fitting[0]
        # Their names are not listed, since others name the calendars that they share.
        named = f" named {shorten(name)}" if wanted else ""
        raise failure or SidekinError(
            f"No calendar{named} takes new events. Test, under Settings, Accounts, lists them."
        )

    async def add(self, new: NewEvent) -> Reversal | None:
        """Raises `AlreadyThereError`. A write that got no answer is tried again under its name."""
        uid = self._unconfirmed.setdefault(new, uuid.uuid4())
        try:
            async with self._changing(new.calendar.account) as server:
                reversal = await server.add(new, uid, self._clock())
        except AlreadyThereError:
            self._unconfirmed.pop(new, None)
            raise
        self._unconfirmed.pop(new, None)
        return reversal

    async def hold(self, event: CalendarEvent) -> "Held":
        """For `move`, which then changes that version or nothing."""
        if not event.origin.can_write:
            raise SidekinError("That event is in a calendar that can only be read.")
        try:
            async with self._server(self.named(event.origin.account)) as server:
                return await server.hold(event)
        except SidekinError:
            await self.read_again(event.origin.account)
            raise

    async def move(self, held: "Held", to: Times) -> Reversal | None:
        async with self._changing(held.event.origin.account) as server:
            return await server.move(held, to, self._clock())

    async def take_back(self, subject: str, before: str) -> None:
        account, address, etag = json.loads(subject)
        async with self._changing(account) as server:
            await server.take_back(address, etag, before)

    async def close(self) -> None:
        await asyncio.gather(*(each.close() for each in self._caches.values()))

    async def _try(self, account: CalendarAccount, secret: str) -> str:
        now = self._clock()
        async with self._server(account, secret) as server:
            calendars = await server.calendars()
            found = await server.events(calendars, now, now + timedelta(days=DAYS_TESTED))
        names = visible(
            ", ".join(c.calendar + " (read-only)" * (not c.can_write) for c in calendars)
        )
        if account.kind == "caldav" and not calendars:
            raise SidekinError("The password is right, but the account has no calendar of events.")
        takers = [each.calendar.casefold() for each in calendars if each.can_write]
        if account.add_to and account.add_to.casefold() not in takers:
            raise SidekinError(
                f"No calendar named {account.add_to} takes events. There are: {names}."
            )
        where = f", in {names}" if calendars else ""
        count = (
            f"Found {counted(len(found.events), 'event')} in the next {DAYS_TESTED} days{where}."
        )
        return " ".join([count, *found.problems])

    async def _whole(self, account: CalendarAccount, secret: str, replacing: str) -> str:
        if not secret or (new := Access.from_secret(secret)).address:
            return secret
        old = Access.from_secret(await self.secret_of(self._heir_to(account, replacing)))
        return replace(old, password=new.password).secret

    async def _in_use(self) -> list[Cache]:
        """An account that was changed, removed or turned off is forgotten."""
        accounts, old = self.in_use(), self._caches
        self._caches = {each: old.get(each) or self._new_cache(each) for each in accounts}
        caches = [*self._caches.values()]
        for account in old.keys() - accounts:
            await old[account].close()
        return caches

    def _new_cache(self, account: CalendarAccount) -> Cache:
        async def fetch(start: datetime, end: datetime) -> FoundEvents:
            async with self._server(account) as server:
                return await server.events(await server.calendars(), start, end)

        return Cache(account.name, fetch, self._clock, partial(self._emit, ScheduleChanged()))

    @asynccontextmanager
    async def _server(self, account: CalendarAccount, secret: str = "") -> AsyncIterator["Server"]:
        access = Access.from_secret(secret or await self.secret_of(account))
        await asyncio.to_thread(importlib.import_module, f"{__package__}.server")
        from sidekin.connectors.calendars.server import Server, connect

        async with connect(account, access) as connection:
            yield Server(connection, {each.name for each in self._settings.read().mail_accounts})

    @asynccontextmanager
    async def _changing(self, name: str) -> AsyncIterator["Server"]:
        """Even a write that fails may have taken effect."""
        try:
            async with self._server(self.named(name)) as server:
                yield server
        finally:
            await self.read_again(name)


def _within(found: Iterable[FoundEvents], start: datetime, end: datetime) -> FoundEvents:
    events: list[CalendarEvent] = []
    problems: list[str] = []
    for each in found:
        events += [event for event in each.events if event.times.overlaps(start, end)]
        problems += each.problems
    events.sort(key=lambda event: (event.start.timestamp(), not event.all_day, event.title))
    return FoundEvents(tuple(events), tuple(problems))
