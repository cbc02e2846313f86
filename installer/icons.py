"""The app's icon in each platform's format, drawn from the one SVG file."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from installer.places import CHECKOUT

SOURCE = CHECKOUT / "resources" / "icons" / "sidekin.svg"
SIZES = (16, 32, 48, 64, 128, 256, 512, 1024)


def draw_icons(folder: Path) -> None:
    folder.mkdir()
    for size in SIZES:
        reader = QImageReader(str(SOURCE))
        reader.setScaledSize(QSize(size, size))
        if not reader.read().save(str(folder / f"sidekin-{size}.png")):
            raise SystemExit(f"{SOURCE} could not be drawn: {reader.errorString()}")
    with Image.open(folder / f"sidekin-{max(SIZES)}.png") as largest:
        largest.save(folder / "sidekin.ico")
        largest.save(folder / "sidekin.icns")
