"""MCP servers on a test's home, used as the agent uses them."""

import subprocess

import platformdirs
import pytest
from filelock import FileLock

from sidekin.connectors.mcp.servers import McpServers
from sidekin.connectors.mcp.status import Limits
from sidekin.core.tools import complete
from sidekin.home.secrets import Secrets
from sidekin.home.settings import SettingsFile
from tests.support.fakes import MemoryKeyring

FILESYSTEM_VERSION = "2026.8.31"


class Servers(McpServers):
    def __init__(self, paths, open_keyring):
        self.events, self.forgotten = [], []
        super().__init__(SettingsFile(paths), Secrets(open_keyring), paths, self.events.append)
        self.on_forget = self.forgotten.append
        self.limits = Limits(wait_seconds=90)  # A busy machine starts Python slowly.

    async def tool(self, name):
        tools, problems = await self.tools(name.split("__")[0])
        assert not problems, await self.statuses()
        return next(tool for tool in tools if tool.name == name)

    async def use(self, name, /, **arguments):
        action = await (await self.tool(name)).plan(None, arguments)
        return await complete(action.perform)

    async def status(self, name):
        return next(status for status in await self.statuses() if status.name == name)


@pytest.fixture
def keyring():
    return MemoryKeyring()


@pytest.fixture
async def open_servers(paths, keyring):
    """Opening them again is a restart, or a second copy."""
    opened = []

    def open_servers(open_keyring=lambda: keyring):
        opened.append(Servers(paths, open_keyring))
        return opened[-1]

    yield open_servers
    for each in opened:
        await each.close()


@pytest.fixture
def servers(open_servers):
    return open_servers()


@pytest.fixture(scope="session")
def npm_folder():
    """It holds the reference filesystem server, installed once and kept between runs."""
    cache = platformdirs.user_cache_path("sidekin-test-servers", ensure_exists=True)
    folder = cache / f"filesystem-{FILESYSTEM_VERSION}"
    with FileLock(cache / "install.lock"):
        if not (folder / "installed").exists():
            package = f"@modelcontextprotocol/server-filesystem@{FILESYSTEM_VERSION}"
            options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"]
            subprocess.run(["npm", "install", *options, package], check=True, timeout=300)
            (folder / "installed").touch()
    return folder
