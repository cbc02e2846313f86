"""Web search with no key, or through the user's own SearXNG."""

import asyncio
import json
import re
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from sidekin.core.errors import SidekinError
from sidekin.web.addresses import Address, parse_address
from sidekin.web.download import StatusError, download
from sidekin.web.listing import Entry, json_text, link_target, list_entries

MOST_RESULTS = 6
LONGEST_QUERY = 400
ENGINE_SECONDS = 10
# Asked one at a time. Left to itself, ddgs sends a query to every engine that it knows.
PUBLIC_ENGINES = {"duckduckgo": "DuckDuckGo", "startpage": "Startpage"}

_NO_RESULTS = "No results. Try fewer or other words."


def engine_name(searxng_address: str = "") -> str:
    """Who may see a query."""
    if searxng_address.strip():
        return f"SearXNG at {_searxng(searxng_address).site}"
    return " or ".join(PUBLIC_ENGINES.values())


async def search(query: str, searxng_address: str = "") -> str:
    """Never repeats the query: an address in it would then pass for one that a result gave."""
    if len(query) > LONGEST_QUERY:
        raise SidekinError(f"That search is over {LONGEST_QUERY} characters. Use a few keywords.")
    # "!shop" or a backslash asks an engine to pass the search on to another site.
    words = " ".join(re.sub(r"[!\\\x00-\x1f\ud800-\udfff]", " ", query).split())
    if not words:
        raise SidekinError("Say what to search for.")
    if searxng_address.strip():
        found = await _ask_searxng(words, _searxng(searxng_address))
    else:
        found = await _ask_public_engines(words)
    by_address: dict[str, Entry] = {}
    for entry in found:
        if target := link_target(entry.address):
            by_address.setdefault(target, entry)
    return list_entries(list(by_address.values())[:MOST_RESULTS]) or _NO_RESULTS


async def _ask_public_engines(words: str) -> list[Entry]:
    for engine in PUBLIC_ENGINES:
        if results := await asyncio.to_thread(_ask_engine, engine, words):
            return [_entry(result, "href", "body") for result in results]
    # ddgs reports a robot check just as it reports an empty page of results.
    raise SidekinError(
        f"No results came from {engine_name()}. "
        "Check the internet connection, try other words, or wait a minute."
    )


def _ask_engine(engine: str, words: str) -> list[dict[str, Any]]:
    from ddgs import DDGS
    from ddgs.engines import ENGINES
    from ddgs.exceptions import DDGSException

    # Given an engine that a later release has switched off, ddgs would ask all the others.
    if engine not in ENGINES["text"]:
        return []
    try:
        return DDGS(timeout=ENGINE_SECONDS).text(words, backend=engine, max_results=MOST_RESULTS)
    except DDGSException:
        return []


def _searxng(address: str) -> Address:
    try:
        return parse_address(address)
    except SidekinError as error:
        raise SidekinError(f"Correct the SearXNG address in Settings. {error}") from None


async def _ask_searxng(words: str, server: Address) -> list[Entry]:
    path = server.path.removesuffix("/").removesuffix("/search") + "/search"
    request = replace(server, path=path, query="?" + urlencode({"q": words, "format": "json"}))
    not_searxng = f"{server.site} did not answer as SearXNG does. Check the address in Settings."
    try:
        answer = json.loads((await download(request, {server.normal})).data)
        found = [_entry(result, "url", "content") for result in answer["results"]]
    except StatusError as error:
        if error.status == 403:
            raise SidekinError(
                f"SearXNG at {server.site} has its JSON format switched off. "
                "Add json to search.formats in its settings.yml, and restart it."
            ) from None
        if error.status == 404:
            raise SidekinError(not_searxng) from None
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise SidekinError(not_searxng) from None
    if not found and answer.get("unresponsive_engines"):
        raise SidekinError("No results, and some of SearXNG's engines did not answer. Try again.")
    return found


def _entry(result: dict[str, Any], address_key: str, summary_key: str) -> Entry:
    return Entry(*(json_text(result, key) for key in ("title", address_key, summary_key)))
