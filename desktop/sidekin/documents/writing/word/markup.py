"""Small pieces of Word's XML. Word insists on the order of elements, so each keeps to it."""

from html import escape

from sidekin.documents.writing.blocks import Span
from sidekin.documents.writing.scripts import complex_runs
from sidekin.home.formats.style import TextStyle

_SCHEMAS = "http://schemas.openxmlformats.org"
_NAMESPACES = {
    "w": "wordprocessingml/2006/main",
    "r": "officeDocument/2006/relationships",
    "wp": "drawingml/2006/wordprocessingDrawing",
    "a": "drawingml/2006/main",
    "pic": "drawingml/2006/picture",
    "c": "drawingml/2006/chart",
}
_EMU_IN_A_POINT = 12700
_TEXT = '<w:t xml:space="preserve">'


def part(root: str, content: str) -> bytes:
    names = "".join(f' xmlns:{name}="{_SCHEMAS}/{path}"' for name, path in _NAMESPACES.items())
    start = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    return f"{start}<w:{root}{names}>{content}</w:{root}>".encode()


def value(name: str, setting: object) -> str:
    return f'<w:{name} w:val="{escape(str(setting))}"/>'


def twips(points: float) -> int:
    return round(20 * points)


def shading(color: str | None) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{color[1:]}"/>' if color else ""


def border(side: str, color: str, width: float, gap: int = 0) -> str:
    line = f'w:sz="{round(8 * width)}" w:space="{gap}" w:color="{color[1:]}"'
    return f'<w:{side} w:val="single" {line}/>'


def font(name: str) -> str:
    return '<w:rFonts w:ascii="{0}" w:hAnsi="{0}" w:cs="{0}"/>'.format(escape(name))


def size(points: float) -> str:
    return value("sz", round(2 * points)) + value("szCs", round(2 * points))


def letters(text: TextStyle) -> str:
    bold, italic = "<w:b/><w:bCs/>" * text.bold, "<w:i/><w:iCs/>" * text.italic
    return bold + italic + value("color", text.color[1:]) + size(text.size)


def spacing(text: TextStyle) -> str:
    """A line is as tall as in the PDF, but may grow for a picture or a tall script."""
    return (
        f'<w:spacing w:before="{twips(text.space_before)}" w:after="{twips(text.space_after)}" '
        f'w:line="{twips(text.size * text.line_height)}" w:lineRule="atLeast"/>'
    )


def paragraph(style: str, content: str = "", properties: str = "") -> str:
    properties = (f'<w:pStyle w:val="{style}"/>' if style else "") + properties
    return f"<w:p>{f'<w:pPr>{properties}</w:pPr>' if properties else ''}{content}</w:p>"


def runs(span: Span, last_properties: str = "") -> str:
    """One run for each script, because Word takes a complex one's font and direction from it."""
    style = "Hyperlink" if span.link else "InlineCode" if span.code else ""
    named = f'<w:rStyle w:val="{style}"/>' if style else ""
    look = "<w:b/><w:bCs/>" * span.bold + "<w:i/><w:iCs/>" * span.italic
    look += "<w:strike/>" * span.struck + last_properties
    found = []
    for text, script in complex_runs(span.text):
        properties = named + look
        if script:
            kind = "<w:rtl/>" if script.is_right_to_left else "<w:cs/>"
            language = f'<w:lang w:bidi="{script.language}"/>' if script.language else ""
            properties = f'{named}<w:rFonts w:cs="{script.fonts[0]}"/>{look}{kind}{language}'
        words = escape(text, quote=False).replace("\n", f"</w:t><w:br/>{_TEXT}")
        words = words.replace("\t", f"</w:t><w:tab/>{_TEXT}")
        properties = f"<w:rPr>{properties}</w:rPr>" if properties else ""
        found.append(f"<w:r>{properties}{_TEXT}{words}</w:t></w:r>")
    return "".join(found)


def picture(number: int, relation: str, area: tuple[float, float], description: str) -> str:
    content = (
        f'<pic:pic><pic:nvPicPr><pic:cNvPr id="{number}" name="Picture {number}"/><pic:cNvPicPr/>'
        f'</pic:nvPicPr><pic:blipFill><a:blip r:embed="{relation}"/><a:stretch><a:fillRect/>'
        '</a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/>'
        f'<a:ext {_extent(area)}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
        "</pic:spPr></pic:pic>"
    )
    return _drawing(number, "pic", content, area, description)


def chart(number: int, relation: str, area: tuple[float, float], description: str) -> str:
    return _drawing(number, "c", f'<c:chart r:id="{relation}"/>', area, description)


def _drawing(number: int, kind: str, content: str, area: tuple[float, float], about: str) -> str:
    return (
        '<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">'
        f'<wp:extent {_extent(area)}/><wp:docPr id="{number}" name="Figure {number}" '
        f'descr="{escape(about)}"/><a:graphic><a:graphicData uri="{_SCHEMAS}/{_NAMESPACES[kind]}">'
        f"{content}</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )


def _extent(area: tuple[float, float]) -> str:
    return 'cx="{}" cy="{}"'.format(*(max(1, round(side * _EMU_IN_A_POINT)) for side in area))
