"""What stands in for a font that is missing, so that a sans-serif stays a sans-serif."""

import re
from typing import Literal

from sidekin.home.formats.style import Style

Generic = Literal["sans-serif", "serif", "monospace"]

_USUAL: dict[str, tuple[str, ...]] = {
    "sans-serif": ("Arial", "Liberation Sans", "Helvetica", "Inter", "Noto Sans", "DejaVu Sans"),
    "serif": ("Times New Roman", "Liberation Serif", "Libertinus Serif"),
    "monospace": ("Consolas", "Menlo", "DejaVu Sans Mono"),
}
# Free fonts whose letters have the same widths.
_TWINS = {"calibri": "Carlito", "cambria": "Caladea", "courier new": "Liberation Mono"}
_MONOSPACE = re.compile(r"\bmono(space)?\b|courier|consol|menlo|monaco|\bcode\b", re.IGNORECASE)
_SERIF = re.compile(
    r"serif|slab|times|georgia|garamond|cambria|palatino|baskerville|book(man| antiqua)|caslon"
    r"|didot|bodoni|merriweather|playfair|lora|charter|minion|constantia|crimson|schoolbook",
    re.IGNORECASE,
)


def generic_of(font: str, fallbacks: tuple[str, ...] = ()) -> Generic:
    for name in (font, *fallbacks):
        if _MONOSPACE.search(name):
            return "monospace"
        if "sans" in name.lower():
            return "sans-serif"
        if _SERIF.search(name):
            return "serif"
    return "sans-serif"


def body_fonts(style: Style) -> list[str]:
    """In order of preference, ending in the generic name."""
    generic = generic_of(style.font_family, style.font_fallbacks)
    return _with_stand_ins((style.font_family, *style.font_fallbacks), generic)


def code_fonts(style: Style) -> list[str]:
    return _with_stand_ins((style.code_font,), "monospace")


def css_fonts(fonts: list[str]) -> str:
    """A name cannot end the rule, the attribute or the element that it stands in."""
    names = (re.sub(r"[^\w .+-]", "", name) for name in fonts[:-1])
    return ", ".join([*(f"'{name}'" for name in names), fonts[-1]])


def _with_stand_ins(wanted: tuple[str, ...], generic: Generic) -> list[str]:
    named = (name for name in wanted if name.lower() not in _USUAL)
    twinned = (each for name in named for each in (name, _TWINS.get(name.lower(), name)))
    return [*dict.fromkeys([*twinned, *_USUAL[generic]]), generic]
