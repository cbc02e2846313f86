"""Writing to MEMORY.md and the notes. Chats, jobs and other copies take turns, and lose nothing."""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import partial
from pathlib import PurePosixPath

from sidekin.core.errors import SidekinError, refused
from sidekin.core.wording import one_line
from sidekin.home.disk import append_whole, decode, encode_like
from sidekin.home.files import AgentFiles
from sidekin.home.logs import UNPROCESSED_EVENTS, locate_entries, without_spans
from sidekin.home.memories import (
    MEMORY_FILE,
    Memory,
    passage_id,
    read_memories,
    with_memory,
    with_replaced,
)
from sidekin.memory.credentials import holds_credential
from sidekin.memory.withheld import withhold_ids

LONGEST_MEMORY = 2000


def new_memory(text: str, now: datetime, origin: str, category: str = "fact") -> Memory:
    text = one_line(text).encode(errors="replace").decode()
    if not 0 < len(text) <= LONGEST_MEMORY:
        raise SidekinError(f"Say what to remember, in up to {LONGEST_MEMORY:,} characters.")
    if holds_credential(text):
        raise SidekinError(
            "That looks like a password, key or card number, and those are never remembered. "
            "Keep it in a password manager."
        )
    return Memory(now.replace(tzinfo=None, microsecond=0), category, text, origin)


class Notebook:
    def __init__(self, files: AgentFiles, changed: Callable[[], object]) -> None:
        self._files = files
        self._changed = changed

    def add(self, memory: Memory, file: str = MEMORY_FILE) -> bool:
        """False if those very words stand there already.

        It is appended, so that a large file is not written again, or copied into its history.
        """
        path = self._files.path(file)
        try:
            with self._files.lock:
                data = path.read_bytes() if path.exists() else b""
                text = decode(data, file)
                if _holds(text, memory.text):
                    return False
                title = PurePosixPath(file).stem.replace("-", " ").capitalize()
                whole = encode_like(with_memory(text, memory, title), data)
                path.parent.mkdir(parents=True, exist_ok=True)
                append_whole(path, whole[len(data) :])
        except OSError as error:
            raise refused(f"{file} could not be saved", error) from error
        self._changed()
        return True

    def find(self, file: str, memory_id: str) -> Memory | None:
        entries = read_memories(self._files.read(file).text)
        return next((memory for memory in entries if memory.id == memory_id), None)

    def replace(self, file: str, memory_id: str, new: Memory | None) -> bool:
        """False if that entry is gone."""
        return self.edit(file, lambda text: with_replaced(text, memory_id, new))

    def supersede(self, file: str, old: Memory, new: Memory) -> bool:
        return self.replace(file, old.id, new.in_place_of(old))

    def edit(self, file: str, change: Callable[[str], str], *, remember: bool = True) -> bool:
        with self._files.lock:
            before = self._files.read(file)
            if (after := change(before.text)) == before.text:
                return False
            self._files.write(file, after, before.revision, remember=remember)
        self._changed()
        return True

    def take_back(self, memory_id: str, asked_in: str) -> None:
        """`asked_in` is the id of the message that asked for it, which must not bring it back."""
        self.edit(MEMORY_FILE, lambda text: with_replaced(text, memory_id, None), remember=False)
        self.leave_out([asked_in] if asked_in else [])

    def leave_out(self, turn_ids: Collection[str]) -> None:
        """They stay in the logs, but are neither found, recalled nor consolidated."""
        if turn_ids:
            withhold_ids(self._files.path(""), turn_ids)
            self.edit(UNPROCESSED_EVENTS, partial(_without_entries, {*turn_ids}), remember=False)
            self._changed()


def _without_entries(ids: set[str], text: str) -> str:
    own = (at for at in locate_entries(text) if passage_id(at.entry.when, at.entry.text) in ids)
    return without_spans(text, ((at.start, at.end) for at in own))


def _holds(text: str, words: str) -> bool:
    folded, line = f"{text.casefold()}\n", f"] {words.casefold()}"
    return f"{line}\n" in folded or f"{line}\r" in folded
