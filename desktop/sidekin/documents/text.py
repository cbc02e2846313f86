"""The text that every reader gives: how it marks places and rows, and how it is compared."""

import re
import unicodedata
from collections.abc import Iterable

from sidekin.core.wording import one_line

PLACE_MARK = re.compile(r"\[(Page \d{1,6}|Slide \d{1,6}|Sheet: [^\n]{1,40})\]$", re.MULTILINE)
"""A line such as `[Page 3]`, which says where the text below it is from."""

_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\ufeff]")
# These do not come apart into a plain letter and an accent.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
_NOT_PLAIN = re.compile(f"[{''.join(_PLAIN)}]")


def fold(text: str) -> str:
    """Without case, accents or ligatures, so that `cafe` finds `Café`."""
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _NOT_PLAIN.sub(lambda found: _PLAIN[found[0]], text))


def label_key(text: str) -> str:
    """The same for labels that differ only in case, spacing or a final full stop."""
    return one_line(unicodedata.normalize("NFKC", text).casefold()).removesuffix(".")


def table_row(cells: Iterable[str]) -> str:
    """Empty cells keep their place, so that each value stays under its heading."""
    texts = [one_line(cell).replace("|", "\\|") for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return " | ".join(texts)


def linked(label: str, address: str) -> str:
    if not address or label.strip() in ("", address, address.removeprefix("mailto:")):
        return label
    return f"{label} ({address})"
