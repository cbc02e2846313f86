"""From a path as it was typed to a place that the file tools may use, or a refusal."""

import difflib
import os
import re
import stat
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from sidekin.computer.failures import plainly
from sidekin.computer.sensitive import folded
from sidekin.computer.zones import Zone as Zone
from sidekin.computer.zones import Zones, is_within, real, status_of
from sidekin.core.errors import SidekinError
from sidekin.core.wording import size_in_words, visible
from sidekin.home.files import FOLDERS, templates
from sidekin.home.paths import Paths

LONGEST_NAME = 255
LONGEST_PATH = 4000
_NAMES_COMPARED = 2000
_QUOTES = ('""', "''", "``", "“”", "‘’")
# Folders that hold the system, or all of the users, or all of the drives.
_SYSTEM_ROOT = re.compile(
    r"(/private|/system/volumes/data)?/(applications|bin|boot|etc|home|lib\w*|media|mnt|opt|private"
    r"|programdata|program files.*?|root|run|sbin|snap|srv|system|tmp|users|usr|var|volumes|windows"
    r"|(home|users|run/media|run/user)/[^/]+|run/media)"
)


@dataclass(frozen=True)
class Place:
    path: Path
    """Resolved."""
    zone: Zone
    shown: str


class Reach:
    def __init__(self, paths: Paths) -> None:
        self.paths = paths

    def locate(self, text: str, *, follow: bool = True) -> Place:
        """Relative paths start at the workspace. Unless `follow`, a final link is the thing."""
        return self.place(self.typed(text), follow=follow)

    def typed(self, text: str) -> Path:
        """The path that was meant, with nothing resolved or judged yet."""
        text = text.strip()
        if len(text) > 1 and text[0] + text[-1] in _QUOTES:
            text = text[1:-1]
        if address := re.match(r"file:(?://(?:localhost)?)?(/.*)", text, re.I | re.S):
            text = unquote(address[1], errors="surrogateescape")
            text = text[1:] if re.match(r"/[A-Za-z]:", text) else text
        if re.match(r"[A-Za-z][A-Za-z+.-]+://|[\\/]{2}", text):
            # Windows would sign in to the other computer just to resolve the name.
            raise SidekinError(
                "That is a network address. Give the path of a file on this computer."
            )
        if sys.platform != "win32":
            text = text.replace("\\ ", " ")  # As a terminal writes a dropped file.
        _check_spelling(text)
        if re.match(r"~($|[\\/])", text):
            return Path.home() / text[1:].lstrip("\\/")
        return self.paths.workspace / text

    def place(self, path: Path, *, follow: bool = True) -> Place:
        """As `locate`, for a path that is already exact."""
        return self._place(path, follow, Zones(self.paths))

    def places(self, paths: Iterable[Path], *, follow: bool = True) -> list[Place]:
        """Many in one look-up, since finding where the zones lie is most of the work."""
        zones = Zones(self.paths)
        return [self._place(path, follow, zones) for path in paths]

    def _place(self, path: Path, follow: bool, zones: Zones) -> Place:
        _check_spelling(str(path))
        whole = follow or path.name in ("", "..") or path == self.paths.workspace
        start = real(path if whole else path.parent)
        resolved = start if whole else start / path.name
        zone = zones.of(resolved)
        # Past a loop of links, the rest of a path is left unresolved.
        if zone is None or real(start) != start:
            raise SidekinError(
                "That path is out of reach. Sidekin's settings and data, the keyring and devices "
                "are closed to the file tools."
            )
        return Place(resolved, zone, self.shown(resolved))

    def shown(self, path: Path) -> str:
        for workspace in (self.paths.workspace, real(self.paths.workspace)):
            if path.is_relative_to(workspace):
                text = visible(path.relative_to(workspace).as_posix())
                return f"./{text}" if text.split("/")[0] == "~" else text
        if path.is_relative_to(home := real(Path.home())):
            return visible(Path("~", path.relative_to(home)).as_posix())
        return visible(str(path))

    def may_write(self, place: Place) -> None:
        """Raises for what no approval lets the file tools change."""
        if place.zone is Zone.APPS:
            raise SidekinError(f"{place.shown} belongs to the apps, and only app tools change it.")
        if place.zone is Zone.RECORDS:
            raise SidekinError(f"{place.shown} is a record that only Sidekin itself writes.")

    def may_relocate(self, place: Place) -> None:
        """Raises for what must not be moved or trashed."""
        zones = Zones(self.paths)
        if place.path == zones.workspace:
            raise SidekinError("The workspace itself cannot be moved or trashed.")
        self.may_write(place)
        names = (*FOLDERS, *(template.name for template in templates()))
        fixed = [zones.agent_files / name for name in names]
        fixed += [zones.workspace / Path(name).name for name in FOLDERS if "workspace/" in name]
        # A link on the way to the workspace is needed as much as a folder is.
        ways = [real(step.parent) / step.name for step in self.paths.workspace.parents]
        needed = (*fixed, *ways, *zones.private, zones.user_home)
        if _is_root(place.path) or any(is_within(path, place.path) for path in needed):
            raise SidekinError(
                f"{place.shown} cannot be moved or trashed: Sidekin or the system needs it there."
            )

    def grantable(self, place: Place) -> Path | None:
        """The folder that "Always allow" could cover."""
        if place.zone is not Zone.OUTSIDE:
            return None
        status = status_of(place.path)
        folder = place.path if status and stat.S_ISDIR(status.st_mode) else place.path.parent
        too_wide = is_within(real(Path.home()), folder) or _is_system_root(folder)
        return None if too_wide else folder

    def read_bytes(self, place: Place, limit: int) -> bytes:
        with plainly(f"{place.shown} cannot be read"):
            status = self.status(place)
            if stat.S_ISDIR(status.st_mode):
                raise SidekinError(f"{place.shown} is a folder. List it, or name a file in it.")
            if not stat.S_ISREG(status.st_mode):
                raise SidekinError(f"{place.shown} is not an ordinary file.")
            if status.st_size <= limit:
                with place.path.open("rb") as file:
                    if not os.path.samestat(status, os.fstat(file.fileno())):
                        raise SidekinError(f"{place.shown} was just replaced. Try again.")
                    # The file may be growing.
                    if len(data := file.read(limit + 1)) <= limit:
                        return data
        raise SidekinError(f"{place.shown} is larger than the limit of {size_in_words(limit)}.")

    def status(self, place: Place) -> os.stat_result:
        """Raises if it is missing, or if a link has appeared on the way since it was located."""
        with plainly(f"{place.shown} cannot be read"):
            try:
                status = place.path.lstat()
            except (FileNotFoundError, NotADirectoryError):
                raise SidekinError(f"{place.shown} does not exist.{self._hint(place)}") from None
        if real(place.path) != place.path:
            raise SidekinError(f"{place.shown} leads through a link to another place.")
        return status

    def _hint(self, place: Place) -> str:
        if place.zone is not Zone.WORKSPACE:
            return ""
        everything = (
            Path(folder, name)
            for folder, folders, names in os.walk(real(self.paths.workspace))
            for name in (*names, *folders)
        )
        nearby: dict[str, Path] = {}
        for path in islice(everything, _NAMES_COMPARED):
            nearby.setdefault(folded(path.name), path)
        nearest = difflib.get_close_matches(folded(place.path.name), nearby, n=1, cutoff=0.7)
        return f" Did you mean {self.shown(nearby[nearest[0]])}?" if nearest else ""


