"""Where a PowerPoint deck keeps its words, and where more of them go."""

from sidekin.core.errors import SidekinError
from sidekin.documents.editing.leads import lead_of
from sidekin.documents.editing.lines import STALE_TOTAL, Placed, add_below, has_bars
from sidekin.documents.editing.paragraphs import Paragraph, Row, lines_in
from sidekin.documents.office_package import Element, Package

_NOT_BODY = ("title", "ctrTitle", "dt", "ftr", "sldNum", "pic", "chart", "tbl")


class Deck:
    def __init__(self, package: Package) -> None:
        self._package = package
        pointers = package.root(package.main).findall("{*}sldIdLst/{*}sldId")
        self._slides = {
            f"Slide {number}": package.target(package.main, pointer)
            for number, pointer in enumerate(pointers, 1)
        }
        self._remark = ""

    def lines(self) -> list[Placed]:
        return [
            Placed(line, place)
            for place, slide in self._slides.items()
            for part in (slide, *self._package.related(slide, "notesSlide"))
            for line in sorted(lines_in(self._package.root(part)), key=_is_below_title)
        ]

    def append(self, typed: list[str], place: str) -> None:
        if any(line.startswith("#") for line in typed) or (place and place not in self._slides):
            raise SidekinError("A new slide cannot be added, only more text on one that is there.")
        if not self._slides:
            raise SidekinError("The deck has no slide to add to.")
        tables = [x.place for x in self.lines() if x.line.cells] if has_bars(typed[0]) else []
        place = place or (tables or [*self._slides])[-1]
        slide = self._package.root(self._slides[place])
        for each in typed:
            rows = [line for line in lines_in(slide) if isinstance(line, Row)]
            body = _body(slide)
            if rows and rows[-1].takes(each, is_last=True):
                if (entry := rows[-1].last_entry()) is not rows[-1]:
                    self._remark = f"{STALE_TOTAL} "
                entry.add_after(each)
            elif body is None:
                raise SidekinError(f"{place} has no text box to add to.")
            elif lines := [*lines_in(body)]:
                add_below(lines[-1], [each])
            else:
                first = Paragraph(body.find("{*}p"))
                first.rewrite(lead_of(each).text_beside(first.automatic_form))
        self._remark += f"It is on {place.lower()}, and was not checked to fit there."

    def finish(self) -> str:
        return self._remark


def _role(shape: Element) -> str | None:
    """None for a shape that is no placeholder."""
    holder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return None if holder is None else str(holder.get("type", "body"))


def _is_below_title(line: Paragraph | Row) -> bool:
    return not any(_role(x) in ("title", "ctrTitle") for x in line.element.iterancestors("{*}sp"))


def _body(slide: Element) -> Element | None:
    """The last placeholder for text, or failing that the last text box with words in it."""
    bodies = [
        (_role(shape) is not None, any(lines_in(body)), number, body)
        for number, shape in enumerate(slide.iter("{*}sp"))
        if _role(shape) not in _NOT_BODY and (body := shape.find("{*}txBody")) is not None
    ]
    best = max((each for each in bodies if each[0] or each[1]), default=None)
    return best and best[-1]
