"""A document that was made, as a receipt shows it."""

from pathlib import Path

from PySide6.QtWidgets import QLayout

from sidekin.computer.zones import status_of
from sidekin.core.cards import FileChange
from sidekin.core.wording import size_in_words, visible
from sidekin.documents.writing.rendering import type_of
from sidekin.home.formats.style import DocumentType
from sidekin.ui.labels import Glyph
from sidekin.ui.opening import file_buttons
from sidekin.ui.widgets import STRETCH, ElidedLabel, Part, column, frame, row, tooltip

_LOOKS = {
    DocumentType.DOCX: ("Word document", "file-doc"),
    DocumentType.PPTX: ("Slides", "file-ppt"),
    DocumentType.XLSX: ("Spreadsheet", "file-xls"),
    DocumentType.PDF: ("PDF", "file-pdf"),
    DocumentType.HTML: ("Web page", "file-html"),
    DocumentType.MD: ("Markdown", "file-md"),
}
_ICON_SIZE = 28


def is_document(file: FileChange) -> bool:
    return file.is_new_work and type_of(file.path) is not None


def file_summary(file: FileChange, *more_buttons: Part) -> QLayout:
    path = Path(file.path)
    what, icon_name = _LOOKS[type_of(file.path) or DocumentType.MD]
    icon = Glyph(icon_name)
    icon.setFixedSize(_ICON_SIZE, _ICON_SIZE)
    tile = frame(row(icon, margins=(8, 8)), "success")
    tile.setFixedSize(tile.sizeHint())
    name = ElidedLabel(visible(path.name), "strong")
    name.setToolTip(tooltip(file.text))
    status = status_of(path)
    facts = (
        file.text.partition(" ")[0],
        what,
        size_in_words(status.st_size) if status else "no longer there",
    )
    words = column(name, ElidedLabel(" · ".join(facts), "small"), spacing=2)
    buttons = row(*(file_buttons(file.path) if status else ()), STRETCH, *more_buttons)
    return column(row(tile, words, spacing=12), buttons, spacing=8)
