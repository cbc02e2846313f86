"""Reads the skills in a folder, a SKILL.md or a zip into memory, and refuses anything unsafe."""

import os
import posixpath
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from sidekin.core.errors import SidekinError
from sidekin.skills.skill import MOST_BYTES, MOST_FILES, is_skill_file
from sidekin.skills.skill_md import SKILL_FILE, read_skill_text, skill_name

MOST_ENTRIES = 20_000
"""How much of a repository or folder is searched for skills."""
LARGEST_ZIP = 200 * 2**20
_CLUTTER = {"__MACOSX", ".git", "__pycache__"}
_LONGEST_LINK = 4096


@dataclass(frozen=True)
class PackedFile:
    data: bytes
    executable: bool


Package = dict[PurePosixPath, PackedFile]
"""A skill's files, by their paths inside its folder."""


@dataclass(frozen=True)
class _Entry:
    path: PurePosixPath
    mode: int
    size: int
    read: Callable[[], bytes]
    """The content of a file, or where a link points."""


def read_packages(source: Path) -> dict[str, Package]:
    """Every skill in the source, by name. One that is broken refuses them all."""
    try:
        if source.is_dir():
            return _packages(_folder_entries(source), source.resolve().name)
        if not source.is_file():
            raise SidekinError(f"There is no file or folder at {source}.")
        if source.suffix.lower() == ".md":
            return _packages_of_file(source.resolve())
        if source.suffix.lower() not in (".zip", ".skill"):
            raise SidekinError(f"Choose a skill's folder, its {SKILL_FILE}, a .zip or a .skill.")
        if source.stat().st_size > LARGEST_ZIP:
            raise SidekinError(f"{source.name} is larger than {LARGEST_ZIP // 2**20} MB.")
        with zipfile.ZipFile(source, metadata_encoding="utf-8") as archive:
            return _packages(_zip_entries(archive), source.stem)
    except OSError as error:
        raise SidekinError(
            f"{error.filename or source} cannot be read: {error.strerror}."
        ) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        raise SidekinError(
            f"{source.name} is damaged, locked with a password, or an unusual kind of zip. "
            "Download it again, or unpack it and install the folder."
        ) from None


def _packages_of_file(file: Path) -> dict[str, Package]:
    """The files beside it come too only in the skill's own folder, so not in Downloads."""
    is_standard = is_skill_file(file.name)
    entry = _disk_entry(file, PurePosixPath(SKILL_FILE))
    alone = _packages(iter([entry]), "" if is_standard else file.stem)
    if is_standard and skill_name(file.parent.name) in alone:
        return _packages(_folder_entries(file.parent), file.parent.name)
    return alone


def _disk_entry(file: Path, path: PurePosixPath) -> _Entry:
    status = file.lstat()
    read = (lambda: bytes(file.readlink())) if file.is_symlink() else file.read_bytes
    return _Entry(path, status.st_mode, status.st_size, read)


def _folder_entries(root: Path) -> Iterator[_Entry]:
    """Links are listed and never followed."""
    pending = [root]
    while pending:
        for file in pending.pop().iterdir():
            entry = _disk_entry(file, PurePosixPath(file.relative_to(root).as_posix()))
            if stat.S_ISDIR(entry.mode) and file.name not in _CLUTTER:
                pending.append(file)
            yield entry


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[_Entry]:
    def read(member: zipfile.ZipInfo) -> bytes:
        # With the other methods, zipfile cannot stop at the size that was declared.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile
        with archive.open(member) as file:
            return file.read(member.file_size + 1)

    for member in archive.infolist():
        name = member.filename.replace("\\", "/")  # As some Windows programs write it.
        path = PurePosixPath(name)
        # On Windows a colon names a drive, and trailing dots and spaces are dropped.
        if path.is_absolute() or any(":" in part or not part.strip(". ") for part in path.parts):
            raise SidekinError(f"The zip is not safe: {name[:80]!r} points outside its folder.")
        mode = member.external_attr >> 16
        kind = stat.S_IFDIR if name.endswith("/") else stat.S_IFMT(mode) or stat.S_IFREG
        yield _Entry(path, kind | stat.S_IMODE(mode), member.file_size, partial(read, member))


def _packages(listing: Iterator[_Entry], source_name: str) -> dict[str, Package]:
    entries = list(islice(listing, MOST_ENTRIES + 1))
    if len(entries) > MOST_ENTRIES:
        raise SidekinError(f"That has over {MOST_ENTRIES:,} files. Choose the skill's own folder.")
    skills = _by_skill(entries)
    if not skills:
        raise SidekinError(f"There is no {SKILL_FILE} in it, so it is not a skill.")
    sizes = [entry.size for files in skills.values() for entry in files.values()]
    if len(sizes) > MOST_FILES or sum(sizes) > MOST_BYTES:
        limit = f"{MOST_FILES:,} files and {MOST_BYTES // 2**20} MB"
        raise SidekinError(f"That is too much to install at once. The limit is {limit}.")
    packages: dict[str, Package] = {}
    for root, files in skills.items():
        package = {
            path: PackedFile(entry.read(), bool(entry.mode & stat.S_IXUSR))
            for path, entry in files.items()
        }
        name = _name(package, root, source_name)
        # A repository may keep the same skill in a folder for each program that reads it.
        if packages.setdefault(name, package) != package:
            raise SidekinError(f"Two different skills in it are called {name}. Install just one.")
    return packages


def _by_skill(entries: list[_Entry]) -> dict[PurePosixPath, dict[PurePosixPath, _Entry]]:
    """A SKILL.md inside another skill is one of that skill's files. Hidden files are left out."""
    files = [e for e in entries if not stat.S_ISDIR(e.mode) and _CLUTTER.isdisjoint(e.path.parts)]
    roots = {entry.path.parent for entry in files if is_skill_file(entry.path.name)}
    skills: dict[PurePosixPath, dict[PurePosixPath, _Entry]] = {}
    for entry in files:
        root = next((each for each in reversed(entry.path.parents) if each in roots), None)
        if root is None:
            continue
        path = entry.path.relative_to(root)
        path = PurePosixPath(SKILL_FILE) if is_skill_file(str(path)) else path
        if any(part.startswith(".") for part in path.parts):
            continue
        if skills.setdefault(root, {}).setdefault(path, entry) is not entry:
            raise SidekinError(f"{entry.path} is in it twice.")
    return {
        root: {path: _plain_file(path, inside) for path in inside}
        for root, inside in skills.items()
    }


def _plain_file(path: PurePosixPath, files: dict[PurePosixPath, _Entry]) -> _Entry:
    """A link to another of the skill's files becomes a copy, so no link is ever installed."""
    entry = files[path]
    if stat.S_ISLNK(entry.mode) and entry.size <= _LONGEST_LINK:
        target = posixpath.normpath(path.parent / os.fsdecode(entry.read()))
        entry = files.get(PurePosixPath(target), entry)
    if not stat.S_ISREG(entry.mode):
        raise SidekinError(
            f"{entry.path} is not a file, or a link to one of the skill's own files."
        )
    return entry


def _name(package: Package, root: PurePosixPath, source_name: str) -> str:
    try:
        text = read_skill_text(package[PurePosixPath(SKILL_FILE)].data)
    except SidekinError as error:
        raise SidekinError(f"In {root}: {error}" if root.name else str(error)) from None
    if name := text.name or skill_name(root.name or source_name):
        return name
    raise SidekinError(f"{SKILL_FILE} needs a name.")