def _check_spelling(text: str) -> None:
    try:
        data = os.fsencode(text)
    except UnicodeEncodeError:
        data = b"\0"
    if b"\0" in data:
        raise SidekinError("That path holds a character that no file name can.")
    names = Path(text).parts
    measure = str if sys.platform in ("win32", "darwin") else os.fsencode
    if len(data) > LONGEST_PATH or any(len(measure(name)) > LONGEST_NAME for name in names):
        raise SidekinError(f"That path is too long. A name has at most {LONGEST_NAME} characters.")
    if sys.platform == "win32" and not suits_windows(PureWindowsPath(text)):
        raise SidekinError("Windows does not allow that file name.")


def suits_windows(path: PureWindowsPath) -> bool:
    """Not a device, a hidden stream of a file, or a name that Windows would trim into another."""
    odd = r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?|.*:.*|.*[. ]"
    names = path.parts[1:] if path.anchor else path.parts
    return not any(name != ".." and re.fullmatch(odd, name, re.I | re.S) for name in names)


def _is_system_root(path: Path) -> bool:
    below_drive = folded("/" + "/".join(path.parts[1:]))
    return path == path.parent or bool(_SYSTEM_ROOT.fullmatch(below_drive))


def _is_root(path: Path) -> bool:
    return _is_system_root(path) or os.path.ismount(path)
