"""Files that go with a message: images, and documents."""

from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.core.messages import Attachment
from sidekin.documents.reading import read_text

MOST_ATTACHMENTS = 20
LARGEST_BYTES = 20 * 2**20
LONGEST_TOTALLED = 50_000
_TABLES = (".csv", ".tsv", ".xlsx", ".xls")
# The kinds that every provider accepts, known by content because names are often wrong.
_IMAGE_SIGNATURES = {
    "image/png": (0, b"\x89PNG"),
    "image/jpeg": (0, b"\xff\xd8\xff"),
    "image/gif": (0, b"GIF8"),
    "image/webp": (8, b"WEBPVP8"),
}


def read_attachment(path: Path) -> Attachment:
    if not path.is_file():
        raise SidekinError(f"{path} is not a file.")
    try:
        with path.open("rb") as file:
            return make_attachment(path.name, file.read(LARGEST_BYTES + 1))
    except OSError as error:
        raise SidekinError(f"{path.name} cannot be read: {error.strerror}.") from error


def make_attachment(name: str, data: bytes) -> Attachment:
    name = name.encode(errors="replace").decode()
    if len(data) > LARGEST_BYTES:
        raise SidekinError(f"{name} is larger than {LARGEST_BYTES // 2**20} MB.")
    for media_type, (offset, signature) in _IMAGE_SIGNATURES.items():
        if data.startswith(signature, offset):
            return Attachment(name, media_type, data)
    text = read_text(name, data)
    if name.lower().endswith(_TABLES) and len(text) <= LONGEST_TOTALLED:
        from sidekin.documents.tables import column_totals

        text = f"{text.rstrip()}\n{totals}" if (totals := column_totals(name, data)) else text
    return Attachment(name, "application/octet-stream", data, text)
