"""Lengths, margins and paper sizes as people write them. Every result is in points."""

import re
from fractions import Fraction

from sidekin.home.formats.fields import Control
from sidekin.home.formats.value_types import ValueType

Sides = tuple[float | None, ...]

_POINTS = {"pt": 1, "po": 1, "px": 0.75, "pi": 0.75, "mm": 72 / 25.4, "cm": 72 / 2.54}
_POINTS |= {"re": 12, "em": 12}  # A browser's 16px. Whatever else UNIT matches is an inch.
NUMBER = r"(?:(?:\d{1,3} )?\d{1,2}/\d{1,2}|\d{1,5}(?:[.,]\d{1,4})?|\.\d{1,4})(?!\d)"
UNIT = r"""(?:(?:pts?|points?|px|pixels?|mm|cm|inch(?:es)?|in|r?em)(?![a-wyz])|["”″]|'')"""
LENGTH = rf"{NUMBER}\s*{UNIT}"
_MAYBE_UNIT = rf"{NUMBER}(?:\s*{UNIT})?"
_END = r"(?![\w%]|[.,]\d)"
_RANGE = rf"{_MAYBE_UNIT}(?:\s*(?:[-–—]|to|or)\s*{_MAYBE_UNIT})?{_END}"
_DIMENSIONS = rf"({_MAYBE_UNIT})\s*(?:[x×*]|by)\s*({LENGTH})"
_SIDES: dict[str, tuple[int, ...]] = {"top": (0,), "right": (1,), "bottom": (2,), "left": (3,)}
_SIDES |= {"vertical": (0, 2), "horizontal": (1, 3), "sides": (1, 3), "all": (0, 1, 2, 3)}
_SIDE = rf"\b(?:all(?:\s+four)?(?:\s+(?:sides|a?round))?|each\s+side|{'|'.join(_SIDES)})\b"
_MARGIN_WORD = rf"(?:{LENGTH}|0(?![\d.,])|{_SIDE})"
PAPERS = {
    "A4": "210 x 297 mm",
    "US Letter": "8.5 x 11 in",
    "US Legal": "8.5 x 14 in",
    "A3": "297 x 420 mm",
    "A5": "148 x 210 mm",
    "B5": "176 x 250 mm",
    "Tabloid": "11 x 17 in",
}
PAPER = r"(?:(?:US|DIN|ISO)[\s-]*)?(?P<name>A[345]|B5|Letter|Legal|Tabloid)\b"
RATIO = r"(?P<name>\d\d?\s?:\s?\d\d?(?![\d:])|widescreen)"
SLIDE_HEIGHT = 540


def parse_number(text: str) -> float:
    return float(sum(Fraction(part) for part in text.replace(",", ".").split()))


def parse_length(text: str, otherwise: str = "pt") -> float:
    """The middle of a range. A number with no unit has that of the next one."""
    pairs = re.findall(rf"({NUMBER})\s*({UNIT})?", text.lower())
    unit = (pairs[-1][1] if pairs else "") or otherwise
    points = [parse_number(number) * _POINTS.get((own or unit)[:2], 72) for number, own in pairs]
    return round(sum(points) / len(points), 2)


def within(number: float, least: float, most: float) -> float:
    if not least <= number <= most:
        raise ValueError(number)
    return number


def length(least: float, most: float, example: str) -> ValueType:
    return ValueType(
        Control.LENGTH,
        (rf"(?P<value>{_RANGE})",),
        lambda text: within(parse_length(text), least, most),
        f"a length from {least} to {most}pt, such as {example}",
    )


def _parse_line_height(text: str) -> float:
    if text.isalpha():
        return 1.0 if text.casefold() == "single" else 2.0
    return within(parse_length(text) / (100 if "%" in text else 1), 0.8, 3)


def _parse_margins(text: str) -> Sides:
    """Top, right, bottom and left. None for a side that is not mentioned."""
    words = re.findall(_MARGIN_WORD, text.lower())
    lengths = [within(parse_length(word), 0, 720) for word in words if not word[0].isalpha()]
    if len(lengths) == len(words) and 1 <= len(lengths) <= 4:
        order = ("0000", "0101", "0121", "0123")[len(lengths) - 1]
        return tuple(lengths[int(position)] for position in order)
    sides: list[float | None] = [None] * 4
    waiting: list[int] = []
    # Read so that each length comes after its sides, as in "top 2 cm".
    for word in words if words[0][0].isalpha() else reversed(words):
        if word[0].isalpha():
            waiting += _SIDES.get(word.split()[0], _SIDES["all"])
        elif not waiting:
            raise ValueError(text)
        else:
            for side in waiting:
                sides[side] = parse_length(word)
            waiting = []
    if waiting:
        raise ValueError(text)
    return tuple(sides)


