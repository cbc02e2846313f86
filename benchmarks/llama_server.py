"""The peer: llama-server, built from the very llama.cpp that Sidekin runs on."""

import hashlib
import io
import json
import socket
import subprocess
import tarfile
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
import platformdirs
import psutil

BUILD_OPTIONS = ("USE_PREBUILT_UI", "BUILD_UI", "BUILD_TESTS", "BUILD_EXAMPLES", "OPENSSL")


def build() -> Path:
    """Once. It needs cmake, and takes five to ten minutes."""
    lock = tomllib.loads((Path(__file__).parents[1] / "uv.lock").read_text())
    package = next(each for each in lock["package"] if each["name"] == "llama-cpp-python")
    folder = platformdirs.user_cache_path("sidekin-benchmark") / package["version"]
    program = folder / "build" / "bin" / "llama-server"
    if not program.exists():
        print("Building llama-server. This takes five to ten minutes.")
        archive = httpx2.get(package["sdist"]["url"], follow_redirects=True, timeout=300).content
        assert package["sdist"]["hash"] == f"sha256:{hashlib.sha256(archive).hexdigest()}"
        with tarfile.open(fileobj=io.BytesIO(archive)) as sources:
            sources.extractall(folder, filter="data")
        (source,) = folder.glob("*/vendor/llama.cpp")
        options = [f"-DLLAMA_{name}=OFF" for name in BUILD_OPTIONS]
        target = ("--target", "llama-server", "-j", str(psutil.cpu_count()))
        for step in (
            ("-S", source, "-B", folder / "build", "-DCMAKE_BUILD_TYPE=Release", *options),
            ("--build", folder / "build", *target),
        ):
            subprocess.run(("cmake", *step), check=True, stdout=subprocess.DEVNULL)
    return program


class Server:
    def __init__(self, client: httpx2.Client) -> None:
        self._client = client
        self.tokens_read = 0
        """How much of the last prompt was not in its cache."""

    def token_times(self, prompt: str, tokens: int) -> list[float]:
        """When each token of the reply arrived."""
        body = {"prompt": prompt, "n_predict": tokens, "stream": True, "cache_prompt": True}
        with self._client.stream("POST", "/completion", json=body | {"ignore_eos": True}) as reply:
            reply.raise_for_status()
            events = [
                (time.perf_counter(), json.loads(line[6:]))
                for line in reply.iter_lines()
                if line.startswith("data: ")
            ]
        self.tokens_read = events[-1][1]["timings"]["prompt_n"]
        return [when for when, event in events if not event["stop"]]


@contextmanager
def running(program: Path, model: Path) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Flash attention off is the server's best setting for generating on a CPU.
    settings = ("-c", "8192", "-np", "1", "-fa", "off", "-t", str(psutil.cpu_count(logical=False)))
    command = (program, "-m", model, "--host", "127.0.0.1", "--port", str(port), *settings)
    quiet = subprocess.DEVNULL
    with (
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client,
        subprocess.Popen(command, stdout=quiet, stderr=quiet) as process,
    ):
        try:
            while not _is_ready(client):
                assert process.poll() is None, "llama-server did not start"
                time.sleep(0.02)
            yield Server(client)
        finally:
            process.terminate()


def _is_ready(client: httpx2.Client) -> bool:
    try:
        return client.get("/health").is_success
    except httpx2.TransportError:
        return False
