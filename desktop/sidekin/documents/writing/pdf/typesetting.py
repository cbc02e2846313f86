"""Runs typst in a folder of its own, outside which it can read nothing."""

import tempfile
from functools import cache
from pathlib import Path

import typst


def typeset(files: dict[str, bytes], *, for_archives: bool = False) -> bytes:
    """`files` has main.typ, and all that it reads. Raises typst.TypstError."""
    with tempfile.TemporaryDirectory(prefix="sidekin-") as name:
        folder = Path(name)
        for file, data in files.items():
            (folder / file).write_bytes(data)
        return typst.compile(
            folder / "main.typ",
            root=folder,
            font_paths=_installed_fonts(),
            pdf_standards=["a-2b"] if for_archives else [],
        )


@cache
def _installed_fonts() -> typst.Fonts:
    """Each document has a process of its own, so a font that is installed later is found."""
    return typst.Fonts()
