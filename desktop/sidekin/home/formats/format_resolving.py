"""From what each section of FORMAT.md says, to the one value that holds for a type."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from sidekin.home.formats import format_settings as settings
from sidekin.home.formats.format_reading import read_sections
from sidekin.home.formats.format_settings import GLOBAL, PALETTE, PROPERTIES, ROLES, SETTINGS
from sidekin.home.formats.format_statements import SectionReading, Statement
from sidekin.home.formats.style import (
    DocumentType,
    NumberFormats,
    Page,
    PageNumbers,
    Palette,
    Style,
    TextStyle,
)
from sidekin.home.markdown import Markdown
from sidekin.home.paths import bundled

FORMAT_FILE = "FORMAT.md"
DEFAULT = "default"
LEAST_ROOM = 72
# These roles follow another, but for what is given here or in the file.
_FOLLOWS: dict[str, tuple[str, dict[str, Any]]] = {
    "Subtitle": ("H2", {"weight": 400, "color": "Muted", "space before": 0}),
    "Quote": ("Body", {"style": "Italic", "color": "Muted"}),
    "Table cell": ("Body", {"space after": 0}),
    "Table header": ("Table cell", {"weight": 700, "color": "White", "background": "Base"}),
}
# A size meant for paper is too small on a slide. These are multiples of the slide's body text.
_LEAST_ON_SLIDES = {"Display": 1.6, "H1": 1.4, "H2": 1.2, "H3": 1.0, "Code": 0.8}


@cache
def template_sections() -> dict[str, SectionReading]:
    return read_sections(Markdown((bundled("templates") / FORMAT_FILE).read_text("utf-8")))


@dataclass(frozen=True)
class Found:
    source: str
    """The name of a section in the user's file, or DEFAULT."""
    rank: int
    """0 is the most particular."""
    statement: Statement


class Resolver:
    """The values for one section: its own, then global's, then those of our template."""

    def __init__(self, sections: dict[str, SectionReading], name: str) -> None:
        self._name = name
        self._found: dict[str, list[Found]] = {}
        self._add(sections[name], name, 0)
        for group, other in sections[name].same_as.items():
            self._add(sections[other], other, 1, group)
        if name != GLOBAL:
            self._add(sections[GLOBAL], GLOBAL, 2)
        self._add(template_sections()[name], DEFAULT, 3)
        self._add(template_sections()[GLOBAL], DEFAULT, 4)

    def found(self, label: str) -> Found | None:
        return next(iter(self._found.get(label, ())), None)

    def meaning(self, label: str) -> Any:
        """As `Field.meaning` describes it, but that a page or slide is its width and height."""
        setting, found = SETTINGS[label], self.found(label)
        written = found and found.statement.meaning
        if setting.group == settings.TYPOGRAPHY:
            role = next(role for role in ROLES if label.startswith(f"{role} "))
            value = self.of_role(role, label.removeprefix(f"{role} "))
            return self.meaning(value) if value in PALETTE else value
        if label == "Margins":
            layers = [each.statement.meaning for each in self._found[label]]
            return tuple(next(m[side] for m in layers if m[side] is not None) for side in range(4))
        if label == "Content width":
            return written[self._name == "html"] if written else self.page().content_width
        if label == "Orientation" and found and (size := self.found("Page size")):
            width, height = size.statement.meaning
            return "Landscape" if width > height and size.rank < found.rank else written
        return () if written is None else written

    def of_role(self, role: str, name: str) -> Any:
        """Colours are left as the palette's names."""
        if found := self.found(f"{role} {name}"):
            if name == "size" and self._name == "pptx" and found.rank and role in _LEAST_ON_SLIDES:
                least = round(self.of_role("Body", "size") * _LEAST_ON_SLIDES[role])
                return max(found.statement.meaning, least)
            return found.statement.meaning
        if role not in _FOLLOWS:
            return "Upright" if name == "style" else ""
        leader, own = _FOLLOWS[role]
        value = own[name] if name in own else self.of_role(leader, name)
        is_smaller = (role, name) == ("Table cell", "size") and self._name != "xlsx"
        return round(value * 0.9 * 2) / 2 if is_smaller else value

    def paper(self) -> tuple[float, float]:
        if self._name == "pptx":
            width, height = self.meaning("Slide size")
            return width, height
        short, long = sorted(self.meaning("Page size"))
        return (long, short) if self.meaning("Orientation") == "Landscape" else (short, long)

    def margins_fit(self) -> bool:
        (width, height), (top, right, bottom, left) = self.paper(), self.meaning("Margins")
        return bool(min(width - left - right, height - top - bottom) >= LEAST_ROOM)

    def page(self) -> Page:
        width, height = self.paper()
        fallback = (min(width, height) / 10,) * 4
        top, right, bottom, left = self.meaning("Margins") if self.margins_fit() else fallback
        content = width - left - right
        if self._name in SETTINGS["Content width"].sections and self.found("Content width"):
            wanted = self.meaning("Content width")
            content = wanted if self._name == "html" else min(content, wanted)
        numbers = PageNumbers(self.meaning("Page numbers"))
        return Page(width, height, top, right, bottom, left, numbers, content)

    def text_style(self, role: str) -> TextStyle:
        size, weight, slant, color, fill, line, before, after = (
            self.meaning(f"{role} {name}") for name in PROPERTIES
        )
        fill = None if fill in ("", self.meaning("White")) else fill
        return TextStyle(size, weight, slant == "Italic", color, line, before, after, fill)

    def _add(self, section: SectionReading, source: str, rank: int, group: str = "") -> None:
        for each in section.statements:
            if each.meaning is not None and group in ("", SETTINGS[each.label].group):
                self._found.setdefault(each.label, []).append(Found(source, rank, each))


def build_style(
    sections: dict[str, SectionReading], kind: DocumentType, rules: tuple[str, ...]
) -> Style:
    values, sheet = Resolver(sections, kind.value), Resolver(sections, "xlsx")
    formats = (label for label, each in SETTINGS.items() if each.group == settings.NUMBER_FORMATS)
    return Style(
        kind=kind,
        palette=Palette(*map(values.meaning, PALETTE)),
        font_family=values.meaning("Font family"),
        font_fallbacks=values.meaning("Fallback"),
        code_font=values.meaning("Code font"),
        page=values.page(),
        number_formats=NumberFormats(*map(sheet.meaning, formats)),
        rules=rules,
        **{role.lower().replace(" ", "_"): values.text_style(role) for role in ROLES},
    )
