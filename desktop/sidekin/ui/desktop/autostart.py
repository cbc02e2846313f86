"""Start at login. The desktop's own entry is the only record of it, so the two cannot disagree."""

import hashlib
import os
import plistlib
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Protocol
from xml.parsers.expat import ExpatError

import platformdirs

from sidekin.core.errors import SidekinError
from sidekin.home.disk import write_atomically
from sidekin.ui.desktop.launching import APP_ID, Launch

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


class Entry(Protocol):
    def is_on(self) -> bool: ...
    def add(self, launch: Launch) -> None: ...
    def remove(self) -> None: ...


def starts_at_login() -> bool:
    try:
        return _entry(Launch.of_this_copy("--hidden")).is_on()
    except OSError:
        return False


def set_start_at_login(wanted: bool) -> None:
    launch = Launch.of_this_copy("--hidden")
    try:
        if wanted:
            _entry(launch).add(launch)
        else:
            _entry(launch).remove()
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise SidekinError(f"Start at login cannot be changed: {error.strerror}{where}.") from error


def _entry(launch: Launch) -> Entry:
    name = APP_ID
    if home := launch.variables.get("SIDEKIN_HOME"):  # Each home has a switch of its own.
        name += f"-{hashlib.sha256(os.fsencode(home)).hexdigest()[:8]}"
    if sys.platform == "win32":
        from sidekin.ui.desktop.autostart_windows import RunKey

        return RunKey(name)
    if sys.platform == "darwin":
        return LaunchAgent(Path.home() / "Library" / "LaunchAgents" / f"{name}.plist")
    return DesktopEntry(platformdirs.user_config_path() / "autostart" / f"{name}.desktop")


class DesktopEntry:
    def __init__(self, path: Path) -> None:
        self._path = path

    def is_on(self) -> bool:
        """Desktops switch an entry off by editing it, and skip one whose program has gone."""
        text = self._path.read_text(encoding="utf-8", errors="replace")
        keys = dict(re.findall(r"^([\w-]+) *= *(.*)$", text, re.MULTILINE))
        if keys.get("Hidden") == "true" or keys.get("X-GNOME-Autostart-enabled") == "false":
            return False
        plain = {escape: letter for letter, escape in _ESCAPES.items()} | {"\\s": " "}
        program = re.sub(r"\\.", lambda found: plain.get(found[0], ""), keys.get("TryExec", ""))
        return "Exec" in keys and (not program or shutil.which(program) is not None)

    def add(self, launch: Launch) -> None:
        keys = {
            "Type": "Application",
            "Name": "Sidekin",
            "Comment": "Start Sidekin in the tray",
            "Icon": APP_ID,
            "TryExec": launch.command[0],
            "Exec": " ".join(map(_quoted, launch.words)),
            "Terminal": "false",
            "StartupNotify": "false",
        }
        lines = (f"{key}={text.translate(str.maketrans(_ESCAPES))}\n" for key, text in keys.items())
        write_atomically(self._path, os.fsencode("[Desktop Entry]\n" + "".join(lines)))

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)


def _quoted(word: str) -> str:
    """By the Desktop Entry Specification, which is not the shell's way."""
    if not re.fullmatch(r"[\w./=-]+", word):
        word = '"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"'
    return word.replace("%", "%%")


class LaunchAgent:
    def __init__(self, path: Path) -> None:
        self._path = path

    def is_on(self) -> bool:
        with suppress(ValueError, ExpatError, LookupError, TypeError):  # launchd skips it too.
            agent = plistlib.loads(self._path.read_bytes())
            is_there = Path(agent["ProgramArguments"][0]).exists()
            return is_there and bool(agent["RunAtLoad"]) and not agent.get("Disabled")
        return False

    def add(self, launch: Launch) -> None:
        agent = {
            "Label": self._path.stem,
            "ProgramArguments": launch.command,
            "EnvironmentVariables": launch.variables,
            "RunAtLoad": True,
            "ProcessType": "Interactive",  # Or launchd would throttle the local model.
            "LimitLoadToSessionType": "Aqua",
        }
        write_atomically(self._path, plistlib.dumps(agent))

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)
