"""Puts a model into the bundle. It runs on the bundle's own Sidekin, which fetches the model."""

import asyncio
import shutil
import sys
from pathlib import Path

import gguf
import yaml

from installer.places import CACHE
from sidekin.core.errors import SidekinError
from sidekin.home.paths import bundled
from sidekin.models.local.catalogue import find_entry, included_models_folder, load_catalogue
from sidekin.models.local.install import import_model, install_model

# Beyond the weights, for the context. About what the catalogue's larger models need.
WORKING_MEMORY_BYTES = 1_400_000_000


async def include(wanted: str) -> None:
    if entry := find_entry(wanted):
        print(f"Getting {entry.label}", flush=True)
        model = await install_model(entry, CACHE / "models", lambda waiting: None)
    elif Path(wanted).exists():
        model = await import_model(Path(wanted), CACHE / "models", lambda waiting: None)
    else:
        ids = ", ".join(each.id for each in load_catalogue())
        raise SidekinError(f"{wanted} is neither a file nor one of these: {ids}.")
    if all(each.file_name != model.name for each in load_catalogue()):
        _add_to_catalogue(model)
    included_models_folder().mkdir()
    shutil.copyfile(model, included_models_folder() / model.name)


def _add_to_catalogue(model: Path) -> None:
    licence = gguf.GGUFReader(model).get_field("general.license")
    entry = {
        "id": "included",
        "label": model.stem,
        "description": "It came with this copy of Sidekin.",
        "licence": licence.contents() if licence else "Not stated",
        "tried": False,
        "repository": "",
        "file_name": model.name,
        "file_bytes": model.stat().st_size,
        "memory_bytes": model.stat().st_size + WORKING_MEMORY_BYTES,
    }
    path = bundled("resources") / "catalogue.yaml"
    path.write_text(yaml.safe_dump([entry, *yaml.safe_load(path.read_bytes())]), encoding="utf-8")


if __name__ == "__main__":
    try:
        asyncio.run(include(sys.argv[1]))
    except SidekinError as error:
        sys.exit(str(error))
