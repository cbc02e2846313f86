"""Real servers, over standard input and HTTP: their tools, answers and secrets."""

import asyncio
import json
import subprocess
import sys
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from sidekin.connectors.mcp import programs
from sidekin.core.actions import Effect, Grant, Source
from sidekin.core.errors import SidekinError
from sidekin.core.events import ServersChanged
from sidekin.home.secrets import KeyringUnavailableError
from tests.support.driver import files_holding
from tests.support.mcp_blocks import (
    AWKWARD,
    HUNDRED_TOOLS,
    KEY,
    SERVER,
    TIME,
    block,
    http_server,
    shell,
)
from tests.support.waiting import soon

HEADERS = {"Authorization": f"Bearer {KEY}"}


def no_keyring():
    raise OSError


async def test_the_time_server_answers_and_needs_no_keyring(open_servers):
    servers = open_servers(no_keyring)
    assert await servers.add(block(time=TIME)) == ["time"] == servers.names()
    assert (await servers.status("time")).state == "not started"
    tool = await servers.tool("time__get_current_time")
    assert servers.events == [ServersChanged()] * 3  # Added, starting, ready.

    action = await tool.plan(None, {"timezone": "Asia/Tokyo"})
    assert (action.title, action.detail) == ("Use get_current_time on time", "timezone: Asia/Tokyo")
    assert (action.effect, action.read_only) == (Effect.REACHES_OUTSIDE, True)
    assert action.needs == action.offers == Grant("tool", "time__get_current_time")
    result = await action.perform()
    assert "+09:00" in result.text
    assert not result.failed
    assert result.sources == (Source("the time server", private=True, quotable=False),)

    assert (await servers.use(tool.name, timezone="Nowhere")).failed
    with pytest.raises(SidekinError, match="'timezone' is a required property"):
        await tool.plan(None, {})


async def test_the_filesystem_server_runs_through_npx_with_an_empty_path(
    servers, npm_folder, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    note = tmp_path / "notes" / "café.txt"
    note.parent.mkdir()
    args = ["--offline", "--no", "@modelcontextprotocol/server-filesystem", str(note.parent)]
    await servers.add(block(files={"command": "npx", "args": args, "cwd": str(npm_folder)}))

    write = await servers.tool("files__write_file")
    action = await write.plan(None, {"path": str(note), "content": "crème"})
    assert (action.effect, action.needs, action.offers) == (Effect.IRREVERSIBLE, None, None)
    assert not action.read_only
    assert not note.exists()
    await action.perform()
    assert (await servers.use("files__read_text_file", path=str(note))).text == "crème"


async def test_npx_is_found_under_nvm_with_its_own_node(servers, tmp_path, monkeypatch):
    for version in ("v9.0.0", "v22.1.0"):
        folder = tmp_path / ".nvm/versions/node" / version / "bin"
        folder.mkdir(parents=True)
        (folder / "npx").write_text("#!/usr/bin/env node\n")
        (folder / "node").write_text(f"#!/bin/sh\necho This is node {version} >&2\n")
        for program in folder.iterdir():
            program.chmod(0o755)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs, "SYSTEM_FOLDERS", ())
    await servers.add(block(a={"command": "npx"}, b={"command": "uvx"}, c={"command": "nonesuch"}))
    await servers.connect_all()
    found, uvx, other = await servers.statuses()
    assert "This is node v22.1.0" in found.reason
    assert "Install uv" in uvx.reason
    assert "nonesuch was not found" in other.reason


@pytest.mark.parametrize("mode", ["many", "newest"])
async def test_every_page_of_a_hundred_tools_is_read(servers, mode):
    await servers.add(block(big=HUNDRED_TOOLS | {"args": [SERVER, mode]}))
    tools, problems = await servers.tools()
    assert (len({tool.name for tool in tools}), problems) == (100, [])
    result = await servers.use("big__translate_photo", query="cat")
    assert result.text == "translate_photo was called with cat"


async def test_answers_of_each_kind_and_a_change_of_tools(servers):
    await servers.add(block(odd=AWKWARD))
    picture = await servers.use("odd__picture")
    assert picture.text == "A chart\n[An image (image/png), which cannot be shown here.]"
    refusal = await servers.use("odd__refuse")
    assert refusal.failed
    assert "No such note" in refusal.text

    servers.events.clear()
    await servers.use("odd__grow")
    await soon(lambda: servers.events)
    assert (await servers.use("odd__sprout")).text == "new"


