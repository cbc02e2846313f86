"""The XML that slides, layouts and the master have in common."""

from sidekin.documents.writing.office_theme import DRAWING, fill
from sidekin.documents.writing.passages import BULLET_ROOM, BULLETS, LEVELS, level_style
from sidekin.documents.writing.slides.frame import Box
from sidekin.home.formats.style import Palette, Style, TextStyle

NAMESPACES = (
    f'{DRAWING} xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
)
INHERITED = "<a:bodyPr/><a:lstStyle/>"
RECTANGLE = '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
NUMBER_PLACEHOLDER = 'type="sldNum" sz="quarter" idx="12"'
MASTER_COLORS = "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>"
_SINGLE_SPACING = 1.2  # What PowerPoint calls 100 per cent.


def emu(points: float) -> int:
    return round(points * 12_700)


def position(box: Box, prefix: str = "a") -> str:
    return (
        f'<{prefix}:xfrm><a:off x="{emu(box.left)}" y="{emu(box.top)}"/>'
        f'<a:ext cx="{emu(box.width)}" cy="{emu(box.height)}"/></{prefix}:xfrm>'
    )


def canvas(shapes: str, name: str = "", background: str = "") -> str:
    if background:
        background = f"<p:bg><p:bgPr>{background}<a:effectLst/></p:bgPr></p:bg>"
    named = f' name="{name}"' if name else ""
    return (
        f'<p:cSld{named}>{background}<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/>'
        f"<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>{shapes}</p:spTree></p:cSld>"
    )


def shape(number: int, name: str, look: str, text: str = "", placeholder: str = "") -> str:
    """`look` holds its place and its fill. A placeholder inherits whatever is left out."""
    if placeholder:
        role = (
            f'<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph {placeholder}/></p:nvPr>'
        )
    else:
        role = f'<p:cNvSpPr txBox="{bool(text):d}"/><p:nvPr/>'
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{number}" name="{name}"/>{role}</p:nvSpPr>'
        f"<p:spPr>{look}</p:spPr>{text and f'<p:txBody>{text}</p:txBody>'}</p:sp>"
    )


def stripe(number: int, box: Box, palette: Palette) -> str:
    return shape(number, "Stripe", position(box) + RECTANGLE + fill(palette.highlight, palette))


def text_area(anchor: str = "t", side: float = 0, top: float = 0) -> str:
    """Text that someone adds later shrinks to fit."""
    return (
        f'<a:bodyPr wrap="square" lIns="{emu(side)}" tIns="{emu(top)}" rIns="{emu(side)}" '
        f'bIns="{emu(top)}" anchor="{anchor}"><a:normAutofit/></a:bodyPr>'
    )


def number_field(shown: object) -> str:
    return (
        '<a:p><a:fld id="{3F6B2D19-8A47-4C5E-B0D3-91E7A5C4F268}" type="slidenum">'
        f"<a:rPr/><a:t>{shown}</a:t></a:fld></a:p>"
    )


def spacing(text: TextStyle) -> str:
    percent = round(100 * text.line_height / _SINGLE_SPACING)
    return (
        f'<a:lnSpc><a:spcPct val="{percent * 1000}"/></a:lnSpc>'
        f'<a:spcBef><a:spcPts val="{round(text.space_before * 100)}"/></a:spcBef>'
        f'<a:spcAft><a:spcPts val="{round(text.space_after * 100)}"/></a:spcAft>'
    )


def bullet(letter: str) -> str:
    return f'<a:buFont typeface="Arial"/><a:buChar char="{letter}"/>'


def plain_level(text: TextStyle, palette: Palette, align: str = "l", font: str = "mn") -> str:
    """The look of text that has no bullet. `font` is mj for headings."""
    return (
        f'<a:lvl1pPr marL="0" indent="0" algn="{align}">{spacing(text)}<a:buNone/>'
        f"{_letters(text, palette, font)}</a:lvl1pPr>"
    )


def bullet_levels(text: TextStyle, style: Style) -> str:
    room, palette = BULLET_ROOM * style.body.size, style.palette
    return "".join(
        f'<a:lvl{level + 1}pPr marL="{emu(room * (level + 1))}" indent="{-emu(room)}" algn="l">'
        f'{spacing(level_style(text, level))}<a:buClr><a:schemeClr val="accent1"/></a:buClr>'
        f"{bullet(BULLETS[level % 2])}{_letters(level_style(text, level), palette, 'mn')}"
        f"</a:lvl{level + 1}pPr>"
        for level in range(LEVELS)
    )


def _letters(text: TextStyle, palette: Palette, font: str) -> str:
    return (
        f'<a:defRPr sz="{round(text.size * 100)}" b="{text.bold:d}" i="{text.italic:d}">'
        f'{fill(text.color, palette)}<a:latin typeface="+{font}-lt"/>'
        f'<a:ea typeface="+{font}-ea"/><a:cs typeface="+{font}-cs"/></a:defRPr>'
    )
