"""Blanking out the keys in the addresses of watched pages, in text that leaves Sidekin."""

import json
import re
from collections.abc import Iterable

from sidekin.core.masking import HIDDEN, mask

ENTER_AGAIN = "Edit the watch, and enter its whole address again."
LACKS_KEY = f"An export left the key out of its address. {ENTER_AGAIN}"

# Found by its line, so that a task that is broken or commented out counts too.
_WATCH_LINE = re.compile(
    r"\bwatch[\"']?[ \t]*:\s*(?:[|>][-+]?\s+)?[\"'“„‘]?([^\s\"“”]*[^\s\"'“”‘’])", re.IGNORECASE
)
_SCHEME = re.compile(r"^https?://", re.IGNORECASE)
_CUT_SHORT = r"(?P<kept>[^\s…]{0,200}?)(?=…|\\u2026)"
_HARMLESS_START = 4


def watched_in(proactive: str) -> set[str]:
    return {*_WATCH_LINE.findall(proactive)}


class WatchKeys:
    """Only whole addresses are looked for, since the 2 of `?page=2` is also in much else."""

    def __init__(self, addresses: Iterable[str]) -> None:
        # Without the scheme, which people leave out, and also as JSON spells them.
        bare = {_SCHEME.sub("", each) for each in addresses}
        bare |= {json.dumps(each)[1:-1] for each in bare}
        masked = {each: _SCHEME.sub("", mask(f"https://{each}", [])) for each in bare}
        self._masked = {
            each: masked[each]
            for each in sorted(bare, key=len, reverse=True)
            if masked[each] != each
        }

    def __bool__(self) -> bool:
        return bool(self._masked)

    def hidden_in(self, text: str) -> str:
        for address, masked in self._masked.items():
            text = _replaced(text, address, masked)
        return text


def _replaced(text: str, address: str, masked: str) -> str:
    """A title may hold only the start of the address, and the index of chats its lower case."""
    cut = masked.find(HIDDEN) + _HARMLESS_START
    start, rest = address[:cut], address[cut:]

    def replacement(found: re.Match[str]) -> str:
        return masked if rest.lower().startswith((found["kept"] or "").lower()) else found[0]

    pattern = rf"{re.escape(start)}(?:{re.escape(rest)}(?![^\W_])|{_CUT_SHORT})"
    return re.sub(pattern, replacement, text, flags=re.IGNORECASE)
