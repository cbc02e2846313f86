"""Commands, in the sandbox and out of it."""

import asyncio
import os
import socket
import subprocess
import sys
import uuid

import pytest
from filelock import FileLock, Timeout

from sidekin.computer.shell import KEPT_AT_EACH_END, Finished, run_command, sandbox_problem
from sidekin.core.errors import SidekinError
from tests.computer.trees import listed, make, picture
from tests.support.waiting import soon

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The commands are Linux's.")
either_way = pytest.mark.parametrize("sandboxed", [True, False])
# Each process that it starts shares one lock, which is free only when all have ended.
FAMILY = "exec 9>lock; flock 9; (sleep 300 &); setsid sleep 300 & touch ready; sleep 300"


@pytest.fixture
def run(workspace):
    async def run(command, *, sandboxed=True, seconds=60, network=False, **more):
        if sandboxed and (problem := await sandbox_problem()):
            pytest.skip(problem)
        options = {"seconds": seconds, "network": network, "sandboxed": sandboxed}
        return await run_command(command, workspace, **options, **more)

    return run


def all_ended(workspace):
    try:
        with FileLock(workspace / "lock", timeout=0):
            return True
    except Timeout:
        return False


@either_way
async def test_a_command_runs_in_the_workspace_with_no_input(run, workspace, sandboxed):
    command = r"pwd; cat; echo é | awk '{print}' >&2; printf '\377'; exit 3"
    assert await run(command, sandboxed=sandboxed) == Finished(f"{workspace}\né\n\ufffd", 3)


@either_way
async def test_no_variable_of_the_parents_reaches_a_command(run, monkeypatch, sandboxed):
    monkeypatch.setenv("INNOCENT_NAME", "marker-key")
    finished = await run("env" + ("; cat /proc/1/environ" * sandboxed), sandboxed=sandboxed)
    assert "PATH=" in finished.output
    assert "marker-key" not in finished.output


@either_way
async def test_a_flood_keeps_its_head_and_tail(run, sandboxed):
    finished = await run("echo first; yes | head -c 50000000; echo last", sandboxed=sandboxed)
    assert finished.output.startswith("first\n")
    assert finished.output.endswith("last\n")
    assert "[46 MB of output left out]" in finished.output
    assert len(finished.output) < 2 * KEPT_AT_EACH_END + 100


@either_way
async def test_the_time_limit_ends_the_whole_tree(run, workspace, sandboxed):
    assert (await run(FAMILY, sandboxed=sandboxed, seconds=1)).status is None
    await soon(lambda: all_ended(workspace))


@either_way
async def test_cancelling_ends_the_whole_tree(run, workspace, sandboxed):
    await run("true", sandboxed=sandboxed)
    task = asyncio.create_task(run(FAMILY, sandboxed=sandboxed))
    await soon((workspace / "ready").exists)
    assert not all_ended(workspace)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    await soon(lambda: all_ended(workspace))


@either_way
async def test_a_background_child_ends_with_its_command(run, workspace, sandboxed):
    command = "exec 9>lock; flock 9; sleep 300 & echo done"
    assert await run(command, sandboxed=sandboxed) == Finished("done\n", 0)
    await soon(lambda: all_ended(workspace))


async def test_the_sandbox_dies_with_sidekin(run, workspace):
    await run("true")
    script = (
        "import asyncio, pathlib, sys; from sidekin.computer.shell import run_command;"
        "asyncio.run(run_command(sys.argv[1], pathlib.Path(sys.argv[2]),"
        " seconds=60, network=False, sandboxed=True))"
    )
    with subprocess.Popen([sys.executable, "-c", script, FAMILY, workspace]) as parent:
        try:
            await soon((workspace / "ready").exists)
        finally:
            parent.kill()
    await soon(lambda: all_ended(workspace))


async def test_the_sandbox_shows_no_home_and_writes_only_the_workspace(run, paths, workspace, user):
    make(user.path, {"diary": "secret"})
    make(paths.home, {"settings.json": "secret", "agent_file_system/MEMORY.md": "secret"})
    make(paths.agent_files, {"skills/a/run.sh": "skill", "workspace/living_ui/app": "app"})
    (workspace / "link").symlink_to(user.path / "diary")
    skill = paths.agent_files / "skills/a"
    before = picture(paths.home.parent)
    reading = (
        f"cat {user.path}/diary link ../MEMORY.md {paths.settings} {skill}/run.sh living_ui/app"
    )
    output = (await run(f"{reading} 2>/dev/null", readable=[skill])).output
    assert output == "skillapp"
    targets = f"../MEMORY.md living_ui/app link {skill}/run.sh {user.path}/new"
    await run(f"echo x | tee {targets}; rmdir tmp missions; mv living_ui x", readable=[skill])
    assert picture(paths.home.parent) == before
    assert (await run("test -w /usr/bin || test -w / || test -e /run")).status == 1


async def test_the_sandbox_has_the_network_only_when_allowed(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = f"echo hello >/dev/tcp/127.0.0.1/{server.getsockname()[1]}"
        assert (await run(command)).status != 0
        assert (await run(command, network=True)).status == 0


async def test_the_network_does_not_bring_the_desktops_kind_of_socket(run):
    name = f"sidekin-test-{uuid.uuid4().hex}"
    command = (
        "perl -MSocket -e 'socket(S, AF_UNIX, SOCK_STREAM, 0) "
        f'and connect(S, pack_sockaddr_un("\\0{name}")) or exit 7\''
    )
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(f"\0{name}")
        server.listen()
        assert (await run(command, sandboxed=False)).status == 0
        assert (await run(command, network=True)).status == 7
        assert (await run(command)).status == 7


async def test_what_a_command_did_can_be_undone(run, journal, workspace):
    make(workspace, {"papers/a.txt": "a"})
    before, changes = picture(workspace), journal.begin()
    async with changes.watching_async(workspace):
        await run("rm -rf ./*; echo b > b.txt")
    assert listed(changes, workspace) == [("deleted", "papers/a.txt"), ("created", "b.txt")]
    journal.undo(changes.id)
    assert picture(workspace) == before


@pytest.mark.parametrize("program", [None, "#!/bin/sh\nexit 1\n"])
async def test_without_a_working_sandbox_nothing_runs(workspace, tmp_path, monkeypatch, program):
    if program:
        make(tmp_path, {"bwrap": program})
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    assert ("does not let" if program else "not installed") in await sandbox_problem()
    with pytest.raises(SidekinError, match="no sandbox"):
        await run_command(": > made", workspace, seconds=5, network=False, sandboxed=True)
    assert not (workspace / "made").exists()


async def test_bad_input_is_refused_in_plain_words(run, workspace):
    for command in (" ", "a\0b", "\ud800", "x" * 200_000):
        with pytest.raises(SidekinError):
            await run(command, sandboxed=False)
    with pytest.raises(SidekinError, match="could not be started"):
        await run_command("true", workspace / "gone", seconds=5, network=False, sandboxed=False)
