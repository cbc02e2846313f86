"""workspace/tmp/<task>: room for a task's drafts and large results, which goes when it ends."""

import shutil
import uuid
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.home.disk import write_atomically


class Scratch:
    def __init__(self, workspace: Path) -> None:
        self._workspace = workspace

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

    def _real(self, name: str) -> Path | None:
        """A command could have put a link in the way, to lead us out of the workspace."""
        path = self._workspace.resolve() / name
        return path if path.resolve() == path else None
