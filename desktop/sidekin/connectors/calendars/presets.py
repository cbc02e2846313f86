"""The well-known hosts of calendars, and an account from what the user typed."""

import json
import re
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from sidekin.core.errors import SidekinError
from sidekin.core.hosts import is_loopback
from sidekin.core.wording import one_line
from sidekin.home.accounts.calendar import CalendarAccount, CalendarKind

LONGEST_ADDRESS = 2000
LONGEST_NAME = 100


class Preset(NamedTuple):
    name: str
    kind: CalendarKind
    advice: str
    address: str = ""
    example: str = ""


PRESETS = (
    Preset(
        "Google Calendar",
        "ics",
        "In Google Calendar’s settings, choose the calendar, and under Integrate calendar copy "
        "the secret address in iCal format.",
        example="https://calendar.google.com/calendar/ical/…/basic.ics",
    ),
    Preset(
        "Outlook",
        "ics",
        "In Outlook’s settings, under Calendar, Shared calendars, publish the calendar and copy "
        "the ICS link.",
        example="https://outlook.live.com/owa/calendar/…/calendar.ics",
    ),
    Preset(
        "iCloud",
        "caldav",
        "Use the mail address of your Apple Account, and an app-specific password from "
        "account.apple.com.",
        "https://caldav.icloud.com/",
    ),
    Preset(
        "Fastmail",
        "caldav",
        "Use your Fastmail address, and an app password with access to calendars.",
        "https://caldav.fastmail.com/",
    ),
    Preset(
        "Nextcloud",
        "caldav",
        "Use the address at which you sign in, and an app password from Settings, Security.",
        example="cloud.example.org",
    ),
    Preset(
        "Another CalDAV server",
        "caldav",
        "The server’s name is usually enough. The address of one calendar gives only that one.",
        example="dav.example.org",
    ),
    Preset(
        "Another subscription",
        "ics",
        "Any link to an ICS file, such as that of a school, a club or public holidays.",
        example="webcal://example.org/events.ics",
    ),
)


@dataclass(frozen=True)
class Access:
    """What the keyring holds of an account."""

    address: str = field(repr=False)
    password: str = field(default="", repr=False)

    @classmethod
    def from_secret(cls, secret: str) -> "Access":
        return cls(*json.loads(secret))

    @property
    def secret(self) -> str:
        return json.dumps([self.address, self.password]) if self.address or self.password else ""


def advice_for(host: str) -> str:
    return next((each.advice for each in PRESETS if urlsplit(each.address).hostname == host), "")


def new_account(
    name: str, kind: CalendarKind, address: str, username: str = "", password: str = ""
) -> tuple[CalendarAccount, str]:
    """With its secret. The address may be the name of a preset that has one."""
    address = address.strip().strip("<>\"'")
    address = next((p.address for p in PRESETS if p.name.lower() == address.lower()), address)
    address = re.sub(r"^webcals?://", "https://", address, flags=re.IGNORECASE)
    try:
        parts = urlsplit(address if "://" in address else f"https://{address}")
        host, _ = parts.hostname or "", parts.port
        is_valid = parts.scheme in ("http", "https") and host.encode("idna") and " " not in host
    except ValueError:
        is_valid = False
    if not is_valid or len(address) > LONGEST_ADDRESS:
        raise SidekinError("Enter an address that begins with https:// or webcal://.")
    if parts.scheme == "http" and not is_loopback(host):
        raise SidekinError("That address is not encrypted. Begin it with https:// instead.")
    username = username.strip() or unquote(parts.username or "")
    password = password or unquote(parts.password or "")
    address = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl()
    account = CalendarAccount(
        name=clean_name(name or host), kind=kind, host=host, username=username
    )
    return account, Access(address, password).secret


def clean_name(name: str) -> str:
    if not 0 < len(name := one_line(name)) <= LONGEST_NAME:
        raise SidekinError(f"Give the calendar a name of up to {LONGEST_NAME} characters.")
    return name
