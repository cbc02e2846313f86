"""Entries for real MCP servers, and blocks to paste that are made of them."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil

SERVER = str(Path(__file__).with_name("mcp_server.py"))
KEY = "marker-opens-the-test-server"

TIME = {
    "command": str(Path(sys.executable).with_name("mcp-server-time")),
    "args": ["--local-timezone", "UTC"],
}
AWKWARD = {"command": sys.executable, "args": [SERVER, "tools"]}
HUNDRED_TOOLS = {"command": sys.executable, "args": [SERVER, "many"]}
"""From `find_invoice` to `translate_photo`. Each takes a `query`, and says that it was called."""


def block(**servers):
    return json.dumps({"mcpServers": servers}, indent=2)


def shell(script, *words):
    return {"command": "sh", "args": ["-c", script, "sh", *map(str, words)]}


def broken_until(repair: Path, entry=TIME):
    """It crashes at the start until that file exists."""
    script = 'test -e "$1" || { echo "No licence file" >&2; exit 1; }; shift; exec "$@"'
    return shell(script, repair, entry["command"], *entry["args"])


@contextmanager
def http_server(port=0, **env):
    """Its address. It wants KEY as a bearer token."""
    with subprocess.Popen(
        [sys.executable, SERVER, "http", str(port)],
        env=os.environ | {"KEY": KEY} | env,
        stdout=subprocess.PIPE,
    ) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}/mcp"
        finally:
            process.kill()


def is_running(process_id):
    try:
        return psutil.Process(process_id).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
