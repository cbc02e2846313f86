"""Notices when the files behind memory change, with no polling, and has the index follow."""

import asyncio
from collections.abc import Collection
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from sidekin.assistant import Assistant
from sidekin.home.memories import NOTES_FOLDER
from sidekin.home.paths import bundled
from sidekin.memory.passage import Kind
from sidekin.memory.sources import Source, list_sources
from sidekin.ui.bridge import Bridge

SETTLING_MILLISECONDS = 300
# On macOS each takes an open file. A search still finds an edit to any of the others.
MOST_WATCHED = 100
# Not the logs, which Sidekin writes to as a reply begins, when the processor is needed.
_KEPT_BY_HAND: tuple[Kind, ...] = ("memory", "note", "daily", "source")
_GROWING: tuple[Kind, ...] = ("memory", "said", "event", "task")


class SourceWatcher(QObject):
    """Unlike a FileWatcher's, its files come and go."""

    changed = Signal()

    def __init__(self, bridge: Bridge, kinds: Collection[Kind], parent: QObject) -> None:
        super().__init__(parent)
        self._bridge, self._kinds = bridge, kinds
        self._seen: set[Source] | None = None
        self._watcher = QFileSystemWatcher(self)
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MILLISECONDS)
        self._settling.timeout.connect(self._look)
        self._watcher.fileChanged.connect(lambda: self._settling.start())
        self._watcher.directoryChanged.connect(lambda: self._settling.start())
        self._look()

    def _look(self) -> None:
        survey = partial(_survey, self._kinds)
        self._bridge.call(
            self, lambda a: asyncio.to_thread(survey, a.paths.agent_files), self._adopt
        )

    def _adopt(self, found: tuple[set[Source], set[str]]) -> None:
        seen, (self._seen, wanted) = self._seen, found
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if old := watched - wanted:
            self._watcher.removePaths([*old])
        if (new := wanted - watched) and len(self._watcher.addPaths([*new])) < len(new):
            self._settling.start()  # One may have changed since it was listed.
        if seen is not None and seen != self._seen:
            self.changed.emit()


def keep_index_fresh(bridge: Bridge, parent: QObject) -> None:
    """A home with nothing remembered never opens the index."""

    async def refresh(assistant: Assistant, *, if_any: bool = False) -> None:
        if not if_any or await asyncio.to_thread(_holds_anything, assistant.paths.agent_files):
            assistant.index.refresh()

    SourceWatcher(bridge, _KEPT_BY_HAND, parent).changed.connect(
        lambda: bridge.call(parent, refresh)
    )
    bridge.call(parent, partial(refresh, if_any=True))


def _survey(kinds: Collection[Kind], root: Path) -> tuple[set[Source], set[str]]:
    """The sources, and the paths to watch: the folders first, and then the newest files."""
    sources = {source for source in list_sources(root) if source.kind in kinds}
    notes = root / NOTES_FOLDER
    parents = {source.name.rpartition("/")[0] for source in sources}
    folders = [root, notes, *notes.glob("*/"), *(root / parent for parent in parents)]
    files = sorted(sources, key=lambda each: ("/" in each.name, -each.modified))[:MOST_WATCHED]
    paths = [*filter(Path.is_dir, dict.fromkeys(folders)), *(root / each.name for each in files)]
    return sources, {*map(str, paths[:MOST_WATCHED])}


def _holds_anything(root: Path) -> bool:
    def has_grown(source: Source) -> bool:
        return source.size != (bundled("templates") / source.name).stat().st_size

    return any(
        has_grown(source) if source.kind in _GROWING else source.kind in _KEPT_BY_HAND
        for source in list_sources(root)
    )
