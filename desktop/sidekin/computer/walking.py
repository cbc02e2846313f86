"""Looking through a folder within limits, without straying into a stricter zone."""

import os
import stat
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sidekin.computer.failures import plainly
from sidekin.computer.reach import Place, Reach
from sidekin.computer.sensitive import folded
from sidekin.computer.zones import Zone, Zones, real, status_of
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted

MOST_ENTRIES = 100_000
SECONDS = 15
_FREE = {Zone.WORKSPACE, Zone.APPS}


@dataclass(frozen=True)
class Entry:
    path: Path
    target: Path
    """Where it leads, if it is a link. The rest describes this."""
    zone: Zone
    status: os.stat_result

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.status.st_mode)


class Walk:
    def __init__(self, reach: Reach, start: Place) -> None:
        self._start = start
        self._status = reach.status(start)
        self._zones = Zones(reach.paths)
        self._allowed = _FREE | {start.zone}
        self._deadline = time.monotonic() + SECONDS
        self._seen = self._withheld = self._closed = 0
        self.stopped_early = False

    @property
    def itself(self) -> Entry:
        return Entry(self._start.path, self._start.path, self._start.zone, self._status)

    def everything(self, folder: Path | None = None) -> Iterator[Entry]:
        """Nearest first. A link to a folder is named but not entered."""
        if not self.itself.is_folder:
            yield self.itself
            return
        waiting = deque([folder or self._start.path])
        while waiting and not self.stopped_early:
            for entry in self.children(waiting.popleft()):
                yield entry
                if entry.is_folder and entry.path == entry.target:
                    waiting.append(entry.path)

    def children(self, folder: Path) -> Iterator[Entry]:
        for name in sorted(self._names(folder), key=folded):
            if time.monotonic() > self._deadline:
                self.stopped_early = True
                return
            if entry := self._entry(folder / name):
                yield entry
            else:
                self._withheld += 1

    def notes(self) -> list[str]:
        """What the reader must know before trusting that a result is complete."""
        notes = []
        if self._withheld:
            notes.append(f"Left out: {counted(self._withheld, 'hidden, private or linked item')}.")
        if self._closed:
            notes.append(f"{counted(self._closed, 'folder')} could not be opened.")
        if self.stopped_early:
            notes.append("Stopped early: there is too much to look through. Try a smaller folder.")
        return notes

    def _names(self, folder: Path) -> list[str]:
        names = []
        try:
            with plainly(f"{self._start.shown} cannot be opened"), os.scandir(folder) as found:
                for item in found:
                    self._seen += 1
                    if self._seen > MOST_ENTRIES:
                        self.stopped_early = True
                        break
                    names.append(item.name)
        except SidekinError:
            if folder == self._start.path:
                raise
            self._closed += 1
        return names

    def _entry(self, path: Path) -> Entry | None:
        zone, status = self._zones.of(path), status_of(path)
        if status is None or zone not in self._allowed:
            return None
        # A Windows junction passes for a folder, so only a plain file is sure not to be a link.
        target = path if stat.S_ISREG(status.st_mode) else real(path)
        if target != path:
            zone, status = self._zones.of(target), status_of(target) or status
            if zone not in _FREE and not target.is_relative_to(self._start.path):
                return None
        return Entry(path, target, zone, status) if zone and zone in self._allowed else None
