"""A folder or a zip to import from, as one kind of tree. No link in it is followed."""

import io
import json
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import size_in_words
from sidekin.home.disk import decode
from sidekin.home.files import MAXIMUM_BYTES

MOST_ENTRIES = 200_000
DEEPEST = 100
# Text shrinks about fivefold and a zip bomb a thousandfold. A small zip does no harm either way.
MOST_EXPANSION = 100
HARMLESS_BYTES = 256 * 2**20
CLUTTER = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", "__pycache__", ".gitkeep"}

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)


class RefusedError(SidekinError):
    """Ends the whole import. Any other error about a file only leaves that file out."""


@dataclass(eq=False)
class Node:
    name: str
    parent: "Node | None"
    mode: int = stat.S_IFDIR
    size: int = 0
    modified: float = 0
    opener: Callable[[], IO[bytes]] | None = None
    path: Path | None = None
    """None in a zip."""
    used: bool = False
    """Whether the import has dealt with it. Whatever is never used is reported."""
    members: dict[str, "Node"] = field(default_factory=dict)

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def when(self) -> datetime:
        return datetime.fromtimestamp(max(0, self.modified), UTC)

    @cached_property
    def children(self) -> list["Node"]:
        if self.path and self.is_folder:
            try:
                self.members = {each.name: _on_disk(each, self) for each in self.path.iterdir()}
            except OSError as error:
                raise SidekinError(f"It cannot be read: {error.strerror}.") from None
        return [self.members[name] for name in sorted(self.members)]

    def find(self, *paths: str) -> "Node | None":
        """The first of these paths that exists, in any letter case."""
        for path in paths:
            first, _, rest = path.partition("/")
            alike = [each for each in self.children if each.name.casefold() == first.casefold()]
            found = self.members.get(first) or next(iter(alike), None)
            if found := found.find(rest) if found and rest else found:
                return found
        return None

    def name_within(self, top: "Node") -> str:
        if self is top or self.parent in (top, None):
            return self.name
        assert self.parent
        return f"{self.parent.name_within(top)}/{self.name}"

    def chunks(self) -> Iterator[bytes]:
        self.used = True
        if stat.S_ISLNK(self.mode):
            raise SidekinError("It is a link, and links are not followed.")
        if not stat.S_ISREG(self.mode) or not self.opener:
            raise SidekinError("It is not an ordinary file.")
        try:
            with self.opener() as file:
                yield from iter(partial(file.read, 2**20), b"")
        except OSError as error:
            raise SidekinError(f"It cannot be read: {error.strerror or 'damaged'}.") from None
        except _DAMAGE:
            raise _damaged(f"{self.name} in the zip") from None

    def data(self, most: int = MAXIMUM_BYTES) -> bytes:
        self.used = True
        if self.size > most:
            raise SidekinError(f"It is larger than {size_in_words(most)}.")
        return b"".join(self.chunks())

    def text(self, most: int = MAXIMUM_BYTES) -> str:
        text = decode(self.data(most), "It")
        # A stray NUL, as a command's output may leave in a log, must not cost the whole file.
        if text.count("\0") > 1 + len(text) // 100 or re.search("[\ud800-\udfff]", text):
            raise SidekinError("It is not text.")
        return text.replace("\0", "")

    def json(self) -> dict[str, Any]:
        try:
            value = json.loads(self.text())
        except json.JSONDecodeError as error:
            raise SidekinError(f"It is not valid JSON (see line {error.lineno}).") from None
        except (RecursionError, ValueError):
            value = None
        if not isinstance(value, dict):
            raise SidekinError("It does not hold what such a file should.")
        return value

    def holding(self, text: str) -> "Node":
        """The same file with other content."""
        data = text.encode()
        return replace(self, size=len(data), opener=partial(io.BytesIO, data))

    def copy_to(self, path: Path) -> None:
        with path.open("xb") as file:
            file.writelines(self.chunks())


@contextmanager
def open_source(path: Path) -> Iterator[Node]:
    """The chosen folder, which knows its parent, or the top of the chosen zip."""
    try:
        path = path.resolve()
        if path.is_dir():
            yield _on_disk(path, _on_disk(path.parent, None) if path.name else None)
        elif not path.is_file():
            raise SidekinError(f"There is no folder or file at {path}.")
        elif path.suffix.lower() not in (".zip", ".skill"):
            raise SidekinError(f"{path.name} is neither a folder nor a zip. Choose its folder.")
        else:
            with _open_zip(path) as archive:
                yield _zip_tree(archive, path)
    except OSError as error:
        raise SidekinError(f"{error.filename or path} cannot be read: {error.strerror}.") from error


def _on_disk(path: Path, parent: Node | None) -> Node:
    status = path.lstat()
    facts = (status.st_mode, status.st_size, status.st_mtime)
    return Node(path.name, parent, *facts, lambda: path.open("rb"), path)


def _damaged(name: str) -> RefusedError:
    return RefusedError(
        f"{name} is damaged, locked with a password, or packed in an unusual way. "
        "Unpack the zip yourself, and import the folder."
    )


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        try:  # Macs write UTF-8 names without saying so.
            return zipfile.ZipFile(path, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            return zipfile.ZipFile(path)
    except _DAMAGE:
        raise _damaged(path.name) from None


def _zip_tree(archive: zipfile.ZipFile, path: Path) -> Node:
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    if len(members) > MOST_ENTRIES:
        raise SidekinError(f"{path.name} holds over {MOST_ENTRIES:,} files, which is too many.")
    if unpacked > max(HARMLESS_BYTES, MOST_EXPANSION * path.stat().st_size):
        raise SidekinError(
            f"{path.name} would unpack to {size_in_words(unpacked)}, which is suspicious for its "
            "size. If you trust it, unpack it yourself and import the folder."
        )
    top = Node(path.stem, None)
    for member in members:
        # With the other methods, zipfile cannot stop at the size that was declared.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _damaged(path.name)
        node = top
        for part in _parts(member):
            node = node.members.setdefault(part, Node(part, node))
        if not member.filename.endswith(("/", "\\")):
            mode = member.external_attr >> 16
            node.mode = (stat.S_IFMT(mode) or stat.S_IFREG) | stat.S_IMODE(mode)
            node.size, node.modified = member.file_size, _modified(member)
            node.opener = partial(archive.open, member)
    return top


def _parts(member: zipfile.ZipInfo) -> list[str]:
    name = member.filename
    parts = re.split(r"[/\\]", name)
    if re.match(r"[/\\]|[A-Za-z]:", name) or ".." in parts or len(parts) > DEEPEST:
        raise SidekinError(f"The zip is not safe: {name[:80]!r} points outside its folder.")
    made_on_unix = member.create_system == 3  # Where a backslash is an ordinary character.
    return [part for part in (name.split("/") if made_on_unix else parts) if part not in ("", ".")]


def _modified(member: zipfile.ZipInfo) -> float:
    try:
        return datetime(*member.date_time).timestamp()  # noqa: DTZ001 A zip holds local time.
    except ValueError:
        return 0
