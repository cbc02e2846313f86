"""The text of a Word document, as it reads with its tracked changes accepted.

python-docx opens the package. Its paragraphs omit insertions, text boxes and footnotes, so the
XML is walked here.
"""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, fromstring

from sidekin.core.wording import one_line
from sidekin.documents.read_word_styles import WORD, Styles, setting
from sidekin.documents.text import linked, table_row

if TYPE_CHECKING:
    from docx.opc.part import Part

_LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# `Fallback` repeats a text box for old versions of Word.
SKIPPED = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = ("footnote", "endnote", "comment")


def word_text(data: bytes) -> str:
    from docx.package import Package

    main = Package.open(io.BytesIO(data)).main_document_part
    styles = Styles(_root(main, "styles"), _root(main, "numbering"))

    def margins(kind: str) -> list[str]:
        texts = (" ".join(_Walk(part, styles).lines()) for part in _related(main, kind))
        return [f"{kind.title()}: {text}" for text in dict.fromkeys(texts) if text]

    lines = [*margins("header"), *_Walk(main, styles).lines(), *margins("footer")]
    for kind in _NOTES:
        for part in _related(main, f"{kind}s"):
            walk = _Walk(part, styles)
            for note in walk.root:
                if text := one_line(" ".join(walk.blocks(note))):
                    lines.append(f"{_note_mark(kind, note)} {text}")
    return "\n".join(lines)


class _Walk:
    """Reads one part of the package: the body, a header, or the notes."""

    def __init__(self, part: "Part", styles: Styles) -> None:
        self.root = fromstring(part.blob)
        self._styles = styles
        self._links = {key: link.target_ref for key, link in part.rels.items() if link.is_external}

    def lines(self) -> list[str]:
        return list(self.blocks(self.root))

    def blocks(self, parent: Element) -> Iterator[str]:
        for child in parent:
            tag = _tag(child)
            if tag == "p":
                yield from self._paragraph(child)
            elif tag == "tr":
                if child.find(f"{WORD}trPr/{WORD}del") is None and (row := self._row(child)):
                    yield row
            elif tag not in SKIPPED:
                yield from self.blocks(child)

    def _paragraph(self, paragraph: Element) -> Iterator[str]:
        boxes: list[str] = []
        if text := self._inline(paragraph, boxes).strip():
            yield self._styles.lead(paragraph) + text
        yield from boxes

    def _inline(self, parent: Element, boxes: list[str]) -> str:
        pieces = []
        for child in parent:
            tag = _tag(child)
            if tag == "t":
                pieces.append(child.text or "")
            elif tag in CHARACTERS:
                pieces.append(CHARACTERS[tag])
            elif tag == "txbxContent":
                boxes.extend(self.blocks(child))
            elif tag.removesuffix("Reference") in _NOTES:
                pieces.append(_note_mark(tag.removesuffix("Reference"), child))
            elif tag not in SKIPPED and not is_hidden(child):
                address = self._links.get(child.get(_LINK_ID, ""), "")
                pieces.append(linked(self._inline(child, boxes), address))
        return "".join(pieces)

    def _row(self, row: Element) -> str:
        cells = [""] * _columns(row, "trPr", "gridBefore")
        for cell in _cells(row):
            cells.append(" ".join(self.blocks(cell)))
            cells += [""] * (_columns(cell, "tcPr", "gridSpan") - 1)
        return table_row(cells)


def _cells(parent: Element) -> Iterator[Element]:
    """A cell can be wrapped in a form control."""
    for child in parent:
        yield from [child] if _tag(child) == "tc" else _cells(child)


def _columns(element: Element, *path: str) -> int:
    return min(int(setting(element, *path) or 0), 64)  # Word's widest table.


def is_hidden(run: Element) -> bool:
    flag = run.find(f"{WORD}rPr/{WORD}vanish")
    return flag is not None and flag.get(f"{WORD}val") not in ("0", "false", "off")


def _note_mark(kind: str, element: Element) -> str:
    return f"[{kind} {element.get(f'{WORD}id')}]"


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _related(main: "Part", kind: str) -> list["Part"]:
    return [link.target_part for link in main.rels.values() if link.reltype.endswith(f"/{kind}")]


def _root(main: "Part", kind: str) -> Element:
    return next((fromstring(part.blob) for part in _related(main, kind)), Element(kind))
