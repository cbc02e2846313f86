"""Export: the whole home in one zip, which an import restores. Keys are never in the home."""

import json
import os
import sqlite3
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, size_in_words, visible
from sidekin.home.files import AgentFiles, templates
from sidekin.home.paths import Paths
from sidekin.living_ui.layout import DATA_FILE
from sidekin.upkeep.backup import snapshot_database

MANIFEST = "sidekin-export.json"
EXPORT_VERSION = 1
_DRAFTS = ".sidekin-export-"
_APP_DATA = f"workspace/living_ui/*/{DATA_FILE}"
# Undo holds copies of files from anywhere, and a server may keep its tokens under mcp.
_OF_THIS_COMPUTER = {"cache", "locks", "logs", "undo", "mcp", "window.ini"}


@dataclass(frozen=True)
class Exported:
    path: Path
    files: int
    size: int
    left_out: tuple[str, ...]

    def __str__(self) -> str:
        done = f"Exported {counted(self.files, 'file')} ({size_in_words(self.size)}) to {self.path}"
        if not self.left_out:
            return done
        more = f" and {len(self.left_out) - 5:,} more" if len(self.left_out) > 5 else ""
        names = ", ".join(map(visible, self.left_out[:5]))
        return f"{done}\nLeft out, as links or not ordinary files: {names}{more}"


def is_plain_content(name: str) -> bool:
    """Whether this entry at the top of a home travels as it is. The database has its own way."""
    name = name.casefold()
    return name not in _OF_THIS_COMPUTER and not name.startswith((".", "sidekin.", MANIFEST))


def export_home(
    paths: Paths, files: AgentFiles, target: Path, now: datetime, checkpoint: Callable[[], None]
) -> Exported:
    """`target` is replaced at the very end, or not at all. `checkpoint` raises to stop it."""
    if target.suffix.lower() != ".zip" or target.is_dir():
        raise SidekinError("Give the export a file name that ends in .zip.")
    if target.resolve().is_relative_to(paths.home.resolve()):
        raise SidekinError("Save the export outside Sidekin's own folder.")
    if not target.parent.is_dir():
        raise SidekinError(f"There is no folder at {target.parent}.")
    left_out: list[str] = []
    try:
        with tempfile.TemporaryDirectory(prefix=_DRAFTS, dir=target.parent) as scratch:
            draft = Path(scratch, "export.zip")
            draft.touch(0o600)
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zip:
                _add_living_files(zip, paths, files, now)
                added = set(zip.namelist())
                for path, name in _contents(paths, paths.home, left_out):
                    checkpoint()
                    if path.match(f"{_APP_DATA}-journal") or name in added:
                        continue
                    if path.match(_APP_DATA):
                        path = _whole_copy(path, Path(scratch, DATA_FILE))
                    _add(zip, path, name, left_out)
                total = sum(not member.is_dir() for member in zip.infolist())
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise SidekinError(f"Nothing was exported: {error}") from error
    return Exported(target, total, target.stat().st_size, tuple(left_out))


def _add_living_files(zip: zipfile.ZipFile, paths: Paths, files: AgentFiles, now: datetime) -> None:
    """Those that a running app writes to, taken together so that they agree."""
    manifest = {"version": EXPORT_VERSION, "created": now.isoformat(), "home": str(paths.home)}
    zip.writestr(MANIFEST, json.dumps(manifest, indent=2))
    with tempfile.TemporaryDirectory(dir=paths.cache) as scratch:
        with files.lock:
            copy = snapshot_database(paths.database, Path(scratch, paths.database.name))
            for path in (files.path(template.name) for template in templates()):
                if path.is_file():
                    zip.write(path, path.relative_to(paths.home).as_posix())
        zip.write(copy, copy.name)


def _whole_copy(database: Path, copy: Path) -> Path:
    """An open page may be writing to it. A damaged one travels as it is."""
    copy.unlink(missing_ok=True)
    try:
        return snapshot_database(database, copy)
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        return database


def _contents(paths: Paths, folder: Path, left_out: list[str]) -> Iterator[tuple[Path, str]]:
    for path in sorted(folder.iterdir()):
        name = path.relative_to(paths.home).as_posix()
        if path == paths.models or (folder == paths.home and not is_plain_content(path.name)):
            continue
        if path.name.startswith(_DRAFTS):  # A linked workspace may hold the export itself.
            continue
        # Only the user can have made a link this high up. One further down may lead anywhere.
        if path.is_symlink() and folder not in (paths.home, paths.agent_files):
            left_out.append(name)
        elif path.is_dir():
            yield path, name
            yield from _contents(paths, path, left_out)
        elif path.is_file():
            yield path, name
        else:
            left_out.append(name)


def _add(zip: zipfile.ZipFile, path: Path, name: str, left_out: list[str]) -> None:
    try:
        name.encode()
        zip.write(path, name)
    except UnicodeEncodeError:
        left_out.append(name)
    except FileNotFoundError:  # A running task has removed it since it was listed.
        pass
