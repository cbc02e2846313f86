"""Export: the whole home in one zip, which an import restores. No key travels with it."""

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
from sidekin.upkeep.export_keys import KeyFilter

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
    watches: tuple[str, ...]
    """The titles of those whose address was blanked out."""
    lacks_backups: bool

    def __str__(self) -> str:
        size = size_in_words(self.size)
        lines = [f"Exported {counted(self.files, 'file')} ({size}) to {self.path}"]
        if self.left_out:
            lines.append(f"Left out, as links or not ordinary files: {_some(self.left_out)}")
        if self.watches:
            lines.append(
                "What looks like a key in a watched page's address was left out. After an import, "
                f"enter the address again for: {_some(self.watches)}"
            )
        if self.lacks_backups:
            lines.append("Backups were left out, since they may hold the key of a watched page.")
        return "\n".join(lines)


def _some(names: tuple[str, ...]) -> str:
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return ", ".join(map(visible, names[:5])) + more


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
    lacks_backups = False
    try:
        with (
            tempfile.TemporaryDirectory(prefix=_DRAFTS, dir=target.parent) as scratch,
            tempfile.TemporaryDirectory(dir=paths.cache) as private,
        ):
            database = Path(private, paths.database.name)
            draft = Path(scratch, "export.zip")
            draft.touch(0o600)
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zip:
                keys = _add_living_files(zip, paths, files, database, now)
                added = set(zip.namelist())
                for path, name in _contents(paths, paths.home, left_out):
                    checkpoint()
                    if path.match(f"{_APP_DATA}-journal") or name in added:
                        continue
                    if keys.holds_back(path):
                        lacks_backups = True
                        continue
                    if path.match(_APP_DATA):
                        path = _whole_copy(path, Path(scratch, DATA_FILE))
                    _add(zip, path, name, keys, left_out)
                keys.clean_database(database)
                zip.write(database, database.name)
                total = sum(not member.is_dir() for member in zip.infolist())
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise SidekinError(f"Nothing was exported: {error}") from error
    size = target.stat().st_size
    return Exported(target, total, size, tuple(left_out), keys.watches, lacks_backups)


def _add_living_files(
    zip: zipfile.ZipFile, paths: Paths, files: AgentFiles, database: Path, now: datetime
) -> KeyFilter:
    """Those that a running app writes to, taken with a copy of the database so that they agree."""
    manifest = {"version": EXPORT_VERSION, "created": now.isoformat(), "home": str(paths.home)}
    zip.writestr(MANIFEST, json.dumps(manifest, indent=2))
    with files.lock:
        keys = KeyFilter(paths, files, snapshot_database(paths.database, database))
        for path in (files.path(template.name) for template in templates()):
            if path.is_file():
                _add(zip, path, path.relative_to(paths.home).as_posix(), keys, [])
    return keys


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


def _add(zip: zipfile.ZipFile, path: Path, name: str, keys: KeyFilter, left_out: list[str]) -> None:
    try:
        name.encode()
        if path.is_file() and (cleaned := keys.cleaned(path)) is not None:
            member = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
            zip.writestr(member, cleaned, zip.compression)
        else:
            zip.write(path, name)
    except UnicodeEncodeError:
        left_out.append(name)
    except FileNotFoundError:  # A running task has removed it since it was listed.
        pass
