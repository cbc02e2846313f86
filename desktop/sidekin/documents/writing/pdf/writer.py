"""Hands the template its data and fonts."""

import json
from dataclasses import asdict
from pathlib import Path

import typst

from sidekin.core.errors import SidekinError
from sidekin.documents.writing.blocks import Document, Table, walk
from sidekin.documents.writing.code_colors import role_colors
from sidekin.documents.writing.fonts import body_fonts, code_fonts
from sidekin.documents.writing.limits import MOST_CELLS_IN_A_PDF, over_limit
from sidekin.documents.writing.measuring import CELL_PADDING, narrowed
from sidekin.documents.writing.outline import has_title, heading_styles
from sidekin.documents.writing.pdf.content import Content
from sidekin.documents.writing.pdf.typesetting import typeset
from sidekin.documents.writing.scripts import language_of, scripts_in
from sidekin.home.formats.style import Style

_TEMPLATE = Path(__file__).with_name("template.typ")


def write(document: Document, style: Style) -> bytes:
    tables = (block for block in walk(document.blocks) if isinstance(block, Table))
    if sum(len(table.header) * len(table.rows) for table in tables) > MOST_CELLS_IN_A_PDF:
        raise over_limit(f"{MOST_CELLS_IN_A_PDF:,} table cells as a PDF", "Save it as .xlsx.")
    content = Content(document, style)
    blocks = content.draw(document.blocks, style.page.content_width)
    text = json.dumps(blocks, ensure_ascii=False)
    for_scripts = [font for script in scripts_in(text) for font in script.fonts]
    data = {
        "title": document.title,
        "has-title": has_title(document),
        "language": language_of(document.source) or "und",
        "fonts": [*body_fonts(style), *for_scripts],
        "code-fonts": [*code_fonts(style), *for_scripts],
        "code-colors": role_colors(style.palette),
        "palette": asdict(style.palette),
        "page": asdict(narrowed(style.page)),
        "styles": asdict(style),
        "headings": list(map(asdict, heading_styles(style))),
        "cell-padding": CELL_PADDING,
        "blocks": blocks,
    }
    files = {"main.typ": _TEMPLATE.read_bytes(), "data.json": json.dumps(data).encode()}
    try:
        return typeset(files | content.files)
    except typst.TypstError as error:
        raise SidekinError(
            f"The PDF could not be laid out ({error.message}). Save it as .docx or .html instead."
        ) from None
