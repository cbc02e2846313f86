"""Opening what the agent made, without ever running it."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from sidekin.ui.widgets import Button

# The desktop would run a script or a launcher, so anything else is only shown in its folder.
_DOCUMENTS = {".txt", ".md", ".csv", ".json", ".pdf", ".docx", ".xlsx", ".pptx", ".png", ".jpg"}


def open_path(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def open_button(file: str) -> Button:
    path = Path(file)
    if path.suffix.lower() not in _DOCUMENTS:
        return folder_button(file)
    return Button("Open", lambda: open_path(path.parent if path.is_symlink() else path), "link")


def folder_button(file: str) -> Button:
    return Button("Show in folder", lambda: open_path(Path(file).parent), "link")
