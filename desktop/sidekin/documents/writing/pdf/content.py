"""A document as the plain data that template.typ lays out."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from sidekin.documents.writing import blocks, measuring
from sidekin.documents.writing.blocks import Block, Document, Span, Text, wording
from sidekin.documents.writing.chart_look import describe
from sidekin.documents.writing.chart_svg import chart_svg
from sidekin.documents.writing.code_colors import colored
from sidekin.documents.writing.measuring import WORD, ems
from sidekin.documents.writing.outline import has_title, leads_in
from sidekin.documents.writing.scripts import is_right_to_left
from sidekin.home.formats.style import Style

Data = dict[str, Any]

_ENORMOUS_WORD = 200
_INDENT_EMS = 2.0  # At least what a list or a quote takes.


class Content:
    def __init__(self, document: Document, style: Style) -> None:
        self.files: dict[str, bytes] = {}
        """The pictures and charts that the data names."""
        self._style = style
        self._has_title = has_title(document)

    def draw(self, content: Sequence[Block], width: float) -> list[Data]:
        return [
            {"rtl": is_right_to_left(wording(block)), "leads": leads_in(block, following), **data}
            for block, following in zip_longest(content, content[1:])
            for data in self._block(block, width)
        ]

    def _block(self, block: Block, width: float) -> Iterator[Data]:
        style = self._style
        inner = width - _INDENT_EMS * style.body.size
        match block:
            case blocks.Heading(level, text):
                spans = _spans(text, width / max(style.display.size, style.h1.size))
                yield {"kind": "heading", "rank": level - self._has_title, "text": spans}
            case blocks.Paragraph(text):
                yield {"kind": "paragraph", "text": _spans(text, width / style.body.size)}
            case blocks.Items(items, start):
                listed = [{"done": i.done, "blocks": self.draw(i.blocks, inner)} for i in items]
                yield {"kind": "list", "start": start, "items": listed}
            case blocks.Quote(content):
                yield {"kind": "quote", "blocks": self.draw(content, inner)}
            case blocks.Table():
                size = max(style.table_cell.size, style.table_header.size)
                yield from (self._table(each) for each in measuring.fit_table(block, width, size))
            case blocks.Code(text):
                room = inner / style.code.size
                # Less than all the room, since a word may go on in the next piece.
                pieces = [(role, _pieces(text, room / 3)) for role, text in colored(block)]
                is_short = text.count("\n") + len(text) / room < measuring.SHORT_CODE_LINES
                yield {"kind": "code", "pieces": pieces, "breakable": not is_short}
            case blocks.Picture(data, kind, caption=caption):
                shown, _ = measuring.picture_size(block, width, style.page)
                yield {"kind": "picture", **self._figure(data, kind, shown, caption, caption)}
            case blocks.Chart(title=title):
                shown, height = measuring.chart_size(width, style.page)
                drawing = chart_svg(block, style, shown, height).encode()
                yield {
                    "kind": "chart",
                    **self._figure(drawing, "svg", shown, title, describe(block)),
                }
            case blocks.Rule():
                yield {"kind": "rule"}
            case blocks.PageBreak():
                yield {"kind": "page break"}

    def _figure(self, data: bytes, suffix: str, width: float, caption: str, alt: str) -> Data:
        name = f"{len(self.files)}.{suffix}"
        self.files[name] = data
        room = self._style.page.content_width / self._style.body.size
        text = _spans((Span(caption),), room) if caption else None
        rtl = is_right_to_left(caption)
        return {"file": name, "width": width, "caption": text, "alt": alt, "rtl": rtl}

    def _table(self, fitted: measuring.FittedTable) -> Data:
        table, rooms = fitted.table, fitted.rooms(self._style)
        return {
            "kind": "table",
            "widths": fitted.widths,
            "scale": fitted.scale,
            "alignments": table.alignments,
            "header": list(map(_spans, table.header, rooms)) if any(table.header) else None,
            "cells": [each for row in table.rows for each in map(_spans, row, rooms)],
            "rows-break": fitted.has_tall_rows(self._style),
            "breakable": not fitted.is_short(self._style),
        }


def _spans(text: Text, room: float) -> list[Any]:
    """A plain span is just its text. `room` is the width of a line, in ems."""
    spans: list[Any] = []
    for span in text:
        pieces = _pieces(span.text.replace("\t", " "), room * (0.7 if span.code else 1))
        looks = [name for name in ("code", "bold", "italic", "struck") if getattr(span, name)]
        is_plain = len(pieces) == 1 and not looks and not span.link
        spans.append(
            pieces[0] if is_plain else {"pieces": pieces, "looks": looks, "link": span.link}
        )
    return spans


def _pieces(text: str, room: float) -> list[str]:
    """A line may break between pieces. Only a word that is too long for a line is cut up."""
    if not re.search(rf"[^ \n]{{{max(1, int(room))}}}", text):
        return [text]
    cuts = [0]
    for word in WORD.finditer(text):
        if ems(word[0]) > room:
            step = 1 if len(word[0]) < _ENORMOUS_WORD else max(1, int(room / 4))
            inside = range(word.start() + 1, word.end(), step)
            cuts += (index for index in inside if _may_break_before(text, index))
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def _may_break_before(text: str, index: int) -> bool:
    """Not before an accent or a vowel sign, and not beside a joiner."""
    before, after = (unicodedata.category(letter) for letter in text[index - 1 : index + 1])
    return after[0] != "M" and "Cf" not in (before, after)
