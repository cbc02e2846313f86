"""The document's styles. They name fonts and colours outright, so no theme can override them."""

from dataclasses import replace
from html import escape

from sidekin.documents.writing.fonts import body_fonts, code_fonts
from sidekin.documents.writing.measuring import CELL_PADDING
from sidekin.documents.writing.outline import TITLE, heading_styles
from sidekin.documents.writing.scripts import CHINESE, language_of, scripts_in
from sidekin.documents.writing.word import markup
from sidekin.documents.writing.word.markup import border, shading, twips, value
from sidekin.home.formats.style import Style, TextStyle

QUOTE_INDENT = 14.0
CODE_INDENT = 8.0
_KEEP = "<w:keepNext/><w:keepLines/>"
_FAMILIES = {"sans-serif": "swiss", "serif": "roman", "monospace": "modern"}
# How Word picks a look-alike for a font that the reader lacks.
_PANOSE = {
    "sans-serif": "020B0604020202020204",
    "serif": "02020603050405020304",
    "monospace": "02070309020205020404",
}


def heading_name(rank: int) -> str:
    return "Title" if rank == TITLE else f"Heading{rank}"


def gap_after_figures(style: Style) -> float:
    return max(1.5 * style.body.space_after, 10.0)


def styles_part(style: Style, text: str) -> bytes:
    palette, body, gap = style.palette, style.body, gap_after_figures(style)
    family = style.font_family

    def paragraphs(
        name: str, look: TextStyle, before: str = "", after: str = "", font: str = family
    ) -> str:
        """`before` and `after` are what must come on either side of the spacing."""
        identity = name.title().replace(" ", "")
        based_on = "" if name == "Normal" else value("basedOn", "Normal")
        following = value("next", "Normal") if _KEEP in before else ""
        default = ' w:default="1"' * (name == "Normal")
        layout = before + shading(look.background) + markup.spacing(look) + after
        return (
            f'<w:style w:type="paragraph"{default} w:styleId="{identity}">{value("name", name)}'
            f"{based_on}{following}<w:qFormat/><w:pPr>{layout}</w:pPr>"
            f"<w:rPr>{markup.font(font)}{markup.letters(look)}</w:rPr></w:style>"
        )

    def spaced(look: TextStyle, before: float, after: float) -> TextStyle:
        return replace(look, space_before=before, space_after=after)

    def in_cells(look: TextStyle) -> TextStyle:
        return replace(spaced(look, 0, 0), background=None)

    title, *headings = heading_styles(style)
    code_fill = style.code.background or palette.light_grey
    code = replace(spaced(style.code, gap, gap), background=code_fill)
    box = "".join(border(side, code_fill, 0.5, 7) for side in ("top", "left", "bottom", "right"))
    item = spaced(body, 0, body.space_after / 3)
    thin_line = replace(spaced(body, 0, gap), size=2)
    centred = value("jc", "center")
    every = [
        _defaults(style, text),
        paragraphs("Normal", body, "<w:widowControl/>"),
        paragraphs("Title", title, _KEEP + _borders(border("bottom", palette.highlight, 2, 6))),
        *(
            paragraphs(f"heading {level + 1}", look, _KEEP, value("outlineLvl", level))
            for level, look in enumerate(headings)
        ),
        *(paragraphs(f"List {name}", item) for name in ("Bullet", "Number", "Continue")),
        paragraphs("Quote", style.quote, quote_bar(style, "left"), indent(QUOTE_INDENT)),
        paragraphs("Code", code, _borders(box), indent(CODE_INDENT, CODE_INDENT), style.code_font),
        paragraphs("Figure", spaced(body, gap / 2, gap), "<w:keepLines/>", centred),
        paragraphs("caption", spaced(style.caption, 0, gap), "<w:keepLines/>", centred),
        paragraphs("Chart Title", replace(spaced(body, gap, 0), weight=700), _KEEP),
        paragraphs("Table Heading", in_cells(style.table_header), "<w:keepNext/>"),
        paragraphs("Table Text", in_cells(style.table_cell)),
        paragraphs("Rule", thin_line, _borders(border("bottom", palette.border, 0.75))),
        paragraphs("Spacer", spaced(thin_line, 0, gap / 2)),
        *(paragraphs(name, spaced(style.caption, 0, 0)) for name in ("header", "footer")),
        _letters("Hyperlink", value("color", palette.highlight[1:]) + value("u", "single")),
        _letters("Inline Code", markup.font(style.code_font) + shading(palette.light_grey)),
        _table(style),
    ]
    return markup.part("styles", "".join(every))


def fonts_part(style: Style) -> bytes:
    listed = {
        name: f'<w:font w:name="{escape(name)}">{value("altName", stand_in)}'
        f"{value('panose1', _PANOSE[generic])}{value('family', _FAMILIES[generic])}"
        f"{value('pitch', 'fixed' if generic == 'monospace' else 'variable')}</w:font>"
        for name, stand_in, *_, generic in (code_fonts(style), body_fonts(style))
    }
    return markup.part("fonts", "".join(listed.values()))


def quote_bar(style: Style, side: str) -> str:
    return _borders(border(side, style.palette.highlight, 2.5, 10))


def indent(left: float, right: float = 0) -> str:
    return f'<w:ind w:left="{twips(left)}" w:right="{twips(right)}"/>'


def _borders(lines: str) -> str:
    return f"<w:pBdr>{lines}</w:pBdr>"


def _defaults(style: Style, text: str) -> str:
    eastern = next((script for script in scripts_in(text) if script.is_east_asian), CHINESE)
    fonts = markup.font(style.font_family).replace("/>", f' w:eastAsia="{eastern.fonts[0]}"/>')
    # Any other language is left to the reader's own spelling checker.
    western = ' w:val="en"' * (language_of(text) == "en")
    region = {"ja": "ja-JP", "ko": "ko-KR", "zh": "zh-CN"}[eastern.language]
    language = f'<w:lang{western} w:eastAsia="{region}"/>'
    return (
        f"<w:docDefaults><w:rPrDefault><w:rPr>{fonts}{markup.size(style.body.size)}{language}"
        "</w:rPr></w:rPrDefault><w:pPrDefault/></w:docDefaults>"
    )


def _letters(name: str, look: str) -> str:
    return (
        f'<w:style w:type="character" w:styleId="{name.replace(" ", "")}">{value("name", name)}'
        f"<w:qFormat/><w:rPr>{look}</w:rPr></w:style>"
    )


def cell_margins(scale: float = 1.0) -> str:
    sides = {"top": 3.0, "left": CELL_PADDING, "bottom": 4.0, "right": CELL_PADDING}
    gaps = (f'<w:{side} w:w="{twips(gap * scale)}" w:type="dxa"/>' for side, gap in sides.items())
    return f"<w:tblCellMar>{''.join(gaps)}</w:tblCellMar>"


def _table(style: Style) -> str:
    lines = "".join(border(side, style.palette.border, 0.5) for side in ("bottom", "insideH"))
    fills = {
        "firstRow": style.table_header.background,
        "band1Horz": style.table_cell.background,
        "band2Horz": style.palette.light_grey,
    }
    return (
        f'<w:style w:type="table" w:styleId="DataTable">{value("name", "Data Table")}<w:tblPr>'
        f"{value('tblStyleRowBandSize', 1)}<w:tblBorders>{lines}</w:tblBorders>{cell_margins()}"
        "</w:tblPr>"
        + "".join(
            f'<w:tblStylePr w:type="{rows}"><w:tcPr>{shading(fill)}</w:tcPr></w:tblStylePr>'
            for rows, fill in fills.items()
        )
        + "</w:style>"
    )
