"""Writing text into cells so that it stays text, with its emphasis and its links."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from sidekin.core.errors import SidekinError
from sidekin.documents.writing.blocks import Span, Text, plain
from sidekin.home.formats.style import Style, TextStyle

LONGEST_CELL = 32_767
MOST_LINKS = 65_530
TALLEST_ROW = 409.0
_LONGEST_ADDRESS = 2000
_DIGIT = 0.56
_LABELS = re.compile(r"\[([^\[\]\n]+)\]\(|<([^<>\s]+)>")


def column_width(points: float, style: Style) -> float:
    """Excel counts it in digits of the workbook's own font."""
    return min(255.0, points / (_DIGIT * style.body.size))


class Cells:
    """The cells of one workbook. A `look` is a dictionary of XlsxWriter's format properties."""

    def __init__(self, workbook: Any, style: Style, source: str) -> None:
        self._workbook, self._style = workbook, style
        self._formats: dict[tuple[tuple[str, object], ...], Any] = {}
        self._labels = {label or address for label, address in _LABELS.findall(source)}

    def format(self, look: dict[str, object]) -> Any:
        key = tuple(look.items())
        if key not in self._formats:
            self._formats[key] = self._workbook.add_format(look)
        return self._formats[key]

    def font(self, text: TextStyle) -> dict[str, object]:
        look: dict[str, object] = {"font_size": text.size, "font_color": text.color}
        look |= {"bold": text.bold, "italic": text.italic}
        return look | {"bg_color": text.background} if text.background else look

    def emphasis(self, span: Span) -> dict[str, object]:
        look: dict[str, object] = {}
        if span.bold:
            look["bold"] = True
        if span.italic:
            look["italic"] = True
        if span.struck:
            look["font_strikeout"] = True
        if span.code:
            look["font_name"] = self._style.code_font
        return look

    def with_one_link(self, sheet: Any, text: Text) -> Text:
        """A cell can have one. Any other address is spelled out, and a bare one is just text."""
        if not any(span.link for span in text):
            return text
        spans, kept = [], ""
        for span, following in zip(text, (*text[1:], Span("")), strict=True):
            is_bare = _same_address(span.text, span.link)
            if not span.link or (is_bare and span.text not in self._labels):
                spans.append(replace(span, link=""))
            elif span.link == kept or not (kept or _is_refused(sheet, span.link)):
                kept = span.link
                spans.append(span)
            else:
                is_last = following.link != span.link and not is_bare
                spans.append(replace(span, text=span.text + f" ({span.link})" * is_last, link=""))
        return tuple(spans)

    def write(self, sheet: Any, row: int, column: int, text: Text, look: dict[str, object]) -> None:
        """`text` has been through `with_one_link`."""
        spans = [span for span in text if span.text]
        if not spans:
            sheet.write_blank(row, column, None, self.format(look))
            return
        if len(plain(text).encode("utf-16-le")) // 2 > LONGEST_CELL:  # An emoji counts twice.
            raise SidekinError(
                f"Row {row + 1}, column {column + 1} of the sheet “{sheet.name}” has over "
                f"{LONGEST_CELL:,} characters, which is the most that a cell can hold. "
                "Divide it among several rows."
            )
        if address := next((span.link for span in spans if span.link), ""):
            scheme, _, rest = address.partition(":")
            sheet.write_url(row, column, f"{scheme.lower()}:{rest}", self.format(look), " ")
        if spans[0].text.startswith(("=", "+", "-", "@")):
            look = look | {"quote_prefix": True}  # Or it would become a formula when it is edited.
        if len(spans) == 1:
            sheet.write_string(row, column, spans[0].text, self._span_format(spans[0], look))
        else:
            parts = [part for span in spans for part in (self._span_format(span, look), span.text)]
            sheet.write_rich_string(row, column, *parts, self.format(look))

    def _span_format(self, span: Span, look: dict[str, object]) -> Any:
        look = look | self.emphasis(span)
        if span.link:
            look["underline"] = 1
            if look["font_color"] != self._style.palette.white:
                look["font_color"] = self._style.palette.highlight
        return self.format(look)


def _same_address(text: str, address: str) -> bool:
    return unquote(address).lower() in (unquote(text).lower(), f"mailto:{text.lower()}")


def _is_refused(sheet: Any, address: str) -> bool:
    return len(address) > _LONGEST_ADDRESS or sheet.hlink_count >= MOST_LINKS
