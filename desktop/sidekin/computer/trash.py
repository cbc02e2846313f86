"""The system's trash. Send2Trash does not say where an item went, so Undo looks for it."""

import errno
import os
import stat
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes

from sidekin.computer.states import kind_of
from sidekin.computer.steps import Trashing
from sidekin.computer.zones import real, status_of

_RECYCLE_BIN = "$Recycle.Bin"


def likeness(status: os.stat_result) -> str:
    size = status.st_size if stat.S_ISREG(status.st_mode) else 0
    return f"{kind_of(status)}:{size}:{status.st_mtime_ns}"


def send_to_trash(path: Path) -> None:
    from send2trash import send2trash

    # Where a drive has no bin, Windows deletes for good without a word.
    if sys.platform == "win32" and not Path(path.anchor, _RECYCLE_BIN).is_dir():
        raise OSError(errno.ENOTSUP, "That drive has no Recycle Bin")
    send2trash(path)


def label_of(item: Path) -> Path | None:
    """The file in which the trash notes where an item came from. macOS has none."""
    if sys.platform == "win32":
        return item.with_name("$I" + item.name[2:])
    if sys.platform == "darwin":
        return None
    return item.parent.parent / "info" / f"{item.name}.trashinfo"


class Trash:
    """One look through the trash, for all the items of one Undo."""

    def __init__(self) -> None:
        self._items: dict[str, dict[Path, int]] = defaultdict(dict)
        self._read: set[Path] = set()
        self._claimed: set[Path] = set()

    def claim(self, step: Trashing) -> Path | None:
        for folder in _trash_folders(step.path):
            # macOS may refuse to list its trash, and still answer for a name.
            items = [folder / step.path.name]
            if folder not in self._read:
                self._read.add(folder)
                with suppress(OSError):
                    items += folder.iterdir()
            for item in items:
                if item not in self._claimed and (status := status_of(item)):
                    self._items[likeness(status)][item] = status.st_ino
        alike = self._items[step.likeness]
        # An inode changes on some drives, and when the trash is on another one.
        same = [item for item, inode in alike.items() if inode == step.inode]
        labelled = (item for item in (*same, *alike) if _came_from(item, step.path))
        found = next(labelled, same[0] if same else None)
        if found:
            self._claimed.add(found)
            del alike[found]
        return found


def _trash_folders(path: Path) -> list[Path]:
    drive = next((folder for folder in path.parents if os.path.ismount(folder)), Path(path.anchor))
    if sys.platform == "win32":
        return list(Path(drive, _RECYCLE_BIN).glob("S-*"))
    user = os.getuid()
    if sys.platform == "darwin":
        cloud = Path.home() / "Library/Mobile Documents/.Trash"
        return [real(each) for each in (Path.home() / ".Trash", cloud, drive / f".Trashes/{user}")]
    data = Path(os.environ.get("XDG_DATA_HOME", "~/.local/share")).expanduser()
    trashes = (data / "Trash", drive / f".Trash/{user}", drive / f".Trash-{user}")
    return [real(trash / "files") for trash in trashes]


def _came_from(item: Path, path: Path) -> bool:
    label = label_of(item)
    if label and label.suffix == ".trashinfo":
        with suppress(OSError):
            for line in label.read_bytes().splitlines():
                if line.startswith(b"Path="):
                    # On another drive, the label gives the path from the top of that drive.
                    origin = Path(os.fsdecode(unquote_to_bytes(line.removeprefix(b"Path="))))
                    return path.parts[-len(origin.parts) :] == origin.parts
    return False
