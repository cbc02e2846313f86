"""Child processes that speak JSON lines over pipes, so that a native crash cannot reach the app."""

import asyncio
import importlib
import json
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

from sidekin.core.errors import Remedy
from sidekin.home.paths import bundled

WORKER_VARIABLE = "SIDEKIN_WORKER"
ENDING_SECONDS = 2
LINE_LIMIT = 256 * 2**20
_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_LLAMA_WORKERS = (
    "sidekin.models.local.worker",
    "sidekin.models.local.convert_worker",
    "sidekin.memory.worker",
)
_OLD_PROCESSOR = (
    "This computer's processor lacks AVX2, which Sidekin needs to run a model here. "
    "Choose an online model, or one on a server, instead."
)

Packet = dict[str, Any]


def _encode(packet: Packet) -> bytes:
    return json.dumps(packet).encode() + b"\n"


class Child:
    """The parent's end."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.pid = process.pid
        self._process, self._input, self._output = process, process.stdin, process.stdout

    @classmethod
    async def start(cls, module: str, errors: IO[bytes] | None = None) -> "Child":
        """Run `serve(Parent)` of the module with that full name."""
        environment = {k: v for k, v in os.environ.items() if not _SECRET_VARIABLE.search(k)}
        # In a packaged app sys.executable is Sidekin itself, which ignores the arguments, so the
        # variable is what marks a worker.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "sidekin"),
            env=environment | {WORKER_VARIABLE: module, "GGML_NO_BACKTRACE": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors or subprocess.DEVNULL,
            limit=LINE_LIMIT,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return cls(process)

    def send(self, packet: Packet) -> None:
        if not self._input.is_closing():
            self._input.write(_encode(packet))

    async def receive(self) -> Packet | None:
        """None once the child has gone."""
        line = await self._output.readline()
        return dict(json.loads(line)) if line.endswith(b"\n") else None

    async def end(self) -> None:
        self._input.close()
        try:
            await asyncio.wait_for(self._process.wait(), ENDING_SECONDS)
        except TimeoutError:
            self._process.kill()
            await self._process.wait()

    async def cause_of_death(self) -> str:
        status = await self._process.wait()
        if status in (-signal.SIGILL, 0xC000001D):
            return "this processor lacks an instruction that llama.cpp was built for, such as AVX2"
        if status == -9:
            return "the system ended it, most likely because memory ran out"
        return f"it crashed with status {status}"


class Parent:
    """The child's end."""

    def __init__(self) -> None:
        self._output = os.fdopen(os.dup(1), "wb")
        self._sending = threading.Lock()
        os.dup2(2, 1)  # Whatever a native library prints must stay out of the protocol.

    def send(self, packet: Packet) -> None:
        with self._sending:
            self._output.write(_encode(packet))
            self._output.flush()

    def listen(self, handle: Callable[[Packet], None]) -> None:
        """Hand over each packet on a thread of its own. The process ends when the pipe closes."""

        def read() -> None:
            try:
                for line in sys.stdin.buffer:
                    handle(json.loads(line))
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)
                os._exit(1)
            os._exit(0)

        threading.Thread(target=read, name="parent", daemon=True).start()


def _processor_suits_llama() -> bool:
    """An installer notes what its llama.cpp needs. Any other was compiled on this computer."""
    needs = bundled("resources") / "processor.txt"
    if not needs.exists():
        return True
    # NumPy asks the processor itself, on every platform.
    features = importlib.import_module("numpy._core._multiarray_umath").__cpu_features__
    return bool(features[needs.read_text()])


def run_worker(module: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the parent.
    try:
        if module in _LLAMA_WORKERS and not _processor_suits_llama():
            Parent().send({"error": _OLD_PROCESSOR, "remedy": Remedy.CHOOSE_MODEL})
        else:
            importlib.import_module(module).serve(Parent())
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        os._exit(1)
    os._exit(0)  # An orderly exit would wait on the thread that is reading standard input.
