"""The look of one type of document, with nothing left to inherit.

Every length is in points (72 to the inch), and every colour is `#RRGGBB` in capitals.
"""

from dataclasses import dataclass
from enum import StrEnum


class DocumentType(StrEnum):
    """Each value is both a file extension and a section of FORMAT.md."""

    PPTX = "pptx"
    DOCX = "docx"
    XLSX = "xlsx"
    PDF = "pdf"
    MD = "md"
    HTML = "html"


class PageNumbers(StrEnum):
    NONE = "None"
    BOTTOM_LEFT = "Bottom left"
    BOTTOM_CENTER = "Bottom center"
    BOTTOM_RIGHT = "Bottom right"
    TOP_LEFT = "Top left"
    TOP_CENTER = "Top center"
    TOP_RIGHT = "Top right"


@dataclass(frozen=True)
class Palette:
    base: str
    """Text on a light page, and the fill of a dark one."""
    surface: str
    """A panel on a dark page."""
    muted: str
    border: str
    white: str
    """The page, and text on a dark fill."""
    light_grey: str
    """Alternate rows and code blocks."""
    highlight: str
    highlight_hover: str


@dataclass(frozen=True)
class TextStyle:
    size: float
    weight: int
    """From 100 to 900, as in CSS."""
    italic: bool
    color: str
    line_height: float
    """A multiple of the size."""
    space_before: float
    space_after: float
    background: str | None = None
    """None where the page shows through."""

    @property
    def bold(self) -> bool:
        """For formats that have only two weights."""
        return self.weight >= 500


@dataclass(frozen=True)
class Page:
    """The paper, already turned if it is landscape. For pptx it is the slide."""

    width: float
    height: float
    margin_top: float
    margin_right: float
    margin_bottom: float
    margin_left: float
    page_numbers: PageNumbers
    content_width: float
    """How wide text may run. On paper it is never more than the space between the margins."""

    @property
    def landscape(self) -> bool:
        return self.width > self.height


@dataclass(frozen=True)
class NumberFormats:
    """Spreadsheet format codes, such as `#,##0.00`."""

    date: str
    integer: str
    decimal: str
    percent: str
    currency: str


@dataclass(frozen=True)
class Style:
    kind: DocumentType
    palette: Palette
    font_family: str
    font_fallbacks: tuple[str, ...]
    """In order of preference. The last may be a generic name, such as sans-serif."""
    code_font: str
    display: TextStyle
    """A document's title, or the title on a cover slide."""
    subtitle: TextStyle
    h1: TextStyle
    """On slides, the title of each slide."""
    h2: TextStyle
    h3: TextStyle
    body: TextStyle
    caption: TextStyle
    """Also page numbers and footnotes."""
    code: TextStyle
    quote: TextStyle
    table_header: TextStyle
    table_cell: TextStyle
    page: Page
    number_formats: NumberFormats
    rules: tuple[str, ...]
    """What the model should heed as it writes: the prose of `## global`, then of this type."""


def mix(color: str, other: str, share: float) -> str:
    """`color` with that share of `other` in it."""
    pairs = zip(bytes.fromhex(color[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex().upper()


def contrast(first: str, second: str) -> float:
    """The WCAG contrast ratio of two colours, from 1 to 21. Small text needs 4.5."""
    darker, lighter = sorted((_luminance(first), _luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(color: str) -> float:
    channels = (value / 255 for value in bytes.fromhex(color.removeprefix("#")))
    red, green, blue = (
        value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
        for value in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
