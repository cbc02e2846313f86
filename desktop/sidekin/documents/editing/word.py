"""Where a Word document keeps its words, and where more of them go."""

from collections.abc import Iterator

from sidekin.core.errors import SidekinError
from sidekin.documents.editing.lines import LEAD, Line, Placed
from sidekin.documents.editing.package import Element, Package, drop, is_on, make, tag_of
from sidekin.documents.editing.paragraphs import Paragraph, Row, blank_like, is_listed, lines_in
from sidekin.documents.read_word_styles import WORD, setting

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
                rows[-1].last_entry().add_after(each)
                continue
            added, closing = self.paragraph_for(each, at_end=True), self._body.find(f"{WORD}sectPr")
            (self._body.append if closing is None else closing.addprevious)(added)
            last = added.getprevious()
            if last is not None and tag_of(last) == "p" and len(last) == 0:
                drop(last)  # The empty one that a new document begins with.

    def finish(self) -> str:
        return ""

    def is_body_text(self, paragraph: Element) -> bool:
        return not self._style(paragraph).startswith(_NOT_BODY_TEXT)

    def paragraph_for(self, typed: str, *, at_end: bool) -> Element:
        """Like the last one of its kind: a heading of that rank, a list item, or any body text."""
        earlier = [line.element for line in self._unboxed() if isinstance(line, Paragraph)]
        lead = LEAD.match(typed)
        heading = f"heading {len(lead[1])}" if lead and lead[1] else ""
        if heading:
            models = [each for each in earlier if self._style(each) == heading]
        else:
            models = [*filter(self.is_body_text, earlier)]
            goes_on = at_end and models and models[-1] is earlier[-1] and not typed.endswith(".")
            if lead or not goes_on:
                models = [each for each in models if is_listed(each) == bool(lead)] or models
        added = blank_like(models[-1]) if models else self._in_style(heading)
        is_shown = lead and (heading or is_listed(added))
        Paragraph(added).rewrite(typed[lead.end() :] if lead and is_shown else typed)
        return added

    def _unboxed(self) -> list[Paragraph | Row]:
        return [line for line in lines_in(self._body) if not _is_boxed(line.element)]

    def _in_style(self, name: str) -> Element:
        paragraph = make(self._body, "p")
        if ids := [key for key, each in self._style_names.items() if name and each == name]:
            paragraph.append(make(paragraph, "pPr"))
            paragraph[0].append(make(paragraph, "pStyle", **{f"{WORD}val": ids[0]}))
        return paragraph

    def _style(self, paragraph: Element) -> str:
        return self._style_names.get(setting(paragraph, "pPr", "pStyle"), "")

    def _roots(self, *kinds: str) -> list[Element]:
        return [*map(self._package.root, self._package.related(self._package.main, *kinds))]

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
        lead, document = LEAD.match(typed), self._document
        if document.is_body_text(self.element) and not (lead and lead[1]):
            added = super().add_after(typed).element
        else:
            self.element.addnext(added := document.paragraph_for(typed, at_end=False))
        return _BodyParagraph(added, document)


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
