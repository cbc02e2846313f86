"""The apps in workspace/living_ui: finding them, making them, and putting them in the bin."""

import shutil
import tempfile
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from sidekin.context.system import local_time
from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.core.events import AppsChanged, Emit
from sidekin.core.wording import shorten, slug
from sidekin.home.disk import write_atomically
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.living_ui.layout import BIN, DATA_FILE, DAYS_KEPT, SPEC_FILE, MissingError, saving

if TYPE_CHECKING:
    from sidekin.living_ui.app import App
    from sidekin.living_ui.spec import Spec


class Library:
    """The rest of the package is loaded only once there is an app."""

    def __init__(self, paths: Paths, files: AgentFiles, clock: Clock, emit: Emit) -> None:
        self.folder = paths.workspace / "living_ui"
        self.files, self._clock, self._emit = files, clock, emit

    def now(self) -> datetime:
        return local_time(self.files, self._clock())

    def announce(self) -> None:
        self._emit(AppsChanged())

    def apps(self) -> list["App"]:
        files = (path for name in (SPEC_FILE, DATA_FILE) for path in self.folder.glob(f"*/{name}"))
        folders = sorted({path.parent for path in files})
        return [self._at(folder) for folder in folders if not folder.name.startswith(".")]

    def app(self, name: str) -> "App":
        apps = self.apps()
        for wanted in (name, slug(name)):
            if found := next((app for app in apps if app.name == wanted), None):
                return found
        known = f" There are: {', '.join(app.name for app in apps)}." if apps else ""
        raise MissingError(f"There is no app named {shorten(name)}.{known}")

    def outlines(self) -> dict[str, "Spec"]:
        """The spec of each app that can be used. It changes nothing, and waits for no lock."""
        specs = {}
        for app in self.apps():
            with suppress(SidekinError):
                specs[app.name] = app.outline()
        return specs

    def free_title(self, title: str) -> str:
        """With a number after it, if need be, so that its folder is no other app's."""
        titles = (title if number == 1 else f"{title[:40]} {number}" for number in range(1, 999))
        return next((each for each in titles if not (self.folder / slug(each)).exists()), title)

    def create(self, name: str, text: str, fill: Callable[["App"], None] | None = None) -> "App":
        """It is put together out of sight, so it appears whole or not at all."""
        if not (name := slug(name)):
            raise SidekinError("Give the app a name with a letter or a digit in it.")
        folder = self.folder / name
        if folder.exists():
            raise SidekinError(f"There is an app named {name} already. Use another name.")
        with saving(name):
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder, prefix=".") as scratch:
                draft = self._at(Path(scratch) / name)
                write_atomically(draft.folder / SPEC_FILE, text.encode())
                draft.state()
                if fill:
                    fill(draft)
                draft.folder.rename(folder)
        return self._at(folder)

    def delete(self, name: str) -> Path:
        """Returns where it is kept, for `restore`."""
        app = self.app(name)
        kept = self.folder / BIN / f"{self.now():%Y-%m-%d}-{uuid.uuid4().hex[:8]}" / app.name
        with saving(app.name):
            kept.parent.mkdir(parents=True)
            app.folder.rename(kept)
        return kept

    def deleted(self) -> list[Path]:
        """The newest first. Those that have been in the bin for too long are removed."""
        oldest = f"{self.now() - timedelta(days=DAYS_KEPT):%Y-%m-%d}"
        for day in (self.folder / BIN).glob("????-??-??-*"):
            if day.name < oldest:
                shutil.rmtree(day, ignore_errors=True)
        kept = (self.folder / BIN).glob("????-??-??-*/*")
        return sorted(kept, key=lambda path: path.parent.stat().st_mtime_ns, reverse=True)

    def restore(self, kept: Path) -> str:
        """Under another name, if its own has been taken since."""
        if kept not in self.deleted():
            raise MissingError(f"{kept.name} is no longer among the deleted apps.")
        name = slug(self.free_title(kept.name))
        with saving(name):
            kept.rename(self.folder / name)
            kept.parent.rmdir()
        return name

    def _at(self, folder: Path) -> "App":
        from sidekin.living_ui.app import App

        return App(folder, self.now)