async def test_a_server_gets_its_own_secrets_and_nothing_else_does(
    open_servers, paths, keyring, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "marker-of-ours")
    monkeypatch.setenv("INNOCENT", "marker-of-ours")
    monkeypatch.setenv("HTTPS_PROXY", "http://ada:marker-of-ours@localhost")
    env = {"KEY": KEY, "dotted.name": "kept"}
    args = [*AWKWARD["args"], "--token", "marker-in-args"]
    await open_servers().add(block(odd=AWKWARD | {"env": env, "args": args}))

    servers = open_servers()
    assert (await servers.use("odd__backwards", variable="KEY")).text == KEY[::-1]
    assert (await servers.use("odd__backwards")).text == "marker-in-args"[::-1]
    said = (await servers.use("odd__surroundings")).text
    given = json.loads(said)
    assert (given["env"]["KEY"], given["env"]["dotted.name"]) == ("[hidden]", "kept")
    assert not {"sampling", "roots", "elicitation"} & set(given["offered"])
    assert given["folder"] == str(paths.home / "mcp" / "odd")
    said += (await servers.use("odd__crash")).text + repr(await servers.statuses())
    assert "Out of cheese, with key [hidden]" in said
    assert "marker-" not in said
    assert files_holding(paths.home, "marker-") == []

    await servers.remove("odd")
    assert keyring.entries == {}


async def test_http_sends_the_header_and_explains_a_refusal(servers, paths):
    with http_server() as url:
        await servers.add(
            block(
                web={"type": "http", "url": f"{url}?user=marker-in-url", "headers": HEADERS},
                keyless={"url": url},
                lost={"url": f"{url}/other", "headers": HEADERS},
            )
        )
        _, (keyless, lost) = await servers.tools()
        assert "refused the key" in keyless
        assert "No streamable HTTP server is at this address" in lost
        said = (await servers.use("web__surroundings")).text
        assert json.loads(said)["headers"]["authorization"] == "[hidden]"

        servers.events.clear()
        await servers.use("web__grow")
        await soon(lambda: servers.events)
        assert (await servers.use("web__sprout")).text == "new"
    assert (await servers.use("web__echo", text="anyone?")).failed
    assert (await servers.status("web")).state == "failed"
    assert "marker-" not in said + repr(await servers.statuses())
    assert files_holding(paths.home, "marker-") == []


async def test_an_expired_http_session_is_renewed_unnoticed(servers):
    with http_server(OLD="1") as url:
        await servers.add(block(web={"url": url, "headers": HEADERS}))
        await servers.connect_all()
    with http_server(urlsplit(url).port, OLD="1"):
        assert (await servers.use("web__echo", text="again")).text == "again"
        await servers.close()


async def test_without_a_keyring_nothing_is_saved_unless_kept_until_quit(open_servers):
    servers = open_servers(no_keyring)
    text = block(plain=shell("true"), keyed=shell('echo "${#KEY}" >&2') | {"env": {"KEY": KEY}})
    with pytest.raises(KeyringUnavailableError):
        await servers.add(text)
    assert servers.names() == []
    await servers.add(text, until_quit=True)
    await servers.connect_all()
    assert (await servers.status("keyed")).reason.endswith(f"\n{len(KEY)}")
    assert "not in the system keyring" in (await open_servers(no_keyring).tools("keyed"))[1][0]


async def test_keys_do_not_follow_an_edit_of_the_settings(servers, paths):
    await servers.add(block(notes=shell("true") | {"env": {"KEY": KEY}}))
    servers.forgotten.clear()
    paths.settings.write_text(paths.settings.read_text().replace('"sh"', '"false"'))
    assert "was edited in settings.json" in (await servers.tools())[1][0]
    assert servers.forgotten == ["notes__"]


async def test_a_replaced_server_leaves_no_key_grant_or_tool_behind(servers, keyring):
    await servers.add(block(time=TIME | {"env": {"KEY": KEY}}))
    tool = await servers.tool("time__get_current_time")
    approved = await tool.plan(None, {"timezone": "UTC"})
    servers.forgotten.clear()
    await servers.add(block(time=shell("true")))
    assert (set(servers.forgotten), keyring.entries) == ({"time__"}, {})
    with pytest.raises(SidekinError, match="removed or replaced"):
        await approved.perform()

    servers.forgotten.clear()
    await servers.set_enabled("time", False)
    assert (servers.names(), servers.forgotten) == ([], [])
    assert await servers.tools() == ([], [])
    assert await servers.tools("time") == ([], ["The time server is turned off in Settings."])
    await servers.remove("time")
    assert (set(servers.forgotten), await servers.statuses()) == ({"time__"}, [])


async def test_a_failed_server_is_tried_again_after_a_rest(servers, tmp_path):
    diary = tmp_path / "starts"
    servers.limits = replace(servers.limits, rest_seconds=0)
    await servers.add(block(flaky=shell('echo start >> "$1"', diary)))
    await asyncio.gather(servers.tools(), servers.tools())
    await servers.tools()
    assert diary.read_text().split() == ["start", "start"]


def test_the_sdk_is_not_loaded_at_launch():
    code = "import sys, sidekin.cli.main; assert not {'mcp', 'jsonschema'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
