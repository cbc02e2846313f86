"""A mailbox. Its name is its address, and its secret is the password."""

from typing import Literal

from pydantic import Field

from sidekin.home.accounts.account import Account
from sidekin.home.stored import Stored

Security = Literal["tls", "starttls", "none"]


class MailServer(Stored):
    host: str = Field(min_length=1)
    port: int = Field(ge=1, le=65535)
    security: Security = "tls"
    """Only a server on this computer may have none."""


class MailAccount(Account):
    username: str
    imap: MailServer
    smtp: MailServer
    sender_name: str = ""

    @property
    def target(self) -> tuple[object, ...]:
        return self.imap.host, self.smtp.host

    @property
    def summary(self) -> str:
        return f"Reads from {self.imap.host}, sends through {self.smtp.host}"
