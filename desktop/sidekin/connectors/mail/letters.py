"""What is asked of a mailbox, and what it gives back."""

import re
from dataclasses import dataclass
from datetime import datetime

from sidekin.core.actions import Source
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten

MAILBOX = Source("your mailbox", private=True)
_ID = re.compile(r"(?:([^:\s]+@[^:/\s]+):)?(?:(.+)/)?([1-9][0-9]{0,9})")


@dataclass(frozen=True)
class Query:
    words: str = ""
    since: datetime | None = None
    unread: bool = False
    folder: str = ""
    """Empty is the inbox."""
    most: int = 20


@dataclass(frozen=True)
class Heading:
    """A message as a list shows it."""

    id: str
    sender: str
    """Its address."""
    sender_name: str
    subject: str
    received: datetime
    preview: str = ""
    is_unread: bool = False
    is_answered: bool = False
    is_bulk: bool = False
    """From a list or a machine, so nobody waits for an answer."""
    recipients: str = ""


@dataclass(frozen=True)
class Listing:
    headings: tuple[Heading, ...] = ()
    """The newest first."""
    total: int = 0
    problems: tuple[str, ...] = ()
    """A sentence for each mailbox that could not be read, which names it."""


@dataclass(frozen=True)
class Address:
    """Where a message is. As an id it reads `412`, `Sent/7` or `sam@example.org:Sent/7`."""

    account: str
    folder: str
    uid: int


@dataclass(frozen=True)
class Ids:
    """A number means a message only in one mailbox, and until its folder is numbered afresh."""

    account: str
    prefix: str
    numberings: dict[str, str]
    """For each folder whose ids were given out: whose they were, and under which UIDVALIDITY."""

    def note(self, folder: str, validity: int) -> None:
        self.numberings[self.prefix + folder] = f"{self.account} {validity}"

    def check(self, folder: str, validity: int) -> None:
        if self.numberings.get(self.prefix + folder) not in (None, f"{self.account} {validity}"):
            raise SidekinError("That id is out of date, and may be another message's. List again.")


def read_id(id: str) -> Address:
    if not (found := _ID.fullmatch(id.strip().strip("[]#"))):
        raise SidekinError(f"“{shorten(id)}” is not the id of a message. List the mail first.")
    return Address(found[1] or "", found[2] or "", int(found[3]))


def source_of(sender: str) -> Source:
    return Source(f"mail from {shorten(sender)}")


def listing_in_words(listing: Listing, now: datetime, room: int = 0) -> str:
    """A line for each message, and as much of its beginning as there is room for."""
    lines = [_line(each, now) for each in listing.headings]
    spare = (room - sum(map(len, lines))) // max(len(lines), 1) - 20
    if spare > 20:
        previews = (shorten(each.preview, spare) for each in listing.headings)
        lines = [f"{a}\n  {b}".rstrip() for a, b in zip(lines, previews, strict=True)]
    if listing.total > len(lines):
        lines.append(f"These are the newest {len(lines)} of {listing.total:,}.")
    return "\n".join([*lines, *listing.problems]) or "There are no such messages."


def _line(heading: Heading, now: datetime) -> str:
    at = heading.received.astimezone(now.tzinfo)
    when = f"today {at:%H:%M}" if at.date() == now.date() else f"{at:%a %Y-%m-%d}"
    marks = {"unread": heading.is_unread, "answered": heading.is_answered, "bulk": heading.is_bulk}
    state = ", ".join([when, *(word for word, is_so in marks.items() if is_so)])
    who = f"{heading.sender_name} <{heading.sender}>".strip()
    if re.search(r"(^|:)(Sent|Drafts)/", heading.id):
        who = f"To {heading.recipients}"
    return f"[{heading.id}] {who}: {heading.subject or '(no subject)'} ({state})"
