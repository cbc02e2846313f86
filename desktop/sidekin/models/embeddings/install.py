"""Which embedding model is used, and getting it into the models folder."""

import asyncio
from pathlib import Path

from sidekin.core.errors import Remedy, SidekinError
from sidekin.models.local.catalogue import CatalogueEntry, RemoteFile
from sidekin.models.local.child import Child
from sidekin.models.local.progress import Report
from sidekin.models.protocol import Waiting

MODEL = CatalogueEntry(
    id="all-minilm-l6-v2",
    label="the search model",
    description="Finds memories by their meaning, in English.",
    licence="Apache-2.0",
    repository="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    file_name="all-MiniLM-L6-v2-Q8_0.gguf",
    file_bytes=25_300_000,
    memory_bytes=120_000_000,
    quantisation="Q8_0",
    sources=(
        RemoteFile(
            "config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"
        ),
        RemoteFile(
            "vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"
        ),
        RemoteFile(
            "model.safetensors",
            90_868_376,
            "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        ),
    ),
)


async def install_embedding_model(models_folder: Path, report: Report) -> Path:
    """Its GGUF file, fetched and converted first if it is not there yet."""
    from sidekin.models.local.download import download, keep_resumable
    from sidekin.models.local.hub import DownloadRefusedError, Repository
    from sidekin.models.local.install import make_once

    async def make(workspace: Path) -> Path:
        report(Waiting(f"Starting to download {MODEL.label}", 0.0))
        await asyncio.to_thread(keep_resumable, MODEL.sources, workspace)
        repository = await asyncio.to_thread(Repository, MODEL)
        try:
            await download(repository, MODEL.sources, workspace, report)
        finally:
            await repository.close()
        return await _convert(workspace)

    try:
        return await make_once(MODEL.path_in(models_folder), make, report)
    except DownloadRefusedError:  # Its advice is about chat models.
        raise SidekinError(
            "The download of the search model was refused. It may be blocked on this network. "
            "Until it arrives, search goes by keyword.",
            Remedy.RETRY,
        ) from None


async def _convert(workspace: Path) -> Path:
    result = workspace / "converted.tmp"
    child = await Child.start("sidekin.models.embeddings.convert_worker")
    try:
        child.send({"source": str(workspace), "result": str(result)})
        answer = await child.receive() or {"error": await child.cause_of_death()}
    finally:
        await child.end()
    if "error" in answer:
        raise SidekinError(f"Preparing the search model failed: {answer['error']}.", Remedy.RETRY)
    return result
