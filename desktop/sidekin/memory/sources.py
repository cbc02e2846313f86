"""Which files are indexed, and reading no more of one than has changed."""

import json
import os
import re
import stat
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sidekin.core.errors import SidekinError
from sidekin.home.disk import decode
from sidekin.home.files import MAXIMUM_BYTES
from sidekin.home.logs import CONVERSATION_HISTORY, UNPROCESSED_EVENTS, read_entries
from sidekin.home.manual import MANUAL_FILE
from sidekin.home.memories import DAILY_FOLDER, MEMORY_FILE, NOTES_FOLDER, SOURCES_FOLDER
from sidekin.home.task_history import TASK_HISTORY
from sidekin.home.user import USER_FILE
from sidekin.memory.passage import Kind

LARGEST_LOG = 256 * 2**20
PART_BYTES = 256 * 2**10
CLOCK_TICK_SECONDS = 0.02
"""Two writes as close as this may leave a file with the same time."""
NOTE_ENDINGS = (".md", ".markdown", ".txt")

# The events come after the history, because an event that is also a turn is left out.
_FILES: dict[str, Kind] = {
    MEMORY_FILE: "memory",
    USER_FILE: "profile",
    MANUAL_FILE: "manual",
    "PROACTIVE.md": "job",
    TASK_HISTORY: "task",
    CONVERSATION_HISTORY: "said",
    UNPROCESSED_EVENTS: "event",
}
_FOLDERS: dict[str, Kind] = {DAILY_FOLDER: "daily", SOURCES_FOLDER: "source"}
_MAY_BE_STAMPED = re.compile(rb"(?<=\n)\[\d[^\r\n]{0,200}")


class Source(NamedTuple):
    name: str
    kind: Kind
    path: str
    stamp: str
    """Differs once the file has been written to. Empty if it is too soon to tell."""
    modified: float
    size: int

    @property
    def is_log(self) -> bool:
        return self.kind in ("said", "event")


@dataclass(frozen=True)
class Bookmark:
    """Where the file's last entry starts. If all before it is as it was, reading resumes there."""

    offset: int = 0
    checksum: int = 0


def list_sources(root: Path) -> list[Source]:
    """Every search begins with this, and a year leaves hundreds of files, so it is kept lean."""
    home = os.path.realpath(root)
    sources = []
    for name, kind in (*_notes_in(home, NOTES_FOLDER, "note"), *_FILES.items()):
        path = f"{home}/{name}"
        try:
            name.encode()  # A name that is not Unicode cannot be stored.
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode) and Path(path).resolve().is_relative_to(home):
                status = Path(path).stat()
        except (OSError, UnicodeError):
            continue
        if stat.S_ISREG(status.st_mode):
            stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            is_fresh = abs(time.time() - status.st_mtime) < CLOCK_TICK_SECONDS
            known = "" if is_fresh else str(stamp)
            sources.append(Source(name, kind, path, known, status.st_mtime, status.st_size))
    return sources


def _notes_in(home: str, folder: str, kind: Kind) -> Iterator[tuple[str, Kind]]:
    path = Path(home, folder)
    with suppress(OSError):
        for entry in [] if path.is_symlink() else list(os.scandir(path)):
            name = f"{folder}/{entry.name}"
            if entry.name.startswith("."):
                continue
            if entry.is_dir():
                yield from _notes_in(home, name, _FOLDERS.get(name, kind))
            elif name.lower().endswith(NOTE_ENDINGS):
                yield name, kind


class Reading:
    """One pass over a file, in parts that each begin with an entry, so that memory stays small."""

    def __init__(self, source: Source, bookmark: Bookmark) -> None:
        self._source = source
        with Path(source.path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > (LARGEST_LOG if source.is_log else MAXIMUM_BYTES):
                raise SidekinError(f"{source.name} is too large to search.")
            self.resumes = bookmark.offset > 0 and _checksum(file, bookmark) == bookmark.checksum
            self._data = file.read() if self.resumes else b""
            # An edit may have joined the last entry to the one before it.
            self.resumes = self.resumes and _is_stamped(self._data[:200])
            if not self.resumes:
                file.seek(0)
                self._data = file.read()
        self.bookmark = bookmark if self.resumes else Bookmark()

    def parts(self) -> Iterator[tuple[str, Bookmark]]:
        """Each with the bookmark for its start."""
        data, source, start = self._data, self._source, 0
        # A small note is read whole, so that its paragraphs keep their headings.
        in_parts = source.is_log or self.resumes or len(data) > PART_BYTES
        if not json.detect_encoding(data).startswith("utf-8"):
            yield decode(data, source.name), Bookmark()
            return
        bookmark = self.bookmark
        cuts = _cuts(data) if in_parts and source.kind not in ("task", "job") else []
        for end in (*cuts, len(data)):
            part = data[start:end]
            # One damaged byte must not hide years of chats.
            yield part.decode("utf-8-sig", "replace" if source.is_log else "strict"), bookmark
            bookmark = Bookmark(bookmark.offset + len(part), zlib.crc32(part, bookmark.checksum))
            start = end


def _cuts(data: bytes) -> list[int]:
    """Starts of entries: about one to a part, and the last."""
    cuts = [0]
    while found := next(_entry_starts(data, cuts[-1] + PART_BYTES), None):
        cuts.append(found)
    return sorted({*cuts, max(_entry_starts(data, cuts[-1]), default=0)} - {0})


def _entry_starts(data: bytes, start: int) -> Iterator[int]:
    return (each.start() for each in _MAY_BE_STAMPED.finditer(data, start) if _is_stamped(each[0]))


def _is_stamped(start: bytes) -> bool:
    return bool(read_entries(start.partition(b"\n")[0].decode(errors="replace")))


def _checksum(file: BinaryIO, bookmark: Bookmark) -> int:
    checksum = 0
    while block := file.read(min(PART_BYTES, bookmark.offset - file.tell())):
        checksum = zlib.crc32(block, checksum)
    return checksum
