"""A log of any size, a page at a time from its end, for viewing and searching."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO

from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles

CHUNK_BYTES = 2**18
_ENTRY_START = re.compile(rb"[\r\n](?=(?:[-*] )?\[\d{4}[/-]|### )")
_LINE_START = re.compile(rb"\n|\r(?!\n)")
_CHARACTER_START = re.compile(rb"(?=[^\x80-\xbf])")


@dataclass(frozen=True)
class LogPage:
    entries: tuple[str, ...]
    """Oldest first, as they are written. The text above the first entry counts as one."""
    earlier: int | None
    """Give it as `before` for the page before this one. None when there is nothing more."""


def read_page(
    files: AgentFiles,
    name: str,
    *,
    before: int | None = None,
    count: int = 200,
    containing: str = "",
) -> LogPage:
    """The newest `count` entries, or the newest with `containing` in them, in any letter case.

    An entry longer than CHUNK_BYTES comes in pieces. A byte that is not text shows as U+FFFD.
    """
    entries: list[str] = []
    earlier = None
    try:
        with _open(files, name) as file:
            for offset, entry in _backwards(file, before, containing.strip().casefold()):
                if len(entries) >= count:
                    return LogPage(tuple(reversed(entries)), earlier)
                entries.append(entry)
                earlier = offset
    except FileNotFoundError:
        pass
    except OSError as error:
        raise SidekinError(f"{name} cannot be read: {error.strerror}.") from error
    return LogPage(tuple(reversed(entries)), None)


def _open(files: AgentFiles, name: str) -> BinaryIO:
    with files.path(name).open("rb") as file:
        is_utf8 = json.detect_encoding(file.read(4)).startswith("utf-8")
    # Sidekin's next entry turns a log that was saved as UTF-16 back into UTF-8.
    return files.path(name).open("rb") if is_utf8 else io.BytesIO(files.read(name).text.encode())


def _backwards(file: BinaryIO, before: int | None, wanted: str) -> Iterator[tuple[int, str]]:
    size = file.seek(0, io.SEEK_END)
    end = size if before is None else min(before, size)
    while end > 0:
        start = file.seek(max(0, end - CHUNK_BYTES))
        chunk, cut = file.read(end - start), 0
        if start:
            # What lies before the first clean break is read again with the next chunk.
            patterns = (_ENTRY_START, _LINE_START, _CHARACTER_START)
            breaks = (pattern.search(chunk, 0, len(chunk) - 1) for pattern in patterns)
            cut = next((found.end() for found in breaks if found), 0)
        if wanted in _text(chunk).casefold():
            edges = [cut, *(found.end() for found in _ENTRY_START.finditer(chunk, cut)), len(chunk)]
            for first, last in reversed(list(pairwise(edges))):
                entry = re.sub(r"\r\n?", "\n", _text(chunk[first:last])).strip("\n")
                if entry.strip() and wanted in entry.casefold():
                    yield start + first, entry
        end = start + cut


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace")
