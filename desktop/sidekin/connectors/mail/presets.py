"""The servers of well-known mail hosts, and how each hands out a password for apps."""

import re
from dataclasses import dataclass

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten, visible
from sidekin.home.accounts.mail import MailAccount, MailServer, Security

_ADDRESS = re.compile(
    r"[A-Za-z0-9.!#$%&'*+/^_`{|}~=-]{1,64}@[A-Za-z0-9](?:[A-Za-z0-9.-]{0,250}\w)?"
)
_STARTTLS_PORTS = (25, 143, 587)
_APP_PASSWORD = "Use an app password, not your usual one. Make it"
_ALLOW_IMAP = "First allow IMAP in the settings of its web mail."
_MICROSOFT = ("outlook.com", "hotmail.com", "hotmail.co.uk", "live.com", "msn.com")


@dataclass(frozen=True)
class Preset:
    name: str
    domains: tuple[str, ...]
    imap: str
    smtp: str
    advice: str


PRESETS = (
    Preset(
        "Gmail",
        ("gmail.com", "googlemail.com"),
        "imap.gmail.com",
        "smtp.gmail.com",
        f"{_APP_PASSWORD} at myaccount.google.com/apppasswords. That needs 2-Step Verification.",
    ),
    Preset(
        "iCloud",
        ("icloud.com", "me.com", "mac.com"),
        "imap.mail.me.com",
        "smtp.mail.me.com:587",
        f"{_APP_PASSWORD} at account.apple.com, under Sign-In and Security.",
    ),
    Preset(
        "Yahoo",
        ("yahoo.com", "yahoo.co.uk", "yahoo.fr", "yahoo.de", "ymail.com"),
        "imap.mail.yahoo.com",
        "smtp.mail.yahoo.com",
        f"{_APP_PASSWORD} on the Account Security page.",
    ),
    Preset(
        "AOL",
        ("aol.com",),
        "imap.aol.com",
        "smtp.aol.com",
        f"{_APP_PASSWORD} on the Account Security page.",
    ),
    Preset(
        "Fastmail",
        ("fastmail.com", "fastmail.fm"),
        "imap.fastmail.com",
        "smtp.fastmail.com",
        f"{_APP_PASSWORD} in Settings, under Privacy & Security.",
    ),
    Preset("GMX.com", ("gmx.com",), "imap.gmx.com", "mail.gmx.com:587", _ALLOW_IMAP),
    Preset("GMX.net", ("gmx.net", "gmx.de"), "imap.gmx.net", "mail.gmx.net:587", _ALLOW_IMAP),
    Preset("WEB.DE", ("web.de",), "imap.web.de", "smtp.web.de:587", _ALLOW_IMAP),
    Preset("Zoho", ("zohomail.com", "zoho.com"), "imap.zoho.com", "smtp.zoho.com", _ALLOW_IMAP),
    Preset("mailbox.org", ("mailbox.org",), "imap.mailbox.org", "smtp.mailbox.org", ""),
    Preset("Posteo", ("posteo.de", "posteo.net"), "posteo.de", "posteo.de", ""),
)


def preset_for(address: str) -> Preset | None:
    return next((each for each in PRESETS if _domain(address) in each.domains), None)


def advice_for(address: str) -> str:
    if _domain(address) in _MICROSOFT:
        return "Microsoft no longer accepts passwords from mail apps, so Sidekin cannot sign in."
    return preset.advice if (preset := preset_for(address)) else ""


def clean_address(text: str) -> str:
    local, _, domain = text.strip().rpartition("@")
    try:
        address = f"{local}@{domain.encode('idna').decode().lower()}"
    except UnicodeError:
        address = ""
    if not _ADDRESS.fullmatch(address):
        raise SidekinError(
            f"“{visible(shorten(text))}” is not a mail address like sam@example.org."
        )
    return address


def new_account(
    address: str,
    imap: tuple[str, Security | None],
    smtp: tuple[str, Security | None],
    username: str = "",
    sender_name: str = "",
) -> MailAccount:
    """From what was typed. A server that was left out is that of the address's host."""
    address, preset = clean_address(address), preset_for(address)
    usual = (preset.imap, preset.smtp) if preset else ("", "")
    if not preset and not (imap[0] and smtp[0]):
        unknown = f"Sidekin does not know the servers of {_domain(address)}. Give both."
        raise SidekinError(advice_for(address) or unknown)
    return MailAccount(
        name=address,
        username=username.strip() or address,
        imap=_read_server(imap[0] or usual[0], 993, imap[1]),
        smtp=_read_server(smtp[0] or usual[1], 465, smtp[1]),
        sender_name=one_line(sender_name),
    )


def _read_server(text: str, usual_port: int, security: Security | None) -> MailServer:
    """From `host` or `host:port`. Unless it is given, the port decides the kind of encryption."""
    host, colon, port = text.strip().lower().rpartition(":")
    if not colon:
        host, port = port, str(usual_port)
    host = host.strip("[]")
    is_host = host and all(letter.isalnum() or letter in ".-_:" for letter in host)
    if not (is_host and port.isdecimal() and len(port) < 6 and 0 < int(port) < 2**16):
        raise SidekinError(
            f"Write a server like mail.example.org or mail.example.org:{usual_port}."
        )
    usual: Security = "starttls" if int(port) in _STARTTLS_PORTS else "tls"
    return MailServer(host=host, port=int(port), security=security or usual)


def _domain(address: str) -> str:
    return address.strip().rpartition("@")[2].lower()
