"""The words of one paragraph, heading or cell, as spans."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from urllib.parse import unquote

from markdown_it.token import Token

from sidekin.documents.writing.blocks import Span, Text, plain
from sidekin.documents.writing.dialect import printable

_ADDRESS = re.compile(r"(https?://|mailto:)\S", re.IGNORECASE)
# Text that was wrapped has no line outside these lengths but its last, and a line of over 60.
_SHORTEST_WRAPPED, _LONGEST_WRAPPED, _FULL_LINE = 40, 120, 60


def is_web_address(address: str) -> bool:
    return bool(_ADDRESS.match(address))


def spans(tokens: Sequence[Token]) -> Text:
    """A picture among them leaves its description, and a link that is not to the web its target."""
    if len(tokens) == 1 and tokens[0].type == "text":
        return (Span(printable(tokens[0].content)),)
    found: list[Span] = []
    inside: Counter[str] = Counter()
    link = target = ""
    linked_from = 0
    kept = _kept_breaks(tokens)
    for index, token in enumerate(tokens):
        text, address = token.content, link
        if token.type == "link_open":
            target, linked_from = str(token.attrs["href"]), len(found)
            link = target if is_web_address(target) else ""
        elif token.type == "link_close":
            label = plain(tuple(found[linked_from:]))
            if link and not label:
                text = link
            elif not link and target[:1] not in ("", "#") and unquote(target) != label:
                text = f" ({unquote(target)})"
            link = ""
        elif token.nesting:
            inside[token.tag] += token.nesting
        elif token.type in ("softbreak", "hardbreak"):
            text = "\n" if token.type == "hardbreak" or index in kept else " "
        elif token.type == "image":
            source = str(token.attrs["src"])
            text = caption_of(token) or unquote(source)[:200]
            address = link or (source if is_web_address(source) else "")
        if text:
            styles = (inside["strong"] > 0, inside["em"] > 0, inside["s"] > 0)
            found.append(Span(printable(text), *styles, token.type == "code_inline", address))
    runs = groupby(found, lambda span: (span.bold, span.italic, span.struck, span.code, span.link))
    return tuple(Span(plain(tuple(run)), *look) for look, run in runs)


def trimmed(text: Text) -> Text:
    """Without the space and line breaks at either end."""
    if not plain(text).strip():
        return ()
    text = (replace(text[0], text=text[0].text.lstrip(" \n")), *text[1:])
    text = (*text[:-1], replace(text[-1], text=text[-1].text.rstrip(" \n")))
    return tuple(span for span in text if span.text)


def caption_of(image: Token) -> str:
    title = printable(str(image.attrs.get("title", "")))
    return " ".join((title or plain(spans(image.children or []))).split())


def _kept_breaks(tokens: Sequence[Token]) -> set[int]:
    """Lines that were meant, as in an address, stay lines. Wrapped text flows."""
    lengths: dict[int, int] = {}
    length = 0
    for index, token in enumerate(tokens):
        length += len(token.content) + len(str(token.attrs.get("href", "")))
        if token.type == "softbreak":
            lengths[index], length = length, 0
    if (longest := max(lengths.values(), default=0)) < _FULL_LINE:
        return set(lengths)
    is_wrapped = min(lengths.values()) >= _SHORTEST_WRAPPED and longest <= _LONGEST_WRAPPED
    return {at for at in lengths if _starts_a_line(tokens[at + 1 : at + 6], is_wrapped)}


def _starts_a_line(tokens: Sequence[Token], is_wrapped: bool) -> bool:
    """A bold label or an emoji always does, and the middle of a sentence never."""
    start = "".join(token.markup if token.tag == "strong" else token.content for token in tokens)
    first = start.lstrip("*")[:1] or " "
    if re.match(r"\*\*[^*]+(:\*\*|\*\*:)", start) or unicodedata.category(first) == "So":
        return True
    return not is_wrapped and not first.islower()
