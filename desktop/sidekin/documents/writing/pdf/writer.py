"""Hands the template its data and fonts, once it is sure that every character will print."""

import json
import tempfile
import unicodedata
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
from sidekin.documents.writing.scripts import language_of, scripts_in
from sidekin.home.formats.style import Style

_TEMPLATE = Path(__file__).with_name("template.typ")
_PROOF = b'#for letter in json("letters.json") [#letter ]'
_MOST_NAMED = 5


def write(document: Document, style: Style) -> bytes:
    tables = (block for block in walk(document.blocks) if isinstance(block, Table))
    if sum(len(table.header) * len(table.rows) for table in tables) > MOST_CELLS_IN_A_PDF:
        raise over_limit(f"{MOST_CELLS_IN_A_PDF:,} table cells as a PDF", "Save it as .xlsx.")
    installed = typst.Fonts()
    content = Content(document, style)
    blocks = content.draw(document.blocks, style.page.content_width)
    text = json.dumps(blocks, ensure_ascii=False)
    _check_printable(text, installed)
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
        return _compile(files | content.files, installed)
    except typst.TypstError as error:
        raise SidekinError(
            f"The PDF could not be laid out ({error.message}). Save it as .docx or .html instead."
        ) from None


def _compile(files: dict[str, bytes], fonts: typst.Fonts, *, for_archives: bool = False) -> bytes:
    """In a folder of its own, outside which typst can read nothing."""
    with tempfile.TemporaryDirectory(prefix="sidekin-") as name:
        folder = Path(name)
        for file, data in files.items():
            (folder / file).write_bytes(data)
        return typst.compile(
            folder / "main.typ",
            root=folder,
            font_paths=fonts,
            pdf_standards=["a-2b"] if for_archives else [],
        )


def _check_printable(text: str, fonts: typst.Fonts) -> None:
    """typst would print a box without a word."""
    letters = sorted(
        letter
        for letter in set(text)
        if letter > "~" and (kind := unicodedata.category(letter))[0] != "Z" and kind[0] != "M"
        if kind != "Cf"
    )
    if missing := _missing(letters, fonts):
        named = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in missing[:_MOST_NAMED])
        raise SidekinError(
            f"No font on this computer can print {named}, so no PDF was made. Leave out such "
            "characters, install a font that has them (the Noto fonts have most), or save it as "
            ".docx or .html."
        )


def _missing(letters: list[str], fonts: typst.Fonts) -> list[str]:
    """The first few. PDF/A forbids a missing glyph, so a proof in that format fails on one."""
    try:
        if letters:
            proof = {"main.typ": _PROOF, "letters.json": json.dumps(letters).encode()}
            _compile(proof, fonts, for_archives=True)
    except typst.TypstError as error:
        if "could not be displayed" not in error.diagnostic:
            return []
        if len(letters) == 1:
            return letters
        first = _missing(letters[: len(letters) // 2], fonts)
        enough = len(first) >= _MOST_NAMED
        return first if enough else first + _missing(letters[len(letters) // 2 :], fonts)
    return []
