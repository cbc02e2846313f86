"""Handing a message to the server: to everyone or to no one, and knowing which."""

import smtplib
from collections.abc import Sequence

from sidekin.connectors.mail.signing_in import said, smtp
from sidekin.core.errors import SidekinError
from sidekin.home.accounts.mail import MailAccount

# A server may scan a large message for long before it answers, and a retry is ruled out by then.
CONFIRMATION_SECONDS = 120.0


class MaybeSentError(SidekinError):
    """The line went dead after the message had left. Any other failure means that it did not."""

    def __init__(self, host: str) -> None:
        super().__init__(
            f"{host} did not confirm the message, so it may or may not have been sent. "
            "It will not be sent again. Look in your Sent folder, or ask the recipient."
        )


def send(account: MailAccount, password: str, recipients: Sequence[str], raw: bytes) -> None:
    host = account.smtp.host
    with smtp(account, password) as server:
        is_8bit = not raw.isascii() and server.has_extn("8bitmime")
        code, reply = server.mail(account.name, ["BODY=8BITMIME"] * is_8bit)
        if code != 250:
            raise SidekinError(f"{host} takes no mail from {account.name}. {said(reply)}")
        for address in recipients:
            code, reply = server.rcpt(address)
            if code not in (250, 251):
                raise SidekinError(f"{host} takes no mail for {address}. {said(reply)}")
        assert server.sock
        server.sock.settimeout(CONFIRMATION_SECONDS)
        try:
            code, reply = server.data(raw)
        except smtplib.SMTPDataError as error:
            code, reply = error.smtp_code, str(error.smtp_error).encode()
        except OSError:
            code = -1
        if code == -1:
            raise MaybeSentError(host)
        if code != 250:
            raise SidekinError(f"{host} refused the message. {said(reply)}")
