"""Tools that search and read the web."""

import asyncio

from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Effect, Grant, Kind, Result, Source
from sidekin.core.tools import tool
from sidekin.documents.excerpts import excerpt
from sidekin.web.addresses import addresses_in, parse_address
from sidekin.web.fetch import fetch as fetch_page
from sidekin.web.search import engine_name, search

MOST_CHARACTERS_SEARCHED = 1000


@tool(Effect.READS, ("Is the Louvre open tomorrow?", {"query": "Louvre opening hours"}))
def web_search(scope: Scope, query: str) -> Action:
    """Search the web."""
    engine = scope.services.settings.read().agent.search_address

    async def perform() -> str:
        return await search(query, engine)

    return Action(
        f"Search the web through {engine_name(engine)}",
        perform,
        detail=query,
        read_only=True,
        kinds=(Kind.WEB,),
        needs=Grant("search"),
        sources=(Source("web search results", quotable=True),),
    )


@tool(Effect.READS, ("What's on example.org/news?", {"url": "example.org/news"}))
def fetch(scope: Scope, url: str, part: int = 1, search: str = "") -> Action:
    """Read a web page or feed."""
    url = _as_typed(scope, url)
    address = parse_address(url)

    async def perform() -> Result:
        page = await fetch_page(url, scope.situation.exposure.named_by_user)
        has_title = page.text.removeprefix("# ").startswith(page.title)
        text = page.text if has_title else f"{page.title}\n\n{page.text}"
        shown = await asyncio.to_thread(excerpt, text, scope.result_size, part, search)
        return Result(shown, (Source(address.host, quotable=True),))

    return Action(
        f"Open a page on {address.host}",
        perform,
        detail=address.url,
        read_only=True,
        kinds=(Kind.WEB,),
        needs=Grant("address", address.normal),
        sources=(Source(address.host),),
    )


def typed_addresses(scope: Scope) -> set[str]:
    """Those in the user's last message, as they are written there."""
    words = said.text[:MOST_CHARACTERS_SEARCHED].split() if (said := scope.request) else []
    return {word.strip("()<>\"'.,;!?") for word in words if addresses_in(word)}


def _as_typed(scope: Scope, url: str) -> str:
    """A small model clips an odd address to its last word."""
    ending = f"/{url.strip(' /')}"
    fitting = [each for each in typed_addresses(scope) if each.rstrip("/").endswith(ending)]
    return fitting[0] if len(fitting) == 1 and not addresses_in(url) else url
