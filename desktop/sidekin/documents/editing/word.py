"""Where a Word document keeps its words, and where more of them go."""

from collections.abc import Iterator

from sidekin.core.errors import SidekinError
from sidekin.documents.editing.leads import BULLET, Lead, lead_of
from sidekin.documents.editing.lines import STALE_TOTAL, Line, Placed
from sidekin.documents.editing.paragraphs import Paragraph, Row, blank_like, lines_in
from sidekin.documents.office_package import Element, Package, drop, is_on, make, tag_of
from sidekin.documents.read_word_styles import TICKED, UNTICKED, WORD, Styles, setting

_NOT_BODY_TEXT = ("heading", "title", "subtitle", "caption", "toc")


class WordDocument:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._body = package.root(package.main).find(f"{WORD}body")
        for settings in self._roots("settings"):
            for guard in settings.findall(f"{WORD}documentProtection"):
                if is_on(guard.get(f"{WORD}enforcement")):
                    raise SidekinError("The document is protected, so lift that in Word first.")
            for tracking in settings.findall(f"{WORD}trackRevisions"):
                if is_on(tracking.get(f"{WORD}val", "1")):
                    raise SidekinError(
                        "This change would not be tracked, so turn off Track Changes in Word first."
                    )
        self._remark = ""
        self._styles = Styles(package)
        self._style_names = {
            style.get(f"{WORD}styleId"): setting(style, "name").lower()
            for styles in self._roots("styles")
            for style in styles.findall(f"{WORD}style")
        }

    def lines(self) -> list[Placed]:
        notes = self._roots("footnotes", "endnotes", "comments")
        parts = (self._body, *notes)
        found = (
            _BodyParagraph(line.element, self) if line.element.getparent() is self._body else line
            for part in parts
            for line in lines_in(part)
        )
        main = [Placed(line, "", [*_fallbacks(line)]) for line in found]
        return [*self._margins("header"), *main, *self._margins("footer")]

    def append(self, typed: list[str], place: str) -> None:
        for each in typed:
            lines = self._unboxed()
            rows = [line for line in lines if isinstance(line, Row)]
            if rows and rows[-1].takes(each, is_last=rows[-1] is lines[-1]):
                if (entry := rows[-1].last_entry()) is not rows[-1]:
                    self._remark = STALE_TOTAL
                entry.add_after(each)
                continue
            paragraphs = [line.element for line in lines if isinstance(line, Paragraph)]
            # A sentence ends a list, and a few words go on with it.
            goes_on = not each.endswith(".")
            added = self.paragraph_for(
                each, paragraphs[-1] if paragraphs else None, goes_on=goes_on
            )
            closing = self._body.find(f"{WORD}sectPr")
            (self._body.append if closing is None else closing.addprevious)(added)
            last = added.getprevious()
            if last is not None and tag_of(last) == "p" and len(last) == 0:
                drop(last)  # The empty one that a new document begins with.

    def finish(self) -> str:
        return self._remark

    def paragraph_for(self, typed: str, above: Element | None, *, goes_on: bool) -> Element:
        """Like the nearest of its kind: a heading of that rank, a list item, or any body text."""
        lead = lead_of(typed)
        model = self._model(lead, above, goes_on)
        added = self._first_of_rank(lead.rank) if model is None else blank_like(model)
        Paragraph(added).rewrite(lead.text_beside(lead_of(self._styles.lead(added)).form))
        return added

    def _model(self, lead: Lead, above: Element | None, goes_on: bool) -> Element | None:
        wanted = lead.form
        if not lead.rank and above is not None and self._is_body_text(above):
            form = self._form(above)
            wanted = wanted or form * goes_on
            if form in (TICKED, UNTICKED) and wanted and lead.form in ("", BULLET):
                wanted = UNTICKED
            if form == wanted and (wanted or goes_on):
                return above
        every = [line.element for line in self._unboxed() if isinstance(line, Paragraph)]
        cut = every.index(above) + 1 if above in every else 0
        nearest = [*reversed(every[:cut]), *every[cut:]]
        if lead.rank:
            return next((x for x in nearest if self._style(x) == f"heading {lead.rank}"), None)
        forms = [(each, self._form(each)) for each in nearest if self._is_body_text(each)]
        # A list that begins at 1 would otherwise be counted on from an earlier one.
        if wanted and lead.marker not in ("1. ", "1) "):
            alike = [each for each, form in forms if form == wanted]
            if alike:
                return min(alike, key=lambda each: setting(each, "pPr", "numPr", "ilvl") or "0")
        # The longest, since the last is often a signature or small print.
        plain = (each for each, form in forms if not form)
        return max(plain, key=lambda each: len(Paragraph(each).text), default=None)

    def _is_body_text(self, paragraph: Element) -> bool:
        is_ranked = setting(paragraph, "pPr", "outlineLvl") not in ("", "9")
        return not is_ranked and not self._style(paragraph).startswith(_NOT_BODY_TEXT)

    def _form(self, paragraph: Element) -> str:
        """That of its bullet or number, whether Word draws it or it was typed."""
        return lead_of(self._styles.lead(paragraph) + Paragraph(paragraph).text).form

    def _unboxed(self) -> list[Paragraph | Row]:
        return [line for line in lines_in(self._body) if not _is_boxed(line.element)]

    def _first_of_rank(self, rank: int) -> Element:
        """Word saves only the styles in use, so a heading may have to carry its own look."""
        paragraph = make(self._body, "p")
        if not rank:
            return paragraph
        paragraph.append(look := make(paragraph, "pPr"))
        if ids := [key for key, name in self._style_names.items() if name == f"heading {rank}"]:
            look.append(make(look, "pStyle", **{f"{WORD}val": ids[0]}))
        else:
            level = make(look, "outlineLvl", **{f"{WORD}val": str(min(rank, 9) - 1)})
            look.extend([make(look, "keepNext"), level, letters := make(look, "rPr")])
            letters.append(make(look, "b"))
        return paragraph

    def _style(self, paragraph: Element) -> str:
        return self._style_names.get(setting(paragraph, "pPr", "pStyle"), "")

    def _roots(self, *kinds: str) -> list[Element]:
        return self._package.roots(self._package.main, *kinds)

    def _margins(self, kind: str) -> list[Placed]:
        alike: dict[tuple[str, ...], list[Line]] = {}
        for root in self._roots(kind):
            for line in lines_in(root):
                words = tuple(each.text for each in line.texts)
                alike.setdefault(words, []).extend([line, *_fallbacks(line)])
        return [Placed(first, "", twins) for first, *twins in alike.values()]


class _BodyParagraph(Paragraph):
    """A heading is no model for the text beside it, nor that text for a heading."""

    def __init__(self, element: Element, document: WordDocument) -> None:
        super().__init__(element)
        self._document = document

    def add_after(self, typed: str) -> Paragraph:
        added = self._document.paragraph_for(typed, self.element, goes_on=True)
        self.element.addnext(added)
        return _BodyParagraph(added, self._document)


def _is_boxed(element: Element) -> bool:
    return next(element.iterancestors(f"{WORD}txbxContent"), None) is not None


def _fallbacks(line: Paragraph | Row) -> Iterator[Line]:
    """A text box is stored a second time, for old versions of Word."""
    for choice in line.element.iterancestors("{*}Choice"):
        for fallback in choice.itersiblings("{*}Fallback"):
            for first, second in zip(lines_in(choice), lines_in(fallback), strict=False):
                is_alike = [x.text for x in first.texts] == [x.text for x in second.texts]
                if first.element is line.element and is_alike:
                    yield second
