"""Turning a publisher's safetensors into a quantised GGUF file. A child process does the work."""

import asyncio
import json
from pathlib import Path

from sidekin.core.errors import Remedy, SidekinError
from sidekin.models.local.catalogue import Quantisation
from sidekin.models.local.child import Child
from sidekin.models.local.progress import Report
from sidekin.models.protocol import Waiting

ACTIVITY = "Preparing the model (needed only once)"


class CannotConvertError(SidekinError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Sidekin cannot convert this model, because {reason}. "
            "Look for a GGUF file of it, or choose another model.",
            Remedy.CHOOSE_MODEL,
        )


def weight_files(folder: Path) -> list[Path]:
    index, single = folder / "model.safetensors.index.json", folder / "model.safetensors"
    if single.is_file():
        return [single]
    if index.is_file():
        try:
            names = set(json.loads(index.read_bytes())["weight_map"].values())
            files = sorted(folder / Path(name).name for name in names)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise CannotConvertError(f"{index.name} is damaged") from None
    else:
        files = sorted(path for path in folder.iterdir() if path.suffix == ".safetensors")
    if not files:
        raise SidekinError(
            f"There are no .safetensors files in {folder}. "
            "If the model is a GGUF file, choose the file itself.",
            Remedy.CHOOSE_MODEL,
        )
    for file in files:
        if not file.is_file():
            raise CannotConvertError(f"{file.name} is missing from its folder")
    return files


async def convert(
    source: Path, workspace: Path, name: str, quantisation: Quantisation, report: Report
) -> Path:
    """Convert the folder `source`. Returns the result, which is in `workspace`."""
    full_size, result = workspace / "full-size.tmp", workspace / "quantised.tmp"
    report(Waiting(ACTIVITY, 0.0))
    child = await Child.start("sidekin.models.local.convert_worker")
    try:
        paths = {"source": str(source), "full_size": str(full_size), "result": str(result)}
        child.send({**paths, "name": name, "quantisation": quantisation})
        await _follow(child, report)
    except BaseException:
        await _clear_up(child, full_size, result)
        raise
    await _clear_up(child, full_size)
    return result


async def _follow(child: Child, report: Report) -> None:
    while (packet := await child.receive()) is not None:
        if "done" in packet:
            return
        if "error" in packet:
            raise SidekinError(packet["error"], packet["remedy"] and Remedy(packet["remedy"]))
        report(Waiting(f"{ACTIVITY}: {packet['percent']}%", packet["percent"] / 100))
    raise SidekinError(
        f"Preparing the model stopped: {await child.cause_of_death()}. "
        "Try again, or choose a smaller model.",
        Remedy.RETRY,
    )


async def _clear_up(child: Child, *leftovers: Path) -> None:
    await child.end()
    for path in leftovers:
        await asyncio.to_thread(path.unlink, missing_ok=True)
