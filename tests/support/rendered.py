"""Making documents from Markdown, and opening them again."""

import io
from contextlib import closing

import pypdfium2
from PIL import Image

from sidekin.documents.writing.rendering import render
from sidekin.home.formats.format_file import resolve_style
from sidekin.home.formats.style import DocumentType
from sidekin.home.markdown import Markdown


def picture_bytes(size=(40, 20), kind="PNG", **options):
    saved = io.BytesIO()
    Image.new("RGB", size, "red").save(saved, kind, **options)
    return saved.getvalue()


def rendered(markdown, kind, format_file="", pictures=None, tell=lambda remark: None):
    """Whatever `format_file` leaves out comes from the template."""
    style = resolve_style(Markdown(format_file), DocumentType(kind))
    return render(markdown, DocumentType(kind), style, (pictures or {}).__getitem__, tell)


def pdf_pages(data):
    with closing(pypdfium2.PdfDocument(data)) as pdf:
        return [page.get_textpage().get_text_range().replace("\r\n", "\n") for page in pdf]
