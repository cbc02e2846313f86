"""One planned slide as XML."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import count

from sidekin.documents.writing.blocks import Chart, Picture
from sidekin.documents.writing.chart_look import describe
from sidekin.documents.writing.office_theme import TABLE_STYLE, fill
from sidekin.documents.writing.passages import Passage
from sidekin.documents.writing.scripts import is_right_to_left
from sidekin.documents.writing.slides import markup, master
from sidekin.documents.writing.slides.frame import Box, Frame
from sidekin.documents.writing.slides.markup import INHERITED, RECTANGLE, emu, position, shape
from sidekin.documents.writing.slides.package import SlideParts
from sidekin.documents.writing.slides.paragraphs import Paragraphs
from sidekin.documents.writing.slides.planning import Layout, Slide, opening_style
from sidekin.documents.writing.slides.stacking import Shape
from sidekin.documents.writing.slides.strips import INSETS, ROW_PADDING, Grid, Row
from sidekin.home.formats.style import Style

_GRAPHICS = "http://schemas.openxmlformats.org/drawingml/2006"

_QUOTE_BAR = 4.0


class Drawing:
    def __init__(self, slide: Slide, parts: SlideParts, style: Style, frame: Frame) -> None:
        self._slide, self._parts, self._style, self._frame = slide, parts, style, frame
        self._is_dark = slide.layout in master.DARK_LAYOUTS
        self._paragraphs = Paragraphs(style, parts.link, self._is_dark)
        self._ids = count(2)

    def shapes(self, number: int) -> Iterator[str]:
        """In reading order."""
        slide, style = self._slide, self._style
        if slide.title.text:
            usual = opening_style(slide.layout, style) if self._is_dark else style.h1
            text = INHERITED + self._paragraphs.single(slide.title.text, slide.title.style, usual)
            yield shape(next(self._ids), "Title", "", text, master.title_placeholder(slide.layout))
        for column, shapes in enumerate(slide.columns):
            has_text = False
            for each in shapes:
                match each.owner:
                    case Passage(kind="text") if not has_text:
                        has_text = True
                        yield self._placeholder(each, column)
                    case Passage():
                        yield from self._text_box(each, each.owner)
                    case Grid():
                        yield self._table(each, each.owner)
                    case Picture():
                        yield self._picture(each.box, each.owner)
                    case Chart():
                        yield self._chart(each.box, each.owner)
        if master.has_number(slide.layout, style):
            text = INHERITED + markup.number_field(number)
            yield shape(next(self._ids), "Number", "", text, markup.NUMBER_PLACEHOLDER)

    def _placeholder(self, placed: Shape, column: int) -> str:
        layout, frame, paragraphs = self._slide.layout, self._frame, self._paragraphs
        if self._is_dark:
            usual = frame.subtitle
            text = (paragraphs.single(line.text, line.style, line.style) for line in placed.lines)
            written = "".join(text)
        else:
            usual = frame.columns[column] if layout is Layout.COLUMNS else frame.content
            written = "".join(paragraphs.listed(placed.lines, self._style.body))
        place = "" if placed.box == usual else position(placed.box)
        role = master.text_placeholder(layout, column)
        return shape(next(self._ids), "Text", place, INHERITED + written, role)

    def _text_box(self, placed: Shape, passage: Passage) -> Iterator[str]:
        style, palette, box = self._style, self._style.palette, placed.box
        if passage.kind in ("text", "quote"):
            usual = style.quote if passage.kind == "quote" else style.body
            levels = markup.bullet_levels(usual, style)
            written = "".join(self._paragraphs.listed(placed.lines, usual))
        else:
            usual = placed.lines[0].style
            levels = markup.plain_level(usual, palette, "l" if passage.kind == "code" else "ctr")
            written = "".join(
                self._paragraphs.single(
                    line.text, usual, usual, None if passage.kind == "code" else "center"
                )
                for line in placed.lines
            )
        shade = usual.background or (palette.light_grey if passage.kind == "code" else None)
        look = position(box) + RECTANGLE + (fill(shade, palette) if shade else "<a:noFill/>")
        area = markup.text_area("ctr" if passage.kind == "quote" else "t", *INSETS[passage.kind])
        text = f"{area}<a:lstStyle>{levels}</a:lstStyle>{written}"
        yield shape(next(self._ids), passage.kind.capitalize(), look, text)
        if passage.kind == "quote":
            words = " ".join(span.text for line in placed.lines for span in line.text)
            left = box.left + (box.width - _QUOTE_BAR) * is_right_to_left(words)
            yield markup.stripe(next(self._ids), box._replace(left=left, width=_QUOTE_BAR), palette)

    def _table(self, placed: Shape, grid: Grid) -> str:
        columns = "".join(f'<a:gridCol w="{emu(width)}"/>' for width in grid.widths)
        rows = [grid.header, *placed.rows] if grid.header else placed.rows
        table = (
            f'<a:tbl><a:tblPr rtl="{grid.is_right_to_left:d}" firstRow="{bool(grid.header):d}" '
            f'bandRow="1"><a:tableStyleId>{TABLE_STYLE}</a:tableStyleId></a:tblPr>'
            f"<a:tblGrid>{columns}</a:tblGrid>{''.join(self._row(row, grid) for row in rows)}"
            "</a:tbl>"
        )
        return self._graphic("table", placed.box, table)

    def _row(self, row: Row, grid: Grid) -> str:
        is_filled = row is grid.header and row.style.background is not None
        paragraphs = replace(self._paragraphs, is_on_dark=is_filled)
        side, top = emu(grid.padding), emu(ROW_PADDING)
        padding = f'<a:tcPr marL="{side}" marR="{side}" marT="{top}" marB="{top}" anchor="ctr"/>'
        texts = (
            paragraphs.single(text, row.style, None, alignment, is_mirrored=grid.is_right_to_left)
            for text, alignment in zip(row.cells, grid.alignments, strict=True)
        )
        cells = (f"<a:tc><a:txBody>{INHERITED}{text}</a:txBody>{padding}</a:tc>" for text in texts)
        return f'<a:tr h="{emu(row.height)}">{"".join(cells)}</a:tr>'

    def _picture(self, box: Box, picture: Picture) -> str:
        return (
            f'<p:pic><p:nvPicPr><p:cNvPr id="{next(self._ids)}" name="Picture" '
            f'descr="{escape(picture.caption)}"/><p:cNvPicPr><a:picLocks noChangeAspect="1"/>'
            "</p:cNvPicPr><p:nvPr/></p:nvPicPr>"
            f'<p:blipFill><a:blip r:embed="{self._parts.picture(picture)}"/>'
            "<a:stretch><a:fillRect/></a:stretch></p:blipFill>"
            f"<p:spPr>{position(box)}{RECTANGLE}</p:spPr></p:pic>"
        )

    def _chart(self, box: Box, chart: Chart) -> str:
        content = f'<c:chart xmlns:c="{_GRAPHICS}/chart" r:id="{self._parts.chart(chart)}"/>'
        return self._graphic("chart", box, content, describe(chart))

    def _graphic(self, kind: str, box: Box, content: str, description: str = "") -> str:
        return (
            f'<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="{next(self._ids)}" '
            f'name="{kind.capitalize()}" descr="{escape(description)}"/><p:cNvGraphicFramePr/>'
            f"<p:nvPr/></p:nvGraphicFramePr>{position(box, 'p')}<a:graphic>"
            f'<a:graphicData uri="{_GRAPHICS}/{kind}">{content}</a:graphicData>'
            "</a:graphic></p:graphicFrame>"
        )
