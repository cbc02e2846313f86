"""Paragraphs and tables, which Word and PowerPoint keep in nearly the same way."""

from collections.abc import Iterator
from copy import deepcopy

from sidekin.core.errors import SidekinError
from sidekin.documents.editing import runs
from sidekin.documents.editing.leads import BULLET, lead_of
from sidekin.documents.editing.lines import has_bars, is_total, row_of, split_cells
from sidekin.documents.office_package import Element, drop, is_on, make, tag_of
from sidekin.documents.page_numbers import is_page_number
from sidekin.documents.read_word import SKIPPED
from sidekin.documents.read_word_styles import WORD, setting

_NOT_INHERITED = [
    f"{{*}}{tag}"
    for tag in (
        *("sectPr", "pageBreakBefore", "ins", "del", "moveFrom", "moveTo", "hlinkClick"),
        *("pPrChange", "rPrChange", "trPrChange", "tcPrChange", "tblHeader", "vMerge", "extLst"),
    )
]
_ANCHORED = [
    f"{{*}}{tag}"
    for tag in (
        *("drawing", "pict", "object", "sectPr", "fldChar", "oMath", "del", "footnoteRef", "br"),
        *("bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd"),
        *("commentReference", "footnoteReference", "endnoteReference", "endnoteRef"),
    )
]
_TYPED_FIELDS = ("HYPERLINK", "FORMTEXT")
_AMONG_MERGED = "A row cannot be added among merged cells."


class Paragraph:
    cells = ()

    def __init__(self, element: Element) -> None:
        self.element = element
        self.texts = (self,)

    @property
    def text(self) -> str:
        return "".join(map(runs.text_of, runs.atoms(self.element)))

    @property
    def is_derived(self) -> bool:
        return setting(self.element, "pPr", "pStyle").upper().startswith("TOC")

    def rewrite(self, text: str) -> None:
        if not self.text:
            run = _run_like(self.element)
            closing = self.element.find("{*}endParaRPr")
            (self.element.append if closing is None else closing.addprevious)(run)
            runs.write(run[-1], text)
            return
        for spans, new in runs.changes(self.element, text):
            for atom, _, _ in spans:
                _claim(atom, self.element)
            if new[:1].isspace() and (link := _link_ending_at(*spans[0])) is not None:
                link.addnext(run := _run_like(self.element))
                runs.write(run[-1], new)
            else:
                runs.splice(spans, new)

    @property
    def automatic_form(self) -> str:
        """That of the bullet or number which the program draws. Only a slide's is known exactly."""
        if lead_of(self.text).marker:
            return ""
        if "drawingml" in self.element.tag:
            return BULLET if self.element.find("{*}pPr/{*}buAutoNum") is None else "1"
        has_number = setting(self.element, "pPr", "numPr", "numId") not in ("", "0")
        return "1" if has_number or "list" in setting(self.element, "pPr", "pStyle").lower() else ""

    def add_after(self, typed: str) -> "Paragraph":
        self.element.addnext(added := blank_like(self.element))
        paragraph = Paragraph(added)
        paragraph.rewrite(lead_of(typed).text_beside(self.automatic_form))
        return paragraph

    def add_before(self, typed: str) -> "Paragraph":
        added = self.add_after(typed)
        self.element.addprevious(added.element)
        return added

    def remove(self) -> None:
        """One that holds more than words, ends a cell or box, or parts two tables, is emptied."""
        self.rewrite("")
        following = next(self.element.itersiblings("{*}p", "{*}tbl"), None)
        previous = next(self.element.itersiblings("{*}p", "{*}tbl", preceding=True), None)
        is_needed = not any(x is not None and tag_of(x) == "p" for x in (previous, following))
        if not is_needed and not _is_anchored(self.element):
            drop(self.element)


