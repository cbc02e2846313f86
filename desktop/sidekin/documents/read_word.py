"""The text of a Word document, as it reads with its tracked changes accepted."""

from collections.abc import Iterator

from sidekin.core.wording import one_line
from sidekin.documents.office_package import LINK_ID, Element, Package, is_on, tag_of
from sidekin.documents.page_numbers import is_page_number
from sidekin.documents.read_word_styles import WORD, Styles, setting
from sidekin.documents.text import linked, table_row

# `Fallback` repeats a text box for old versions of Word.
SKIPPED = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = ("footnote", "endnote", "comment")


def word_text(data: bytes) -> str:
    package = Package(data)
    styles = Styles(package)

    def walks(kind: str) -> list[_Walk]:
        return [_Walk(package, part, styles) for part in package.related(package.main, kind)]

    def margins(kind: str) -> list[str]:
        texts = (line for walk in walks(kind) for line in walk.lines())
        return [f"{kind.title()}: {text}" for text in dict.fromkeys(texts)]

    body = _Walk(package, package.main, styles)
    lines = [*margins("header"), *body.lines(), *margins("footer")]
    for kind in _NOTES:
        for walk in walks(f"{kind}s"):
            for note in walk.root:
                if text := one_line(" ".join(walk.blocks(note))):
                    lines.append(f"{_note_mark(kind, note)} {text}")
    return "\n".join(lines)


class _Walk:
    """Reads one part of the package: the body, a header, or the notes."""

    def __init__(self, package: Package, part: str, styles: Styles) -> None:
        self.root = package.root(part)
        self._styles = styles
        self._links = {key: link.get("Target") for key, link in package.outward(part).items()}

    def lines(self) -> list[str]:
        return list(self.blocks(self.root))

    def blocks(self, parent: Element) -> Iterator[str]:
        for child in parent:
            tag = tag_of(child)
            if tag == "p":
                yield from self._paragraph(child)
            elif tag == "tr":
                if child.find(f"{WORD}trPr/{WORD}del") is None and (row := self._row(child)):
                    yield row
            elif tag not in SKIPPED:
                yield from self.blocks(child)

    def _paragraph(self, paragraph: Element) -> Iterator[str]:
        boxes: list[str] = []
        if (text := self._inline(paragraph, boxes).strip()) and not is_page_number(paragraph):
            yield self._styles.lead(paragraph) + text
        yield from boxes

    def _inline(self, parent: Element, boxes: list[str]) -> str:
        pieces = []
        for child in parent:
            tag = tag_of(child)
            if tag == "t":
                pieces.append(child.text or "")
            elif tag in CHARACTERS:
                pieces.append(CHARACTERS[tag])
            elif tag == "txbxContent":
                boxes.extend(self.blocks(child))
            elif tag.removesuffix("Reference") in _NOTES:
                pieces.append(_note_mark(tag.removesuffix("Reference"), child))
            elif tag not in SKIPPED and not is_hidden(child):
                address = self._links.get(child.get(LINK_ID, ""), "")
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
        yield from [child] if tag_of(child) == "tc" else _cells(child)


def _columns(element: Element, *path: str) -> int:
    return min(int(setting(element, *path) or 0), 64)  # Word's widest table.


def is_hidden(run: Element) -> bool:
    return any(
        is_on(flag.get(f"{WORD}val", "1")) for flag in run.iterfind(f"{WORD}rPr/{WORD}vanish")
    )


def _note_mark(kind: str, element: Element) -> str:
    return f"[{kind} {element.get(f'{WORD}id')}]"
