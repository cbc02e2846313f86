"""The readable text of a file, whatever its kind."""

from sidekin.documents.kinds import LARGEST_BYTES, Kind, identify, plain_text, reporting_damage
from sidekin.documents.read_html import html_text
from sidekin.documents.read_pdf import pdf_text
from sidekin.documents.read_sheets import workbook_text
from sidekin.documents.recent import RecentFiles

__all__ = ["LARGEST_BYTES", "read_text"]


def read_text(name: str, data: bytes) -> str:
    """`name` is for messages, and tells a web page from its source code."""
    if identify(name, data) is Kind.TEXT:
        return plain_text(name, data)
    return _recent(name, data)


def _convert(name: str, data: bytes) -> str:
    with reporting_damage(name):
        match identify(name, data):
            case Kind.HTML:
                return html_text(plain_text(name, data))
            case Kind.PDF:
                return pdf_text(name, data)
            case Kind.DOCX:
                from sidekin.documents.read_word import word_text

                return word_text(data)
            case Kind.PPTX:
                from sidekin.documents.read_slides import slides_text

                return slides_text(name, data)
            case _:
                return workbook_text(name, data)


_recent = RecentFiles(_convert, most=8)
