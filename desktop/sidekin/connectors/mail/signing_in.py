"""Connections to an account's two servers, whose failures are put in plain words. They block."""

import base64
import imaplib
import re
import smtplib
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from sidekin.connectors.mail.presets import advice_for
from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.hosts import is_loopback
from sidekin.core.wording import shorten, visible
from sidekin.home.accounts.mail import MailAccount, MailServer

SILENCE_SECONDS = 20.0
# The usual greeting would tell every recipient this computer's name.
_GREETING = "[127.0.0.1]"


@contextmanager
def imap(account: MailAccount, password: str) -> Iterator[IMAPClient]:
    server = account.imap
    with _worded(account, server):
        tls = _tls(server)
        client = IMAPClient(
            server.host,
            server.port,
            ssl=server.security == "tls",
            ssl_context=tls,
            timeout=SILENCE_SECONDS,
        )
        client.normalise_times = False
        try:
            if server.security == "starttls":
                client.starttls(tls)
            _sign_in(client, account.username, password)
            yield client
        finally:
            with suppress(OSError):  # A farewell would wait on a server that has gone silent.
                client.shutdown()


@contextmanager
def smtp(account: MailAccount, password: str) -> Iterator[smtplib.SMTP]:
    server = account.smtp
    with _worded(account, server):
        tls, place = _tls(server), (server.host, server.port, _GREETING)
        client = (
            smtplib.SMTP_SSL(*place, timeout=SILENCE_SECONDS, context=tls)
            if server.security == "tls"
            else smtplib.SMTP(*place, timeout=SILENCE_SECONDS)
        )
        try:
            if server.security == "starttls":
                client.starttls(context=tls)
            client.ehlo_or_helo_if_needed()
            _authenticate(client, account.username, password)
            yield client
            with suppress(OSError):
                client.putcmd("quit")
        finally:
            client.close()


def said(reply: bytes | str) -> str:
    text = reply if isinstance(reply, str) else reply.decode(errors="replace")
    return f"It said: {visible(shorten(text, 200))}"


def _sign_in(client: IMAPClient, username: str, password: str) -> None:
    """iCloud offers PLAIN and can then refuse it, so that is only for what LOGIN cannot carry."""
    fits_login = re.fullmatch(r"[\w.@+-]+\0[ -~]+", f"{username}\0{password}", re.ASCII)
    if client.has_capability("AUTH=PLAIN") and (
        not fits_login or client.has_capability("LOGINDISABLED")
    ):
        client.plain_login(username, password)
    else:
        client.login(username, password)


def _authenticate(client: smtplib.SMTP, username: str, password: str) -> None:
    if "PLAIN" in client.esmtp_features.get("auth", "").upper().split():
        # smtplib's own login takes ASCII alone.
        proof = base64.b64encode(f"\0{username}\0{password}".encode()).decode()
        code, reply = client.docmd("AUTH", f"PLAIN {proof}")
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, reply)
    elif client.has_extn("auth"):
        client.login(username, password)


def _tls(server: MailServer) -> ssl.SSLContext:
    if server.security == "none" and not is_loopback(server.host):
        raise SidekinError(
            f"Your password would travel to {server.host} unencrypted. Choose TLS or STARTTLS."
        )
    return ssl.create_default_context()


@contextmanager
def _worded(account: MailAccount, server: MailServer) -> Iterator[None]:
    host = server.host
    try:
        yield
    except (OSError, imaplib.IMAP4.error, UnicodeError) as error:
        # The libraries wrap a silence or a dropped line in errors of their own.
        cause = error.__context__ if isinstance(error.__context__, OSError) else error
        match cause:
            case TimeoutError():
                text = f"{host} did not answer in time."
            case LoginError() | smtplib.SMTPAuthenticationError():
                text = f"{host} refused the password of {account.name}. {advice_for(account.name)}"
            case ssl.SSLCertVerificationError():
                text = (
                    f"The certificate of {host} cannot be trusted ({cause.verify_message}), "
                    "so the password was not sent."
                )
            case ssl.SSLError() | smtplib.SMTPNotSupportedError():
                text = f"{host} does not offer that encryption on port {server.port}."
            case socket.gaierror():
                text = f"{host} was not found. Check the name, and that you are online."
            case UnicodeError():
                text = f"{host} cannot take a letter in its name, the user name or the password."
            case imaplib.IMAP4.abort() | smtplib.SMTPServerDisconnected() | ConnectionResetError():
                text = f"{host} closed the connection."
            case imaplib.IMAP4.error() | smtplib.SMTPException():
                text = f"{host} refused. {said(str(cause))}"
            case _:
                text = f"{host} cannot be reached on port {server.port}."
        raise SidekinError(text.strip(), Remedy.RETRY) from None
