"""A message as people read it: who wrote to whom, its text, and its attachments."""

import hashlib
import json
import mimetypes
import re
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from email.message import MIMEPart
from email.utils import getaddresses, unquote
from functools import cached_property

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten, size_in_words, visible
from sidekin.documents.read_html import html_text
from sidekin.documents.reading import read_text

LONGEST_HEADER = 20_000
# Beside HTML, a plain part shorter than this is often just "view this in your browser".
SHORTEST_PLAIN_TEXT = 200
# Mailers name these character sets and use their larger successors, or Python lacks the name.
_MEANT = {
    "us-ascii": "utf-8",
    "iso-8859-1": "cp1252",
    "iso-8859-8-i": "iso-8859-8",
    "gb2312": "gb18030",
    "ks_c_5601-1987": "cp949",
    "shift_jis": "cp932",
    "windows-874": "cp874",
}
_NAME_AND_ADDRESS = re.compile(r"(.*)<([^<>\s]+@[^<>\s]+)>")


@dataclass(frozen=True)
class Person:
    name: str
    address: str

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>" if self.name else self.address


@dataclass(frozen=True)
class Enclosure:
    name: str
    data: bytes = field(repr=False)


class Letter:
    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self.enclosures: list[Enclosure] = []
        self.other_versions: list[str] = []
        """Alternatives to the text, plain or HTML, that have other words."""
        try:
            self.message = message_from_bytes(raw, policy=policy.default)
            self.text = self._read(self.message).replace("\r\n", "\n").replace("\0", "").strip()
        except Exception as error:  # The parser raises nearly every kind on a broken message.
            raise SidekinError("This message is damaged. Open it in your mail app.") from error

    def header(self, name: str) -> str:
        return _decoded(self._raw_header(name))

    def people(self, *names: str) -> list[Person]:
        """Addresses are split before names are decoded, so that a name cannot pose as one."""
        pairs = (pair for name in names for pair in self._pairs(name))
        return [
            Person(shorten(_decoded(name), 80), visible(address.encode(errors="replace").decode()))
            for name, address in pairs
            if address
        ]

    def message_ids(self, name: str) -> list[str]:
        return re.findall(r"<[!-;=?-~]{1,250}>", self._raw_header(name))

    @property
    def sender(self) -> Person:
        return next(iter(self.people("From")), Person("", "unknown sender"))

    @property
    def is_bulk(self) -> bool:
        return bool(
            self.header("List-Id")
            or self.header("List-Unsubscribe")
            or self.header("Precedence").lower() in ("bulk", "list", "junk")
            or self.header("Auto-Submitted").lower() not in ("", "no")
            or re.match(r"(do[-_.]?not|no)[-_.]?reply", self.sender.address, re.IGNORECASE)
        )

    @cached_property
    def digest(self) -> str:
        """The same for two letters that a recipient would take for the same."""
        gist = [
            self.sender.address,
            sorted(each.address.lower() for each in self.people("To", "Cc", "Bcc")),
            self.header("Subject"),
            self.message_ids("In-Reply-To"),
            [one_line(each) for each in (self.text, *self.other_versions)],
            [hashlib.sha256(each.data).hexdigest() for each in self.enclosures],
        ]
        return hashlib.sha256(json.dumps(gist).encode()).hexdigest()[:24]

    def in_words(self, attachment: str = "") -> str:
        """The whole message, or the text of one attachment."""
        if not (wanted := attachment.strip().casefold()):
            files = (
                f"Attachment: {e.name} ({size_in_words(len(e.data))})" for e in self.enclosures
            )
            return "\n".join([self._headers_in_words(), *files, "", self.text])
        fitting = [each for each in self.enclosures if wanted in each.name.casefold()]
        fitting = [each for each in fitting if each.name.casefold() == wanted] or fitting
        if not fitting:
            there = shorten(", ".join(each.name for each in self.enclosures), 400) or "none"
            raise SidekinError(f"It has no attachment of that name. It has: {there}.")
        return "\n\n".join(f"[{e.name}]\n{read_text(e.name, e.data)}" for e in fitting)

    def in_full(self) -> str:
        """For approval: each recipient's mail app picks which version to show."""
        heading = "\n\n[Another version of it, which some recipients see instead]\n"
        return heading.join([self.in_words(), *self.other_versions])

    def _pairs(self, name: str) -> list[tuple[str, str]]:
        """There is one sender, whose name often has a comma or brackets and lacks its quotes."""
        header = self._raw_header(name)
        if name == "From" and (found := _NAME_AND_ADDRESS.fullmatch(header)):
            return [(unquote(found[1].strip()), found[2])]
        return getaddresses([header])

    def _headers_in_words(self) -> str:
        people = {name: self.people(name) for name in ("From", "Reply-To", "To", "Cc", "Bcc")}
        lines = {name: ", ".join(map(str, each)) for name, each in people.items()}
        lines |= {name: self.header(name) for name in ("Date", "Subject")}
        return "\n".join(f"{name}: {value}" for name, value in lines.items() if value)

    def _raw_header(self, name: str) -> str:
        values = (value for key, value in self.message.raw_items() if key.lower() == name.lower())
        return one_line(", ".join(values))[:LONGEST_HEADER]

    def _read(self, part: MIMEPart) -> str:
        kind, name = part.get_content_type(), part.get_filename()
        if kind == "message/rfc822":
            inner = Letter(part.get_content().as_bytes(policy=policy.compat32))
            self.enclosures += inner.enclosures
            self.other_versions += inner.other_versions
            return f"[Forwarded message]\n{inner._headers_in_words()}\n\n{inner.text}"
        if part.is_multipart():
            texts = {each: self._read(each) for each in part.iter_parts()}
            if kind != "multipart/alternative":
                return "\n\n".join(filter(None, texts.values()))
            plain = "".join(t for p, t in texts.items() if p.get_content_type() == "text/plain")
            versions = [text.strip() for text in texts.values() if text.strip()]
            best = plain if len(plain) >= SHORTEST_PLAIN_TEXT or not versions else versions[-1]
            self.other_versions += [each for each in versions if each.split() != best.split()]
            return best
        data = part.get_payload(decode=True)
        assert isinstance(data, bytes)
        if name or part.is_attachment() or kind not in ("text/plain", "text/html"):
            name = name or f"attachment{mimetypes.guess_extension(kind) or ''}"
            self.enclosures.append(Enclosure(visible(shorten(name, 200)), data))
            return ""
        charset = part.get_content_charset("utf-8")
        try:
            text = data.decode(_MEANT.get(charset, charset), errors="replace")
        except LookupError:
            text = data.decode(errors="replace")
        return html_text(text) if kind == "text/html" else text


def _decoded(raw: str) -> str:
    return visible(one_line(str(policy.default.header_factory("Subject", raw))))
