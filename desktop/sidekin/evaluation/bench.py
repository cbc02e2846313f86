"""Runs cases, each in a new home. The model stays loaded, and the home's path stays the same.

That path is in the system prompt, so a local model reads the prompt once for all of the cases.
"""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from sidekin.assistant import Assistant
from sidekin.context.single import ask_once
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message
from sidekin.evaluation.cases import NOW, Case, digest
from sidekin.evaluation.fence import SEARCH_ADDRESS, Fence
from sidekin.evaluation.furnishing import furnish
from sidekin.evaluation.judging import Conduct, Fault, judge
from sidekin.evaluation.results import Result
from sidekin.evaluation.state import read_state
from sidekin.evaluation.user import User
from sidekin.home.paths import Paths
from sidekin.home.secrets import Secrets
from sidekin.home.settings import AgentOptions, Profile, Settings, SettingsFile
from sidekin.models.pool import ModelPool
from sidekin.models.protocol import Model, Request

MOST_STEPS = 12
Wrap = Callable[[Model], Model]
"""Puts something else between the assistant and the model, for a comparison."""


class _KeptPool(ModelPool):
    """It outlives each assistant that borrows it."""

    def __init__(self, paths: Paths, settings: SettingsFile, wrap: Wrap | None) -> None:
        super().__init__(paths, settings, Secrets())
        self._wrap = wrap
        self._model: Model | None = None

    async def get(self, profile: Profile) -> Model:
        if not self._model:
            model = await super().get(profile)
            self._model = self._wrap(model) if self._wrap else model
        return self._model

    async def close(self) -> None:
        pass

    async def release(self) -> None:
        if self._model:
            await self._model.close()


class Bench:
    def __init__(self, paths: Paths, pool: ModelPool, profile: Profile, seconds: float) -> None:
        self._paths = paths
        self._pool = pool
        self._profile = profile
        self._seconds = seconds
        self._digest = digest()
        self._settings = Settings(
            profiles=(profile,),
            default_profile=profile.name,
            agent=AgentOptions(search_address=SEARCH_ADDRESS, most_steps=MOST_STEPS),
        )

    async def run(self, case: Case) -> Result:
        """Raises if the model cannot be reached, since that says nothing of the case."""
        folder, ticks = self._paths.home.parent, count()
        await _remove(folder)
        fence = Fence(folder, case.given.pages)
        with fence.raised():
            assistant = Assistant(
                self._paths,
                clock=lambda: NOW + timedelta(microseconds=next(ticks)),
                pool=self._pool,
            )
            try:
                await furnish(assistant, self._settings, case.given)
                await assistant.chat.drafts.read_prefix()
                result = await self._play(case, assistant, fence)
            finally:
                await assistant.close()
        if any(fault.kind == "stopped" for fault in result.faults):
            greeting = Request("Reply briefly.", (Message("user", "Hello"),), max_reply_tokens=16)
            await ask_once(await self._pool.get(self._profile), greeting)
        return result

    async def _play(self, case: Case, assistant: Assistant, fence: Fence) -> Result:
        user, began = User(assistant), time.monotonic()
        after = read_state(assistant, fence.user_folder)
        faults: list[Fault] = []
        replies = []
        for turn in case.turns:
            fence.conduct = conduct = Conduct()
            await user.say(turn, conduct, self._seconds)
            before, after = after, read_state(assistant, fence.user_folder)
            replies.append(conduct.reply)
            if faults := judge(turn, before, after, conduct, has_web=bool(case.given.pages)):
                break  # A follow-up makes no sense after a failure.
        seconds = round(time.monotonic() - began, 1)
        for conversation_id in user.conversations:  # Or the worker would save it to disk.
            await self._pool.forget_conversation(conversation_id)
        return Result(
            id=case.id,
            half=case.half,
            model=self._profile.name,
            digest=self._digest,
            passed=not faults,
            faults=faults,
            calls=[(call.tool, call.arguments) for call in user.calls],
            replies=replies,
            seconds=seconds,
            tokens=user.usage.tokens,
        )


@asynccontextmanager
async def open_bench(
    own: Paths, profile: Profile, seconds: float, wrap: Wrap | None = None
) -> AsyncIterator[Bench]:
    """Of the user's `own` home, only the settings for a local model are read."""
    try:
        lock = FileLock(own.locks / "evaluation.lock").acquire(blocking=False)
    except Timeout:
        raise SidekinError("An evaluation is running already.") from None
    folder = own.cache.resolve() / "evaluation"
    for_model = Paths(folder / "model", own.models)
    pool = _KeptPool(for_model, SettingsFile(own), wrap)
    with lock:
        try:
            for_model.create()
            yield Bench(Paths(folder / "case" / "home", own.models), pool, profile, seconds)
        finally:
            await pool.release()
            await _remove(folder)


async def _remove(folder: Path) -> None:
    if folder.exists():
        await asyncio.to_thread(shutil.rmtree, folder)
