"""Asking for a file, a folder, or a place to save. None of these blocks."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from sidekin.ui.widgets import present

Place = QStandardPaths.StandardLocation
HOME, DOCUMENTS, DOWNLOADS = Place.HomeLocation, Place.DocumentsLocation, Place.DownloadLocation
ZIP_FILES = "Zip files (*.zip)"

Chosen = Callable[[Path], object]


def ask_for_file(parent: QWidget, title: str, start: Place, kinds: str, chosen: Chosen) -> None:
    dialog = _dialog(parent, title, start, kinds, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    present(dialog)


def ask_for_folder(parent: QWidget, title: str, start: Place, chosen: Chosen) -> None:
    dialog = _dialog(parent, title, start, "", chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    present(dialog)


def ask_where_to_save(
    parent: QWidget, title: str, start: Place, kinds: str, name: str, chosen: Chosen
) -> None:
    """`name` is offered, and its extension is added to one that has none."""
    dialog = _dialog(parent, title, start, kinds, chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(name.rpartition(".")[2])
    dialog.selectFile(name)
    present(dialog)


def _dialog(parent: QWidget, title: str, start: Place, kinds: str, chosen: Chosen) -> QFileDialog:
    dialog = QFileDialog(parent, title, QStandardPaths.writableLocation(start), kinds)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog
