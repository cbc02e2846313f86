"""Reading text and writing bytes, the one way that Sidekin does each."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from sidekin.core.errors import SidekinError


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32, without the byte order mark, and with line ends untouched."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SidekinError(
            f"{name} is not Unicode text (see line {line}). Save it again with the UTF-8 encoding."
        ) from None


def encode_like(text: str, original: bytes) -> bytes:
    """`text` in the encoding, and with the byte order mark, that `original` has."""
    for encoding in ("utf-16-be", "utf-32-be"):  # Python would write these little-endian.
        if original.startswith("\ufeff".encode(encoding)):
            return f"\ufeff{text}".encode(encoding)
    return text.encode(json.detect_encoding(original))


def append_whole(path: Path, data: bytes) -> None:
    """If the disk fills up part-way, the part is taken off again."""
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        try:
            while data:
                data = data[file.write(data) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise


def write_atomically(path: Path, data: bytes) -> None:
    """A kill at any moment leaves the old content or the new. Links and permissions are kept."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
