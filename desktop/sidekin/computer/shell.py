"""Running one shell command, with a time limit, bounded output and nothing left running."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sidekin.computer import sandbox
from sidekin.computer.failures import plainly
from sidekin.core.errors import SidekinError
from sidekin.core.wording import size_in_words

LONGEST_COMMAND = 100_000
KEPT_AT_EACH_END = 2**20
_ENDING_SECONDS = 2
_PROBE_SECONDS = 20
_LOCALE_VARIABLES = ("LANG", "LC_ALL", "LC_CTYPE", "TZ")
_SYSTEM_VARIABLES = (
    *("PATH", "HOME", "USER", "LOGNAME", "TMPDIR", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR"),
    *("COMSPEC", "PATHEXT", "TEMP", "TMP", "USERPROFILE", "PROGRAMFILES"),
)

_problems: dict[str, str] = {}


@dataclass(frozen=True)
class Finished:
    output: str
    """Standard output and standard error, as they came."""
    status: int | None
    """None if it ran out of time."""


async def sandbox_problem() -> str:
    """Empty if bubblewrap works. Each installed copy is tried once."""
    if sys.platform != "linux":
        return "Commands have a sandbox only on Linux."
    if not (program := shutil.which("bwrap")):
        return "bubblewrap is not installed, so commands have no sandbox."
    if program not in _problems:
        arguments = [program, *sandbox.system_arguments(network=False), "true"]
        try:
            trial = await _run(arguments, _PROBE_SECONDS, env=_environment(sandboxed=True))
        except OSError:
            trial = Finished("", 1)
        forbidden = "This system does not let bubblewrap run, so commands have no sandbox."
        _problems[program] = "" if trial.status == 0 else forbidden
    return _problems[program]


async def run_command(
    command: str,
    workspace: Path,
    *,
    seconds: int,
    network: bool,
    sandboxed: bool,
    readable: Sequence[Path] = (),
) -> Finished:
    """`network` and `readable` matter only in the sandbox. Outside it nothing is held back."""
    _check(command, seconds)
    if sandboxed and (problem := await sandbox_problem()):
        raise SidekinError(problem)
    options: dict[str, Any] = {"cwd": workspace, "env": _environment(sandboxed=sandboxed)}
    with plainly("The command could not be started"), ExitStack() as stack:
        if sys.platform == "win32":
            return await _run(
                command, seconds, creationflags=subprocess.CREATE_NO_WINDOW, **options
            )
        shell = shutil.which("bash", path=sandbox.SEARCH_PATH) or "/bin/sh"
        arguments = [shell, "-c", "--", command]
        if sandboxed:
            walls = sandbox.system_arguments(network=network)
            walls += sandbox.folder_arguments(workspace, readable)
            if network:
                rules = stack.enter_context(tempfile.TemporaryFile())
                rules.write(sandbox.local_socket_filter())
                rules.seek(0)
                walls += ["--seccomp", str(rules.fileno())]
                options["pass_fds"] = [rules.fileno()]
            arguments = [shutil.which("bwrap") or "bwrap", *walls, *arguments]
        return await _run(arguments, seconds, start_new_session=True, **options)


def _check(command: str, seconds: int) -> None:
    if not command.strip():
        raise SidekinError("Give a command to run.")
    if any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in set(command)):
        raise SidekinError("The command holds a character that cannot be run.")
    if len(command.encode()) > LONGEST_COMMAND:
        raise SidekinError("The command is too long. Write it to a file, and run that.")
    if seconds < 1:
        raise SidekinError("The time limit must be at least 1 second.")


def _environment(*, sandboxed: bool) -> dict[str, str]:
    """Only what is named is passed on, because a key can be in a variable of any name."""
    names = _LOCALE_VARIABLES + (() if sandboxed else _SYSTEM_VARIABLES)
    own = {"PATH": sandbox.SEARCH_PATH, "HOME": "/tmp"} if sandboxed else {}
    passed = {name: os.environ[name] for name in names if name in os.environ}
    return {"LANG": "C.UTF-8", "TERM": "dumb", "NO_COLOR": "1", **passed, **own}


class _Listener(asyncio.SubprocessProtocol):
    """Process.wait would also wait for a background child that still holds the pipe."""

    def __init__(self) -> None:
        self.exited, self.closed = asyncio.Event(), asyncio.Event()
        self._head, self._tail = bytearray(), bytearray()
        self._total = 0

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        self._total += len(data)
        room = KEPT_AT_EACH_END - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        del self._tail[:-KEPT_AT_EACH_END]

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()

    def output(self) -> str:
        dropped = self._total - len(self._head) - len(self._tail)
        gap = f"\n[{size_in_words(dropped)} of output left out]\n" if dropped else ""
        data = self._head + gap.encode() + self._tail
        return data.decode("oem" if sys.platform == "win32" else "utf-8", errors="replace")


async def _run(command: str | list[str], seconds: int, **options: Any) -> Finished:
    loop, listener = asyncio.get_running_loop(), _Listener()
    options |= {"stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
    starting = asyncio.ensure_future(
        loop.subprocess_shell(lambda: listener, command, **options)
        if isinstance(command, str)
        else loop.subprocess_exec(lambda: listener, *command, **options)
    )
    status = None
    try:
        # Cancelled while starting, asyncio would end the shell alone.
        transport, _ = await asyncio.shield(starting)
        with suppress(TimeoutError):
            await asyncio.wait_for(listener.exited.wait(), seconds)
            status = transport.get_returncode()
    finally:
        transport, _ = await starting
        try:
            _end_tree(transport.get_pid(), running=not listener.exited.is_set())
            with suppress(TimeoutError):
                await asyncio.wait_for(listener.closed.wait(), _ENDING_SECONDS)
        finally:
            transport.close()
    return Finished(listener.output(), status)


def _end_tree(pid: int, *, running: bool) -> None:
    import psutil

    family = []
    if running:  # Afterwards, the number could be another process's.
        with suppress(psutil.Error):
            leader = psutil.Process(pid)
            leader.suspend()
            family = [leader]
            family += leader.children(recursive=True)
    if sys.platform != "win32":
        # The group also holds those whose parents have gone.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
