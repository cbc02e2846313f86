"""A server's program, run by the SDK, with its error output kept and nothing left behind."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import anyio
import psutil
from mcp.client.stdio import StdioServerParameters, stdio_client

from sidekin.connectors.mcp.launch import Launch
from sidekin.connectors.mcp.programs import locate
from sidekin.core.errors import SidekinError
from sidekin.home.paths import typed_path

KEPT_BYTES = 32_768
WATCH_SECONDS = 1
# The SDK ends a program's children only if the program itself refuses to end, and does not tell
# its process id. So a shell says the id, and then becomes the program. Windows needs none of
# this, because there the SDK closes a job object.
_SAY_ID = ("/bin/sh", "-c", 'echo $$ >&2; exec "$@"', "sh")


class ProgramEndedError(Exception):
    """The program ended without being asked to."""


class Program:
    def __init__(self, launch: Launch, default_folder: Path) -> None:
        self._launch, self._default_folder = launch, default_folder
        self._output = b""
        self._group = 0
        self._ended_at_once = False
        self._leader: psutil.Process | None = None

    @property
    def output(self) -> str:
        """The end of its error output. It may hold a key, so it never reaches a file."""
        return self._output.decode(errors="replace")

    @asynccontextmanager
    async def transport(self) -> AsyncIterator[Any]:
        parameters = await asyncio.to_thread(self._parameters)
        reading, writing = os.pipe()
        reader = threading.Thread(target=self._read, args=[reading], name="mcp", daemon=True)
        reader.start()
        descendants: list[psutil.Process] = []
        try:
            with os.fdopen(writing, "w") as errors:
                async with (
                    stdio_client(parameters, errors) as streams,
                    anyio.create_task_group() as tasks,
                ):
                    tasks.start_soon(self._watch)
                    try:
                        yield streams
                    finally:
                        tasks.cancel_scope.cancel()
                        # Those that left its process group can be found only while it lives.
                        with suppress(psutil.Error):
                            descendants = self._leader.children(True) if self._leader else []
        finally:
            with anyio.CancelScope(shield=True):
                await asyncio.to_thread(self._sweep, descendants, reader)

    def _parameters(self) -> StdioServerParameters:
        launch = self._launch
        program, env = locate(launch.command, launch.env)
        self._default_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = typed_path(launch.cwd) if launch.cwd else self._default_folder
        if not folder.is_dir():
            raise SidekinError(f"Its working folder {folder} does not exist.")
        words = [program, *launch.args]
        if sys.platform != "win32":
            # A shell drops variables with names such as a.b, so `env` puts them back.
            dropped = [f"{name}={value}" for name, value in env.items() if not name.isidentifier()]
            words = [*_SAY_ID, *(["/usr/bin/env", *dropped] if dropped else []), *words]
        return StdioServerParameters(command=words[0], args=words[1:], env=env, cwd=folder)

    def _read(self, descriptor: int) -> None:
        with os.fdopen(descriptor, "rb") as pipe:
            if sys.platform != "win32":
                with suppress(ValueError):  # It never started.
                    self._group = int(pipe.readline())
                    try:
                        self._leader = psutil.Process(self._group)
                    except psutil.NoSuchProcess:
                        self._ended_at_once = True
            while chunk := pipe.read1():
                self._output = (self._output + chunk)[-KEPT_BYTES:]

    async def _watch(self) -> None:
        """The SDK notices an end only in a request, and only if no child holds the pipe open."""
        while self._leader.is_running() if self._leader else not self._ended_at_once:
            await anyio.sleep(WATCH_SECONDS)
        await anyio.sleep(0.1)  # Its last answer may still be on the way.
        raise ProgramEndedError

    def _sweep(self, descendants: list[psutil.Process], reader: threading.Thread) -> None:
        for process in descendants:
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32" and self._group:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._group, signal.SIGKILL)
        reader.join(1)
