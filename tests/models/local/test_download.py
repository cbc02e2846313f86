"""Downloads over a real connection that breaks, stalls, lies or refuses."""

import asyncio
import random
import socket
import sys
from dataclasses import replace

import pytest

from sidekin.core.errors import Remedy, SidekinError
from sidekin.models.local.catalogue import find_entry
from sidekin.models.local.install import DownloadRefusedError, install_model
from tests.support.hub_server import COMMIT, make_entry, running_hub

CONTENT = random.Random(0).randbytes(3_000_000)
ENTRY = make_entry()
INSTALL = """
import asyncio, pathlib, sys
from sidekin.models.local.install import install_model
from tests.support.hub_server import make_entry
asyncio.run(install_model(make_entry(), pathlib.Path(sys.argv[1]), lambda waiting: None))
"""


@pytest.fixture
def hub(monkeypatch):
    with running_hub(monkeypatch) as hub:
        hub.files["model.gguf"] = CONTENT
        yield hub


@pytest.fixture
async def other_process(tmp_path, hub, pytestconfig):
    """Another Sidekin, part of the way through the download."""
    hub.stall_after = 1_000_000
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", INSTALL, tmp_path, cwd=pytestconfig.rootpath
    )
    await until(lambda: bytes_kept(tmp_path) > 500_000)
    yield process
    if process.returncode is None:
        process.kill()
    await process.wait()


async def install(folder, entry=ENTRY) -> bytes:
    return (await install_model(entry, folder, lambda waiting: None)).read_bytes()


def bytes_kept(folder) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*.part"))


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


async def cancel_part_way(hub, folder) -> int:
    hub.stall_after = 1_000_000
    task = asyncio.create_task(install(folder))
    await until(lambda: bytes_kept(folder) > 500_000)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    hub.stall_after = None
    assert not ENTRY.path_in(folder).exists()
    return bytes_kept(folder)


async def test_progress_is_plain_and_throttled(hub, tmp_path, monkeypatch):
    monkeypatch.setattr("sidekin.models.local.progress.SECONDS_BETWEEN_REPORTS", 3600)
    reports = []
    path = await install_model(ENTRY, tmp_path, reports.append)
    assert path.read_bytes() == CONTENT
    assert [waiting.text for waiting in reports] == [
        "Starting to download Example",
        "Downloading: 0 MB of 3 MB",
        "Downloading: 3 MB of 3 MB",
        "Checking the download: 3 MB of 3 MB",
    ]
    assert reports[-1].fraction == 1


