"""How the desktop can start this very copy of Sidekin, on this very home."""

import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from sidekin.home.paths import typed_path

APP_ID = "sidekin"
"""The name of the package's menu entry, by which Linux desktops know the app."""
_KEPT_VARIABLES = ("SIDEKIN_HOME", "SIDEKIN_MODELS")


@dataclass(frozen=True)
class Launch:
    command: tuple[str, ...]
    variables: dict[str, str]

    @classmethod
    def of_this_copy(cls, option: str) -> "Launch":
        chosen = (name for name in _KEPT_VARIABLES if os.environ.get(name))
        variables = {name: str(typed_path(os.environ[name])) for name in chosen}
        return cls((*_program(), option), variables)

    @property
    def words(self) -> tuple[str, ...]:
        """As one command, on a system that has `env`."""
        settings = [f"{name}={value}" for name, value in self.variables.items()]
        return ("env", *settings, *self.command) if settings else self.command

    @property
    def windows_line(self) -> str:
        if not self.variables:
            return subprocess.list2cmdline(self.command)
        settings = "".join(f'set "{name}={value}" && ' for name, value in self.variables.items())
        program, *arguments = self.command
        return f'cmd /d /c {settings}start "" "{program}" {" ".join(arguments)}'

    @property
    def line(self) -> str:
        """As it would be typed on this system."""
        return self.windows_line if sys.platform == "win32" else shlex.join(self.words)


def _program() -> tuple[str, ...]:
    """Links are not followed: a launcher's name outlasts an upgrade, and its target may not."""
    interpreter, started = Path(sys.executable), Path(sys.argv[0]).absolute()
    if started.name == "sidekin" and started.is_file() and os.access(started, os.X_OK):
        return (str(started),)
    if not interpreter.name.lower().startswith("python"):  # It is the packaged app itself.
        return (str(interpreter),)
    if sys.platform == "win32":  # python.exe would open a console.
        interpreter = interpreter.with_name("pythonw.exe")
    return (str(interpreter), "-P", "-m", "sidekin")
