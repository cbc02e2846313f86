"""The compact list in which search results and feed entries are both shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.web.addresses import parse_address

LONGEST_TITLE = 150
LONGEST_SUMMARY = 250

# What would end a Markdown link early, or keep `addresses_in` from taking it whole.
_ESCAPES = {ord(mark): f"%{ord(mark):02X}" for mark in ' <>"`|\\'}


@dataclass(frozen=True)
class Entry:
    title: str
    address: str
    summary: str
    date: str = ""


def json_text(item: dict[str, Any], *keys: str) -> str:
    """The first of these fields that is filled in."""
    text = next((str(item[key]) for key in keys if item.get(key)), "")
    # JSON can spell half of an emoji, which could be neither stored nor sent.
    return text.encode(errors="replace").decode()


def link_target(address: str, base: str = "") -> str:
    """The absolute address as it can stand in a link, or nothing if it is not a web address."""
    try:
        absolute = urljoin(base, address.strip()) if address.strip() else ""
        return parse_address(absolute).url.translate(_ESCAPES) if "://" in absolute else ""
    except (SidekinError, ValueError):
        return ""


def list_entries(entries: Iterable[Entry], base: str = "") -> str:
    lines = []
    for number, entry in enumerate(entries, start=1):
        title = shorten(entry.title, LONGEST_TITLE) or "Untitled"
        target = link_target(entry.address, base)
        heading = f"[{title}]({target})" if target else title
        lines.append(" ".join(filter(None, [f"{number}.", entry.date, heading])))
        if summary := shorten(entry.summary, LONGEST_SUMMARY):
            lines.append(f"   {summary}")
    return "\n".join(lines)
