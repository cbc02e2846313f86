"""A sample page, slide or sheet, painted from the same `Style` that documents are written in."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QFont

from sidekin.home.formats.style import DocumentType, PageNumbers, Style, TextStyle
from sidekin.ui.editors.canvas import CENTRE, LEFT, RIGHT, Canvas, Preview, font

_TITLE, _SUBTITLE = "The year in the garden", "What grew, and what to plant next"
_PROSE = (
    "The beds by the south wall gave twice as much as last year. Most of the gain came from "
    "sowing two weeks sooner, and from watering in the morning."
)
_TABLE = (("Crop", "Beds", "Kilos"), ("Tomatoes", "4", "62"), ("Beans", "3", "28"))
_MORE_ROWS = (("Potatoes", "6", "140"), ("Squash", "2", "45"), ("Leeks", "1", "12"))
_POINTS = ("Twice the harvest of last year", "Sown two weeks sooner", "Watered in the morning")
_SHEET = QSizeF(280, 180)
_SCREEN_MARGIN = 32


class StylePreview(Preview):
    def __init__(self) -> None:
        super().__init__()
        self.shown: Style | None = None

    def show_style(self, style: Style) -> None:
        self.shown = style
        self.setAccessibleDescription(f"A sample in {style.font_family}")
        self.update()

    def sheets(self) -> list[QSizeF]:
        if not self.shown:
            return []
        page = self.shown.page
        match self.shown.kind:
            case DocumentType.PPTX:
                return [QSizeF(page.width, page.height)] * 2
            case DocumentType.XLSX:
                return [_SHEET]
            case DocumentType.HTML | DocumentType.MD:
                width = page.content_width + 2 * _SCREEN_MARGIN
                return [QSizeF(width, width * 1.25)]
        return [QSizeF(page.width, page.height)]

    def paint_sheet(self, canvas: Canvas, index: int, area: QRectF) -> None:
        assert self.shown
        sample = _Sample(canvas, self.shown, area)
        match self.shown.kind:
            case DocumentType.PPTX:
                (sample.cover, sample.slide)[index]()
            case DocumentType.XLSX:
                sample.sheet()
            case _:
                sample.page()


class _Sample:
    def __init__(self, canvas: Canvas, style: Style, area: QRectF) -> None:
        self._canvas, self._style, self._area = canvas, style, area
        self._is_paper = style.kind not in (DocumentType.HTML, DocumentType.MD)
        page, edge = style.page, _SCREEN_MARGIN
        self._left = area.adjusted(edge, edge, -edge, -edge)
        """The room that is left."""
        if self._is_paper:
            self._left = area.adjusted(
                page.margin_left, page.margin_top, -page.margin_right, -page.margin_bottom
            )
        canvas.box(area, style.palette.white)

    def page(self) -> None:
        style = self._style
        self._page_number()
        self._canvas.setClipRect(
            self._area.adjusted(0, 0, 0, self._left.bottom() - self._area.bottom())
        )
        self._left.setWidth(min(self._left.width(), style.page.content_width))
        self._write(_TITLE, replace(style.display, space_before=0))
        self._stripe()
        self._write("A good harvest", style.h1)
        self._write(_PROSE, style.body)
        self._write("Crop by crop", style.h2)
        self._table(_TABLE + _MORE_ROWS[:1])
        self._write("Weighed on the day of picking", style.caption)
        self._chart()
        self._write("Next spring", style.h3)
        for point in _POINTS[1:]:
            self._write(f"•  {point}", replace(style.body, space_after=2))
        top = self._left.top() + style.quote.space_before + 8
        self._left.adjust(12, 8, 0, 0)
        self._write("Plant what you like to eat.", style.quote)
        bar = QRectF(self._left.left() - 12, top, 2.5, style.quote.size * style.quote.line_height)
        self._canvas.box(bar, style.palette.highlight)
        self._left.adjust(-12, 4, 0, 0)
        code = QRectF(self._left.topLeft(), QSizeF(self._left.width(), style.code.size * 2.4))
        self._canvas.box(code, style.code.background or style.palette.light_grey, radius=3)
        face = font([style.code_font, "monospace"], style.code.size, style.code.weight)
        self._canvas.words(
            code.adjusted(8, 0, 0, 0), "yield = kilos / beds", face, style.code.color
        )

    def cover(self) -> None:
        style = self._style
        self._canvas.box(self._area, style.palette.base)
        self._left.setTop(self._area.height() * 0.34)
        self._write(_TITLE, replace(style.display, color=style.palette.white))
        self._stripe()
        self._write(_SUBTITLE, replace(style.subtitle, color=style.palette.light_grey))

    def slide(self) -> None:
        style = self._style
        self._page_number()
        mark = QRectF(0, self._left.top(), 10, style.h1.size * style.h1.line_height)
        self._canvas.box(mark, style.palette.highlight)
        self._write("A good harvest", replace(style.h1, space_before=0))
        self._left.adjust(0, 24, 0, 0)
        for point in _POINTS:
            self._write(f"•  {point}", style.body)
        self._left.adjust(0, 16, 0, 0)
        self._table(_TABLE)

    def sheet(self) -> None:
        """The grey letters and numbers belong to the spreadsheet program."""
        canvas, rows = self._canvas, _TABLE + _MORE_ROWS
        face, grey = font([], 8), "#6B7280"
        canvas.box(QRectF(0, 0, self._area.width(), 16), "#F3F4F6")
        canvas.box(QRectF(0, 0, 20, self._area.height()), "#F3F4F6")
        self._left = self._area.adjusted(20, 16, 0, 0)
        width = self._left.width() / 3
        for index, letter in enumerate("ABC"):
            canvas.words(QRectF(20 + index * width, 0, width, 16), letter, face, grey, CENTRE)
        for number, row in enumerate(self._table(rows), 1):
            canvas.words(QRectF(0, row.top(), 20, row.height()), str(number), face, grey, CENTRE)
        tabs = QRectF(0, self._area.bottom() - 20, self._area.width(), 20)
        tab = QRectF(20, tabs.top(), 64, 20)
        canvas.box(tabs, "#F3F4F6")
        canvas.box(tab.adjusted(0, 17, 0, 0), self._style.palette.highlight)
        canvas.words(tab, "Harvest", face, grey, CENTRE)

    def _font(self, look: TextStyle) -> QFont:
        families = [self._style.font_family, *self._style.font_fallbacks]
        return font(families, look.size, look.weight, italic=look.italic)

    def _write(self, text: str, look: TextStyle) -> None:
        self._left.adjust(0, look.space_before, 0, 0)
        taken = self._canvas.paragraph(
            self._left, text, self._font(look), look.color, look.line_height
        )
        self._left.adjust(0, taken + look.space_after, 0, 0)

    def _stripe(self) -> None:
        size = self._style.display.size
        stripe = QRectF(self._left.topLeft(), QSizeF(self._left.width(), size / 18))
        self._canvas.box(stripe, self._style.palette.highlight)
        self._left.adjust(0, size / 2, 0, 0)

    def _chart(self) -> None:
        shares, height = (0.3, 0.42, 0.38, 0.55, 0.7, 1), 110
        step, bottom = self._left.width() / len(shares), self._left.top() + height + 8
        for index, share in enumerate(shares):
            left = self._left.left() + (index + 0.2) * step
            bar = QRectF(left, bottom - height * share, step * 0.6, height * share)
            self._canvas.box(bar, self._style.palette.highlight)
        axis = QRectF(self._left.left(), bottom, self._left.width(), 0.8)
        self._canvas.box(axis, self._style.palette.border)
        self._left.setTop(bottom + 8)

    def _table(self, rows: Sequence[Sequence[str]]) -> list[QRectF]:
        style, drawn = self._style, []
        for number, cells in enumerate(rows):
            look = style.table_cell if number else style.table_header
            row = QRectF(self._left.topLeft(), QSizeF(self._left.width(), look.size * 2.3))
            shade = style.palette.light_grey if number and number % 2 == 0 else None
            self._canvas.box(row, shade or look.background)
            self._canvas.box(row.adjusted(0, row.height() - 0.6, 0, 0), style.palette.border)
            width = row.width() / len(cells)
            for index, text in enumerate(cells):
                cell = QRectF(row.left() + index * width + 6, row.top(), width - 12, row.height())
                align = RIGHT if index else LEFT
                self._canvas.words(cell, text, self._font(look), look.color, align)
            self._left.setTop(row.bottom())
            drawn.append(row)
        return drawn

    def _page_number(self) -> None:
        place, look = self._style.page.page_numbers, self._style.caption
        if place is PageNumbers.NONE or not self._is_paper:
            return
        edge, side = place.value.split()
        margin = QRectF(self._left.left(), 0, self._left.width(), self._left.top())
        if edge == "Bottom":
            margin.setTop(self._left.bottom())
            margin.setBottom(self._area.bottom())
        align = {"left": LEFT, "center": CENTRE, "right": RIGHT}[side]
        self._canvas.words(margin, "2", self._font(look), look.color, align)
