"""A web address in, readable text out."""

import asyncio
import time
from collections.abc import Collection
from dataclasses import dataclass

from sidekin.core.errors import SidekinError
from sidekin.web.addresses import Address, parse_address
from sidekin.web.content import read_download
from sidekin.web.download import download
from sidekin.web.guard import is_named

KEPT_PAGES = 8
KEPT_SECONDS = 300.0
READING_SECONDS = 60.0


@dataclass(frozen=True)
class Page:
    address: str
    """Where it was found, after redirects."""
    title: str
    text: str
    is_feed: bool = False


@dataclass(frozen=True)
class _Kept:
    page: Page
    private_stops: tuple[Address, ...]
    fetched_at: float


# A long page is read in parts, and each part must come from the same download.
_kept: dict[str, _Kept] = {}


async def fetch(url: str, named: Collection[str], *, fresh: bool = False) -> Page:
    """`named` holds the normal addresses that the user typed. `fresh` skips the kept copy."""
    address = parse_address(url)
    _drop_old_pages()
    kept = _kept.get(address.url)
    if kept and not fresh and all(is_named(stop, named) for stop in kept.private_stops):
        return kept.page

    downloaded = await download(address, named)
    try:
        async with asyncio.timeout(READING_SECONDS):
            title, text, is_feed = await asyncio.to_thread(read_download, downloaded)
    except TimeoutError:
        raise SidekinError("That page is too complicated to read in good time.") from None
    page = Page(downloaded.address.url, title or downloaded.address.site, text, is_feed)
    _kept.pop(address.url, None)
    _kept[address.url] = _Kept(page, downloaded.private_stops, time.time())
    _drop_old_pages()
    return page


def forget_pages() -> None:
    _kept.clear()


def _drop_old_pages() -> None:
    # The wall clock, because the monotonic one stands still while a laptop sleeps.
    for url, kept in list(_kept.items()):
        if len(_kept) > KEPT_PAGES or not 0 <= time.time() - kept.fetched_at < KEPT_SECONDS:
            del _kept[url]
