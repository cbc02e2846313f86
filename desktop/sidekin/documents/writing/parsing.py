"""Markdown into blocks, once for every writer. Nothing is fetched, and raw HTML stays text."""

import base64
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import cast
from urllib.parse import unquote

from markdown_it.token import Token

from sidekin.core.errors import SidekinError
from sidekin.documents.writing import limits
from sidekin.documents.writing.blocks import (
    Alignment,
    Block,
    Code,
    Document,
    Heading,
    Item,
    Items,
    PageBreak,
    Paragraph,
    Picture,
    Quote,
    Rule,
    Table,
    Text,
    plain,
)
from sidekin.documents.writing.dialect import checked, in_our_dialect, parser
from sidekin.documents.writing.limits import over_limit
from sidekin.documents.writing.parsing_charts import figures, parse_chart
from sidekin.documents.writing.parsing_text import caption_of, is_web_address, spans, trimmed
from sidekin.documents.writing.pictures import LoadImage, read_picture

_BOX = re.compile(r"\[([ xX])\](?:\s+|$)")
_PAGE_BREAKS = {"\\pagebreak", "\\newpage"}
_SAMPLED_ROWS = 50


def parse(markdown: str, load_image: LoadImage) -> Document:
    return _parse(markdown, lambda name: read_picture(name, load_image(name)))


def picture_names(markdown: str) -> list[str]:
    """The files that `parse` would ask for. It raises for any mistake in the text itself."""
    names: list[str] = []

    def note(name: str) -> Picture:
        names.append(name)
        return Picture(b"", "png", 1, 1)

    _parse(markdown, note)
    return names


def _parse(markdown: str, open_picture: Callable[[str], Picture]) -> Document:
    source = checked(markdown)
    tokens = parser().parse(in_our_dialect(source))
    if sum(token.type == "td_open" for token in tokens) > limits.MOST_CELLS:
        raise over_limit(f"{limits.MOST_CELLS:,} table cells")
    return Document(_Reader(iter(tokens), open_picture).blocks(depth=0), source)


class _Reader:
    def __init__(self, tokens: Iterator[Token], open_picture: Callable[[str], Picture]) -> None:
        self._tokens = tokens
        self._open_picture = open_picture
        self._loaded: dict[str, Picture] = {}
        self._charts = self._pictures = self._picture_bytes = 0

    def blocks(self, depth: int) -> tuple[Block, ...]:
        """Reads up to the end of whatever holds them."""
        if depth > limits.DEEPEST_NESTING:
            limit = f"{limits.DEEPEST_NESTING} levels of lists and quotes"
            raise over_limit(limit, "Indent them less.")
        found: list[Block] = []
        for token in self._tokens:
            match token.type:
                case "heading_open":
                    found.append(Heading(int(token.tag[1]), spans(self._inline().children or [])))
                case "paragraph_open":
                    found += self._paragraph(self._inline(), depth)
                case "bullet_list_open" | "ordered_list_open":
                    start = int(token.attrs.get("start", 1)) if token.tag == "ol" else None
                    found.append(Items(tuple(self._items(depth + 1)), start))
                case "blockquote_open":
                    found.append(Quote(self.blocks(depth + 1)))
                case "table_open":
                    found.append(self._table())
                case "fence" | "code_block":
                    found.append(self._fence(token))
                case "hr":
                    found.append(Rule())
                case _:
                    break
        return tuple(found)

    def _inline(self) -> Token:
        inline, _closing = next(self._tokens), next(self._tokens)
        return inline

    def _paragraph(self, inline: Token, depth: int) -> Iterator[Block]:
        """A picture stands alone, so it splits the paragraph that it is in."""
        if not depth and inline.content in _PAGE_BREAKS:
            yield PageBreak()
            return
        for are_pictures, tokens in groupby(inline.children or [], _is_picture):
            if are_pictures:
                yield from map(self._picture, tokens)
            elif text := trimmed(spans(list(tokens))):
                yield Paragraph(text)

    def _items(self, depth: int) -> Iterator[Item]:
        while next(self._tokens).type == "list_item_open":
            blocks = self.blocks(depth)
            if not (blocks and isinstance(first := blocks[0], Paragraph)):
                yield Item((Paragraph(()), *blocks))
            elif not first.text[0].code and (box := _BOX.match(first.text[0].text)):
                rest = replace(first.text[0], text=first.text[0].text[box.end() :])
                paragraph = Paragraph(trimmed((rest, *first.text[1:])))
                yield Item((paragraph, *blocks[1:]), done=box[1] != " ")
            else:
                yield Item(blocks)

    def _table(self) -> Table:
        rows: list[list[Text]] = []
        written: list[str] = []
        while (token := next(self._tokens)).type != "table_close":
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "th_open":
                written.append(str(token.attrs.get("style", "")).removeprefix("text-align:"))
            elif token.type == "inline":
                rows[-1].append(spans(token.children or []))
        header, *body = map(tuple, rows)
        # An invoice's totals have no first cell, and their labels stand among the prices.
        sample = [row for row in body[:_SAMPLED_ROWS] if row[0]] or body[:_SAMPLED_ROWS]
        alignments = [
            cast(Alignment, alignment) or _alignment([row[index] for row in sample])
            for index, alignment in enumerate(written)
        ]
        if not written[0]:
            alignments[0] = "left"  # Its numbers are labels, such as years.
        return Table(header, tuple(body), tuple(alignments))

    def _fence(self, token: Token) -> Block:
        language, _, rest = token.info.strip().partition(" ")
        if language.lower() != "chart":
            return Code(token.content.removesuffix("\n"), language)
        self._charts += 1
        if self._charts > limits.MOST_CHARTS:
            raise over_limit(f"{limits.MOST_CHARTS} charts")
        return parse_chart(rest, token.content, line=(token.map or [0])[0] + 1)

    def _picture(self, token: Token) -> Picture:
        name = unquote(str(token.attrs["src"]))
        if name not in self._loaded:
            if name.startswith("data:"):
                self._loaded[name] = read_picture("An embedded picture", _embedded(name))
            else:
                self._loaded[name] = self._open_picture(name)
        self._pictures += 1
        self._picture_bytes += len(self._loaded[name].data)
        most_bytes = limits.LARGEST_PICTURES_BYTES
        if self._pictures > limits.MOST_PICTURES or self._picture_bytes > most_bytes:
            raise limits.too_many_pictures()
        return replace(self._loaded[name], caption=caption_of(token))


def _is_picture(token: Token) -> bool:
    """One on the web becomes a link."""
    source = str(token.attrs["src"]) if token.type == "image" else ""
    return bool(source) and not is_web_address(source)


def _embedded(address: str) -> bytes:
    try:
        return base64.b64decode(address.partition(",")[2])
    except ValueError:
        raise SidekinError("An embedded picture is damaged. Name a file instead.") from None


def _alignment(cells: list[Text]) -> Alignment:
    filled = [text for cell in cells if (text := plain(cell).strip(" -–—"))]
    return "right" if filled and all(map(figures, filled)) else "left"
