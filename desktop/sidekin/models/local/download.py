"""Fetching files so that an interruption loses nothing, and a damaged file is never kept."""

import asyncio
import hashlib
from collections.abc import Sequence
from pathlib import Path

from sidekin.core.errors import Remedy, SidekinError
from sidekin.models.local.catalogue import RemoteFile
from sidekin.models.local.hub import BreakdownError, Repository, with_retries
from sidekin.models.local.progress import Progress, Report

HASH_BLOCK_BYTES = 8 * 2**20


def _partial_path(file: RemoteFile, folder: Path) -> Path:
    # Named by its hash, so that a file which has changed is never joined to the old one's start.
    return folder / f"{file.sha256}.part"


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def keep_resumable(files: Sequence[RemoteFile], folder: Path) -> int:
    """Clear `folder` of all but what counts towards `files`. Returns the bytes still to fetch."""
    for file in files:
        # What an earlier run finished is checked again, since the file may have changed.
        if _size(folder / file.name) == file.size:
            (folder / file.name).replace(_partial_path(file, folder))
    wanted = {_partial_path(file, folder): file.size for file in files}
    for path in list(folder.iterdir()):
        if path not in wanted or _size(path) > wanted[path]:
            path.unlink()
    return sum(size - _size(path) for path, size in wanted.items())


async def download(
    repository: Repository, files: Sequence[RemoteFile], folder: Path, report: Report
) -> None:
    """Put each file in `folder` under its own name, once its hash is right."""
    progress = Progress(report, sum(file.size for file in files))
    for file in files:
        partial = _partial_path(file, folder)
        await _Transfer(repository, file, partial, progress).run()
        await asyncio.to_thread(partial.replace, folder / file.name)
        progress.finish_file(file.size)


class _Transfer:
    def __init__(
        self, repository: Repository, file: RemoteFile, partial: Path, progress: Progress
    ) -> None:
        self._repository, self._file = repository, file
        self._partial, self._progress = partial, progress
        self._held = 0
        self._resumed = False

    async def run(self) -> None:
        self._held = await asyncio.to_thread(_size, self._partial)
        self._resumed = self._held > 0
        if await self._fetch_and_verify():
            return
        # The fault may lie in the part that was kept from before, so start afresh once.
        if self._resumed and await self._fetch_and_verify():
            return
        raise SidekinError(
            f"The file {self._file.name} did not arrive as its publisher made it, so it was thrown "
            "away. If this network has a sign-in page, sign in. Then try again.",
            Remedy.RETRY,
        )

    async def _fetch_and_verify(self) -> bool:
        await with_retries(self._fetch_rest, lambda: self._held)
        if self._held == self._file.size and await self._hash() == self._file.sha256:
            return True
        await asyncio.to_thread(self._partial.unlink, missing_ok=True)
        self._held = 0
        return False

    async def _fetch_rest(self) -> None:
        """Returns early if the server's file has another size, which then fails verification."""
        size = self._file.size
        if self._held == size:
            return
        async with self._repository.open(self._file.name, self._held) as response:
            if response.status_code == 416:  # Its file ends before our part does.
                return
            self._repository.check(response)
            if response.status_code == 206:
                self._resumed = True
            else:  # The whole file follows, whatever range was asked for.
                self._held = 0
            with self._partial.open("ab") as output:
                await asyncio.to_thread(output.truncate, self._held)
                async for block in response.aiter_bytes():
                    self._held += len(block)
                    if self._held > size:
                        return
                    await asyncio.to_thread(output.write, block)
                    self._progress.show("Downloading", self._held)
            # With no stated length, a dropped connection looks like the end of the file.
            if self._held < size and "Content-Length" not in response.headers:
                raise BreakdownError("the server kept stopping early")

    async def _hash(self) -> str:
        digest = hashlib.sha256()
        with self._partial.open("rb") as file:
            # A block at a time, so that cancelling need not wait for gigabytes.
            while block := await asyncio.to_thread(file.read, HASH_BLOCK_BYTES):
                await asyncio.to_thread(digest.update, block)
                self._progress.show("Checking the download", file.tell())
        return digest.hexdigest()