class Cell:
    is_derived = False

    def __init__(self, element: Element | None) -> None:
        """None is for a column that the cell before it spans."""
        self.element = element
        found = () if element is None else _within(element, "p")
        self.paragraphs = [Paragraph(each) for each in found]

    @property
    def text(self) -> str:
        return " ".join(filter(None, (each.text.strip() for each in self.paragraphs)))

    def rewrite(self, text: str) -> None:
        if not self.paragraphs or _is_covered(self.element):
            raise SidekinError("That cell is merged with another, so it cannot hold text.")
        filled = [each for each in self.paragraphs if each.text.strip()] or self.paragraphs[:1]
        # The paragraphs that the new text begins and ends with stay as they are.
        while len(filled) > 1 and text.startswith(start := f"{filled[0].text.strip()} "):
            text, filled = text.removeprefix(start), filled[1:]
        while len(filled) > 1 and text.endswith(end := f" {filled[-1].text.strip()}"):
            text, filled = text.removesuffix(end), filled[:-1]
        filled[0].rewrite(text)
        for paragraph in filled[1:]:
            paragraph.remove()


class Row:
    def __init__(self, element: Element) -> None:
        self.element = element
        self.cells: list[Cell] = []
        for cell in _within(element, "tc"):
            spanned = min(int(setting(cell, "tcPr", "gridSpan") or 1), 64) - 1
            self.cells += [Cell(cell), *[Cell(None)] * spanned]
        self.texts = [paragraph for cell in self.cells for paragraph in cell.paragraphs]

    def takes(self, typed: str, *, is_last: bool) -> bool:
        """Whether a line that is appended to the document is meant as a row of this table."""
        width = len(self.cells)
        lead = lead_of(typed)
        is_prose = typed.endswith((".", "!", "?")) or lead.rank or lead.marker
        fits = len(split_cells(typed, width)) == width > 1
        return has_bars(typed) or (is_last and fits and not is_prose)

    def last_entry(self) -> "Row":
        """The row that a new one follows, which is above a closing total."""
        above = next(self.element.itersiblings("{*}tr", preceding=True), None)
        return Row(above) if above is not None and is_total(self.cells[0].text) else self

    def add_after(self, typed: str) -> "Row":
        if _joins_next(self.element):
            raise SidekinError(_AMONG_MERGED)
        added = make(self.element, "tr", **{k: v for k, v in self.element.items() if k == "h"})
        added.extend(_inherited(self.element, "tblPrEx", "trPr"))
        for cell in self.cells:
            if cell.element is not None:
                added.append(_blank_cell(cell))
        self.element.addnext(added)
        row = Row(added)
        width = len(row.cells)
        for cell, text in zip(row.cells, row_of(split_cells(typed, width), width), strict=True):
            if text:
                cell.rewrite(text)
        return row

    def add_before(self, typed: str) -> "Row":
        if _continues(self.element):
            raise SidekinError(_AMONG_MERGED)
        added = self.last_entry().add_after(typed)
        self.element.addprevious(added.element)
        return added

    def remove(self) -> None:
        is_only = len(self.element.getparent().findall("{*}tr")) == 1
        is_merged = _joins_next(self.element) or _continues(self.element)
        for paragraph in self.texts:
            if paragraph.text:
                paragraph.rewrite("")
        if not is_only and not is_merged and not _is_anchored(self.element):
            drop(self.element)


def lines_in(parent: Element) -> Iterator[Paragraph | Row]:
    """Those with words in them. A text box comes after the paragraph that it is tied to."""
    for child in parent:
        tag = tag_of(child)
        if tag == "tr":
            row = Row(child)
            if any(paragraph.text.strip() for paragraph in row.texts):
                yield row
        elif tag not in SKIPPED:
            if tag == "p" and Paragraph(child).text.strip() and not is_page_number(child):
                yield Paragraph(child)
            yield from lines_in(child)


def blank_like(paragraph: Element) -> Element:
    """An empty paragraph with the same look, down to that of its words."""
    blank = make(paragraph, "p")
    blank.extend([*_inherited(paragraph, "pPr"), _run_like(paragraph)])
    return blank


def _run_like(paragraph: Element) -> Element:
    """An empty run like the longest one, which is seldom a word that was stressed."""
    run = make(paragraph, "r")
    words = [atom for atom in runs.atoms(paragraph) if tag_of(atom) == "t"]
    unlinked = [atom for atom in words if _link_of(atom) is None]
    if unlinked:
        run.extend(_inherited(max(unlinked, key=lambda t: len(t.text or "")).getparent(), "rPr"))
    elif (properties := paragraph.find(f"{WORD}pPr")) is not None:
        run.extend(_inherited(properties, "rPr"))
    else:  # A slide's empty paragraph keeps here the look of what will be typed in it.
        run.extend(_inherited(paragraph, "endParaRPr"))
        for look in run:
            look.tag = look.tag.replace("endParaRPr", "rPr")
    run.append(make(paragraph, "t"))
    return run


