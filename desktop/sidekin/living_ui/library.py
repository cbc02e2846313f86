"""The apps in workspace/living_ui: finding them, making them, and putting them in the bin."""

import tempfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from sidekin.context.system import local_time
from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten, slug
from sidekin.home.disk import write_atomically
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.living_ui.app import App, saving
from sidekin.living_ui.spec_file import SPEC_FILE
from sidekin.living_ui.store import DATA_FILE
from sidekin.living_ui.writing import MissingError


class Library:
    def __init__(self, paths: Paths, files: AgentFiles, clock: Clock) -> None:
        self.folder = paths.workspace / "living_ui"
        self.files, self._clock = files, clock

    def now(self) -> datetime:
        return local_time(self.files, self._clock())

    def apps(self) -> list[App]:
        found = {path.parent for name in (SPEC_FILE, DATA_FILE) for path in self._each(name)}
        return [App(folder, self.now) for folder in sorted(found)]

    def app(self, name: str) -> App:
        apps = self.apps()
        for wanted in (name, slug(name)):
            if found := next((app for app in apps if app.name == wanted), None):
                return found
        known = f" There are: {', '.join(app.name for app in apps)}." if apps else ""
        raise MissingError(f"There is no app named {shorten(name)}.{known}")

    def create(self, name: str, text: str, fill: Callable[[App], None] | None = None) -> App:
        """It is put together out of sight, so it appears whole or not at all."""
        if not (folder_name := slug(name)):
            raise SidekinError("Give the app a name with a letter or a digit in it.")
        folder = self.folder / folder_name
        if folder.exists():
            raise SidekinError(f"There is an app named {folder_name} already. Use another name.")
        with saving(folder_name):
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder, prefix=".") as scratch:
                draft = App(Path(scratch) / folder_name, self.now)
                write_atomically(draft.folder / SPEC_FILE, text.encode())
                draft.state()
                if fill:
                    fill(draft)
                draft.folder.rename(folder)
        return App(folder, self.now)

    def _each(self, name: str) -> list[Path]:
        return [path for path in self.folder.glob(f"*/{name}") if path.parent.name[0] != "."]