def _dimensions(text: str) -> tuple[float, float] | None:
    if not (match := re.search(_DIMENSIONS, text.lower())):
        return None
    unit = re.sub(rf"{NUMBER}\s*", "", match[2])
    width, height = (within(parse_length(each, unit), 144, 4032) for each in match.groups())
    return width, height


def _parse_paper(text: str) -> tuple[float, float]:
    name, given = re.search(PAPER, text, re.IGNORECASE), _dimensions(text)
    papers = (PAPERS[each] for each in PAPERS if name and name["name"].upper() in each.upper())
    named = _dimensions(next(papers, ""))
    if named and given and max(abs(a - b) for a, b in zip(named, sorted(given), strict=True)) > 4:
        raise ValueError(text)
    if size := given or named:
        return size
    raise ValueError(text)


def _parse_slide(text: str) -> tuple[float, float]:
    name, given = re.search(r"(\d+)\s?:\s?(\d+)", text), _dimensions(text)
    ratio = within(int(name[1]) / int(name[2]), 0.4, 4) if name else 16 / 9
    if name and given and abs(given[0] / given[1] - ratio) > 0.02:
        raise ValueError(text)
    height = given[1] if given else SLIDE_HEIGHT
    return given if given and not name else (round(height * ratio, 2), height)


def _size_patterns(name: str) -> tuple[str, ...]:
    bracketed = rf"\(\s*{_DIMENSIONS}\s*\)|{_DIMENSIONS}"
    return (
        rf"(?P<value>{name}(?:\s+(?:widescreen|standard))?(?:[\s,]*(?:{bracketed}))?)",
        rf"(?P<value>{_DIMENSIONS})",
        rf"[a-z\s,(]*?\b(?P<value>{name})",
    )


def _parse_widths(text: str) -> tuple[float, float]:
    """On paper and on screen, as in `7" (print), 720px (screen)`."""
    pairs = re.findall(rf"({LENGTH})[\s(]*(?:(?:on|in|for)\s+)?(print|paper|screen)?", text.lower())
    widths = [(where == "screen", within(parse_length(each), 144, 4032)) for each, where in pairs]
    return min(widths, key=lambda pair: pair[0])[1], max(widths, key=lambda pair: pair[0])[1]


_WIDTH = rf"{LENGTH}(?:\s*\((?:print|paper|screen)\)|\s+(?:on|in|for)\s+(?:print|paper|screen))?"

TEXT_SIZE = length(4, 200, "11pt")
SPACE = length(0, 200, "8pt")
LINE_HEIGHT = ValueType(
    Control.NUMBER,
    (rf"(?P<value>{NUMBER}(?:\s*[-–]\s*{NUMBER})?%?|single|double)[x×]?{_END}(?!\s*{UNIT})",),
    _parse_line_height,
    "a number from 0.8 to 3, such as 1.4",
)
MARGINS = ValueType(
    Control.MARGINS,
    (rf"(?P<value>{_MARGIN_WORD}(?:(?:[\s,;:/&(]|\b(?:and|on|at|the)\b)*{_MARGIN_WORD})*)",),
    _parse_margins,
    'lengths with their units, such as 25 mm, or 1" top/bottom, 0.75" left/right',
)
PAGE_SIZE = ValueType(
    Control.CHOICE,
    _size_patterns(PAPER),
    _parse_paper,
    f"one of {', '.join(PAPERS)}, or else a size such as 170 x 240 mm",
    tuple(PAPERS),
)
SLIDE_SIZE = ValueType(
    Control.CHOICE,
    _size_patterns(RATIO),
    _parse_slide,
    'a shape such as 16:9, or else a size such as 10" x 7.5"',
    ("16:9", "16:10", "4:3"),
)
CONTENT_WIDTH = ValueType(
    Control.LENGTH,
    (rf"(?P<value>{_WIDTH}(?:[\s,;/]*(?:or\s+|and\s+)?{_WIDTH})?)",),
    _parse_widths,
    "a length of 2 inches or more, such as 720px",
)
