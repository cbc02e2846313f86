"""RSS, Atom and JSON feeds, as a dated list of entries in the feed's own order."""

import io
import json
import re
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.documents.read_html import html_text
from sidekin.web.listing import Entry, json_text, list_entries

# Enough markup for a summary. Some feeds hold whole articles.
_SUMMARY_SOURCE = 5000
_DAMAGED = "That feed is damaged and cannot be read."


def is_xml_feed(data: bytes) -> bool:
    """By its first element, because feeds are served under every media type."""
    start = re.sub(rb"<!--.*?-->|<!DOCTYPE[^>\[]*\[.*?\]>|\0", b"", data[:4096], flags=re.DOTALL)
    return bool(re.match(rb"[^\w<{\[]*(?:<[?!][^<>]*>\s*)*<(?:rss|feed|rdf:RDF)[\s>]", start))


def is_json_feed(text: str) -> bool:
    version = r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org'
    return text.lstrip().startswith("{") and bool(re.search(version, text))


def read_xml_feed(data: bytes, charset: str | None, url: str) -> tuple[str, str]:
    import feedparser

    media_type = f"application/xml; charset={charset}" if charset else "application/xml"
    try:
        # A stream, because feedparser first tries a string or bytes as an address or a file name.
        parsed = feedparser.parse(
            io.BytesIO(data),
            response_headers={"content-type": media_type},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # Its lenient parser fails in many ways on a broken feed.
        raise SidekinError(_DAMAGED) from error
    if parsed.bozo and not parsed.entries and not parsed.feed:
        raise SidekinError(_DAMAGED)
    return _text_of(parsed.feed, "title"), _list([_xml_entry(each) for each in parsed.entries], url)


def read_json_feed(text: str, url: str) -> tuple[str, str]:
    try:
        feed = json.loads(text)
        entries = [_json_entry(item) for item in feed["items"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise SidekinError(_DAMAGED) from None
    return json_text(feed, "title"), _list(entries, url)


def _list(entries: list[Entry], url: str) -> str:
    return list_entries(entries, url) or "This feed has no entries."


def _xml_entry(entry: Any) -> Entry:
    # Asking a FeedParserDict for a missing "updated" raises a warning.
    when = entry.get("published_parsed") or dict(entry).get("updated_parsed")
    date = "{:04}-{:02}-{:02}".format(*when) if when else ""
    enclosures = [each.get("href", "") for each in entry.get("enclosures", [])]
    address = entry.get("link") or next(iter(enclosures), "")
    return Entry(_text_of(entry, "title"), address, _text_of(entry, "summary"), date)


def _text_of(element: Any, field: str) -> str:
    text: str = element.get(field, "")[:_SUMMARY_SOURCE]
    is_plain = element.get(f"{field}_detail", {}).get("type") == "text/plain"
    return text if is_plain else html_text(text)


def _json_entry(item: dict[str, Any]) -> Entry:
    markup = json_text(item, "content_html")[:_SUMMARY_SOURCE]
    return Entry(
        json_text(item, "title"),
        json_text(item, "url", "external_url"),
        json_text(item, "summary", "content_text") or html_text(markup),
        json_text(item, "date_published", "date_modified")[:10],
    )
