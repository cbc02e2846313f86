"""Turns and tasks that were forgotten, but stay in their logs. The index leaves them out.

Each file in the home's `withheld/` lists passage ids, which are digests, and is never changed.
So the lists of two homes merge when one is imported into the other.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import tzinfo
from pathlib import Path

from sidekin.core.messages import Message
from sidekin.home.disk import write_atomically
from sidekin.home.logs import CONVERSATION_HISTORY
from sidekin.home.memories import passage_id
from sidekin.home.task_history import TASK_HISTORY
from sidekin.memory.passage import Kind
from sidekin.memory.reading import read_passages

WITHHELD_FOLDER = "withheld"
_KINDS: dict[str, Kind] = {CONVERSATION_HISTORY: "said", TASK_HISTORY: "task"}


def withhold(root: Path, log: str, entries: Iterable[str]) -> None:
    """`root` is agent_file_system, and the entries are as they stand in the log."""
    if log not in _KINDS:
        return
    # As the index reads them.
    texts = (each.encode(errors="surrogateescape").decode(errors="replace") for each in entries)
    passages = (read_passages(text.replace("\0", " "), log, _KINDS[log]) for text in texts)
    withhold_ids(root, (each.id for found in passages for each in found))


def withhold_ids(root: Path, wanted: Iterable[str]) -> None:
    if ids := {*wanted} - withheld_ids(root):
        data = "".join(f"{id}\n" for id in sorted(ids)).encode()
        name = hashlib.sha256(data).hexdigest()[:16]
        write_atomically(root.parent / WITHHELD_FOLDER / name, data)


def withheld_lists(root: Path) -> list[Path]:
    return sorted((root.parent / WITHHELD_FOLDER).glob("[!.]*"))


def withheld_ids(root: Path) -> set[str]:
    ids: set[str] = set()
    for path in withheld_lists(root):
        with suppress(FileNotFoundError):
            ids.update(path.read_text(errors="replace").split())
    return ids


def logged_id(message: Message, zone: tzinfo | None) -> str:
    """Of a message, as it stands in the logs."""
    return passage_id(message.created and message.created.astimezone(zone), message.as_logged)