async def test_only_the_file_is_asked_for_and_no_token_is_sent(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    await install(tmp_path)
    assert [(seen.method, seen.path) for seen in hub.requests] == [
        ("HEAD", "/maker/example/resolve/main/model.gguf"),
        ("GET", f"/maker/example/resolve/{COMMIT}/model.gguf"),
        ("GET", "/storage/model.gguf"),
    ]
    assert not any("hf_private" in str(seen.headers) for seen in hub.requests)


async def test_a_renamed_repository_is_followed(hub, tmp_path):
    assert await install(tmp_path, make_entry(repository="renamed/example")) == CONTENT


async def test_a_cancelled_download_carries_on(hub, tmp_path):
    kept = await cancel_part_way(hub, tmp_path)
    assert await install(tmp_path) == CONTENT
    assert hub.ranges == [None, f"bytes={kept}-"]


async def test_a_killed_download_carries_on(hub, tmp_path, other_process):
    other_process.kill()
    await other_process.wait()
    kept, hub.stall_after = bytes_kept(tmp_path), None
    assert await install(tmp_path) == CONTENT
    assert hub.ranges == [None, f"bytes={kept}-"]


async def test_two_processes_share_one_download(hub, tmp_path, other_process):
    reports = []
    task = asyncio.create_task(install_model(ENTRY, tmp_path, reports.append))
    await until(lambda: reports)
    assert "already being set up" in reports[0].text
    hub.carry_on.set()
    assert (await task).read_bytes() == CONTENT
    assert await other_process.wait() == 0
    assert hub.ranges == [None]


async def test_two_tasks_share_one_download(hub, tmp_path):
    assert await asyncio.gather(install(tmp_path), install(tmp_path)) == [CONTENT, CONTENT]
    assert hub.ranges == [None]


async def test_a_server_that_ignores_ranges_is_read_from_the_start(hub, tmp_path):
    await cancel_part_way(hub, tmp_path)
    hub.honours_range = False
    assert await install(tmp_path) == CONTENT
    assert len(hub.ranges) == 2


async def test_a_file_that_changed_is_not_joined_to_the_old_part(hub, tmp_path):
    await cancel_part_way(hub, tmp_path)
    hub.files["model.gguf"] = CONTENT[::-1]
    assert await install(tmp_path) == CONTENT[::-1]
    assert hub.ranges == [None, None]


async def test_a_damaged_part_is_fetched_again(hub, tmp_path):
    await cancel_part_way(hub, tmp_path)
    next(tmp_path.rglob("*.part")).write_bytes(bytes(1000))
    assert await install(tmp_path) == CONTENT
    assert hub.ranges == [None, "bytes=1000-", None]


@pytest.mark.parametrize("states_length", [True, False])
async def test_a_line_that_keeps_dropping_finishes_while_it_gains(hub, tmp_path, states_length):
    hub.drop_after, hub.states_length = 300_000, states_length
    assert await install(tmp_path) == CONTENT
    assert len(hub.ranges) == 10


async def test_retries_that_gain_nothing_end_and_keep_the_part(hub, tmp_path):
    hub.drop_after, hub.honours_range = 300_000, False
    with pytest.raises(SidekinError, match="connection kept breaking") as caught:
        await install(tmp_path)
    assert caught.value.remedy is Remedy.RETRY
    assert len(hub.ranges) == 4
    assert bytes_kept(tmp_path) == 300_000


async def test_a_silent_server_is_given_up_on(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.1")
    hub.stall_after = 0
    with pytest.raises(SidekinError, match="connection kept breaking"):
        await install(tmp_path)


async def test_a_busy_server_is_asked_again(hub, tmp_path):
    hub.statuses = [503, 429]
    assert await install(tmp_path) == CONTENT


@pytest.mark.parametrize(
    "served", [CONTENT[::-1], CONTENT + b"more", b"<html>Sign in</html>"], ids=len
)
async def test_the_wrong_content_is_thrown_away(hub, tmp_path, served):
    hub.storage_serves = served
    with pytest.raises(SidekinError, match="thrown away"):
        await install(tmp_path)
    assert not ENTRY.path_in(tmp_path).exists()
    assert bytes_kept(tmp_path) == 0


async def test_a_file_with_no_published_hash_is_not_fetched(hub, tmp_path):
    hub.publishes_hash = False
    with pytest.raises(SidekinError, match="no way to check"):
        await install(tmp_path)
    assert {seen.method for seen in hub.requests} == {"HEAD"}


@pytest.mark.parametrize("status", [401, 403, 404, 451])
async def test_a_refusal_offers_the_next_entry_at_once(hub, tmp_path, status):
    hub.statuses = [status]
    with pytest.raises(DownloadRefusedError, match="try SmolLM2 135M instead") as caught:
        await install(tmp_path, find_entry("smollm2-360m"))
    assert caught.value.next_entry.id == "smollm2-135m"
    assert len(hub.requests) == 1


async def test_the_last_refusal_has_nothing_to_offer(hub, tmp_path):
    with pytest.raises(DownloadRefusedError, match="Choose another model") as caught:
        await install(tmp_path, replace(find_entry("smollm2-135m"), sources=()))
    assert caught.value.next_entry is None


async def test_being_offline_is_said_plainly(hub, tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(SidekinError, match="Check your internet connection"):
            await install(tmp_path)


@pytest.mark.parametrize("variable", ["HF_ENDPOINT", "HF_HUB_DOWNLOAD_TIMEOUT"])
async def test_a_bad_network_setting_is_named(hub, tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, "nonsense")
    with pytest.raises(SidekinError, match=variable):
        await install(tmp_path)