def _link_of(atom: Element) -> Element | None:
    """Word wraps runs in a link, and on a slide the run itself is one."""
    run = atom.getparent()
    if run.find("{*}rPr/{*}hlinkClick") is not None:
        return run
    return next(atom.iterancestors("{*}hyperlink"), None)


def _link_ending_at(atom: Element, start: int, end: int) -> Element | None:
    """Words that are added after a link are no part of it."""
    link = _link_of(atom) if start == end == len(runs.text_of(atom)) else None
    if link is not None and [*filter(runs.text_of, runs.atoms(link))][-1] is atom:
        return link
    return None


def _blank_cell(cell: Cell) -> Element:
    model = cell.element
    assert model is not None
    blank = make(model, "tc", **{k: v for k, v in model.items() if k in ("gridSpan", "hMerge")})
    paragraph = blank_like(cell.paragraphs[0].element) if cell.paragraphs else make(model, "p")
    if "drawingml" in model.tag:
        body = make(model, "txBody")
        body.extend([make(model, "bodyPr"), paragraph])
        blank.extend([body, *_inherited(model, "tcPr")])
    else:
        blank.extend([*_inherited(model, "tcPr"), paragraph])
    return blank


def _inherited(element: Element, *tags: str) -> list[Element]:
    copies = [deepcopy(child) for child in element if tag_of(child) in tags]
    for each in copies:
        drop(*each.iter(*_NOT_INHERITED))
    return copies


def _within(parent: Element, tag: str) -> Iterator[Element]:
    for child in parent:
        if tag_of(child) == tag:
            yield child
        elif tag_of(child) not in SKIPPED:
            yield from _within(child, tag)


def _is_anchored(element: Element) -> bool:
    return next(element.iter(*_ANCHORED), None) is not None


def _is_covered(cell: Element) -> bool:
    return is_on(cell.get("hMerge")) or _is_merged_up(cell)


def _is_merged_up(cell: Element) -> bool:
    merge = cell.find(f"{WORD}tcPr/{WORD}vMerge")
    return is_on(cell.get("vMerge")) if merge is None else merge.get(f"{WORD}val") != "restart"


def _continues(row: Element) -> bool:
    return any(map(_is_merged_up, _within(row, "tc")))


def _joins_next(row: Element) -> bool:
    below = next(row.itersiblings("{*}tr"), None)
    return below is not None and _continues(below)


def _claim(atom: Element, paragraph: Element) -> None:
    """Raises for words that the program would put back, or that are someone's tracked change."""
    is_automatic = _is_field_result(atom, paragraph)
    for above in atom.iterancestors():
        if tag_of(above) in ("ins", "moveTo"):
            raise SidekinError("That text is a tracked change, so accept or reject it first.")
        is_automatic |= tag_of(above) == "fld" or _is_automatic(above.get(f"{WORD}instr", ""))
        if tag_of(above) == "sdt":
            is_automatic |= above.find("{*}sdtPr/{*}dataBinding") is not None
            drop(*above.findall("{*}sdtPr/{*}showingPlcHdr"))
    if is_automatic:
        raise SidekinError("That text is filled in automatically, so a change would not last.")


def _is_automatic(instruction: str) -> bool:
    return bool(instruction.strip()) and not instruction.strip().upper().startswith(_TYPED_FIELDS)


def _is_field_result(atom: Element, paragraph: Element) -> bool:
    open_fields: list[str] = []
    for element in paragraph.iter():
        if element is atom:
            break
        kind = element.get(f"{WORD}fldCharType")
        if kind == "begin":
            open_fields.append("")
        elif kind == "end" and open_fields:
            open_fields.pop()
        elif tag_of(element) == "instrText" and open_fields:
            open_fields[-1] += element.text or ""
    return any(map(_is_automatic, open_fields))
