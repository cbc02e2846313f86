"""Servers that hang, crash or linger."""

import asyncio
import json
from dataclasses import replace

import psutil
import pytest

from sidekin.connectors.mcp.status import Limits
from tests.support.mcp_blocks import AWKWARD, TIME, block, broken_until, is_running, shell
from tests.support.waiting import skip_ahead, soon


async def test_others_work_while_one_hangs_and_one_crashes_and_retry_mends_it(servers, tmp_path):
    repair = tmp_path / "licence"
    await servers.add(block(time=TIME, broken=broken_until(repair)))
    await servers.connect_all()
    servers.limits = Limits(wait_seconds=0.5)
    await servers.add(block(stuck=shell("cat > /dev/null")))

    tools, (broken, stuck) = await servers.tools()
    assert {tool.name for tool in tools} == {"time__get_current_time", "time__convert_time"}
    assert "still starting" in stuck
    assert "stopped while starting" in broken
    assert "No licence file" not in broken  # The server's words are not for the model.
    assert (await servers.status("broken")).reason.endswith("\nNo licence file")
    async with asyncio.timeout(60):  # Waiting each time would take 100 seconds.
        for _ in range(200):
            await servers.tools()
    assert not (await servers.use("time__get_current_time", timezone="UTC")).failed

    repair.touch()
    await servers.retry("broken")
    assert (await servers.status("broken")).state == "ready"


async def test_a_slow_start_goes_on_in_the_background(servers, tmp_path):
    servers.limits = Limits(wait_seconds=0.1)
    script = 'until test -e "$1"; do sleep 0.1; done; shift; exec "$@"'
    await servers.add(block(slow=shell(script, tmp_path / "go", TIME["command"], *TIME["args"])))
    assert (await servers.tools())[0] == []
    servers.events.clear()
    (tmp_path / "go").touch()
    await soon(lambda: servers.events)
    assert len((await servers.tools())[0]) == 2


async def test_a_start_that_never_ends_is_given_up_and_not_repeated(servers, tmp_path):
    servers.limits = replace(servers.limits, start_seconds=60, rest_seconds=0)
    script = 'echo Not JSON; echo Waiting >&2; touch "$1"; cat > /dev/null'
    await servers.add(block(stuck=shell(script, tmp_path / "begun")))
    await servers.connect_all(0)
    await soon((tmp_path / "begun").exists)
    skip_ahead(60)
    await servers.connect_all()
    servers.events.clear()
    await servers.tools()
    assert (await servers.status("stuck")).reason == "It did not answer in time.\nWaiting"
    assert servers.events == []


async def test_a_crash_in_a_call_is_reported_and_retry_revives_the_same_tool(servers):
    await servers.add(block(odd=AWKWARD))
    echo = await (await servers.tool("odd__echo")).plan(None, {"text": "back"})
    result = await servers.use("odd__crash")
    assert result.failed
    assert "stopped unexpectedly" in result.text
    assert "Out of cheese" in (await servers.status("odd")).reason
    assert (await echo.perform()).failed
    await asyncio.gather(servers.retry("odd"), servers.retry("odd"))
    assert (await echo.perform()).text == "back"


async def test_a_call_can_be_cancelled_or_time_out_and_a_frozen_server_is_ended(servers, tmp_path):
    diary = tmp_path / "diary"
    diary.touch()
    await servers.add(block(odd=AWKWARD))
    call = asyncio.create_task(servers.use("odd__dawdle", diary=str(diary)))
    await soon(lambda: diary.read_text() == "began")
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    await soon(lambda: diary.read_text() == "cancelled")
    assert (await servers.use("odd__echo", text="still here")).text == "still here"

    servers.limits = replace(servers.limits, call_seconds=0.5)
    await servers.add(block(frozen=AWKWARD))
    result = await servers.use("frozen__freeze")
    assert result.failed
    assert "No answer came in 0.5 seconds" in result.text
    servers.events.clear()
    await soon(lambda: servers.events)
    assert (await servers.status("frozen")).reason == "It stopped answering."


async def test_a_server_that_dies_while_idle_is_noticed(servers):
    await servers.add(block(odd=AWKWARD))
    server, child, apart = json.loads((await servers.use("odd__spawn")).text)
    servers.events.clear()
    psutil.Process(apart).kill()
    psutil.Process(server).kill()
    await soon(lambda: servers.events)
    assert (await servers.status("odd")).reason == "It stopped unexpectedly."
    await soon(lambda: not is_running(child))


async def test_quitting_leaves_no_child_or_grandchild_even_in_mid_start(start, tmp_path):
    assistant = (await start()).assistant
    ids = tmp_path / "ids"
    ids.touch()
    deaf = shell('trap "" TERM; sleep 600 & echo $$ $! > "$1"; wait', ids)
    await assistant.mcp.add(block(odd=AWKWARD, deaf=deaf))
    await assistant.mcp.connect_all(0)
    await assistant.mcp.retry("odd")
    spawn = next(tool for tool in (await assistant.mcp.tools("odd"))[0] if "spawn" in tool.name)
    family = json.loads((await (await spawn.plan(None, {})).perform()).text)
    family += map(int, (await soon(ids.read_text)).split())
    assert sum(map(is_running, family)) == 5

    await assistant.close()
    await soon(lambda: not any(map(is_running, family)))
    assert await assistant.mcp.tools() == ([], [])


@pytest.mark.parametrize("seconds", [0, 0.001, 0.003, 0.01, 0.05])
async def test_quitting_at_any_moment_of_a_start_leaves_nothing(servers, seconds):
    before = set(psutil.Process().children())  # A mail server's own children come and go.
    await servers.add(block(quiet=shell("cat > /dev/null")))
    await servers.connect_all(seconds)
    await servers.close()
    assert set(psutil.Process().children()) <= before
