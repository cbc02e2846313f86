"""Opening what the agent made, without ever running it."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from sidekin.documents.writing.inert_page import is_inert
from sidekin.ui.widgets import Button

# The desktop would run a script or a launcher, so anything else is only shown in its folder.
_DOCUMENTS = {".txt", ".md", ".csv", ".json", ".pdf", ".docx", ".xlsx", ".pptx", ".png", ".jpg"}
_PAGE_START, _LARGEST_PAGE = 4096, 30 * 2**20


def open_path(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def open_button(file: str) -> Button:
    path = Path(file)
    if not _is_harmless(path, _PAGE_START):
        return folder_button(file)

    def open_it() -> None:
        is_safe = not path.is_symlink() and _is_harmless(path, _LARGEST_PAGE)
        open_path(path if is_safe else path.parent)

    return Button("Open", open_it, "link")


def file_buttons(file: str) -> list[Button]:
    """Open, if the file may be opened, and Show in folder."""
    buttons = {button.text(): button for button in (open_button(file), folder_button(file))}
    return list(buttons.values())


def folder_button(file: str) -> Button:
    return Button("Show in folder", lambda: open_path(Path(file).parent), "link")


def _is_harmless(path: Path, most_bytes: int) -> bool:
    """A web page is so only while it is as Sidekin renders one, with scripts shut out."""
    if path.suffix.lower() in (".html", ".htm") and path.is_file():
        with suppress(OSError), path.open("rb") as page:
            return path.stat().st_size <= _LARGEST_PAGE and is_inert(page.read(most_bytes))
    return path.suffix.lower() in _DOCUMENTS
