"""What kind of file some bytes are. Content decides, because names are often wrong."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from pathlib import PurePath

from sidekin.core.errors import SidekinError
from sidekin.home.disk import decode

LARGEST_BYTES = 50 * 2**20
LARGEST_UNPACKED_BYTES = 150 * 2**20

_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0"
    rb"|....ftyp(hei[cx]|mif1|avif)",
    re.DOTALL,
)
_PAGE_SUFFIXES = {".html", ".htm", ".xhtml"}
# Banks and websites hand out web pages under these names. Under any other, markup is source code.
_FALSE_SUFFIXES = {"", ".csv", ".doc", ".docx", ".pdf", ".xls", ".xlsx"}
_PAGE_START = re.compile(
    rb"\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html|head|body|meta|table|div|style)\b",
    re.IGNORECASE,
)


class Kind(Enum):
    TEXT = auto()
    HTML = auto()
    PDF = auto()
    DOCX = auto()
    PPTX = auto()
    XLSX = auto()
    XLS = auto()


def identify(name: str, data: bytes) -> Kind:
    """Refuses what is too large, and what is known to be unreadable."""
    suffix = PurePath(name).suffix.lower()
    if len(data) > LARGEST_BYTES:
        raise too_large(name, f"{LARGEST_BYTES // 2**20} MB")
    # A PDF may have a few stray bytes before its signature, but a note may also mention it.
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return Kind.PDF
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _identify_zip(name, data)
    if data.startswith(_OLD_OFFICE):
        return _identify_old_office(name, data)
    if data.startswith(b"{\\rtf"):
        raise _other_format(name, "a Rich Text file", "DOCX or PDF")
    if _PICTURE.match(data):
        raise SidekinError(
            f"{name} is a picture, so it has no text to read. "
            "Attach it to a chat with a model that can see pictures."
        )
    start = data[:2048].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if suffix in _PAGE_SUFFIXES or (suffix in _FALSE_SUFFIXES and _PAGE_START.match(start)):
        return Kind.HTML
    return Kind.TEXT


def plain_text(name: str, data: bytes) -> str:
    """The file as text, with every line ending in a line feed."""
    try:
        text = decode(data, name)
    except SidekinError:
        if re.search(rb"[\0-\x08]", data[:4096]):
            raise _not_a_document(name) from None
        raise
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise _not_a_document(name, f" (line {line} has a null character)")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    """Parsers raise nearly every kind of exception on a broken file."""
    try:
        yield
    except SidekinError:
        raise
    except Exception as error:
        raise SidekinError(
            f"{name} is damaged or incomplete. Download it again, or open it and save a new copy."
        ) from error


def too_large(name: str, limit: str) -> SidekinError:
    return SidekinError(f"{name} is over the limit of {limit}. Split it into smaller files.")


def locked(name: str) -> SidekinError:
    return SidekinError(f"{name} is protected by a password. Open it and save a copy without one.")


def _not_a_document(name: str, why: str = "") -> SidekinError:
    return SidekinError(
        f"{name} is not a kind of file that can be read{why}. "
        "Save it as text, CSV, HTML, PDF, DOCX, XLSX or PPTX."
    )


def _other_format(name: str, what: str, better: str) -> SidekinError:
    return SidekinError(f"{name} is {what}, which cannot be read. Open it and save it as {better}.")


def _identify_zip(name: str, data: bytes) -> Kind:
    with reporting_damage(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = archive.infolist()
    paths = {entry.filename for entry in entries}
    if "xl/workbook.bin" in paths:
        raise _other_format(name, "a binary Excel workbook", "XLSX")
    if "content.xml" in paths or "Index/Document.iwa" in paths:
        raise _other_format(name, "an OpenDocument or iWork file", "DOCX, XLSX, PPTX or PDF")
    for folder, kind in (("word/", Kind.DOCX), ("xl/", Kind.XLSX), ("ppt/", Kind.PPTX)):
        if "[Content_Types].xml" in paths and any(path.startswith(folder) for path in paths):
            # zipfile never unpacks more than an entry declares, so these sizes can be trusted.
            if sum(entry.file_size for entry in entries) > LARGEST_UNPACKED_BYTES:
                raise too_large(name, f"{LARGEST_UNPACKED_BYTES // 2**20} MB when unpacked")
            return kind
    raise SidekinError(f"{name} is a zip archive. Unpack it, then read the files inside.")


def _identify_old_office(name: str, data: bytes) -> Kind:
    from xlrd.compdoc import CompDoc  # type: ignore[import-untyped]

    with reporting_damage(name):
        entries = CompDoc(data, logfile=io.StringIO()).dirlist
        # Only the top level counts: a letter can have a workbook embedded in it.
        streams = {entries[child].name.lower() for child in entries[0].children}
    if "encryptedpackage" in streams:
        raise locked(name)
    if streams & {"workbook", "book"}:
        return Kind.XLS
    if "worddocument" in streams:
        raise _other_format(name, "an old Word file", "DOCX or PDF")
    if "powerpoint document" in streams:
        raise _other_format(name, "an old PowerPoint file", "PPTX or PDF")
    raise _not_a_document(name)
