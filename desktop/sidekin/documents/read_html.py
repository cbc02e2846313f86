"""Everything that a saved web page shows, as text, and the rows of its tables."""

import re
from dataclasses import dataclass, field

from sidekin.core.wording import one_line
from sidekin.documents.text import linked, table_row

_UNSEEN = {"script", "style", "template", "svg", "xml"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("address", "article", "aside", "blockquote", "body", "br", "caption", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("legend", "li", "main", "nav", "ol", "option", "p", "pre", "section", "summary", "table"),
    *("title", "ul"),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def html_text(markup: str) -> str:
    lines = _parse(markup).text().strip().split("\n")
    return "\n".join(line.rstrip() for line in lines)


def html_rows(markup: str) -> list[list[str]]:
    """The rows of all the page's tables, with an empty row after each table."""
    return _parse(markup).rows


def _parse(markup: str) -> "_Page":
    # The standard library's parser takes quadratic time over tags that are never finished.
    from lxml.etree import HTMLParser

    page = _Page()
    parser = HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    parser.feed(markup.encode(errors="replace") + b"\n")
    parser.close()
    return page


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str]
    pieces: list[str] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    items: int = 0
    hidden: bool = False
    verbatim: bool = False

    def number(self, attribute: str) -> int:
        value = self.attributes.get(attribute) or ""
        return int(value) if value.isdecimal() and len(value) < 4 else 1

    def add(self, text: str) -> None:
        """Markup leaves spaces and line ends on both sides of a tag, and one is enough."""
        if self.pieces and not self.verbatim:
            if self.pieces[-1].endswith("\n"):
                text = text[1:] if text.startswith(("\n", " ")) else text
            elif self.pieces[-1].endswith(" "):
                text = text.removeprefix(" ")
        if text:
            self.pieces.append(text)


class _Page:
    """lxml's target. Each element gathers its text, and hands it to its parent as it ends."""

    def __init__(self) -> None:
        self.rows: list[list[str]] = []
        self._open = [_Element("", {})]

    def text(self) -> str:
        return "".join(self._open[0].pieces)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        parent, element = self._open[-1], _Element(tag, dict(attributes))
        element.verbatim = parent.verbatim or tag == "pre"
        element.hidden = (
            parent.hidden
            or tag in _UNSEEN
            or "hidden" in element.attributes
            or bool(_HIDING_STYLE.search(element.attributes.get("style") or ""))
        )
        self._open.append(element)

    def data(self, data: str) -> None:
        element = self._open[-1]
        element.add(data if element.verbatim else re.sub(r"\s+", " ", data))

    def close(self) -> None:
        while len(self._open) > 1:
            self.end(self._open[-1].tag)

    def end(self, tag: str) -> None:
        element = self._open.pop()
        if element.hidden:
            return
        parent, text = self._open[-1], "".join(element.pieces)
        if tag in ("td", "th") and parent.tag == "tr":
            parent.cells += [text.strip(), *[""] * (element.number("colspan") - 1)]
        elif tag == "tr":
            parent.add(f"\n{self._row(element.cells)}{text.strip()}\n")
        elif tag in _BLOCKS or tag in ("td", "th"):
            text = text.strip("\n") if element.verbatim else text.strip()
            parent.add(f"\n{_lead(element, parent)}{text}\n" if text else "\n")
        else:
            parent.add(_inline(element, text))
        if tag == "table":
            self.rows.append([])

    def _row(self, cells: list[str]) -> str:
        # A table inside a cell, or a lone cell, is page layout rather than data.
        if len(cells) == 1 or any(" | " in cell and "\n" in cell for cell in cells):
            return "\n".join(filter(None, cells))
        self.rows.append([one_line(cell) for cell in cells])
        return table_row(cells)


def _lead(element: _Element, parent: _Element) -> str:
    if element.tag in _HEADINGS:
        return "#" * int(element.tag[1]) + " "
    if element.tag != "li":
        return ""
    parent.items += 1
    return f"{parent.number('start') + parent.items - 1}. " if parent.tag == "ol" else "- "


def _inline(element: _Element, text: str) -> str:
    attribute = element.attributes.get
    if element.tag == "a":
        address = (attribute("href") or "").strip()
        if not address.lower().startswith(("#", "javascript:", "data:")):
            label = text.rstrip()
            return linked(label, address) + text[len(label) :]
    elif element.tag == "img" and attribute("alt"):
        return f"(Picture: {one_line(attribute('alt') or '')})"
    elif element.tag == "input" and attribute("type") in (None, "text", "number", "date", "email"):
        return f" {attribute('value') or ''} "
    return text
