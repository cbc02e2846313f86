"""As much of CalDAV (RFC 4791) as it takes to find calendars, and to read and write events."""

import asyncio
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

import httpx2
from lxml import etree

from sidekin.connectors.calendars.connection import Answer, Connection, RedirectError, StatusError
from sidekin.connectors.calendars.event import Origin
from sidekin.connectors.calendars.lines import text_of
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten

MOST_CALENDARS = 100

_NAMES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav"}
_DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMES.items())
# Servers pass these on from an event's text, though XML forbids them.
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_OF_A_USER = ("d:current-user-principal", "c:calendar-home-set", "c:calendar-user-address-set")
_OF_A_CALENDAR = (
    *("d:resourcetype", "d:displayname", "d:current-user-privilege-set"),
    "c:supported-calendar-component-set",
)


class ConflictError(SidekinError):
    """What the server has is not what the write took it to have."""


class Stored(NamedTuple):
    text: str
    etag: str


class _Resource(NamedTuple):
    url: httpx2.URL
    element: Any

    def find(self, path: str) -> list[Any]:
        """Among the properties that the server does have."""
        found = "d:propstat[not(d:status) or contains(d:status, ' 200')]/d:prop"
        return list(self.element.xpath(f"{found}/{path}", namespaces=_NAMES))

    def texts(self, path: str) -> list[str]:
        return [each.text.strip() for each in self.find(path) if each.text]

    @property
    def holds_events(self) -> bool:
        kinds = self.find("c:supported-calendar-component-set/c:comp/@name") or ["VEVENT"]
        return bool(self.find("d:resourcetype/c:calendar")) and "VEVENT" in kinds

    @property
    def can_write(self) -> bool:
        rights = self.find("d:current-user-privilege-set/d:privilege/*")
        names = {etree.QName(each).localname for each in rights}
        return not names or bool(names & {"all", "write", "write-content"})


