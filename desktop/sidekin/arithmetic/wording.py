"""What sums and dates share: tidying the question, and adding notes to the answer."""

import re
import unicodedata

from sidekin.core.errors import SidekinError

LONGEST_EXPRESSION = 5000
MOST_NOTES = 3

_DASHES = str.maketrans(dict.fromkeys("−–—‐‑", "-"))
# Only days that fall on the same date every year. Longer names come first.
_NAMED_DAYS = {
    r"(?:christmas|xmas) eve": "24 december",
    r"(?:christmas|xmas)(?: day)?": "25 december",
    r"boxing day": "26 december",
    r"new year['’]?s eve": "31 december",
    r"new year(?:['’]?s)?(?: day)?": "1 january",
    r"valentine['’]?s(?: day)?": "14 february",
    r"hallowe['’]?en": "31 october",
}
_SHARES = {"half": "0.5", "third": "(1/3)", "quarter": "0.25", "double": "2", "twice": "2"}
_SHARE = rf"^(?:an? |one )?({'|'.join(_SHARES)}) (?:of )?(?=[\d£$€(][^a-z]*$)"


def tidy(expression: str) -> str:
    """Lower case, single spaces, plain digits and dashes, and no question around it."""
    if len(expression) > LONGEST_EXPRESSION:
        raise SidekinError(f"That is over {LONGEST_EXPRESSION:,} characters. Work it out in parts.")
    text = " ".join(expression.lower().translate(_DASHES).split())
    # Only some characters are folded, because folding all would turn 5² into 52.
    text = re.sub(r"[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    text = re.sub(r"^(?:what is|what's|calculate) ", "", text.strip("=? "))
    text = re.sub(_SHARE, lambda share: f"{_SHARES[share[1]]} * ", text)
    for name, day in _NAMED_DAYS.items():
        text = re.sub(rf"\b{name}\b", day, text)
    if not text:
        raise SidekinError("Say what to work out, such as 15% of 80 or today + 90 days.")
    return text


def with_notes(answer: str, notes: list[str]) -> str:
    shown = list(dict.fromkeys(notes))[:MOST_NOTES]
    return f"{answer} ({'; '.join(shown)})" if shown else answer
