"""The one-time code by which a bot learns who its owner is."""

import hashlib
import re
import secrets

from sidekin.home.accounts.telegram import PairingCode

# None that can be mistaken for another.
_LETTERS = "ACDEFGHJKLMNPQRTUVWXY23456789"
_SENT = re.compile(r"(?:/start )?([A-Z2-9]{5})[- ]?([A-Z2-9]{5})", re.IGNORECASE | re.ASCII)


def new_code() -> str:
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(5)) for _ in range(2))


def code_in(text: str) -> str:
    """As it is typed, or as the link sends it. Empty if the text does not look like one."""
    found = _SENT.fullmatch(text.strip())
    return "-".join(found.groups()).upper() if found else ""


def digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()


def fits(code: str, kept: PairingCode) -> bool:
    return secrets.compare_digest(digest(code), kept.digest)
