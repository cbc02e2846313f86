"""Blocks as people really paste them, and which parts of them are secret."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.connectors.mcp.launch import Launch, describe_target
from sidekin.connectors.mcp.naming import server_name, tool_name, tool_prefix
from sidekin.connectors.mcp.pasted import read_block
from sidekin.core.errors import SidekinError
from sidekin.home.settings import McpServer
from tests.support.mcp_blocks import block

ENTRY = '"time": {"command": "uvx", "args": ["a//b", "x,]"]}'


@pytest.mark.parametrize(
    "text",
    [
        '{"mcpServers": {ENTRY}}',
        '"mcpServers": {ENTRY}',
        "{ENTRY}",
        "ENTRY,",
        '{"inputs": [], "servers": {ENTRY}}',
        '{"editor.fontSize": 12, "mcp": {"servers": {ENTRY}}}',
        'Add this to your settings:\n```json\n{"mcpServers": {ENTRY}}\n```\nThen restart.',
        '// It\'s "mine"\n{"mcpServers": { /* one\nserver */ ENTRY, // more\n},}',
        '\ufeff{\r\n\xa0\xa0"mcpServers": {ENTRY}}',
        "{“mcpServers”: {“time”: {“command”: “uvx”, “args”: [“a//b”, “x,]”]}}}",
        '{"time": {"command": "uvx a//b x,]"}}',
        '{"time": {"command": ["uvx", "a//b", "x,]"]}}',
    ],
)
def test_each_way_of_writing_a_block_gives_the_same_server(text):
    (server,) = read_block(text.replace("ENTRY", ENTRY))
    assert (server.name, server.launch) == ("time", Launch("uvx", ["a//b", "x,]"]))


def test_values_are_kept_as_they_were_written():
    text = """{"servers": {"command": "/My Apps/run", "args": ["“quoted”", 80],
               "env": {"DEBUG": true}, "disabled": true}}"""
    (server,) = read_block(text)
    assert server.launch == Launch("/My Apps/run", ["“quoted”", "80"], env={"DEBUG": "true"})
    assert (server.name, server.enabled) == ("servers", False)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no server"),
        ("Words\n```\n{\n/* a\nb */\n" + '"a": {"command": "hunter2" "args": []}}\n```', "Line 6"),
        (r'{"a": {"command": "C:\Users\hunter2"}}', "backslash twice"),
        ('{"command": "uvx"}', "no name"),
        ('{"a":' * 9000, "not an mcpServers block"),
        (" " * 100_001, "too long"),
        (block(a={"args": ["hunter2"]}), 'needs a "command"'),
        (block(a={"command": "x", "args": "hunter2"}), "must be a list"),
        (block(a={"command": "x", "env": ["KEY=hunter2"]}), '"env" of a must look like'),
        (block(a={"command": "x", "args": ["hunter2\0"]}), "not text"),
        (block(a={"command": "x", "envFile": ".env"}), "envFile"),
        (block(a={"url": "ftp://hunter2"}), "starts with https://"),
        (block(a={"url": "http://[hunter2"}), "starts with https://"),
        (block(a={"url": "https://example.com/sse", "type": "sse"}), "older SSE"),
        (block(a={"url": "https://example.com", "headers": {"K": "hunter2é"}}), "cannot be sent"),
        (block(**{"a b": {"command": "x"}, "a-b": {"command": "y"}}), "nearly the same name"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_block_is_explained_without_quoting_it(text, said):
    with pytest.raises(SidekinError, match=said) as raised:
        read_block(text)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    "placeholder",
    ["<YOUR_KEY>", "YOUR_API_KEY_HERE", "your-api-key", "${input:token}", "/path/to/notes"],
)
def test_an_unfilled_placeholder_is_named(placeholder):
    for entry in (
        {"command": "x", "env": {"KEY": placeholder}},
        {"command": "x", "args": [placeholder]},
        {"url": "https://example.com", "headers": {"Authorization": f"Bearer {placeholder}"}},
    ):
        with pytest.raises(SidekinError) as raised:
            read_block(block(notes=entry))
        assert f"in place of {placeholder}." in str(raised.value)


def test_a_variable_that_the_block_defines_is_no_placeholder():
    entry = {"command": "npx", "args": ["Authorization:${AUTH}"], "env": {"AUTH": "hunter2"}}
    assert read_block(block(remote=entry))[0].launch.args == ["Authorization:${AUTH}"]


@pytest.mark.parametrize(
    "args",
    [
        ["--api-key", "SECRET"],
        ["--access-token=SECRET"],
        ["-e", "ANYTHING=SECRET"],
        ["--header", "Authorization: Bearer SECRET"],
        ["--header", "X-Api-Key:SECRET"],
        ["--config", '{"apiKey": "SECRET"}'],
        ["--config", '"{\\"apiKey\\":\\"SECRET\\"}"'],
        ["postgresql://ada:SECRET@localhost/books"],
        ["Server=localhost;Password=SECRET;Database=books"],
        ["https://example.com/mcp?profile=SECRET"],
        ["https://example.com/s/SECRET0a1b2c3d4e5f6a7b/mcp"],
        ["sk-SECRET-and-some-more"],
        ["-c", "serve --token SECRET --quiet"],
    ],
)
def test_a_secret_in_an_argument_is_found(args):
    launch = Launch("npx", [each.replace("SECRET", "hunter2") for each in args])
    assert launch.needs_keyring
    assert "hunter2" not in launch.public("a").model_dump_json() + repr(launch)
    assert "hunter2" not in launch.hide(f"Cannot use {launch.args}")


def test_ordinary_arguments_stay_readable_and_need_no_keyring():
    line = (
        "npx -y @modelcontextprotocol/server-filesystem@2026.8.31 --port 8080 --no-auth --quiet "
        "/home/ada/0a1b2c3d4e5f6a7b8c9d0e1f --key-file ~/keys https://example.com/mcp "
        "-e GITHUB_PERSONAL_ACCESS_TOKEN ghcr.io/github/github-mcp-server"
    )
    launch = Launch("npx", line.split()[1:])
    assert describe_target(launch.public("a")) == line
    assert not launch.needs_keyring


def test_answers_keep_folders_and_short_words_but_lose_other_values():
    env = {"NOTES_DIR": "/home/ada/notes", "DEBUG": "true", "PASSWORD": "a/b c", "X": "whatever"}
    said = Launch("x", env=env).hide("/home/ada/notes/a.txt true a/b c a%2Fb%20c whatever")
    assert said == "/home/ada/notes/a.txt true [hidden] [hidden] [hidden]"


@given(st.text(), st.text(), st.text())
def test_any_names_become_valid_and_stay_apart(pasted, tool, other):
    server = McpServer(name=server_name(pasted)).name
    tools = {tool, other, "a.b", "a_b", "x" * 70, "x" * 71}
    names = {tool_name(server, each) for each in tools}
    assert len(names) == len(tools)
    for name in names:
        assert name.startswith(tool_prefix(server))
        assert len(name) <= 64
        assert name.isascii()
        assert name.replace("-", "_").isidentifier()
