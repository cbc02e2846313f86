"""The model for search by meaning: whether it is there, fetching it, and having it embed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.home.paths import Paths
from sidekin.home.settings import SettingsFile
from sidekin.memory.embedder import Embedder
from sidekin.memory.status import IndexStatus
from sidekin.models.embeddings.install import MODEL, install_embedding_model
from sidekin.models.local.progress import Report
from sidekin.models.protocol import Waiting


class Meaning:
    def __init__(
        self,
        paths: Paths,
        settings: SettingsFile,
        index_and_lock: tuple[Path, Path],
        announce: Callable[[], None],
    ) -> None:
        self._folder, self._settings, self._announce = paths.models, settings, announce
        self._file = MODEL.path_in(paths.models)
        self.worker = Embedder(self._file, *index_and_lock, announce)
        self._fetching = asyncio.Lock()
        self._fraction = 0.0
        self.is_paused = False
        self._download_failure = ""

    @property
    def is_on(self) -> bool:
        with suppress(SidekinError):  # Damaged settings are reported elsewhere.
            return self._settings.read().memory.search_by_meaning
        return False

    @property
    def is_ready(self) -> bool:
        return not self.worker.failure and self._is_there and self.is_on and not self.is_paused

    def status(self, passages: int, with_vectors: int) -> IndexStatus:
        counts = (passages, with_vectors)
        if self._fetching.locked():
            return IndexStatus(*counts, "downloading", self._fraction)
        if not self.is_on:
            return IndexStatus(*counts, "off")
        if cause := self.worker.failure if self._is_there else self._download_failure:
            return IndexStatus(*counts, "failed", cause=cause)
        return IndexStatus(*counts, "ready" if self._is_there else "missing")

    async def fetch(self, progress: Report | None) -> None:
        """Also the way to try again after a failure."""

        def report(waiting: Waiting) -> None:
            self._fraction = waiting.fraction or 0.0
            self._announce()
            if progress:
                progress(waiting)

        try:
            async with self._fetching:
                if self.worker.model_is_damaged:
                    with suppress(OSError):
                        await asyncio.to_thread(self._file.unlink)
                self._download_failure = ""
                await install_embedding_model(self._folder, report)
                self.worker.failure, self.worker.model_is_damaged = "", False
        except SidekinError as error:
            self._download_failure = str(error)
            raise
        finally:
            self._announce()

    @property
    def _is_there(self) -> bool:
        with suppress(OSError):
            return self._file.is_file()
        return False
