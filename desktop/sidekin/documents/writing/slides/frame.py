"""Where the title, the content and the number stand on a slide, in points."""

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from sidekin.documents.writing.measuring import scaled
from sidekin.home.formats.style import PageNumbers, Style, TextStyle

GAP = 14.0
_GUTTER = 28.0


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def band(self, start: float, end: float) -> "Box":
        """The part between two fractions of its height."""
        top = self.top + start * self.height
        return self._replace(top=top, height=(end - start) * self.height)


@dataclass(frozen=True)
class Frame:
    """All of it lies within the margins."""

    title: Box
    content: Box
    columns: tuple[Box, Box]
    number: Box
    cover_title: Box
    subtitle: Box


def frame_of(style: Style) -> Frame:
    page = style.page
    width = page.width - page.margin_left - page.margin_right
    height = page.height - page.margin_top - page.margin_bottom
    whole = Box(page.margin_left, page.margin_top, width, height)
    number = whole._replace(height=1.6 * style.caption.size)
    rest = whole
    if page.page_numbers is not PageNumbers.NONE:
        rest = whole._replace(height=height - number.height)
    if page.page_numbers.startswith("Top"):
        rest = rest._replace(top=whole.top + number.height)
    else:
        number = number._replace(top=whole.top + height - number.height)
    # Room for two lines, if they shrink a little.
    title = rest._replace(height=1.7 * style.h1.size * style.h1.line_height)
    below = title.height + min(GAP, height / 30)
    content = rest._replace(top=rest.top + below, height=rest.height - below)
    column = content._replace(width=(width - min(_GUTTER, width / 20)) / 2)
    columns = column, column._replace(left=whole.left + width - column.width)
    return Frame(title, content, columns, number, rest.band(0.08, 0.56), rest.band(0.62, 0.96))


def within_reason(style: Style) -> Style:
    """With no text so large that a slide would hold only a few lines of it."""
    page = style.page
    room = min(
        page.height - page.margin_top - page.margin_bottom,
        page.width - page.margin_left - page.margin_right,
    )
    lines = {"display": 5, "h1": 8, "caption": 16}
    capped: dict[str, Any] = {
        name: scaled(text, min(1.0, room / lines.get(name, 9) / _full_height(text)))
        for name, text in _text_styles(style).items()
    }
    return replace(style, **capped)


def shrunk(style: Style, scale: float) -> Style:
    smaller: dict[str, Any] = {
        name: scaled(text, scale) for name, text in _text_styles(style).items() if name != "caption"
    }
    return replace(style, **smaller)


def _full_height(text: TextStyle) -> float:
    return text.size * max(1.0, text.line_height) + (text.space_before + text.space_after) / 4


def _text_styles(style: Style) -> dict[str, TextStyle]:
    values = {field.name: getattr(style, field.name) for field in fields(style)}
    return {name: value for name, value in values.items() if isinstance(value, TextStyle)}
