"""What is at a path, and the few operations that change it. Each one happens whole or not at all.

Nothing here follows a final link. Callers reword the OSErrors.
"""

import errno
import hashlib
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Literal

from sidekin.computer.sensitive import folded

LARGEST_KEPT = 2**30
_JUNCTION = 0xA0000003

Kind = Literal["file", "folder", "link", "other"]


@dataclass(frozen=True)
class State:
    kind: Kind
    content: str = ""
    """A file's digest, or where a link leads."""
    mode: int = 0
    size: int = field(default=0, compare=False)
    modified: int = field(default=0, compare=False)


def kind_of(status: os.stat_result) -> Kind:
    if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION:
        return "link"
    if stat.S_ISDIR(status.st_mode):
        return "folder"
    return "file" if stat.S_ISREG(status.st_mode) else "other"


def status_at(path: Path) -> os.stat_result | None:
    try:
        return path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return None


def state_at(path: Path) -> State | None:
    status = status_at(path)
    return describe(path, status) if status else None


def describe(path: Path, status: os.stat_result, digest: str = "") -> State:
    """A file is read, unless its digest is given."""
    kind, mode = kind_of(status), stat.S_IMODE(status.st_mode)
    if kind == "link":
        return State(kind, os.readlink(path))  # noqa: PTH115 (Path would tidy the text.)
    if kind != "file":
        return State(kind, mode=mode)
    if not digest and status.st_size <= LARGEST_KEPT:
        with suppress(PermissionError), path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    # What is too large to read, or closed, is known by its size and date.
    digest = digest or f"{status.st_size}-{status.st_mtime_ns}"
    return State(kind, digest, mode, status.st_size, status.st_mtime_ns)


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """An unused name. Whatever is still there afterwards is removed."""
    draft = folder / f".sidekin-{secrets.token_hex(6)}.tmp"
    try:
        yield draft
    finally:
        with suppress(OSError):
            remove_all(draft)


def fill(draft: Path, source: BinaryIO | BytesIO, mode: int | None) -> None:
    """Without a mode, it gets the permissions of any new file."""
    draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
    with draft.open("wb") as file:
        shutil.copyfileobj(source, file)
        file.flush()
        os.fsync(file.fileno())
    if mode is not None:
        _set_mode(draft, mode)


def put(path: Path, state: State | None, content: Path) -> None:
    """Bring a path to a state. A file's bytes are copied from `content`."""
    if state is None:
        is_folder = kind_of(path.lstat()) == "folder"
        (path.rmdir if is_folder else path.unlink)()
    elif state.kind == "folder":
        path.mkdir(state.mode, exist_ok=True)
        _set_mode(path, state.mode)
    elif state.kind != "other":
        with draft_in(path.parent) as draft:
            if state.kind == "link":
                draft.symlink_to(state.content)
            else:
                with content.open("rb") as source:
                    fill(draft, source, state.mode)
                os.utime(draft, ns=(state.modified, state.modified))
            draft.replace(path)


def _set_mode(path: Path, mode: int) -> None:
    # Drives that have no permissions refuse chmod, but give everything the same mode.
    with suppress(PermissionError):
        path.chmod(mode)


def is_respelling(source: Path, target: Path) -> bool:
    """A change of letter case, on a disk that takes both names for the same."""
    if source.parent != target.parent or folded(source.name) != folded(target.name):
        return False
    both = status_at(source) and status_at(target)
    names = {path.name for path in source.parent.iterdir()} if both else set()
    return bool(both) and source.name != target.name and not {source.name, target.name} <= names


def relocate(source: Path, target: Path) -> None:
    """Never overwrites. Between disks, the source goes only once its copy is whole."""
    if status_at(target) and not is_respelling(source, target):
        raise FileExistsError(errno.EEXIST, "Exists")
    try:
        source.rename(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _carry(source, target)


def _carry(source: Path, target: Path) -> None:
    with draft_in(target.parent) as copy, draft_in(source.parent) as leftover:
        if kind_of(source.lstat()) == "folder":
            shutil.copytree(source, copy, symlinks=True, copy_function=copy_durably)
        else:
            copy_durably(str(source), str(copy))
        relocate(copy, target)
        try:
            flush_folder(target.parent)
            source.rename(leftover)
        except OSError:
            target.rename(copy)
            raise


def copy_durably(source: str, target: str) -> None:
    kind = kind_of(os.lstat(source))
    if kind == "other":
        raise OSError(errno.EINVAL, "It holds a device or a pipe")
    if kind == "link":
        shutil.copy2(source, target, follow_symlinks=False)
        return
    with Path(source).open("rb") as file:
        fill(Path(target), file, 0o600)
    with suppress(PermissionError):  # As in _set_mode.
        shutil.copystat(source, target)


def remove_all(path: Path) -> None:
    """Only for Sidekin's own drafts and copies."""
    if not (status := status_at(path)):
        return
    if kind_of(status) != "folder":
        path.unlink()
        return
    for folder, _, _ in os.walk(path):
        _set_mode(Path(folder), 0o700)
    shutil.rmtree(path)


def flush_folder(folder: Path) -> None:
    """Make a new name outlast a power cut. Windows cannot, and some network drives will not."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        with suppress(OSError):
            os.fsync(descriptor)
        os.close(descriptor)
