"""Blocks as Word's paragraphs and tables."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sidekin.documents.writing import blocks, measuring
from sidekin.documents.writing.blocks import Block, Document, Span, Text, plain, wording
from sidekin.documents.writing.chart_look import describe
from sidekin.documents.writing.code_colors import colored, role_colors
from sidekin.documents.writing.outline import has_title, leads_in
from sidekin.documents.writing.scripts import is_right_to_left
from sidekin.documents.writing.word import markup, styles
from sidekin.documents.writing.word.markup import paragraph, twips, value
from sidekin.documents.writing.word.numbering import BULLETS, TICKED, UNTICKED, Numbering
from sidekin.documents.writing.word.package import Package
from sidekin.home.formats.style import Style

_KEEP_WITH_NEXT = "<w:keepNext/>"


@dataclass(frozen=True)
class _Place:
    """Word has no nesting, so a paragraph shows what it is inside by its style and indent."""

    style: str = ""
    indent: float = 0.0
    level: int = 0

    def margin(self) -> str:
        return styles.indent(self.indent) if self.indent else ""


class Body:
    def __init__(self, document: Document, style: Style, package: Package) -> None:
        self.numbering = Numbering(style)
        self._document, self._style, self._package = document, style, package
        self._has_title = has_title(document)
        self._figures = itertools.count(1)

    def xml(self) -> str:
        return "".join(self._blocks(self._document.blocks, _Place()))

    def _blocks(self, content: Sequence[Block], place: _Place) -> Iterator[str]:
        starts_page = False
        for block, following in itertools.zip_longest(content, content[1:]):
            if isinstance(block, blocks.PageBreak):
                starts_page = block is not content[0]
                continue
            if starts_page and not isinstance(block, blocks.Heading):
                yield paragraph("Spacer", properties="<w:pageBreakBefore/>")
            yield from self._block(block, place, following, starts_page)
            starts_page = False

    def _block(
        self, block: Block, place: _Place, following: Block | None, starts_page: bool
    ) -> Iterator[str]:
        style = self._style
        width = max(style.page.content_width - place.indent, 72.0)
        match block:
            case blocks.Heading(level, text):
                name = styles.heading_name(level - self._has_title)
                layout = "<w:pageBreakBefore/>" * starts_page + _direction(text) + place.margin()
                yield paragraph(name, self._runs(text), layout)
            case blocks.Paragraph(text):
                direction = _direction(text)
                bar = (
                    styles.quote_bar(style, "right") if direction and place.style == "Quote" else ""
                )
                layout = _KEEP_WITH_NEXT * leads_in(block, following) + bar + direction
                yield paragraph(place.style, self._runs(text), layout + place.margin())
            case blocks.Items():
                yield from self._list(block, place)
            case blocks.Quote(content):
                indent = place.indent + styles.QUOTE_INDENT
                yield from self._blocks(content, replace(place, style="Quote", indent=indent))
            case blocks.Table():
                size = max(style.table_cell.size, style.table_header.size)
                tables = measuring.fit_table(block, width, size)
                # A table has no space of its own under it, and two that touch become one.
                spacer = paragraph("Spacer")
                yield spacer.join(self._table(each, place) for each in tables)
                yield "" if isinstance(following, blocks.Heading) else spacer
            case blocks.Code():
                yield self._code(block, place)
            case blocks.Picture(caption=caption):
                area = measuring.picture_size(block, width, style.page)
                relation = self._package.picture(block)
                drawing = markup.picture(next(self._figures), relation, area, caption)
                close = f'{_KEEP_WITH_NEXT}<w:spacing w:after="80"/>' if caption else ""
                yield paragraph("Figure", drawing, close + place.margin())
                yield self._label("Caption", caption, place)
            case blocks.Chart(title=title):
                area = measuring.chart_size(width, style.page)
                relation = self._package.chart(block, style)
                drawing = markup.chart(next(self._figures), relation, area, describe(block))
                yield self._label("ChartTitle", title, place)
                yield paragraph("Figure", drawing, place.margin())
            case blocks.Rule():
                yield paragraph("Rule", properties=place.margin())

    def _list(self, items: blocks.Items, place: _Place) -> Iterator[str]:
        name, kind = "ListBullet", BULLETS
        if items.start is not None:
            name, kind = "ListNumber", self.numbering.start_counting(place.level, items.start)
        inside = _Place("ListContinue", place.indent + self.numbering.step, place.level + 1)
        is_in_quote = inside.indent != self.numbering.step * inside.level
        margin = f'<w:ind w:left="{twips(inside.indent)}"/>' if is_in_quote else ""
        direction = "<w:bidi/>" * is_right_to_left(wording(items))
        for item in items.items:
            first, *rest = item.blocks
            assert isinstance(first, blocks.Paragraph)
            sign = kind if item.done is None else TICKED if item.done else UNTICKED
            number = f"<w:numPr>{value('ilvl', place.level)}{value('numId', sign)}</w:numPr>"
            is_last = not place.level and item is items.items[-1] and not rest
            gap = f'<w:spacing w:after="{twips(self._style.body.space_after)}"/>' * is_last
            style = "Quote" if place.style == "Quote" else name
            yield paragraph(style, self._runs(first.text), number + direction + gap + margin)
            yield from self._blocks(rest, inside)

    def _code(self, code: blocks.Code, place: _Place) -> str:
        colors = role_colors(self._style.palette)
        content = "".join(
            markup.runs(Span(text), value("color", colors[role][1:]) if role else "")
            for role, text in colored(code)
        )
        layout = "<w:keepLines/>" * (code.text.count("\n") < measuring.SHORT_CODE_LINES)
        if place.indent:
            layout += styles.indent(place.indent + styles.CODE_INDENT, styles.CODE_INDENT)
        return paragraph("Code", content, layout)

    def _table(self, fitted: measuring.FittedTable, place: _Place) -> str:
        table, style = fitted.table, self._style
        widths = [twips(width) for width in fitted.widths]
        is_mirrored, has_header = is_right_to_left(wording(table)), any(table.header)

        def row(cells: tuple[Text, ...], name: str, size: float, keep: str, layout: str) -> str:
            smaller = markup.size(int(2 * size * fitted.scale) / 2) if fitted.scale < 1 else ""
            parts = []
            for text, width, alignment in zip(cells, widths, table.alignments, strict=True):
                side = value("jc", alignment) if alignment != "left" else ""
                direction = "<w:bidi/>" if is_mirrored else _direction(text)
                content = paragraph(name, self._runs(text, smaller), keep + direction + side)
                parts.append(
                    f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>{content}</w:tc>'
                )
            return f"<w:tr><w:trPr>{layout}</w:trPr>{''.join(parts)}</w:tr>"

        whole = "" if fitted.has_tall_rows(style) else "<w:cantSplit/>"
        together = len(table.rows) - 1 if fitted.is_short(style) else 0
        rows = [
            row(cells, "TableText", style.table_cell.size, _KEEP_WITH_NEXT * (i < together), whole)
            for i, cells in enumerate(table.rows)
        ]
        if has_header:
            repeated = "<w:cantSplit/><w:tblHeader/>"
            rows.insert(0, row(table.header, "TableHeading", style.table_header.size, "", repeated))
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        return (
            f"<w:tbl><w:tblPr>{value('tblStyle', 'DataTable')}{'<w:bidiVisual/>' * is_mirrored}"
            f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
            f'<w:tblInd w:w="{twips(place.indent)}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
            f"{styles.cell_margins(fitted.scale)}"
            f'<w:tblLook w:val="{"0420" if has_header else "0400"}" w:firstRow="{has_header:d}" '
            f'w:noHBand="0" w:noVBand="1"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
            f"{''.join(rows)}</w:tbl>"
        )

    def _label(self, style: str, words: str, place: _Place) -> str:
        text = (Span(words),)
        return (
            paragraph(style, self._runs(text), _direction(text) + place.margin()) if words else ""
        )

    def _runs(self, text: Text, last_properties: str = "") -> str:
        parts = []
        for span in text:
            runs = markup.runs(span, last_properties)
            if span.link:
                runs = f'<w:hyperlink r:id="{self._package.link(span.link)}">{runs}</w:hyperlink>'
            parts.append(runs)
        return "".join(parts)


def _direction(text: Text) -> str:
    return "<w:bidi/>" if is_right_to_left(plain(text)) else ""
