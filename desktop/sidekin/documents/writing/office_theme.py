"""The colours, fonts and table style that Word and PowerPoint offer to whoever edits the file."""

from html import escape

from sidekin.documents.writing.chart_look import series_colors
from sidekin.documents.writing.fonts import generic_of
from sidekin.documents.writing.scripts import (
    ARABIC,
    CHINESE,
    DEVANAGARI,
    HEBREW,
    JAPANESE,
    KOREAN,
    THAI,
)
from sidekin.home.formats.style import Palette, Style, TextStyle

DRAWING = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
TABLE_STYLE = "{7B1E5C0A-52D4-4E8B-9C36-0F4A6D2B8E71}"
_SCRIPTS = {
    "Jpan": JAPANESE,
    "Hang": KOREAN,
    "Hans": CHINESE,
    "Hant": CHINESE,
    "Arab": ARABIC,
    "Hebr": HEBREW,
    "Deva": DEVANAGARI,
    "Thai": THAI,
}
# What kind of font stands in on a computer that lacks the one that is named.
_PITCH_FAMILIES = {"serif": 18, "sans-serif": 34, "monospace": 49}


def fill(color: str, palette: Palette) -> str:
    return f"<a:solidFill>{_color(color, palette)}</a:solidFill>"


def latin_font(name: str, fallbacks: tuple[str, ...] = ()) -> str:
    family = _PITCH_FAMILIES[generic_of(name, fallbacks)]
    return f'<a:latin typeface="{escape(name)}" pitchFamily="{family}" charset="0"/>'


def theme_xml(style: Style) -> str:
    palette = style.palette
    colors = {
        "dk1": palette.base,
        "lt1": palette.white,
        "dk2": palette.muted,
        "lt2": palette.light_grey,
        **{f"accent{at}": color for at, color in enumerate(series_colors(palette, 6), 1)},
        "hlink": palette.highlight,
        "folHlink": palette.highlight_hover,
    }
    scheme = "".join(
        f'<a:{name}><a:srgbClr val="{color[1:]}"/></a:{name}>' for name, color in colors.items()
    )
    fonts = latin_font(style.font_family, style.font_fallbacks)
    fonts += '<a:ea typeface=""/><a:cs typeface=""/>' + "".join(
        f'<a:font script="{code}" typeface="{each.fonts[0]}"/>' for code, each in _SCRIPTS.items()
    )
    flat = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'
    lines = "".join(f'<a:ln w="{width}">{flat}</a:ln>' for width in (6350, 12700, 19050))
    return (
        f'<a:theme {DRAWING} name="Sidekin"><a:themeElements>'
        f'<a:clrScheme name="Sidekin">{scheme}</a:clrScheme><a:fontScheme name="Sidekin">'
        f"<a:majorFont>{fonts}</a:majorFont><a:minorFont>{fonts}</a:minorFont></a:fontScheme>"
        f'<a:fmtScheme name="Sidekin"><a:fillStyleLst>{flat * 3}</a:fillStyleLst>'
        f"<a:lnStyleLst>{lines}</a:lnStyleLst>"
        f"<a:effectStyleLst>{'<a:effectStyle><a:effectLst/></a:effectStyle>' * 3}"
        f"</a:effectStyleLst><a:bgFillStyleLst>{flat * 3}</a:bgFillStyleLst></a:fmtScheme>"
        "</a:themeElements></a:theme>"
    )


def table_styles_xml(style: Style) -> str:
    palette = style.palette
    rule = f'<a:ln w="6350">{fill(palette.border, palette)}</a:ln>'
    borders = f"<a:bottom>{rule}</a:bottom><a:insideH>{rule}</a:insideH>"

    def part(name: str, text: TextStyle, background: str | None, borders: str = "") -> str:
        shade = fill(background, palette) if background else "<a:noFill/>"
        return (
            f'<a:{name}><a:tcTxStyle b="{"on" if text.bold else "def"}"><a:fontRef idx="minor"/>'
            f"{_color(text.color, palette)}</a:tcTxStyle>"
            f"<a:tcStyle><a:tcBdr>{borders}</a:tcBdr><a:fill>{shade}</a:fill></a:tcStyle></a:{name}>"
        )

    return (
        f'<a:tblStyleLst {DRAWING} def="{TABLE_STYLE}">'
        f'<a:tblStyle styleId="{TABLE_STYLE}" styleName="Sidekin">'
        + part("wholeTbl", style.table_cell, style.table_cell.background, borders)
        + part("band2H", style.table_cell, palette.light_grey)
        + part("firstRow", style.table_header, style.table_header.background)
        + "</a:tblStyle></a:tblStyleLst>"
    )


def _color(color: str, palette: Palette) -> str:
    """By its name in the theme if it has one, so that it follows a change of theme."""
    name = {
        palette.highlight: "accent1",
        palette.light_grey: "bg2",
        palette.muted: "tx2",
        palette.white: "bg1",
        palette.base: "tx1",
    }.get(color)
    return f'<a:schemeClr val="{name}"/>' if name else f'<a:srgbClr val="{color[1:]}"/>'
