"""From Markdown to the bytes of a file. Each writer is imported when it is first needed."""

import importlib
from collections.abc import Callable
from pathlib import PurePath
from typing import TYPE_CHECKING

from sidekin.core.errors import SidekinError
from sidekin.home.formats.style import DocumentType, Style

if TYPE_CHECKING:
    from sidekin.documents.writing.pictures import LoadImage

_WRITERS = {
    DocumentType.DOCX: "word.writer",
    DocumentType.PDF: "pdf.writer",
    DocumentType.HTML: "write_html",
    DocumentType.PPTX: "slides.writer",
    DocumentType.XLSX: "sheets.writer",
}


def type_of(name: str) -> DocumentType | None:
    suffix = PurePath(name).suffix.lower().removeprefix(".")
    suffix = {"htm": "html", "markdown": "md"}.get(suffix, suffix)
    return next((kind for kind in DocumentType if kind == suffix), None)


def render(
    markdown: str,
    kind: DocumentType,
    style: Style,
    load_image: "LoadImage",
    tell: Callable[[str], object],
) -> bytes:
    """`tell` is given a remark if the document is not quite as it was written."""
    from sidekin.documents.writing.parsing import parse
    from sidekin.documents.writing.write_markdown import tidy

    if kind is DocumentType.MD:
        return tidy(markdown).encode()
    document = parse(markdown, load_image)
    if not document.blocks:
        raise SidekinError("There is no text to make a document from.")
    if kind is DocumentType.PDF:  # Any other type is drawn with its reader's fonts.
        from sidekin.documents.writing.pdf.stand_ins import with_stand_ins

        document, remark = with_stand_ins(document)
        if remark:
            tell(remark)
    writer = importlib.import_module(f"sidekin.documents.writing.{_WRITERS[kind]}")
    data: bytes = writer.write(document, style)
    return data
