"""Tools for mail. Nothing in a message counts as given, so even opening its links asks."""

import asyncio
import re
from contextlib import suppress
from datetime import timedelta
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from sidekin.agent.scope import Scope
from sidekin.connectors.mail.letters import MAILBOX, Query, listing_in_words, read_id, source_of
from sidekin.core.actions import Action, Effect, Result, Reversal
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.core.wording import shorten
from sidekin.documents.excerpts import excerpt
from sidekin.home.accounts.mail import MailAccount
from sidekin.tools.places import Texts, attached, is_granted, reading

if TYPE_CHECKING:
    from sidekin.connectors.mail.parsing import Enclosure, Letter

CHARACTERS_A_HEADING = 260
MOST_ATTACHED = 10


@tool(Effect.READS, ("Any new email?", {"unread": True}))
def check_mail(
    scope: Scope,
    search: str = "",
    days: Annotated[int, Field(ge=0, le=36500)] = 0,
    unread: bool = False,
    folder: str = "",
) -> Action:
    """List or search the user's email. days: 1 is today."""
    midnight = scope.now.replace(hour=0, minute=0, second=0, microsecond=0)
    since = midnight - timedelta(days=days - 1) if days else None
    most = min(max(scope.result_size // CHARACTERS_A_HEADING, 5), 40)

    async def perform() -> Result:
        found = await scope.services.mail.search(Query(search, since, unread, folder, most))
        text = listing_in_words(found, scope.now, scope.result_size)
        senders = tuple(dict.fromkeys(source_of(each.sender) for each in found.headings))
        hint = "\nread_mail(id) opens one. draft_mail(text,reply_to) answers one." * bool(senders)
        if search and not senders and not found.problems:
            hint = " Only those very words were looked for. With no search, the newest are listed."
        return Result(text + hint, (MAILBOX, *senders), failed=bool(found.problems) and not senders)

    return Action("Look at your mail", perform, read_only=True)


@tool(Effect.READS, ("Open mail 412", {"id": "412"}))
def read_mail(
    scope: Scope, id: str, attachment: str = "", part: int = 1, search: str = ""
) -> Action:
    """Read an email, or one of its attachments."""

    async def perform() -> Result:
        letter = await scope.services.mail.read(id)
        sources = (source_of(letter.sender.address),)
        try:
            text = await asyncio.to_thread(
                lambda: excerpt(letter.in_words(attachment), scope.result_size, part, search)
            )
        except SidekinError as error:  # It may quote the message.
            return Result(str(error), sources, failed=True)
        return Result(text, sources)

    return Action("Read a mail", perform, read_only=True, sources=(MAILBOX,))


@tool(
    Effect.UNDOABLE, ("Answer mail 412 that I'll come", {"text": "I'll come.", "reply_to": "412"})
)
async def draft_mail(
    scope: Scope,
    text: str,
    reply_to: str = "",
    to: str = "",
    subject: str = "",
    cc: str = "",
    attach: Texts = [],  # noqa: B006 (It is never changed.)
    mailbox: str = "",
) -> Action:
    """Save an email in Drafts, unsent. reply_to: the id that it answers. cc: addresses, or all."""
    account, letter = await _write(scope, text, reply_to, to, subject, cc, attach, mailbox)

    async def perform() -> Result:
        id, made = await scope.services.mail.save_draft(account, letter, scope.now)
        if not made:
            return Result(f"That draft is there already, as {id}.", receipt="")
        return Result(
            f"Saved as {id}, and not sent.",
            receipt=f"Draft saved, {_about(letter)}",
            reversal=Reversal("draft", made, ""),
        )

    # A draft is one click from being sent, so a message must not pick who gets one, or what.
    said = scope.situation.exposure.user_words
    people = letter.people(*["To"] * bool(to.strip()), *["Cc"] * (not _is_to_all(cc)))
    chosen = [*(each.address for each in people), *(each.name for each in letter.enclosures)]
    return Action(
        "Save a draft",
        perform,
        detail=letter.in_words(),
        lasting=not all(_stands_in(said, each) for each in chosen),
        sources=(MAILBOX,) * bool(reply_to),
    )


@tool(Effect.IRREVERSIBLE, ("Send that draft", {"draft": "Drafts/7"}))
async def send_mail(
    scope: Scope,
    draft: str = "",
    text: str = "",
    reply_to: str = "",
    to: str = "",
    subject: str = "",
    cc: str = "",
    attach: Texts = [],  # noqa: B006 (It is never changed.)
    mailbox: str = "",
) -> Action:
    """Send an email: a draft by its id, or a new text."""
    mail = scope.services.mail
    if draft and (text or to or cc or subject or attach):
        raise SidekinError("Give a draft's id alone, or the new message without one.")
    if draft:
        account, letter = mail.locate(draft)[0], await mail.read_draft(draft)
    else:
        account, letter = await _write(scope, text, reply_to, to, subject, cc, attach, mailbox)
    mail.check_unsent(letter)

    async def perform() -> Result:
        try:
            left_undone = await mail.send(account, letter, scope.now)
        except SidekinError as error:  # The user must hear of it whatever the model says.
            return Result(str(error), failed=True, receipt=str(error))
        done = f"Mail sent, {_about(letter)}. {left_undone}".strip(". ")
        return Result(f"Sent. {left_undone}".strip(), receipt=done)

    return Action("Send this mail", perform, detail=letter.in_full())


async def _write(
    scope: Scope,
    text: str,
    reply_to: str,
    to: str,
    subject: str,
    cc: str,
    attach: list[str],
    mailbox: str,
) -> tuple[MailAccount, "Letter"]:
    from sidekin.connectors.mail.composing import compose, others_in, read_people

    mail = scope.services.mail
    reply_to = reply_to and await _id_meant(scope, reply_to)
    account = mail.locate(reply_to)[0] if reply_to else mail.account(mailbox)
    original = await mail.read(reply_to) if reply_to else None
    if not original and not to.strip():
        raise SidekinError("Say whom it goes to, or give reply_to.")
    copied = others_in(account, original) if original and _is_to_all(cc) else read_people(cc)
    if len(attach) > MOST_ATTACHED:
        raise SidekinError(f"A message can have {MOST_ATTACHED} attachments.")
    enclosures = [await _enclosure(scope, path) for path in attach]
    return account, await asyncio.to_thread(
        compose, account, text, read_people(to), copied, subject, original, enclosures
    )


async def _id_meant(scope: Scope, reply_to: str) -> str:
    """Small models give the sender's name. That is their newest mail, if only one sender fits."""
    with suppress(SidekinError):
        read_id(reply_to)
        return reply_to
    words = " ".join(
        f"from:{word}" for word in reply_to.replace("<", " ").replace(">", " ").split()
    )
    found = await scope.services.mail.search(Query(words, folder="Inbox"))
    is_clear = words and len({each.sender.lower() for each in found.headings}) == 1
    return found.headings[0].id if is_clear else reply_to


async def _enclosure(scope: Scope, path: str) -> "Enclosure":
    """Only what the model may read unasked."""
    from sidekin.connectors.mail.composing import LARGEST_ENCLOSURES
    from sidekin.connectors.mail.parsing import Enclosure

    services = scope.services
    if given := attached(scope, path):
        return Enclosure(given.name, given.data)
    place = await asyncio.to_thread(services.reach.locate, path)
    look = reading(scope, place, "Read", lambda: "")
    if look.effect != Effect.READS and not is_granted(scope, look):
        raise SidekinError("Attach a file from the workspace, this chat, or an allowed folder.")
    data = await asyncio.to_thread(services.reach.read_bytes, place, LARGEST_ENCLOSURES)
    return Enclosure(PurePath(place.shown).name, data)


def _is_to_all(cc: str) -> bool:
    return cc.strip().lower() == "all"


def _stands_in(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w.+-]){re.escape(name)}(?![.-]?\w)", text, re.IGNORECASE))


def _about(letter: "Letter") -> str:
    people = ", ".join(each.address for each in letter.people("To", "Cc", "Bcc"))
    return f"to {shorten(people, 200)}: {shorten(letter.header('Subject'), 100) or '(no subject)'}"
