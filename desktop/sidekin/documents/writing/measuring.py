"""How much room things take on a page, in points. Text is estimated, on the wide side."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache

from sidekin.documents.writing.blocks import Picture, Table, Text, plain
from sidekin.documents.writing.scripts import CHINESE, JAPANESE, THAI
from sidekin.home.formats.style import Page, Style, TextStyle

CELL_PADDING = 6.0
SMALLEST_TABLE_TEXT = 7.0
SHORT_CODE_LINES = 15
# In ems. A word that is longer may be broken, and so may a line.
_LONGEST_WORD, _LONGEST_LINE = 13.0, 45.0
_CODE_LETTER = 0.61
_SHORT_TABLE_ROWS = 6
# Lines can break anywhere in these scripts, so their text is not one long word.
WORD = re.compile(rf"[^ \t\n{CHINESE.letters}{JAPANESE.letters}{THAI.letters}]+")


@dataclass(frozen=True)
class FittedTable:
    table: Table
    widths: tuple[float, ...]
    scale: float
    """What its text and padding must shrink by."""

    def rooms(self, style: Style) -> list[float]:
        """How many ems a line of each column holds."""
        size = style.table_cell.size
        return [max(1.0, (width / self.scale - 2 * CELL_PADDING) / size) for width in self.widths]

    def is_short(self, style: Style) -> bool:
        """Such a table moves whole to the next page."""
        return len(self.table.rows) <= _SHORT_TABLE_ROWS and self._most_lines(style) < 3

    def has_tall_rows(self, style: Style) -> bool:
        """Any other row moves whole to the next page."""
        line = style.table_cell.size * style.table_cell.line_height
        return self._most_lines(style) * line > tallest_figure(style.page) / 2

    def _most_lines(self, style: Style) -> float:
        rooms = self.rooms(style)
        lines = (
            len(plain(text)) / room
            for row in self.table.rows
            for text, room in zip(row, rooms, strict=True)
        )
        return max(lines, default=0.0)


def ems(text: str) -> float:
    """Its width, as a multiple of the font's size."""
    return sum(map(_letter_width, text))


def scaled(text: TextStyle, scale: float) -> TextStyle:
    """To the half point below, since PowerPoint shows the size to whoever edits the slide."""
    if scale == 1:
        return text
    return replace(
        text,
        size=max(1.0, int(2 * text.size * scale) / 2),
        space_before=text.space_before * scale,
        space_after=text.space_after * scale,
    )


def narrowed(page: Page) -> Page:
    """With its side margins widened, if text may not run the whole way between them."""
    spare = max(0.0, page.width - page.margin_left - page.margin_right - page.content_width) / 2
    return replace(
        page, margin_left=page.margin_left + spare, margin_right=page.margin_right + spare
    )


def tallest_figure(page: Page) -> float:
    """It leaves room for a heading above and a caption below."""
    return 0.75 * (page.height - page.margin_top - page.margin_bottom)


def picture_size(picture: Picture, width: float, page: Page) -> tuple[float, float]:
    """At 96 pixels to the inch, or smaller if it would not fit."""
    scale = min(0.75, width / picture.width, tallest_figure(page) / picture.height)
    return picture.width * scale, picture.height * scale


def chart_size(width: float, page: Page) -> tuple[float, float]:
    width = min(width, 540.0)
    return width, min(max(0.48 * width, 180.0), tallest_figure(page))


def fit_table(table: Table, width: float, size: float) -> list[FittedTable]:
    """Text shrinks until no word is broken. What is still too wide goes on in further tables,
    each of which repeats the first column."""
    needs = [_needs(column, size) for column in zip(table.header, *table.rows, strict=True)]
    room = width * max(1.0, size / SMALLEST_TABLE_TEXT)
    total = sum(least for least, _ in needs)
    if total > room:  # Parts of about the same width, so that the last is not a stub.
        parts = -(-(total - needs[0][0]) // max(room - needs[0][0], 1.0))
        room = min(room, needs[0][0] + total / parts + max(least for least, _ in needs))
    groups, used = [[0]], needs[0][0]
    for index, (least, _) in enumerate(needs[1:], 1):
        if used + least > room and len(groups[-1]) > 1:
            groups.append([0])
            used = needs[0][0]
        groups[-1].append(index)
        used += least
    shares = [_share([needs[index] for index in group], width) for group in groups]
    scale = min(scale for _, scale in shares)
    return [
        FittedTable(_columns(table, group), widths, scale)
        for group, (widths, _) in zip(groups, shares, strict=True)
    ]


def _columns(table: Table, indexes: list[int]) -> Table:
    header, *rows = (tuple(row[index] for index in indexes) for row in (table.header, *table.rows))
    return Table(header, tuple(rows), tuple(table.alignments[index] for index in indexes))


def _needs(column: tuple[Text, ...], size: float) -> tuple[float, float]:
    """The width of its longest word, and of its longest line."""
    word = line = 1.5
    for row, cell in enumerate(column):
        bold = 1.08 if not row or any(span.bold for span in cell) else 1.0
        text = plain(cell)
        line = max(line, bold * ems(text[:200]))
        for each in WORD.findall(text):
            if len(each) > word - 1:  # Any shorter word is narrower too.
                is_code = any(span.code for span in cell)
                word = max(word, bold * ems(each), _CODE_LETTER * len(each) * is_code)
    word = min(max(word, min(line / 4, 5.0)), _LONGEST_WORD)
    line = max(word, min(line, _LONGEST_LINE))
    return word * size + 2 * CELL_PADDING + 1, line * size + 2 * CELL_PADDING + 1


def _share(needs: list[tuple[float, float]], width: float) -> tuple[tuple[float, ...], float]:
    """Short columns get all that they want first, and the long ones share what is left."""
    least, most = (sum(each) for each in zip(*needs, strict=True))
    if most <= width:
        return tuple(wanted * width / most for _, wanted in needs), 1.0
    if least >= width:
        return tuple(needed * width / least for needed, _ in needs), width / least
    widths, spare = [needed for needed, _ in needs], width - least
    order = sorted(range(len(needs)), key=lambda index: needs[index][1] - needs[index][0])
    for place, index in enumerate(order):
        extra = min(needs[index][1] - needs[index][0], spare / (len(needs) - place))
        widths[index] += extra
        spare -= extra
    return tuple(widths), 1.0


@cache
def _letter_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Cf"):
        return 0.0
    if letter in "mwMW@%—жшщюфыЖШЩЮФЫМ" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in " fijlrtI.,:;'!|/()[]-":
        return 0.36
    return 0.74 if letter.isupper() else 0.62
