"""A stand-in for Hugging Face on the loopback address, which can misbehave on request."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sidekin.models.local.catalogue import CatalogueEntry

COMMIT = "c0ffee" + "0" * 34


@dataclass(frozen=True)
class Seen:
    method: str
    path: str
    headers: Message


@dataclass
class Hub:
    """Like the real one, it answers with a redirect that carries the hash and leads to storage."""

    url: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    """By name, in every repository."""
    requests: list[Seen] = field(default_factory=list)
    statuses: list[int] = field(default_factory=list)
    """The next requests fail with these."""
    storage_serves: bytes | None = None
    """Served in place of the published content."""
    drop_after: int | None = None
    """Each response breaks off after this many bytes."""
    stall_after: int | None = None
    """Each response waits for `carry_on` after this many bytes."""
    carry_on: threading.Event = field(default_factory=threading.Event)
    honours_range: bool = True
    states_length: bool = True
    publishes_hash: bool = True

    @property
    def ranges(self) -> list[str | None]:
        """The Range header of each transfer from storage."""
        return [seen.headers["Range"] for seen in self.requests if "/storage/" in seen.path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        hub: Hub = self.server.hub
        hub.requests.append(Seen(self.command, self.path, self.headers))
        name = self.path.rpartition("/")[2]
        with suppress(ConnectionError):
            if hub.statuses or name not in hub.files:
                self._start(hub.statuses.pop(0) if hub.statuses else 404, {})
            elif self.path.startswith("/renamed/"):
                self._start(307, {"Location": self.path.replace("/renamed/", "/maker/")})
            elif self.path.startswith("/storage/"):
                self._transfer(hub, hub.storage_serves or hub.files[name])
            else:
                self._redirect(hub, name)

    def do_HEAD(self) -> None:
        self.do_GET()

    def _redirect(self, hub: Hub, name: str) -> None:
        headers = {"Location": f"/storage/{name}", "X-Repo-Commit": COMMIT, "Content-Length": 0}
        if hub.publishes_hash:
            headers["X-Linked-ETag"] = f'"{hashlib.sha256(hub.files[name]).hexdigest()}"'
            headers["X-Linked-Size"] = len(hub.files[name])
        self._start(302, headers)

    def _transfer(self, hub: Hub, content: bytes) -> None:
        status, headers, body = 200, {}, content
        if hub.honours_range and (wanted := self.headers["Range"]):
            start = int(wanted.removeprefix("bytes=").removesuffix("-"))
            body = content[start:]
            status = 206 if body else 416
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        if hub.states_length:
            headers["Content-Length"] = len(body)
        self._start(status, headers)
        body = b"" if self.command == "HEAD" else body[: hub.drop_after]
        if (pause := hub.stall_after) is not None:
            self.wfile.write(body[:pause])
            body = body[pause:]
            hub.carry_on.wait()
        self.wfile.write(body)

    def _start(self, status: int, headers: dict) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_arguments) -> None:
        pass


@contextmanager
def running_hub(monkeypatch) -> Iterator[Hub]:
    """Points downloads at the stand-in, and shortens the pauses between retries."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        hub = server.hub = Hub(url=f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("sidekin.models.local.hub.RETRY_DELAYS", (0, 0, 0))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.carry_on.set()
            server.shutdown()


def make_entry(**changes) -> CatalogueEntry:
    """An entry for the stand-in's file model.gguf."""
    fields = {
        "id": "example",
        "label": "Example",
        "description": "A model for tests.",
        "licence": "MIT",
        "repository": "maker/example",
        "file_name": "model.gguf",
        "file_bytes": 1_000_000,
        "memory_bytes": 1_000_000,
    }
    return CatalogueEntry(**fields | changes)
