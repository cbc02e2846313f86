"""One signed-in mailbox. Whatever only reads opens its folder read-only, so no flag changes."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError

from sidekin.connectors.mail.composing import stamped
from sidekin.connectors.mail.letters import Heading, Ids, Listing, Query
from sidekin.connectors.mail.parsing import Letter
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten, size_in_words

# The ids that a search finds come as one line, and imaplib takes a megabyte at most.
MOST_SEARCHED = 100_000
MOST_SORTED = 1000
MOST_DRAFTS = 1000
JUST_SENT = 20
MOST_WORDS = 12
LARGEST_BYTES = 70 * 2**20
PREVIEW_BYTES = 8192
INBOX = "INBOX"
# Each role, and the names that it goes by on servers which do not mark it.
_ROLES = {
    "Sent": ("sent", "sent items", "sent messages", "sent mail"),
    "Drafts": ("drafts", "draft"),
    "Archive": ("archive", "archives"),
    "Junk": ("junk", "spam", "bulk"),
    "Trash": ("trash", "deleted items", "deleted messages", "bin"),
    "All": (),
}
_FIELDS = (
    "From To Subject List-Id List-Unsubscribe Precedence Auto-Submitted "
    "Content-Type Content-Transfer-Encoding"
)
# What is left can never be read as part of the command.
_WORD = re.compile(r'[^\s(){}\[\]%*"\\,;?!\x00-\x1f\x7f\ud800-\udfff]+')


class Mailbox:
    def __init__(self, client: IMAPClient, ids: Ids) -> None:
        self._client = client
        self._ids = ids
        self._validity = 0
        """Of the open folder. It changes when the server numbers its messages afresh."""

    def count(self) -> int:
        return self._open(INBOX)

    def search(self, query: Query) -> list[Listing]:
        """Words are also looked for among the mail that was archived."""
        folders = [self.folder(query.folder)]
        if query.words and not query.folder:
            everything, archive = self._find("All"), self._find("Archive")
            folders = [everything] if everything else [INBOX, *filter(None, [archive])]
        return [self._search(folder, query) for folder in folders]

    def read(self, folder: str, uid: int) -> Letter:
        self._open(found := self.folder(folder))
        self._ids.check(found, self._validity)
        return self._fetch(uid)

    def read_draft(self, folder: str, uid: int) -> Letter:
        if self.folder(folder) != self._find("Drafts"):
            raise SidekinError("That is not a draft. A draft's id looks like Drafts/7.")
        return self.read(folder, uid)

    def save_draft(self, letter: Letter, now: datetime) -> tuple[str, str]:
        """Its id, and its Message-ID if it is new."""
        drafts, message_id = self._own_folder("Drafts"), ""
        if not (uids := self._with_message_id(drafts, letter.digest)):
            copy, _, message_id = stamped(letter, now)
            self._client.append(drafts, copy, ("\\Draft", "\\Seen"))
            uids = self._with_message_id(drafts, message_id)
        return self._id_of(drafts, uids[-1]) if uids else "a draft", message_id

    def delete_drafts(self, part_of_id: str) -> bool:
        drafts = self._find("Drafts")
        if not drafts or not (uids := self._with_message_id(drafts, part_of_id)):
            return False
        # A mail app may keep the id when the user edits a draft, and that work must stay.
        unchanged = [uid for uid in uids if self._is_as_written(self._fetch(uid))]
        self._delete(drafts, unchanged)
        return bool(unchanged)

    def file_as_sent(self, letter: Letter, copy: bytes, message_id: str) -> None:
        """As a mail app would: a copy in Sent, the original marked, and the draft gone."""
        sent = self._own_folder("Sent")
        if not self._with_message_id(sent, message_id, JUST_SENT):  # Some hosts file their own.
            self._client.append(sent, copy, ("\\Seen",))
        if drafts := self._find("Drafts"):
            for part in (letter.digest, *letter.message_ids("Message-ID")[:1]):
                uids = self._with_message_id(drafts, part)
                self._delete(drafts, [u for u in uids if self._fetch(u).digest == letter.digest])
        for answered in letter.message_ids("In-Reply-To")[:1]:
            with suppress(IMAPClientError):  # Not every host can search by a header.
                self._open(INBOX)
                uids = self._client.search(["HEADER", "Message-ID", answered])
                self._flag(INBOX, uids, "\\Answered")

    def folder(self, name: str) -> str:
        if not (found := self._find(name)):
            there = shorten(", ".join(self._folders), 400)
            raise SidekinError(f"There is no folder named {shorten(name)}. There are: {there}")
        return found

    @staticmethod
    def _is_as_written(draft: Letter) -> bool:
        return draft.digest in "".join(draft.message_ids("Message-ID"))

    def _fetch(self, uid: int) -> Letter:
        """From the open folder."""
        if not (found := self._client.fetch([uid], ["RFC822.SIZE"]).get(uid)):
            raise SidekinError("There is no message with that id. It may have been moved.")
        if found[b"RFC822.SIZE"] > LARGEST_BYTES:
            raise SidekinError(f"That message is over the limit of {size_in_words(LARGEST_BYTES)}.")
        return Letter(_section(self._client.fetch([uid], ["BODY.PEEK[]"]).get(uid, {}), b"BODY[]"))

    def _with_message_id(self, folder: str, part_of_id: str, most: int = MOST_DRAFTS) -> list[int]:
        """Compared here, since hosts find only whole ids, or none that has just arrived."""
        if not (count := self._open(folder)):
            return []
        uids = self._client.search([f"{max(1, count - most + 1)}:*", "UNDELETED"])
        found = self._client.fetch(uids, ["BODY.PEEK[HEADER.FIELDS (Message-ID)]"])
        wanted = part_of_id.encode()
        return sorted(uid for uid, each in found.items() if wanted in _section(each, b"BODY["))

    def _flag(self, folder: str, uids: list[int], flag: str) -> None:
        if uids:
            self._client.select_folder(folder)
            self._client.add_flags(uids, [flag], silent=True)

    def _delete(self, folder: str, uids: list[int]) -> None:
        self._flag(folder, uids, "\\Deleted")
        # A plain expunge would also destroy whatever the user's mail app has marked.
        if uids and self._client.has_capability("UIDPLUS"):
            self._client.uid_expunge(uids)

    def _own_folder(self, role: str) -> str:
        """Drafts or Sent, which a new mailbox may not have yet."""
        if found := self._find(role):
            return found
        spaces = (
            self._client.namespace().personal if self._client.has_capability("NAMESPACE") else ()
        )
        name = f"{spaces[0][0] if spaces else ''}{role}"
        self._client.create_folder(name)
        self._client.subscribe_folder(name)
        del self._folders
        return name

    def _id_of(self, folder: str, uid: int) -> str:
        short = next((role for role in _ROLES if self._find(role) == folder), folder)
        self._ids.note(folder, self._validity)
        return f"{self._ids.prefix}{'' if folder == INBOX else f'{short}/'}{uid}"

    @cached_property
    def _folders(self) -> dict[str, set[str]]:
        """Each with the words that it can be asked for by."""
        return {
            str(name): {
                str(name).rpartition((divider or b"/").decode())[2].casefold(),
                *(flag.decode().casefold() for flag in flags),
            }
            for flags, divider, name in self._client.list_folders()
            if b"\\noselect" not in map(bytes.lower, flags)
        }

    def _find(self, name: str) -> str | None:
        if (wanted := name.strip().casefold()) in ("", "inbox"):
            return INBOX
        role = next((r for r, names in _ROLES.items() if wanted in (r.casefold(), *names)), "")
        exact = [each for each in self._folders if each.casefold() == wanted]
        marked, named = (
            [each for word in words for each, known in self._folders.items() if word in known]
            for words in ([f"\\{role.casefold()}"], [wanted, *_ROLES.get(role, ())])
        )
        return next(iter([*marked, *exact, *named]), None)

    def _open(self, folder: str) -> int:
        state = self._client.select_folder(folder, readonly=True)
        self._validity = state.get(b"UIDVALIDITY", 0)
        return int(state[b"EXISTS"])

    def _search(self, folder: str, query: Query) -> Listing:
        if not (count := self._open(folder)):
            return Listing()
        criteria = [f"{max(1, count - MOST_SEARCHED + 1)}:*", *_criteria(query)]
        uids = sorted(self._client.search(criteria, None if query.words.isascii() else "UTF-8"))
        dated = self._client.fetch(uids[-MOST_SORTED:], ["INTERNALDATE"])
        times = {
            uid: each[b"INTERNALDATE"] for uid, each in dated.items() if b"INTERNALDATE" in each
        }
        fitting = [uid for uid, at in times.items() if not query.since or at >= query.since]
        newest = sorted(fitting, key=lambda uid: (times[uid], uid), reverse=True)[: query.most]
        wanted = ["FLAGS", f"BODY.PEEK[HEADER.FIELDS ({_FIELDS})]"]
        starts = self._client.fetch(newest, [*wanted, f"BODY.PEEK[TEXT]<0.{PREVIEW_BYTES}>"])
        headings = (
            _heading(self._id_of(folder, uid), times[uid], starts[uid])
            for uid in newest
            if uid in starts
        )
        return Listing(tuple(headings), len(uids) - len(times) + len(fitting))


def _criteria(query: Query) -> list[object]:
    criteria: list[object] = ["UNDELETED", *(["UNSEEN"] if query.unread else [])]
    if query.since:  # A server compares days in its own zone, which can be 26 hours off.
        criteria += ["SINCE", (query.since - timedelta(days=2)).date()]
    words = _WORD.findall(re.sub(r"(?i)\b(from|to|subject):\s*\"?", r"\1:", query.words))
    for word in words[:MOST_WORDS]:
        key, _, rest = word.partition(":")
        is_field = key.lower() in ("from", "to", "subject") and rest
        criteria += [key.upper(), rest[:200]] if is_field else ["TEXT", word[:200]]
    if query.words.strip() and not words:
        raise SidekinError("Search for a word, a name or an address.")
    return criteria


def _heading(id: str, received: datetime, fetched: Mapping[bytes, Any]) -> Heading:
    flags = fetched.get(b"FLAGS", ())
    heading = Heading(
        id,
        "unknown sender",
        "",
        "(damaged)",
        received.astimezone(UTC),
        is_unread=b"\\Seen" not in flags,
        is_answered=b"\\Answered" in flags,
    )
    start = _section(fetched, b"BODY[TEXT")
    if len(start) >= PREVIEW_BYTES:  # Base64 that is cut within a line cannot be decoded.
        start = start.rpartition(b"\n")[0] or start
    try:
        letter = Letter(_section(fetched, b"BODY[HEADER") + start)
    except SidekinError:
        return heading
    return replace(
        heading,
        sender=letter.sender.address,
        sender_name=letter.sender.name,
        subject=shorten(letter.header("Subject"), 200),
        preview=shorten(re.sub(r"(?m)^>.*|\(?https?://\S+", "", letter.text), 300),
        is_bulk=letter.is_bulk,
        recipients=shorten(", ".join(each.address for each in letter.people("To")), 200),
    )


def _section(fetched: Mapping[bytes, Any], start: bytes) -> bytes:
    """Servers echo the name of a section in their own spelling."""
    return next((value or b"" for key, value in fetched.items() if key.startswith(start)), b"")
