"""Writing a message: a new one, or a reply that stays in its thread."""

import mimetypes
import re
import uuid
from collections.abc import Iterable, Sequence
from datetime import datetime
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, getaddresses

from sidekin.connectors.mail.parsing import Enclosure, Letter, Person
from sidekin.connectors.mail.presets import clean_address
from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten, size_in_words
from sidekin.home.accounts.mail import MailAccount

MOST_RECIPIENTS = 50
LONGEST_TEXT = 100_000
LARGEST_ENCLOSURES = 25 * 2**20
MOST_REFERENCES = 20
# Headers are set in their final form, and nothing in them is interpreted a second time.
_AS_SET = policy.SMTP.clone(cte_type="7bit", refold_source="none")
# A mail app keeps its own notes in a draft's other headers, such as the name of an account.
_SENT_HEADER = re.compile(
    r"From|Reply-To|To|Cc|Bcc|Subject|In-Reply-To|References|MIME-Version|Content-.+", re.IGNORECASE
)


def read_people(text: str) -> list[Person]:
    typed = one_line(text).replace(";", ",").strip(", ")
    if "<" not in typed:
        typed = re.sub(r",? (?:and )?", ",", typed) if typed.count("@") > 1 else typed
    pairs = getaddresses([typed]) if typed else []
    return [Person(name, clean_address(address or typed)) for name, address in pairs]


def compose(
    account: MailAccount,
    text: str,
    to: Sequence[Person] = (),
    cc: Sequence[Person] = (),
    subject: str = "",
    original: Letter | None = None,
    enclosures: Sequence[Enclosure] = (),
) -> Letter:
    """It has no date and no id yet, so that the same request gives the same letter."""
    if not text.strip() or len(text) > LONGEST_TEXT:
        raise SidekinError(f"Give the text of the message, of up to {LONGEST_TEXT:,} characters.")
    if sum(len(each.data) for each in enclosures) > LARGEST_ENCLOSURES:
        raise SidekinError(f"Attachments can have {size_in_words(LARGEST_ENCLOSURES)} in all.")
    headers = {"From": _listed([Person(account.sender_name, account.name)])}
    if original:
        to = to or _answered(account, original)
        subject = original.header("Subject")
        subject = subject if re.match(r"(?i)re ?:", subject) else f"Re: {subject}"
        own_id = original.message_ids("Message-ID")[:1]
        earlier = original.message_ids("References") or original.message_ids("In-Reply-To")
        thread = earlier[:1] + earlier[1:][-MOST_REFERENCES:] + own_id
        headers |= {"In-Reply-To": "".join(own_id), "References": "\n ".join(thread)}
    headers |= {"To": _listed(to), "Cc": _listed(cc), "Subject": _encoded(shorten(subject, 500))}

    message = EmailMessage(_AS_SET)
    for name, value in headers.items():
        if value:
            message.set_raw(name, value)
    message.set_content(text.strip().encode(errors="replace").decode())
    for each in enclosures:
        kind = mimetypes.guess_type(each.name)[0] or ""
        if not kind or kind.startswith("message/"):
            kind = "application/octet-stream"
        message.add_attachment(each.data, *kind.split("/"), filename=each.name)
    letter = Letter(message.as_bytes())
    recipients(letter)
    return letter


def others_in(account: MailAccount, original: Letter) -> list[Person]:
    """Whom a reply to all adds."""
    known = {account.name.lower(), *(p.address.lower() for p in _answered(account, original))}
    return [each for each in original.people("To", "Cc") if each.address.lower() not in known]


def recipients(letter: Letter) -> list[str]:
    found = [*dict.fromkeys(clean_address(p.address) for p in letter.people("To", "Cc", "Bcc"))]
    if not 0 < len(found) <= MOST_RECIPIENTS:
        raise SidekinError(f"A message needs from 1 to {MOST_RECIPIENTS} addresses to go to.")
    return found


def stamped(letter: Letter, now: datetime) -> tuple[bytes, bytes, str]:
    """With a date and a new id: the user's own copy, what recipients get, and that id."""
    domain = letter.sender.address.rpartition("@")[2]
    message_id = f"<{letter.digest}.{uuid.uuid4().hex[:12]}@{domain}>"
    own = [pair for pair in letter.message.raw_items() if _SENT_HEADER.fullmatch(pair[0])]
    own += [("Date", format_datetime(now)), ("Message-ID", message_id)]
    theirs = [(name, value) for name, value in own if name.lower() != "bcc"]
    body = b"\r\n".join([*letter.raw.splitlines(), b""]).partition(b"\r\n\r\n")[2]
    return _with_headers(own, body), _with_headers(theirs, body), message_id


def _with_headers(headers: Iterable[tuple[str, str]], body: bytes) -> bytes:
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers)
    return b"\r\n".join([*lines.encode(errors="surrogateescape").splitlines(), b"", body])


def _answered(account: MailAccount, original: Letter) -> list[Person]:
    """A reply to one's own message goes to those who got it."""
    if original.sender.address.lower() == account.name.lower():
        return original.people("To")
    return original.people("Reply-To") or original.people("From")


def _listed(people: Iterable[Person]) -> str:
    # In a name, what looks encoded would be decoded by the reader, and could pose as an address.
    pairs = ((one_line(p.name).replace("=?", "= ?"), clean_address(p.address)) for p in people)
    return ",\n ".join(formataddr(pair) for pair in pairs)


def _encoded(subject: str) -> str:
    is_plain = subject.isascii() and subject.isprintable() and "=?" not in subject
    return Header(subject, "ascii" if is_plain else "utf-8", header_name="Subject").encode()
