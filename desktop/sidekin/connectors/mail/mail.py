"""All the user's mailboxes as one. Each job has a connection and a thread of its own."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from sidekin.connectors.accounts import Accounts
from sidekin.connectors.mail.letters import Address, Ids, Listing, Query, read_id
from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.events import Emit
from sidekin.core.threads import on_daemon_thread
from sidekin.core.wording import counted
from sidekin.home.accounts.mail import MailAccount
from sidekin.home.secrets import Secrets
from sidekin.home.settings import SettingsFile
from sidekin.store.mail_numberings import MailNumberings
from sidekin.store.outbox import Outbox

if TYPE_CHECKING:  # The mail libraries load only when mail is used.
    from sidekin.connectors.mail.mailbox import Mailbox
    from sidekin.connectors.mail.parsing import Letter

T = TypeVar("T")

# For a server that trickles, and so is never silent for long.
LONGEST_SEARCH_SECONDS = 45.0
LONGEST_TRANSFER_SECONDS = 300.0


class Mail(Accounts[MailAccount]):
    group = "mail_accounts"
    noun = "mailbox"

    def __init__(
        self,
        settings: SettingsFile,
        secrets: Secrets,
        emit: Emit,
        outbox: Outbox,
        numberings: MailNumberings,
    ) -> None:
        super().__init__(settings, secrets, emit)
        self._outbox = outbox
        self._numberings = numberings

    async def _try(self, account: MailAccount, secret: str) -> str:
        def sign_in_twice() -> int:
            from sidekin.connectors.mail.mailbox import Mailbox
            from sidekin.connectors.mail.signing_in import imap, smtp

            with imap(account, secret) as client:
                count = Mailbox(client, Ids(account.name, "", {})).count()
            with smtp(account, secret):
                return count

        count = await _in_time(account, sign_in_twice, LONGEST_SEARCH_SECONDS)
        return f"Signed in to read and to send. The inbox has {counted(count, 'message')}."

    def account(self, address: str = "") -> MailAccount:
        """The first one in use, unless another is named."""
        accounts = self.in_use()
        if not accounts:
            raise SidekinError("No mailbox is connected. Add one under Settings, Accounts.")
        if not address:
            return accounts[0]
        if (found := self.find(address)) not in accounts or not found:
            raise SidekinError(f"The mailboxes are: {', '.join(each.name for each in accounts)}.")
        return found

    def locate(self, id: str) -> tuple[MailAccount, Address]:
        address = read_id(id)
        if not address.account and len(self.in_use()) > 1:
            raise SidekinError("Give the whole id, which starts with its mailbox.")
        return self.account(address.account), address

    async def search(self, query: Query) -> Listing:
        """A mailbox that fails is named, and holds back no other."""

        async def search_one(account: MailAccount) -> list[Listing]:
            try:
                return await self._with(account, lambda b: b.search(query), LONGEST_SEARCH_SECONDS)
            except SidekinError as error:
                return [Listing(problems=(f"{account.name} could not be read. {error}",))]

        self.account()
        found = [
            each for some in await asyncio.gather(*map(search_one, self.in_use())) for each in some
        ]
        headings = [heading for each in found for heading in each.headings]
        headings.sort(key=lambda heading: heading.received, reverse=True)
        problems = tuple(problem for each in found for problem in each.problems)
        return Listing(tuple(headings[: query.most]), sum(each.total for each in found), problems)

    async def read(self, id: str) -> "Letter":
        account, at = self.locate(id)
        return await self._with(account, lambda box: box.read(at.folder, at.uid))

    async def read_draft(self, id: str) -> "Letter":
        """Any other message would go out again under someone else's name."""
        account, at = self.locate(id)
        return await self._with(account, lambda box: box.read_draft(at.folder, at.uid))

    async def save_draft(
        self, account: MailAccount, letter: "Letter", now: datetime
    ) -> tuple[str, str]:
        """Its id, and what `take_back` needs. That is empty if the same draft was there already."""
        id, message_id = await self._with(account, lambda box: box.save_draft(letter, now))
        return id, message_id and f"{account.name} {message_id}"

    async def take_back(self, draft: str, before: str = "") -> None:
        name, _, message_id = draft.rpartition(" ")
        if not await self._with(self.named(name), lambda box: box.delete_drafts(message_id)):
            raise SidekinError("That draft has been sent, changed or deleted since.")

    def check_unsent(self, letter: "Letter") -> None:
        match self._outbox.fate(letter.digest):
            case "sent":
                raise SidekinError("That very message was sent already, and is not sent twice.")
            case "unconfirmed":
                raise SidekinError(
                    "That very message may have been sent already, and is not sent twice. "
                    "Look in your Sent folder, or ask the recipient."
                )

    async def send(self, account: MailAccount, letter: "Letter", now: datetime) -> str:
        """Returns what is left undone although it was sent, if anything."""
        from sidekin.connectors.mail.composing import recipients, stamped
        from sidekin.connectors.mail.sending import MaybeSentError, send

        password, addresses = await self.secret_of(account), recipients(letter)
        copy, outgoing, message_id = await asyncio.to_thread(stamped, letter, now)
        if not self._outbox.claim(letter.digest):
            self.check_unsent(letter)
        try:
            async with asyncio.timeout(LONGEST_TRANSFER_SECONDS):
                await on_daemon_thread(lambda: send(account, password, addresses, outgoing))
        except TimeoutError:
            raise MaybeSentError(account.smtp.host) from None
        except SidekinError as error:
            if isinstance(error, MaybeSentError):
                raise
            self._outbox.release(letter.digest)
            raise SidekinError(f"Nothing was sent. {error}", error.remedy) from None
        self._outbox.confirm(letter.digest)
        with suppress(SidekinError):
            await self._with(account, lambda box: box.file_as_sent(letter, copy, message_id))
            return ""
        return "No copy could be put in the Sent folder."

    async def _with(
        self, account: MailAccount, work: Callable[["Mailbox"], T], seconds: float = 0
    ) -> T:
        password = await self.secret_of(account)
        prefix = f"{account.name}:" if len(self.in_use()) > 1 else ""
        known = self._numberings.all()
        ids = Ids(account.name, prefix, dict(known))

        def signed_in() -> T:
            from sidekin.connectors.mail.mailbox import Mailbox
            from sidekin.connectors.mail.signing_in import imap

            with imap(account, password) as client:
                return work(Mailbox(client, ids))

        done = await _in_time(account, signed_in, seconds or LONGEST_TRANSFER_SECONDS)
        for folder, numbering in ids.numberings.items() - known.items():
            self._numberings.set(folder, numbering)
        return done


async def _in_time(account: MailAccount, work: Callable[[], T], seconds: float) -> T:
    try:
        async with asyncio.timeout(seconds):
            return await on_daemon_thread(work)
    except TimeoutError:
        raise SidekinError(f"{account.imap.host} did not answer in time.", Remedy.RETRY) from None
