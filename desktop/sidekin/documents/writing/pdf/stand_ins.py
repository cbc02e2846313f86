"""What a PDF shows for a character that no font on this computer has."""

import html
import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass, replace
from string import ascii_uppercase
from typing import Any

import typst

from sidekin.core.errors import SidekinError
from sidekin.documents.writing.blocks import Document
from sidekin.documents.writing.pdf.typesetting import typeset

# More than this is a whole script, and a page of boxes is of no use to anyone.
MOST_MISSING_LETTERS = 5
_MOST_NAMED = 5
_PROOF = b'#for letter in json("letters.json") [#letter ]'
# Typst brings a font that has these.
_SIGNS = {"✅": "✓", "❌": "✗", "❎": "✗", "⭐": "★", "❗": "!", "❓": "?", "➕": "+", "➖": "−"}
# A flag is written as the two letters of its country.
_SIGNS |= {chr(code): letter for code, letter in enumerate(ascii_uppercase, 0x1F1E6)}
_BOX = "□"
_JOINERS = "\u200d\ufe0f"
_WORDS = ("text", "caption", "title", "name", "categories")


def with_stand_ins(document: Document) -> tuple[Document, str]:
    """The document as it can be printed, and a remark for its author if that changed it."""
    missing = _missing(set(html.unescape(document.source)))
    if not missing:
        return document, ""
    symbols = [each for each in missing if unicodedata.category(each) in ("So", "Sk")]
    letters = [each for each in missing if each not in symbols]
    if len(letters) > MOST_MISSING_LETTERS:
        raise SidekinError(
            f"No font on this computer can print {_named(letters)}, so no PDF was made. Install "
            "a font that has them (the Noto fonts have most), or save it as .docx or .html."
        )
    signs = str.maketrans(dict.fromkeys(letters, _BOX) | {s: _SIGNS.get(s, s) for s in symbols})
    emoji = "".join(each for each in symbols if each not in _SIGNS)
    changed = _reworded(document, lambda text: _without(emoji, text.translate(signs)))
    remark = (
        f"No font on this computer can print {_named(missing)}. In the PDF, each is left out or "
        "has a stand-in. The Noto fonts have most characters."
    )
    return changed, remark if changed != document else ""


def _missing(characters: Iterable[str]) -> list[str]:
    """PDF/A forbids a missing glyph, so a proof in that format names each one."""
    # Spaces, accents and joiners have no glyph of their own to miss.
    kinds = ((each, unicodedata.category(each)) for each in characters if each > "~")
    printed = sorted(each for each, kind in kinds if kind[0] not in "ZM" and kind != "Cf")
    try:
        if printed:
            proof = {"main.typ": _PROOF, "letters.json": json.dumps(printed).encode()}
            typeset(proof, for_archives=True)
    except typst.TypstError as error:
        named = "".join(re.findall(r'`"(.+)"` could not be displayed', error.diagnostic))
        found = set(re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), named))
        return [each for each in printed if each in found]
    return []


def _without(emoji: str, text: str) -> str:
    """Among words they are decoration. Alone, as in a cell, they are all that is said."""
    if not emoji:
        return text
    run = f"[{emoji}][{emoji}{_JOINERS}]*"
    if re.fullmatch(run, text):
        return ", ".join(map(_name, dict.fromkeys(re.findall(f"[{emoji}]", text))))
    return re.sub(rf"(?:(?<=\s)|^){run} ?|{run}", "", text)


def _name(emoji: str) -> str:
    return unicodedata.name(emoji, _BOX).lower().removeprefix("large ")


def _reworded(part: Any, change: Callable[[str], str], is_words: bool = False) -> Any:
    """Any part of a document, with `change` made to all that is printed."""
    if isinstance(part, tuple):
        return tuple(_reworded(each, change, is_words) for each in part)
    if is_dataclass(part) and not isinstance(part, type):
        names = (field.name for field in fields(part))
        return replace(part, **{n: _reworded(getattr(part, n), change, n in _WORDS) for n in names})
    return change(part) if is_words and isinstance(part, str) else part


def _named(characters: list[str]) -> str:
    named = ", ".join(f"{each} (U+{ord(each):04X})" for each in characters[:_MOST_NAMED])
    more = len(characters) - _MOST_NAMED
    return f"{named} and {more:,} more" if more > 0 else named