class CalDav:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._account = connection.account

    async def calendars(self) -> list[Origin]:
        """All that hold events, or just the one that the address names."""
        user = entrance = await self._entrance()
        if principal := entrance.texts("d:current-user-principal/d:href"):
            (user, *_) = await self._properties(entrance.url, principal[0], *_OF_A_USER)
        if entrance.holds_events:
            found = [entrance]
        else:
            homes = user.texts("c:calendar-home-set/d:href")[:MOST_CALENDARS] or [""]
            found = [
                each
                for home in homes
                for each in await self._properties(user.url, home, *_OF_A_CALENDAR, depth=1)
                if each.holds_events
            ]
        if len(found) > MOST_CALENDARS:
            raise SidekinError(f"It has over {MOST_CALENDARS} calendars. Give the address of one.")
        own = user.texts("c:calendar-user-address-set/d:href")
        addresses = frozenset(each.lower().removeprefix("mailto:") for each in own)
        return [
            Origin(self._account.name, self._name(each), str(each.url), each.can_write, addresses)
            for each in found
        ]

    async def events(
        self, calendar: Origin, start: datetime, end: datetime
    ) -> list[tuple[str, Origin]]:
        """The text of each event or series that touches that time, and where it is kept."""
        first, last = (f"{each.astimezone(UTC):%Y%m%dT%H%M%SZ}" for each in (start, end))
        query = (
            f"<c:calendar-query {_DECLARED}><d:prop><d:getetag/><c:calendar-data/></d:prop>"
            '<c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">'
            f'<c:time-range start="{first}" end="{last}"/>'
            "</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"
        )
        resources = await self._ask("REPORT", calendar.address, query, depth=1)
        return await asyncio.to_thread(
            lambda: [
                (text, calendar._replace(address=str(each.url)))
                for each in resources
                for text in each.texts("c:calendar-data")
            ]
        )

    async def get(self, address: str) -> Stored | None:
        # Apache and nginx alter the ETag of what they compress, and no write would then match it.
        plain = {"Accept-Encoding": "identity"}
        try:
            answer = await self._connection.ask("GET", address, "", plain)
        except StatusError as error:
            if error.status in (404, 410):
                return None
            raise
        return Stored(text_of(answer.data, answer.charset), answer.etag)

    async def put(self, address: str, text: str, etag: str | None) -> str:
        """Over that version alone, or with None where nothing is yet. Returns the new version."""
        condition = {"If-None-Match": "*"} if etag is None else {"If-Match": etag}
        headers = {"Content-Type": "text/calendar; charset=utf-8", **condition}
        if new := (await self._write("PUT", address, text, headers)).etag:
            return new
        with suppress(SidekinError):  # A server that tidies what it is given names no version.
            return stored.etag if (stored := await self.get(address)) else ""
        return ""

    async def delete(self, address: str, etag: str) -> None:
        await self._write("DELETE", address, "", {"If-Match": etag})

    async def _write(self, method: str, address: str, text: str, headers: dict[str, str]) -> Answer:
        try:
            return await self._connection.ask(method, address, text, headers)
        except StatusError as error:
            if error.status == 412:
                raise ConflictError(
                    "The event was changed elsewhere in the meantime, so it was left as it is."
                ) from None
            raise

    async def _entrance(self) -> _Resource:
        """The first address that knows the user. The last is that of a Nextcloud in a folder."""
        typed = self._connection.address
        well_known = "/.well-known/caldav"
        usual = [well_known, ""] if typed.path == "/" else ["", well_known]
        refusal: SidekinError | None = None
        for path in (*usual, f"{typed.path.rstrip('/')}/remote.php/dav/"):
            try:
                found, *_ = await self._properties(typed, path, *_OF_A_USER, *_OF_A_CALENDAR)
            except StatusError as error:
                refusal = error if error.status == 429 or error.status > 501 else refusal
            except RedirectError as error:  # Behind a proxy, Nextcloud often redirects to http.
                refusal = refusal or error
            except _NotDavError:
                continue
            else:
                if found.holds_events or any(found.texts(f"{p}/d:href") for p in _OF_A_USER[:2]):
                    return found
        raise refusal or SidekinError(
            f"No CalDAV server was found at that address on {self._account.host}. "
            "A link to an ICS file is added as a subscription."
        )

    async def _properties(
        self, base: httpx2.URL, path: str, *names: str, depth: int = 0
    ) -> list[_Resource]:
        wanted = "".join(f"<{name}/>" for name in names)
        body = f"<d:propfind {_DECLARED}><d:prop>{wanted}</d:prop></d:propfind>"
        if found := await self._ask("PROPFIND", self._joined(base, path), body, depth):
            return found
        raise _NotDavError(self._account.host)

    async def _ask(
        self, method: str, url: httpx2.URL | str, body: str, depth: int
    ) -> list[_Resource]:
        headers = {"Depth": str(depth), "Content-Type": "application/xml; charset=utf-8"}
        answer = await self._connection.ask(method, url, body, headers)
        return await asyncio.to_thread(self._resources, answer)

    def _resources(self, answer: Answer) -> list[_Resource]:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
        try:
            root = etree.fromstring(_CONTROL.sub(b"", answer.data), parser)
        except etree.XMLSyntaxError:
            raise _NotDavError(self._account.host) from None
        if root.tag != "{DAV:}multistatus" or root.getroottree().docinfo.doctype:
            raise _NotDavError(self._account.host)
        return [
            _Resource(self._joined(answer.url, each.findtext("d:href", "", _NAMES)), each)
            for each in root.iterfind("d:response", _NAMES)
        ]

    def _joined(self, base: httpx2.URL, path: str) -> httpx2.URL:
        try:
            return base.join(path.strip())
        except (httpx2.InvalidURL, ValueError):
            raise _NotDavError(self._account.host) from None

    def _name(self, calendar: _Resource) -> str:
        folder = calendar.url.path.rstrip("/").rpartition("/")[2]
        return shorten(next(iter(calendar.texts("d:displayname")), "") or folder)


class _NotDavError(SidekinError):
    def __init__(self, host: str) -> None:
        super().__init__(f"The answer from {host} is not that of a CalDAV server.")
