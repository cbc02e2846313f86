"""Start at login on Windows: a value under the user's Run key."""

import sys
import winreg
from contextlib import suppress

from sidekin.core.errors import SidekinError
from sidekin.ui.desktop.launching import Launch

assert sys.platform == "win32"

LONGEST_COMMAND = 260
_RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Task Manager leaves the Run value alone, and switches it off here with an odd first byte.
_APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"


class RunKey:
    def __init__(self, name: str) -> None:
        self._name = name

    def is_on(self) -> bool:
        approval = self._read(_APPROVED)
        is_disabled = isinstance(approval, bytes) and approval and approval[0] % 2
        return bool(self._read(_RUN)) and not is_disabled

    def add(self, launch: Launch) -> None:
        if len(launch.windows_line) > LONGEST_COMMAND:
            raise SidekinError(
                f"Windows starts only commands of up to {LONGEST_COMMAND} characters at login. "
                "Use shorter paths in SIDEKIN_HOME and SIDEKIN_MODELS."
            )
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
            winreg.SetValueEx(key, self._name, 0, winreg.REG_SZ, launch.windows_line)
        self._delete(_APPROVED)

    def remove(self) -> None:
        self._delete(_RUN)
        self._delete(_APPROVED)

    def _read(self, path: str) -> object:
        with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
            return winreg.QueryValueEx(key, self._name)[0]
        return None

    def _delete(self, path: str) -> None:
        with (
            suppress(FileNotFoundError),
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, path, 0, winreg.KEY_SET_VALUE) as key,
        ):
            winreg.DeleteValue(key, self._name)
