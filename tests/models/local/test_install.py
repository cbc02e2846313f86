"""From a catalogue entry, or the user's own files, to one finished model file."""

import asyncio
import hashlib
import shutil

import psutil
import pytest

from sidekin.core.errors import SidekinError
from sidekin.models.local.catalogue import RemoteFile
from sidekin.models.local.child import Child
from sidekin.models.local.install import import_model, install_model
from tests.support.hub_server import make_entry, running_hub
from tests.support.tiny_safetensors import write_model


@pytest.fixture
def hub(monkeypatch):
    with running_hub(monkeypatch) as hub:
        yield hub


@pytest.fixture
def entry(hub, tmp_path):
    """One that needs converting."""
    hub.files = {path.name: path.read_bytes() for path in write_model(tmp_path / "hub").iterdir()}
    sources = tuple(
        RemoteFile(name, len(content), hashlib.sha256(content).hexdigest())
        for name, content in hub.files.items()
    )
    return make_entry(sources=sources, revision="pinned", quantisation="Q8_0")


@pytest.fixture
def children(monkeypatch):
    """Hands over each converting process as it starts."""
    started, start = asyncio.Queue(), Child.start

    async def start_and_note(module):
        child = await start(module)
        started.put_nowait(psutil.Process(child.pid))
        return child

    monkeypatch.setattr(Child, "start", start_and_note)
    return started


def ignore(waiting):
    pass


def contents(folder) -> dict[str, bytes]:
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]
    return {path.name: path.read_bytes() for path in files}


async def test_an_entry_is_converted_once_and_its_sources_go(hub, entry, paths):
    reports = []
    path = await install_model(entry, paths.models, reports.append)
    assert path == entry.path_in(paths.models)
    assert path.read_bytes().startswith(b"GGUF")
    assert list(contents(paths.models)) == [path.name]
    assert "/resolve/pinned/" in hub.requests[0].path
    assert reports[-1].text == "Preparing the model (needed only once): 100%"

    hub.requests.clear()
    reports.clear()
    assert await install_model(entry, paths.models, reports.append) == path
    assert hub.requests == reports == []


async def test_the_pinned_hash_outranks_the_servers(hub, entry, paths):
    hub.files["model.safetensors"] = hub.files["model.safetensors"][::-1]
    with pytest.raises(SidekinError, match=r"model\.safetensors did not arrive"):
        await install_model(entry, paths.models, ignore)


async def test_cancelling_ends_the_converter_and_keeps_the_download(hub, entry, paths, children):
    task = asyncio.create_task(install_model(entry, paths.models, ignore))
    child = await children.get()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert not child.is_running()
    assert contents(paths.models) == hub.files

    hub.requests.clear()
    assert (await install_model(entry, paths.models, ignore)).exists()
    assert hub.requests == []


async def test_a_converter_that_dies_is_explained(entry, paths, children):
    task = asyncio.create_task(install_model(entry, paths.models, ignore))
    (await children.get()).kill()
    with pytest.raises(SidekinError, match="Preparing the model stopped"):
        await task
    assert not entry.path_in(paths.models).exists()


async def test_too_little_disk_space_is_found_before_downloading(hub, entry, paths):
    huge = make_entry(sources=entry.sources, file_bytes=shutil.disk_usage(paths.home).total)
    with pytest.raises(SidekinError, match=r"needs .* GB of free disk space"):
        await install_model(huge, paths.models, ignore)
    assert hub.requests == []


async def test_a_models_folder_that_cannot_be_made_is_named(entry, paths):
    paths.models.write_text("A file is in the way.")
    with pytest.raises(SidekinError, match="could not save the model in"):
        await install_model(entry, paths.models, ignore)


async def test_a_gguf_file_is_used_where_it_is(tmp_path, paths):
    source = tmp_path / "mine.bin"
    source.write_bytes(b"GGUF\x03" + bytes(100))
    assert await import_model(source, paths.models, ignore) == source
    assert not paths.models.exists()


@pytest.mark.parametrize("content", [b"", b"GGUF", b"<html>This page was not found.</html>"])
async def test_a_file_that_is_no_model_is_refused(tmp_path, paths, content):
    (tmp_path / "mine.gguf").write_bytes(content)
    with pytest.raises(SidekinError, match=r"mine\.gguf is not a model"):
        await import_model(tmp_path / "mine.gguf", paths.models, ignore)


async def test_a_missing_file_and_a_folder_with_no_model_are_refused(tmp_path, paths):
    with pytest.raises(SidekinError, match=r"could not read .*gone\.gguf"):
        await import_model(tmp_path / "gone.gguf", paths.models, ignore)
    with pytest.raises(SidekinError, match=r"no \.safetensors files"):
        await import_model(tmp_path, paths.models, ignore)


async def test_a_folder_is_left_alone_and_converted_again_only_if_it_changes(tmp_path, paths):
    source = write_model(tmp_path / "Zoë’s [model] 1.5")
    before, reports = contents(source), []
    first = await import_model(source, paths.models, ignore)
    assert first.parent == paths.models
    assert contents(source) == before
    assert await import_model(source / "model.safetensors", paths.models, reports.append) == first
    assert reports == []

    (source / "chat_template.jinja").write_text("A newer template")
    second = await import_model(source, paths.models, ignore)
    assert b"A newer template" in second.read_bytes()
    assert set(contents(paths.models)) == {first.name, second.name}
