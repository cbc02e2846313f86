"""How a sheet prints: on the style's paper, one page wide, with a heading and page numbers."""

import math
from typing import Any

from sidekin.core.wording import shorten
from sidekin.documents.writing.sheets.contents import LONGEST_PRINTED_HEADING
from sidekin.home.formats.style import PageNumbers, Style

# Excel knows paper only by its own numbers. The sizes are in points.
_PAPERS = {
    1: (612, 792),  # Letter
    3: (792, 1224),  # Tabloid
    5: (612, 1008),  # Legal
    7: (522, 756),  # Executive
    8: (842, 1191),  # A3
    9: (595, 842),  # A4
    11: (420, 595),  # A5
    34: (499, 709),  # B5
}
_LONGEST_HEADING = 215  # Excel allows 255, with the codes around it.


def set_up_printing(sheet: Any, headings: list[str], style: Style) -> None:
    page, caption = style.page, style.caption
    short, long = sorted((page.width, page.height))
    sheet.set_paper(min(_PAPERS, key=lambda key: math.dist(_PAPERS[key], (short, long))))
    if page.landscape:
        sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    margins = (page.margin_left, page.margin_right, page.margin_top, page.margin_bottom)
    sheet.set_margins(*(margin / 72 for margin in margins))
    color = f"&K{caption.color[1:]}"
    font = f"&{caption.size:.0f}{color}"
    edge, _, side = page.page_numbers.partition(" ")
    number = f"&{side[:1].upper()}{font}&P" if page.page_numbers is not PageNumbers.NONE else ""
    heading = _heading(headings, color)
    place = "&R" if page.page_numbers is PageNumbers.TOP_LEFT else "&L"
    for write, content, margin in (
        (sheet.set_header, f"{place}{font}{heading}{number * (edge == 'Top')}", page.margin_top),
        (sheet.set_footer, number * (edge == "Bottom"), page.margin_bottom),
    ):
        inside = max(0.0, margin - 2 * caption.size) / 72
        write(content, {"margin": inside, "scale_with_doc": False})


def _heading(headings: list[str], color: str) -> str:
    parts = (shorten(each, LONGEST_PRINTED_HEADING) for each in dict.fromkeys(headings) if each)
    text = " · ".join(parts)
    while True:
        # An ampersand is doubled, and the colour after it keeps R&G from being read as a picture.
        coded = text.replace("&", f"&&{color}")
        if len(coded.encode("utf-16-le")) // 2 <= _LONGEST_HEADING:
            return coded
        text = shorten(text, len(text) - 4)
