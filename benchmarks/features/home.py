"""A throw-away home with a scripted model, and the command line on it."""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sidekin.assistant import Assistant
from sidekin.home.paths import Paths
from sidekin.home.secrets import Secrets
from sidekin.home.settings import Settings
from sidekin.home.user import USER_FILE, UserProfile, write_user
from sidekin.upkeep.profiles import ModelChoice
from tests.support.fakes import MemoryKeyring
from tests.support.provider_server import ProviderServer
from tests.support.scratch_home import ScratchHome

SIDEKIN = Path(sys.executable).with_name("sidekin")
LAST_WORD = "Finished."


class Home:
    def __init__(self, folder: Path, server: ProviderServer, models: Path | None = None) -> None:
        """Without `models`, memory is searched by keyword, and nothing is downloaded."""
        self.folder, self.server = folder, server
        self.paths = Paths(folder / "home", models or folder / "models")
        self.keyring = MemoryKeyring()
        self.closing = ExitStack()
        self._has_meaning = models is not None

    def assistant(self) -> Assistant:
        return Assistant(self.paths, secrets=Secrets(lambda: self.keyring))

    def arrange(self, work: Callable[[Assistant], Awaitable[Any]]) -> Any:
        async def run() -> Any:
            assistant = self.assistant()
            try:
                return await work(assistant)
            finally:
                await assistant.close()

        return asyncio.run(run())

    def set_up(self, provider: str = "openai-compatible") -> None:
        def configure(settings: Settings) -> Settings:
            memory = settings.memory.model_copy(update={"search_by_meaning": self._has_meaning})
            return settings.model_copy(update={"memory": memory, "profiles": ()})

        async def set_up(assistant: Assistant) -> None:
            blank, known = UserProfile(), UserProfile(timezone="UTC")
            assistant.files.edit({USER_FILE: lambda file: write_user(file, blank, known)})
            await assistant.change_settings(configure)
            key = "scripted" if provider == "anthropic" else ""
            await assistant.profiles.save(ModelChoice(self.server.profile(provider), key))

        self.arrange(set_up)

    def put(self, name: str, content: str | bytes) -> None:
        """In the workspace."""
        path = self.paths.workspace / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def environment(self) -> dict[str, str]:
        own = {"SIDEKIN_HOME": str(self.paths.home), "SIDEKIN_MODELS": str(self.paths.models)}
        return dict(os.environ) | ScratchHome(self.folder).environment() | own

    def launch(self, *words: object) -> subprocess.Popen[str]:
        program, variables = [str(SIDEKIN)], self.environment()
        if self.keyring.entries:
            program = [sys.executable, "-m", "benchmarks.features.with_secrets"]
            variables["BENCHMARK_SECRETS"] = json.dumps([*self.keyring.entries.items()])
        return subprocess.Popen(
            [*program, *map(str, words)],
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def command(self, *words: object, expect: str = "") -> None:
        process = self.launch(*words)
        output, _ = process.communicate()
        assert process.returncode == 0, output[-2000:]
        assert expect in output, output[-2000:]


@contextmanager
def scratch_home(models: Path | None = None) -> Iterator[Home]:
    with TemporaryDirectory() as folder, ProviderServer(otherwise=LAST_WORD) as server:
        home = Home(Path(folder).resolve(), server, models)
        with home.closing:
            yield home
