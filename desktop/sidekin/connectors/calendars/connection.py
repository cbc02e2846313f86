"""Requests to an account's server: where the password may go, the limits, and plain failures."""

import asyncio
import re
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import NamedTuple

import httpx2

from sidekin.connectors.calendars.presets import Access, advice_for
from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.hosts import is_loopback
from sidekin.core.wording import shorten, size_in_words
from sidekin.home.accounts.calendar import CalendarAccount

LARGEST_BYTES = 30 * 2**20
MOST_REDIRECTS = 6
ANSWER_SECONDS = 20.0

# iCloud keeps each user on a numbered server beside the one that is signed in to.
_ICLOUD = re.compile(r"(?:p\d+-)?caldav\.icloud\.com(?:\.cn)?")
_REFUSALS = {
    403: "{} does not allow that (403).",
    404: "{} has nothing at that address (404).",
    410: "{} has nothing at that address any more (410).",
    429: "{} is getting too many requests (429). Try again later.",
    507: "{} has no room left for it (507).",
}


class Answer(NamedTuple):
    url: httpx2.URL
    """After redirects."""
    status: int
    data: bytes
    etag: str
    charset: str | None


class StatusError(SidekinError):
    """The server answered, and it was not about the password."""

    def __init__(self, host: str, status: int) -> None:
        otherwise = f"{{}} answered with an error ({status}). Try again later."
        super().__init__(_REFUSALS.get(status, otherwise).format(host), Remedy.RETRY)
        self.status = status


class RedirectError(SidekinError):
    """The server pointed to where Sidekin does not follow."""


class Connection:
    def __init__(self, client: httpx2.AsyncClient, account: CalendarAccount, access: Access):
        self.account = account
        self.address = httpx2.URL(access.address)
        self._client = client
        self._auth = (account.username, access.password) if access.password else None

    async def ask(
        self,
        method: str,
        url: httpx2.URL | str,
        body: str = "",
        headers: Mapping[str, str] | None = None,
    ) -> Answer:
        """Raises unless it succeeds. A redirect keeps the method, as CalDAV needs."""
        host = self.account.host
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                answer = await self._follow(method, httpx2.URL(url), body, headers or {})
        except (httpx2.RequestError, httpx2.InvalidURL, OSError, ValueError) as error:
            raise SidekinError(_explain(error, host), Remedy.RETRY) from None
        if answer.status == 401:
            text = f"{host} refused the user name or the password. {advice_for(host)}"
            text = text if self._auth else f"{host} asks for a user name and a password."
            raise SidekinError(text.strip(), Remedy.RETRY)
        if answer.status >= 300:
            raise StatusError(host, answer.status)
        return answer

    async def _follow(
        self, method: str, url: httpx2.URL, body: str, headers: Mapping[str, str]
    ) -> Answer:
        for _ in range(MOST_REDIRECTS + 1):
            auth = self._auth_for(url)
            async with self._client.stream(
                method, url, content=body.encode(), headers=headers, auth=auth
            ) as response:
                if not response.has_redirect_location:
                    data = await self._read(response) if response.is_success else b""
                    etag, charset = response.headers.get("etag", ""), response.charset_encoding
                    return Answer(url, response.status_code, data, etag, charset)
                url = url.join(response.headers["location"])
        raise SidekinError(f"{self.account.host} keeps redirecting. Check the address.")

    def _auth_for(self, url: httpx2.URL) -> tuple[str, str] | None:
        """Raises if nothing at all may be asked of that address."""
        if is_own(self.address, url):
            return self._auth
        sent_on = f"{self.account.host} sent Sidekin on to {shorten(url.host, 100)}"
        if is_loopback(url.host) and not is_loopback(self.address.host):
            raise RedirectError(f"{sent_on}, which is this computer.")
        if url.scheme != "https" and not (self.address.scheme == "http" and is_loopback(url.host)):
            raise RedirectError(f"{sent_on} without encryption, so nothing was sent there.")
        if self.account.kind == "caldav":
            raise RedirectError(
                f"{sent_on}, where the password was not sent. If you trust that server, enter "
                "it as the address."
            )
        return None

    async def _read(self, response: httpx2.Response) -> bytes:
        data = bytearray()
        async for chunk in response.aiter_bytes():
            data += chunk
            if len(data) > LARGEST_BYTES:
                raise SidekinError(f"It is over {size_in_words(LARGEST_BYTES)}, too large to read.")
        return bytes(data)


def is_own(typed: httpx2.URL, url: httpx2.URL) -> bool:
    """Whether the password that was given for one address may go to the other."""
    if url.scheme != "https":
        return is_loopback(url.host) and (url.scheme, url.netloc) == (typed.scheme, typed.netloc)
    is_icloud = all(_ICLOUD.fullmatch(each.host) for each in (typed, url))
    return is_icloud or f".{url.host}".endswith(f".{typed.host}")


@asynccontextmanager
async def connect(account: CalendarAccount, access: Access) -> AsyncIterator[Connection]:
    def new_client() -> httpx2.AsyncClient:
        # With a transport of its own it ignores the proxy, to which loopback is another machine.
        direct = httpx2.AsyncHTTPTransport() if is_loopback(account.host) else None
        return httpx2.AsyncClient(transport=direct, timeout=None, headers={"User-Agent": "Sidekin"})

    try:
        client = await asyncio.to_thread(new_client)  # It reads the certificates.
        connection = Connection(client, account, access)
    except (ImportError, OSError, ValueError, httpx2.InvalidURL):
        raise SidekinError(
            "The address, or this computer's proxy or certificate settings, cannot be used."
        ) from None
    async with client:
        yield connection


def _explain(error: Exception, host: str) -> str:
    """The error's own text could hold the address."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    match error:
        case TimeoutError():
            return f"{host} did not answer in time."
        case httpx2.ConnectError() if isinstance(cause, ssl.SSLCertVerificationError):
            return f"The certificate of {host} cannot be trusted, so nothing was sent."
        case httpx2.ConnectError() if cause:
            return f"No secure connection to {host} could be made."
        case httpx2.ConnectError() | httpx2.ProxyError():
            return f"{host} cannot be reached. It may be down, or this computer may be offline."
        case httpx2.InvalidURL() | ValueError():
            return f"{host} gave an address that is not valid."
    return f"The answer from {host} broke off. Try again."
