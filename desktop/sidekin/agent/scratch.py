"""workspace/tmp/<task>: room for a task's drafts and large results, which goes when it ends."""

import os
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.home.disk import write_atomically
from sidekin.home.paths import Paths

PARKED_SECONDS = 30 * 24 * 3600


class Scratch:
    def __init__(self, paths: Paths) -> None:
        self._workspace = paths.workspace
        self._parked = paths.backups / "tasks"

    @staticmethod
    def name(owner_id: str) -> str:
        """Relative to the workspace, and short, since a model has to type it."""
        return f"tmp/{owner_id[:8]}"

    def keep(self, owner_id: str, text: str) -> str:
        """Returns the name of the new file."""
        name = f"{self.name(owner_id)}/result-{uuid.uuid4().hex[:4]}.txt"
        if not (path := self._real(name)):
            raise SidekinError("The workspace's tmp folder has been replaced by a link.")
        write_atomically(path, text.encode(errors="replace"))
        return name

    def clear(self, owner_id: str) -> None:
        if folder := self._real(self.name(owner_id)):
            shutil.rmtree(folder, ignore_errors=True)
        shutil.rmtree(self._parked / owner_id, ignore_errors=True)

    def park(self, owner_id: str) -> None:
        """A task that failed or was stopped may be taken up again, and then wants its drafts."""
        if (folder := self._real(self.name(owner_id))) and folder.exists():
            with suppress(OSError):
                self._parked.mkdir(exist_ok=True)
                for old in self._parked.iterdir():
                    if time.time() - old.stat().st_mtime > PARKED_SECONDS:
                        shutil.rmtree(old, ignore_errors=True)
                os.utime(shutil.move(folder, self._parked / owner_id))

    def unpark(self, owner_id: str) -> None:
        if (folder := self._real(self.name(owner_id))) and not folder.exists():
            with suppress(OSError):
                shutil.move(self._parked / owner_id, folder)

    def _real(self, name: str) -> Path | None:
        """A command could have put a link in the way, to lead us out of the workspace."""
        path = self._workspace.resolve() / name
        return path if path.resolve() == path else None
