"""Getting a model into the models folder: from the catalogue, or from the user's own files."""

import asyncio
import hashlib
import os
import re
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sidekin.core.errors import Remedy, SidekinError
from sidekin.models.local.catalogue import CatalogueEntry, Quantisation, describe_size
from sidekin.models.local.convert import convert, weight_files
from sidekin.models.local.download import download, keep_resumable
from sidekin.models.local.hub import DownloadRefusedError, Repository, with_retries
from sidekin.models.local.progress import Report
from sidekin.models.protocol import Waiting

__all__ = ["DownloadRefusedError", "import_model", "install_model"]

INCOMING_FOLDER = ".incoming"
SPARE_BYTES = 200_000_000
SMALL_WEIGHTS_BYTES = 2_000_000_000
GGUF_HEADER_BYTES = 24


async def install_model(entry: CatalogueEntry, models_folder: Path, report: Report) -> Path:
    """The entry's GGUF file, fetched and converted first if it is not there yet."""

    async def make(workspace: Path) -> Path:
        report(Waiting(f"Starting to download {entry.label}"))
        repository = await asyncio.to_thread(Repository, entry)
        try:
            files = entry.sources or (
                await with_retries(lambda: repository.describe(entry.file_name)),
            )
            needed = await asyncio.to_thread(keep_resumable, files, workspace)
            if entry.sources:  # Converting writes a full-size copy, then the small one.
                needed += entry.download_bytes + entry.file_bytes
            await _require_space(workspace, needed)
            await download(repository, files, workspace, report)
        finally:
            await repository.close()
        if entry.sources:
            return await convert(workspace, workspace, entry.label, entry.quantisation, report)
        return workspace / entry.file_name

    return await make_once(entry.path_in(models_folder), make, report)


async def import_model(source: Path, models_folder: Path, report: Report) -> Path:
    """A GGUF file as it is, or a converted copy of a folder of safetensors."""
    try:
        folder = await asyncio.to_thread(_folder_to_convert, source)
        if folder is None:
            return source
        size, fingerprint = await asyncio.to_thread(_measure, folder)
    except OSError as error:
        raise SidekinError(
            f"Sidekin could not read {error.filename or source} ({error.strerror}). "
            "Check that it is there and that you may open it.",
            Remedy.CHOOSE_MODEL,
        ) from error
    # Small models lose too much at four bits, and are small enough at eight.
    quantisation: Quantisation = "Q8_0" if size < SMALL_WEIGHTS_BYTES else "Q4_K_M"
    name = re.sub(r"[^\w.-]+", "-", folder.name)[:40].strip(".-") or "model"

    async def make(workspace: Path) -> Path:
        await asyncio.to_thread(keep_resumable, (), workspace)
        await _require_space(workspace, int(size * 1.6))  # A full-size copy, then the small one.
        return await convert(folder, workspace, name, quantisation, report)

    target = models_folder / f"{name}-{fingerprint}-{quantisation}.gguf"
    return await make_once(target, make, report)


def _folder_to_convert(source: Path) -> Path | None:
    """None for a GGUF file, which needs no converting."""
    source.stat()
    if source.is_dir():
        return source.resolve()
    if source.suffix.lower() == ".safetensors":
        return source.parent.resolve()
    if source.is_file():  # Opening a pipe or a device could wait for ever.
        with source.open("rb") as file:
            header = file.read(GGUF_HEADER_BYTES)
        if len(header) == GGUF_HEADER_BYTES and header.startswith(b"GGUF"):
            return None
    raise SidekinError(
        f"{source.name} is not a model that Sidekin can read. Choose a GGUF file, or a folder "
        "with .safetensors files in it. If you downloaded it, the download may have failed.",
        Remedy.CHOOSE_MODEL,
    )


def _measure(folder: Path) -> tuple[int, str]:
    """The size of the weights, and a mark that changes when any of the model's files does."""
    weights = weight_files(folder)
    digest = hashlib.sha256()
    for path in sorted([*weights, *folder.glob("*.json"), *folder.glob("*.jinja")]):
        status = path.stat()
        digest.update(ascii((str(path), status.st_size, status.st_mtime_ns)).encode())
    return sum(path.stat().st_size for path in weights), digest.hexdigest()[:8]


async def _require_space(folder: Path, needed: int) -> None:
    needed += SPARE_BYTES
    free = (await asyncio.to_thread(shutil.disk_usage, folder)).free
    if free < needed:
        raise SidekinError(
            f"Setting up this model needs {describe_size(needed)} of free disk space, and there "
            f"is only {describe_size(free)}. Free some space, or choose a smaller model.",
            Remedy.CHOOSE_MODEL,
        )


async def make_once(target: Path, make: Callable[[Path], Awaitable[Path]], report: Report) -> Path:
    """Have `make` produce the file in a folder of its own, unless someone else already has."""
    workspace = target.parent / INCOMING_FOLDER / target.stem
    try:
        if await asyncio.to_thread(target.is_file):
            return target
        await asyncio.to_thread(workspace.parent.mkdir, parents=True, exist_ok=True)
        async with _sole_use_of(workspace, report):
            if not await asyncio.to_thread(target.is_file):
                await asyncio.to_thread(workspace.mkdir, exist_ok=True)
                await _move_into_place(await make(workspace), target)
    except OSError as error:
        raise SidekinError(
            f"Sidekin could not save the model in {target.parent} ({error.strerror or error}). "
            "Check that the disk has room and that you may write there, then try again.",
            Remedy.RETRY,
        ) from error
    return target


@asynccontextmanager
async def _sole_use_of(workspace: Path, report: Report) -> AsyncIterator[None]:
    lock = FileLock(f"{workspace}.lock")
    while not lock.is_locked:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            report(Waiting("Waiting for this model, which is already being set up"))
            await asyncio.sleep(0.5)
    try:
        yield
    finally:
        lock.release()


async def _move_into_place(finished: Path, target: Path) -> None:
    def flush() -> None:  # Or a power cut could leave a hollow file under the final name.
        with finished.open("rb+") as file:
            os.fsync(file.fileno())

    def move() -> None:
        finished.replace(target)
        shutil.rmtree(finished.parent, ignore_errors=True)

    # Two steps, so that cancelling during the slow one leaves nothing to happen after the lock.
    await asyncio.to_thread(flush)
    await asyncio.to_thread(move)
