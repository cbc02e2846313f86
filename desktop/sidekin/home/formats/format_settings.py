"""Every value that FORMAT.md can set, with the other names that people give it."""

import re
from dataclasses import dataclass

from sidekin.home.formats import measures
from sidekin.home.formats.fields import Control
from sidekin.home.formats.style import DocumentType, PageNumbers
from sidekin.home.formats.value_types import COLOR, FONT, FONTS, ValueType, choice, parse_color
from sidekin.home.markdown import name_key

GLOBAL = "global"
SECTIONS = (GLOBAL, *(kind.value for kind in DocumentType))
COLORS, FONTS_GROUP, TYPOGRAPHY = "Colors", "Fonts", "Typography"
PAGE, NUMBER_FORMATS = "Page", "Number formats"

PALETTE = {
    "Base": "base color",
    "Surface": "surface color",
    "Muted": "muted color",
    "Border": "border color",
    "White": "",
    "Light grey": "",
    "Highlight": "highlight color, accent, accent color",
    "Highlight hover": "accent hover",
}
ROLES = {
    "Display": "hero, title, doc title, document title, cover title",
    "Subtitle": "",
    "H1": "heading 1, slide title",
    "H2": "heading 2",
    "H3": "heading 3",
    "Body": "body text, text, normal, paragraph, p, bullet text, bullets",
    "Caption": "small, footnote, figcaption",
    "Code": "mono, monospace, pre, code block",
    "Quote": "blockquote",
    "Table header": "header row, th",
    "Table cell": "data cell, cell, td",
}
_WEIGHTS = {"thin": 100, "light": 300, "regular": 400, "normal": 400, "medium": 500}
_WEIGHTS |= {"semibold": 600, "bold": 700, "extrabold": 800, "black": 900}
ONE_WEIGHT = r"\b(?:[1-9]00|(?:semi|extra)?[\s-]?bold|thin|light|regular|normal|medium)\b"
# Longer names first, or "Highlight hover" would be read as "Highlight".
PALETTE_NAME = (
    r"\b(?:highlight[\s_-]hover|light[\s_-]?gr[ae]y|base|surface|muted|border|white|highlight)\b"
)
_CODE = r"`?#\w+`?"
ONE_COLOR = rf"(?:{PALETTE_NAME}(?:\s*(?:\({_CODE}\)|{_CODE}))?|#\w+)"
_PLACE = r"(?:top|bottom|left|right|cent(?:er|re)d?|centered|middle|none|off|no)\b"


def names_of(label: str, others: str) -> list[str]:
    return [name_key(name) for name in (label, *filter(None, others.split(",")))]


def _parse_text_color(text: str) -> str:
    """A name from the palette, which wins over a code beside it, or else a colour."""
    if name := re.match(PALETTE_NAME, text, re.IGNORECASE):
        return next(label for label in PALETTE if name_key(label) == name_key(name[0]))
    return parse_color(text.split(" or ")[0].strip("`"))


def _parse_weight(text: str) -> int:
    first = name_key(re.split(r"\s+or\s+|/", text.lower())[0])
    return _WEIGHTS.get(first) or int(first)


def _parse_page_numbers(text: str) -> str:
    words = re.findall(_PLACE, text.lower())
    if words[0] in ("none", "off", "no"):
        return PageNumbers.NONE
    across = next((word for word in words if word in ("left", "right")), "center")
    return PageNumbers(f"{'Top' if 'top' in words else 'Bottom'} {across}")


def _format_code(shape: str, example: str) -> ValueType:
    def parse(text: str) -> str:
        # Quoted words, colours and currencies may stand anywhere in a code.
        if len(text) > 80 or not re.fullmatch(shape, re.sub(r'"[^"]*"|\[[^]]*]', "", text), re.I):
            raise ValueError(text)
        return text

    patterns = (r"(?<=`)(?P<value>[^`]+)`", r"[^`]*+`(?P<value>[^`]+)`", r"(?P<value>[^`]+)")
    return ValueType(Control.LINE, patterns, parse, f"a spreadsheet format such as {example}")


