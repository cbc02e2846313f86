"""One guarded GET, with its redirects. Every request that reads a page is made here.

It uses the HTTP library's transport and not its client, so there is no cookie jar, no netrc and
no redirect that the guard does not see.
"""

import asyncio
import importlib
import ssl
from collections.abc import Collection
from contextlib import aclosing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sidekin.core.errors import ProxySettingsError, SidekinError
from sidekin.web import guard
from sidekin.web.addresses import Address, parse_address

if TYPE_CHECKING:
    import httpx2

LARGEST_BYTES = 20 * 2**20
MOST_REDIRECTS = 8
TOTAL_SECONDS = 30.0
CONNECT_SECONDS = 8.0

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Sidekin)",
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
}
_REFUSALS = {
    401: "{} needs a sign-in for that page (401), and Sidekin cannot sign in.",
    403: "{} refused to show that page (403). It may need a sign-in or a real browser.",
    404: "{} has no such page (404). Check the address.",
    410: "{} has removed that page (410).",
    429: "{} is getting too many requests (429). Try again later.",
}


class StatusError(SidekinError):
    """The server answered, but not with the page."""

    def __init__(self, site: str, status: int) -> None:
        otherwise = f"{{}} answered with an error ({status}). Try again later."
        super().__init__(_REFUSALS.get(status, otherwise).format(site))
        self.status = status


@dataclass(frozen=True)
class Download:
    address: Address
    """After redirects."""
    media_type: str
    charset: str | None
    data: bytes
    private_stops: tuple[Address, ...]
    """The addresses on the way that were reached only because the user named them."""


async def download(address: Address, named: Collection[str]) -> Download:
    await asyncio.to_thread(importlib.import_module, "httpx2")
    import httpx2

    private_stops = []
    try:
        async with asyncio.timeout(TOTAL_SECONDS):
            for _ in range(MOST_REDIRECTS + 1):
                url = httpx2.URL(address.url)
                destination = await guard.check(address, url.raw_host.decode(), named)
                if destination.private:
                    private_stops.append(address)
                response, data = await _get(url, destination)
                if response.has_redirect_location:
                    address = parse_address(str(url.join(response.headers["location"])))
                    continue
                if not response.is_success:
                    raise StatusError(address.site, response.status_code)
                media_type = response.headers.get("content-type", "").partition(";")[0]
                charset, stops = response.charset_encoding, tuple(private_stops)
                return Download(address, media_type.strip().lower(), charset, data, stops)
    except (httpx2.RequestError, httpx2.InvalidURL, OSError, ValueError) as error:
        raise SidekinError(_explain(error, address.site)) from None
    raise SidekinError(f"{address.site} keeps redirecting. It may need cookies or a sign-in.")


async def _get(
    url: "httpx2.URL", destination: guard.Destination
) -> tuple["httpx2.Response", bytes]:
    transport = await asyncio.to_thread(_transport, url, destination.private)
    async with transport, aclosing(await _connect(transport, url, destination.ips)) as response:
        return response, await _read(response) if response.is_success else b""


def _transport(url: "httpx2.URL", private: bool) -> "httpx2.AsyncHTTPTransport":
    from urllib.request import getproxies, proxy_bypass

    import httpx2

    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    # To a proxy, a private address means its own network and not the user's.
    if not proxy or private or proxy_bypass(url.host):
        proxy = None
    elif "://" not in proxy:
        proxy = f"http://{proxy}"
    try:
        return httpx2.AsyncHTTPTransport(proxy=proxy)
    except (ImportError, OSError, ValueError, httpx2.InvalidURL):
        raise ProxySettingsError from None


async def _connect(
    transport: "httpx2.AsyncHTTPTransport", url: "httpx2.URL", ips: tuple[str, ...]
) -> "httpx2.Response":
    """Asks for the checked IP address, even of a proxy. The certificate must still fit the name."""
    import httpx2

    request = httpx2.Request(
        "GET",
        url.copy_with(host=ips[0]),
        headers={"Host": url.netloc.decode(), **_HEADERS},
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": CONNECT_SECONDS}},
    )
    try:
        return await transport.handle_async_request(request)
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        if len(ips) == 1 or _is_about_tls(error):
            raise
    return await _connect(transport, url, ips[1:])


async def _read(response: "httpx2.Response") -> bytes:
    data = bytearray()
    async for chunk in response.aiter_bytes():  # Decompressed, a megabyte at a time at most.
        data += chunk
        if len(data) > LARGEST_BYTES:
            raise SidekinError(f"That page is over {LARGEST_BYTES // 2**20} MB, too large to read.")
    return bytes(data)


def _explain(error: Exception, site: str) -> str:
    import httpx2

    if isinstance(error, TimeoutError | httpx2.TimeoutException):
        return f"{site} took too long to answer. Try again later."
    if isinstance(error, httpx2.ProxyError):
        return f"This computer's proxy would not connect to {site}. Check the proxy settings."
    if isinstance(error, httpx2.ConnectError):
        if _is_about_tls(error):
            return f"No secure connection to {site} could be made. Its certificate may be invalid."
        return f"{site} could not be reached. It may be down, or this computer may be offline."
    if isinstance(error, httpx2.InvalidURL | ValueError):
        return "That address, or one that it redirects to, is not a valid web address."
    return f"The answer from {site} broke off or was damaged. Try again."


def _is_about_tls(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    return error is not None
