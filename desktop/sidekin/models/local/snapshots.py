"""Saved model states on disk: one for each prompt prefix, and one for each long conversation.

A snapshot is llama.cpp's state in `NAME.state`, and its tokens and checksum in `NAME.json`.
"""

import hashlib
import json
import os
import secrets
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sidekin.home.disk import write_atomically

_ABANDONED_AFTER_SECONDS = 600
_WIPE_FILE = "wiped"


@dataclass(frozen=True)
class Snapshot:
    path: Path
    tokens: list[int]
    checksum: int


def prefix_name(tokens: list[int]) -> str:
    return f"prefix-{_digest(repr(tokens))}"


def chat_name(conversation_id: str) -> str:
    return f"chat-{_digest(conversation_id)}"


def remove_chat_snapshots(folder: Path, conversation_id: str) -> None:
    for path in folder.glob(f"*-{chat_name(conversation_id)}.*"):
        path.unlink(missing_ok=True)


def wipe_snapshots(folder: Path) -> None:
    """All of them. The worker of any copy of Sidekin then drops what it has read, too."""
    write_atomically(folder / _WIPE_FILE, secrets.token_hex(8).encode())
    for kind in ("prefix", "chat"):
        for path in folder.glob(f"*-{kind}-*.*"):
            path.unlink(missing_ok=True)


class Snapshots:
    def __init__(self, folder: Path, model_identity: str, most_bytes: int) -> None:
        self._folder = folder
        self._identity = model_identity
        self._most_bytes = most_bytes
        self._known_wipe = self._last_wipe()
        with suppress(OSError):  # The cap may have been lowered.
            self._make_room(0, replaced=self._path(""), spared=self._path(""))

    def notices_wipe(self) -> bool:
        """True once after each."""
        known, self._known_wipe = self._known_wipe, self._last_wipe()
        return known != self._known_wipe

    def has(self, name: str) -> bool:
        return self._path(name).exists() and self._path(name).with_suffix(".json").exists()

    def candidates(self, conversation_id: str) -> list[Snapshot]:
        """This model's prefixes, and its state in that conversation."""
        prefixes = self._folder.glob(f"{self._identity}-prefix-*.state")
        found = []
        for path in (*prefixes, self._path(chat_name(conversation_id))):
            try:
                details = json.loads(path.with_suffix(".json").read_bytes())
                found.append(Snapshot(path, list(details["tokens"]), details["checksum"]))
            except (OSError, ValueError, TypeError, KeyError):
                _remove(path)
        return found

    def load(self, snapshot: Snapshot, load_state: Callable[[Path], bool]) -> bool:
        """A damaged one is dropped."""
        with suppress(OSError):
            intact = _checksum(snapshot.path, snapshot.tokens) == snapshot.checksum
            if intact and load_state(snapshot.path):
                snapshot.path.touch()
                return True
        _remove(snapshot.path)
        return False

    def save(
        self,
        name: str,
        tokens: list[int],
        size: int,
        save_state: Callable[[Path], bool],
        spare: str = "",
    ) -> None:
        """Drops the least recently used for room, except `spare`. A full disk is no error."""
        path = self._path(name)
        draft = path.with_suffix(f".{os.getpid()}.tmp")
        with suppress(OSError):
            if self._make_room(size, replaced=path, spared=self._path(spare)) and save_state(draft):
                details = {"tokens": tokens, "checksum": _checksum(draft, tokens)}
                write_atomically(path.with_suffix(".json"), json.dumps(details).encode())
                draft.replace(path)
        draft.unlink(missing_ok=True)
        if self._last_wipe() != self._known_wipe:  # It came while this was being written.
            _remove(path)

    def _last_wipe(self) -> bytes:
        with suppress(OSError):
            return (self._folder / _WIPE_FILE).read_bytes()
        return b""

    def _make_room(self, size: int, replaced: Path, spared: Path) -> bool:
        for draft in self._folder.glob("*.tmp"):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()
        room = self._most_bytes - size - (spared.stat().st_size if spared.exists() else 0)
        if room < 0:
            return False
        others = set(self._folder.glob("*.state")) - {replaced, spared}
        for path in sorted(others, key=lambda each: each.stat().st_mtime, reverse=True):
            room -= path.stat().st_size
            if room < 0:
                _remove(path)
        return True

    def _path(self, name: str) -> Path:
        return self._folder / f"{self._identity}-{name}.state"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _checksum(path: Path, tokens: list[int]) -> int:
    """llama.cpp checks a state's shape, but would read flipped bits as knowledge."""
    checksum = zlib.crc32(repr(tokens).encode())
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _remove(path: Path) -> None:
    path.unlink(missing_ok=True)
    path.with_suffix(".json").unlink(missing_ok=True)