_NUMBER_SHAPE = r"(?=.*[0#])(?:[^a-z\"]|e(?=[+-]))+"
TEXT_COLOR = ValueType(
    Control.COLOR,
    (rf"(?P<value>{ONE_COLOR}(?:\s+or\s+{ONE_COLOR})?)", *COLOR.patterns),
    _parse_text_color,
    "a name from Colors, such as highlight, or a code such as #0F766E",
    tuple(label.lower() for label in PALETTE),
)
BACKGROUND = ValueType(
    Control.COLOR,
    (r"(?P<value>none|transparent)\b", *TEXT_COLOR.patterns),
    lambda text: "" if text.lower() in ("none", "transparent") else _parse_text_color(text),
    f"none, {TEXT_COLOR.hint}",
    ("none", *TEXT_COLOR.choices),
)
WEIGHT = ValueType(
    Control.CHOICE,
    (rf"(?P<value>(?:{ONE_WEIGHT}|black\b)(?:(?:\s+or\s+|/){ONE_WEIGHT})?)",),
    _parse_weight,
    "a weight such as 400 (regular) or 700 (bold)",
    ("300", "400", "500", "600", "700"),
)
SLANT = choice(
    {"Upright": "upright|normal|regular|no", "Italic": "italics?|yes"}, r"(?P<value>\w+)"
)
ORIENTATION = choice({"Portrait": "portrait", "Landscape": "landscape"}, r"(?P<value>\w+)")
PAGE_NUMBERS = ValueType(
    Control.CHOICE,
    (rf"(?:(?:at|in|on|the)\s+)*(?P<value>{_PLACE}(?:(?:[\s,-]|at the)+{_PLACE})?)",),
    _parse_page_numbers,
    "a place such as Bottom center, or None",
    tuple(place.value for place in PageNumbers),
)
PROPERTIES = {
    "size": (measures.TEXT_SIZE, "font size, size pt"),
    "weight": (WEIGHT, "font weight"),
    "style": (SLANT, "font style, italic"),
    "color": (TEXT_COLOR, "text color"),
    "background": (BACKGROUND, "background color, fill, bg"),
    "line height": (measures.LINE_HEIGHT, "line spacing"),
    "space before": (measures.SPACE, "before, above, space above, margin top"),
    "space after": (measures.SPACE, "after, below, space below, margin bottom"),
}


@dataclass(frozen=True)
class Setting:
    label: str
    group: str
    type: ValueType
    other_names: str = ""
    sections: tuple[str, ...] = tuple(name for name in SECTIONS if name != "md")
    """Where it has an effect, and so is offered."""


_PAPER = (GLOBAL, "docx", "xlsx", "pdf", "html")
_ALL = [
    *(Setting(label, COLORS, COLOR, others) for label, others in PALETTE.items()),
    Setting("Font family", FONTS_GROUP, FONT, "font, body font, main font, typeface"),
    Setting("Fallback", FONTS_GROUP, FONTS, "fallbacks, fallback font, fallback fonts"),
    Setting("Code font", FONTS_GROUP, FONT, "mono font, monospace font"),
    *(
        Setting(
            f"{role} {name}", TYPOGRAPHY, type, "font size" * ((role, name) == ("Body", "size"))
        )
        for role in ROLES
        for name, (type, _) in PROPERTIES.items()
    ),
    Setting("Page size", PAGE, measures.PAGE_SIZE, "paper size, paper, page, size", _PAPER),
    Setting("Orientation", PAGE, ORIENTATION, "page orientation", _PAPER),
    Setting("Slide size", PAGE, measures.SLIDE_SIZE, "aspect ratio, size", ("pptx",)),
    Setting("Margins", PAGE, measures.MARGINS, "margin, page margins, safe margins"),
    Setting("Page numbers", PAGE, PAGE_NUMBERS, "page number, page numbering, slide numbers"),
    Setting(
        "Content width",
        PAGE,
        measures.CONTENT_WIDTH,
        "max content width, maximum content width, max width",
        (GLOBAL, "docx", "pdf", "html"),
    ),
    *(
        Setting(f"{name} format", NUMBER_FORMATS, _format_code(shape, example), others, ("xlsx",))
        for name, others, shape, example in (
            ("Date", "date, dates", r"(?=.*[ymd])(?:[ymdhs]|am/pm|[^a-z\"])+", "yyyy-mm-dd"),
            ("Integer", "integer, integers, whole numbers", _NUMBER_SHAPE, "#,##0"),
            ("Decimal", "decimal, decimals", _NUMBER_SHAPE, "#,##0.00"),
            ("Percent", "percent, percentage, percentages", _NUMBER_SHAPE, "0.0%"),
            ("Currency", "currency, money", _NUMBER_SHAPE, "$#,##0.00"),
        )
    ),
]
SETTINGS = {setting.label: setting for setting in _ALL}
_BY_NAME = {
    (section, name): setting
    for setting in _ALL
    for name in names_of(setting.label, setting.other_names)
    for section in setting.sections
}
_ROLE_NAMES = {name: role for role in ROLES for name in names_of(role, ROLES[role])}
_PROPERTY_NAMES = {n: each for each in PROPERTIES for n in names_of(each, PROPERTIES[each][1])}


def find_setting(section: str, label: str) -> Setting | None:
    return _BY_NAME.get((section, name_key(label.partition("(")[0])))


def find_role(text: str) -> str | None:
    """The first role in a name such as "Small / caption" or "Title (doc)"."""
    names = (name_key(name) for name in re.split(r"[/,()]", text))
    return next((_ROLE_NAMES[name] for name in names if name in _ROLE_NAMES), None)


def find_property(text: str) -> str | None:
    return _PROPERTY_NAMES.get(name_key(text))
