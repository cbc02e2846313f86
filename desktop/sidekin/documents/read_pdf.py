"""The text of a PDF, page by page."""

import threading
from contextlib import closing
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.documents.kinds import locked, too_large

MOST_PAGES = 3000

PDFIUM_LOCK = threading.Lock()
"""PDFium is not thread-safe, even across documents. Open, use and close its objects under this."""


def pdf_text(name: str, data: bytes) -> str:
    with PDFIUM_LOCK, closing(_open(name, data)) as document:
        document.init_forms()
        if len(document) > MOST_PAGES:
            raise too_large(name, f"{MOST_PAGES:,} pages")
        pages = [_page_text(document, index) for index in range(len(document))]
    if not any(pages):
        raise SidekinError(
            f"{name} has no text: its pages are scans, pictures or blank. "
            "Run text recognition (OCR) on it, or find the original."
        )
    return "\n\n".join(
        f"[Page {number}]\n{text or '(No text: this page is a scan, a picture or blank.)'}"
        for number, text in enumerate(pages, 1)
    )


def _open(name: str, data: bytes) -> Any:
    import pypdfium2

    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise locked(name) from None
        raise


def _page_text(document: Any, index: int) -> str:
    if document.formenv:
        # What was typed into a form is not part of the page until it is flattened and reloaded.
        with closing(document[index]) as page:
            page.flatten()
    with closing(document[index]) as page, closing(page.get_textpage()) as characters:
        text: str = characters.get_text_bounded()
    # PDFium puts U+0002 for a hyphen that ends a line.
    lines = text.replace("\x02", "-\n").replace("\0", "").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip()
