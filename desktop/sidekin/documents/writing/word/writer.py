"""Puts the body on its pages, with their size, margins and numbers."""

from sidekin.documents.writing.blocks import Document
from sidekin.documents.writing.measuring import narrowed
from sidekin.documents.writing.office_theme import theme_xml
from sidekin.documents.writing.word import markup
from sidekin.documents.writing.word.body import Body
from sidekin.documents.writing.word.markup import twips, value
from sidekin.documents.writing.word.package import Package
from sidekin.documents.writing.word.styles import fonts_part, styles_part
from sidekin.home.formats.style import Page, PageNumbers, Style

# Without this, Word opens the file in its mode for documents from 2007.
_SETTINGS = (
    '<w:displayBackgroundShape/><w:compat><w:compatSetting w:name="compatibilityMode" '
    'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>'
)
_PAGE_FIELD = (
    '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
    '<w:r><w:instrText xml:space="preserve"> PAGE </w:instrText></w:r>'
    '<w:r><w:fldChar w:fldCharType="separate"/></w:r><w:r><w:t>1</w:t></w:r>'
    '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
)


def write(document: Document, style: Style) -> bytes:
    package = Package()
    body = Body(document, style, package)
    content = body.xml() or markup.paragraph("")
    package.add("styles", styles_part(style, document.source))
    package.add("numbering", body.numbering.part())
    package.add("fontTable", fonts_part(style))
    package.add("settings", markup.part("settings", _SETTINGS))
    package.add_theme(theme_xml(style))
    paper = style.palette.white[1:]
    background = f'<w:background w:color="{paper}"/>' if paper != "FFFFFF" else ""
    section = _section(narrowed(style.page), package)
    text = markup.part("document", f"{background}<w:body>{content}{section}</w:body>")
    return package.save(text, document.title)


def _section(page: Page, package: Package) -> str:
    numbers = ""
    if page.page_numbers is not PageNumbers.NONE:
        edge, side = page.page_numbers.lower().split()
        name, root = ("header", "hdr") if edge == "top" else ("footer", "ftr")
        line = markup.paragraph(name.title(), _PAGE_FIELD, value("jc", side))
        relation = package.add(name, markup.part(root, line))
        numbers = f'<w:{name}Reference w:type="default" r:id="{relation}"/>'
    margins = {
        "top": page.margin_top,
        "right": page.margin_right,
        "bottom": page.margin_bottom,
        "left": page.margin_left,
        "header": page.margin_top / 2,
        "footer": page.margin_bottom / 2,
        "gutter": 0,
    }
    spaces = " ".join(f'w:{name}="{twips(margin)}"' for name, margin in margins.items())
    orientation = "landscape" if page.landscape else "portrait"
    return (
        f'<w:sectPr>{numbers}<w:pgSz w:w="{twips(page.width)}" w:h="{twips(page.height)}" '
        f'w:orient="{orientation}"/><w:pgMar {spaces}/></w:sectPr>'
    )
