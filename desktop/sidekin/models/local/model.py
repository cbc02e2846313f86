"""A local model as the app sees it: a worker that starts when needed and unloads when idle."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from itertools import count
from pathlib import Path

from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.tools import Tool
from sidekin.home.paths import Paths
from sidekin.home.settings import LocalOptions, LocalProfile
from sidekin.models.local.child import Child, Packet
from sidekin.models.local.packets import completed, request_packet, tool_packets
from sidekin.models.protocol import (
    Chunk,
    ContextOverflowError,
    Limits,
    Readiness,
    Request,
    TextChunk,
    ToolDescriptions,
    Waiting,
)

# Time to save the open conversation's state before the worker is ended regardless.
CLOSING_SECONDS = 5

_log = logging.getLogger(__name__)


class _Session:
    """One life of the worker."""

    def __init__(self, profile: LocalProfile, options: LocalOptions, paths: Paths) -> None:
        self.child: Child | None = None
        self.context_tokens = 0
        self.uses_tools = False
        self.loaded = asyncio.Event()
        self.failure: SidekinError | None = None
        self.answers: dict[int, asyncio.Queue[Packet | None]] = {}
        self._closing = False
        self._task = asyncio.create_task(self._live(profile, options, paths))

    async def close(self) -> None:
        self._closing = True
        if self.child and self.loaded.is_set():
            self.child.send({"op": "close"})
            await asyncio.wait([self._task], timeout=CLOSING_SECONDS)
        self._task.cancel()
        await asyncio.wait([self._task])
        self.loaded.set()

    async def _live(self, profile: LocalProfile, options: LocalOptions, paths: Paths) -> None:
        failure = _unloaded()
        try:
            if not Path(profile.path).is_file():
                raise SidekinError(
                    f"The model file {profile.path} is missing.", Remedy.CHOOSE_MODEL
                )
            with (paths.logs / "model.log").open("wb") as log:
                self.child = child = await Child.start("sidekin.models.local.worker", log)
            child.send(
                {
                    "path": profile.path,
                    "context_tokens": profile.context_tokens,
                    "threads": options.threads,
                    "use_gpu": options.use_gpu,
                    "cache": str(paths.cache),
                    "cache_bytes": options.cache_megabytes * 2**20,
                }
            )
            if greeting := await child.receive():
                if "error" in greeting:
                    raise SidekinError(greeting["error"], Remedy.CHOOSE_MODEL)
                self.context_tokens = greeting["context_tokens"]
                self.uses_tools = greeting["uses_tools"]
                self.loaded.set()
            while packet := await child.receive():
                if answers := self.answers.get(packet["id"]):
                    answers.put_nowait(packet)
            if not self._closing:
                remedy = Remedy.RETRY if greeting else Remedy.CHOOSE_MODEL
                raise SidekinError(f"The model stopped: {await child.cause_of_death()}.", remedy)
        except SidekinError as error:
            _log.error("%s", error)
            failure = error
        finally:
            self.failure = failure
            self.loaded.set()
            for answers in self.answers.values():
                answers.put_nowait(None)
            if self.child:
                await self.child.end()


class LocalModel:
    def __init__(self, profile: LocalProfile, options: LocalOptions, paths: Paths) -> None:
        self._profile = profile
        self._options = options
        self._paths = paths
        self._session: _Session | None = None
        self._ids = count(1)
        self._descriptions = ToolDescriptions(self._describe)
        self._users = 0
        self._idle: asyncio.Task[None] | None = None
        self._closing: asyncio.Task[None] | None = None
        self.at_rest = asyncio.Event()
        self.at_rest.set()

    @property
    def process_id(self) -> int | None:
        """None while it is not loaded."""
        session = self._session
        return session.child.pid if session and session.child and not session.failure else None

    async def limits(self) -> Limits:
        session = await self._loaded()
        return Limits(
            session.context_tokens,
            counts_are_exact=True,
            sees_images=False,
            uses_tools=session.uses_tools,
            is_local=True,
        )

    async def warm_up(self) -> None:
        if self._session and self._session.failure:
            raise _again(self._session.failure)
        await self._loaded()

    async def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return list((await self._result({"op": "count", "texts": list(texts)}))["counts"])

    async def describe_tools(self, tools: tuple[Tool, ...]) -> str:
        return await self._descriptions.get(tools)

    async def render(self, request: Request) -> str:
        return str((await self._result({"op": "render", **request_packet(request)}))["text"])

    async def prepare(self, request: Request, readiness: Readiness) -> list[str]:
        packet = {"op": "prepare", "readiness": readiness, **request_packet(request)}
        return list((await self._result(packet))["next_words"])

    async def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        async with aclosing(self._ask({"op": "reply", **request_packet(request)})) as packets:
            async for packet in packets:
                if "progress" in packet:
                    yield Waiting("Reading", packet["progress"])
                elif "text" in packet:
                    yield TextChunk(packet["text"])
                elif packet["cancelled"]:
                    raise _unloaded()
                else:
                    yield completed(packet)

    async def forget_conversation(self, conversation_id: str) -> None:
        await self._closed()
        if self._session and self._session.child and self._session.loaded.is_set():
            self._session.child.send({"op": "forget", "conversation": conversation_id})

    async def close(self) -> None:
        """It loads again when it is next needed."""
        session, self._session = self._session, None
        if self._idle and self._idle is not asyncio.current_task():
            self._idle.cancel()
        if session:
            self._closing = asyncio.create_task(session.close())
        await self._closed()

    async def _closed(self) -> None:
        """A worker saves its state as it closes."""
        if self._closing:
            await asyncio.wait([self._closing])

    async def _loaded(self) -> _Session:
        if not self._session or self._session.failure:
            self._session = _Session(self._profile, self._options, self._paths)
        session = self._session
        self._begin_use()
        try:
            await session.loaded.wait()
        finally:
            self._end_use()
        if session.failure or not session.child:
            raise _again(session.failure or _unloaded())
        return session

    async def _describe(self, tools: tuple[Tool, ...]) -> str:
        return str((await self._result({"op": "describe", "tools": tool_packets(tools)}))["text"])

    async def _result(self, packet: Packet) -> Packet:
        async with aclosing(self._ask(packet)) as packets:
            return await anext(packets)

    async def _ask(self, packet: Packet) -> AsyncGenerator[Packet, None]:
        session, request_id = await self._loaded(), next(self._ids)
        assert session.child is not None
        answers = session.answers[request_id] = asyncio.Queue()
        self._begin_use()
        try:
            session.child.send({"id": request_id, **packet})
            while answer := await answers.get():
                if "context_tokens" in answer:
                    raise ContextOverflowError(answer["context_tokens"])
                if "error" in answer:
                    raise SidekinError(answer["error"], Remedy.CHOOSE_MODEL)
                yield answer
                if "done" in answer:
                    return
            assert session.failure is not None
            raise _again(session.failure)
        finally:
            del session.answers[request_id]
            self._end_use()
            # Reading ahead carries on, because the next draft will most likely need it too.
            if packet["op"] == "reply":
                session.child.send({"op": "cancel", "id": request_id})

    def _begin_use(self) -> None:
        self._users += 1
        self.at_rest.clear()
        if self._idle:
            self._idle.cancel()

    def _end_use(self) -> None:
        self._users -= 1
        if self._users:
            return
        self.at_rest.set()
        if self.process_id:
            self._idle = asyncio.create_task(self._unload_later())

    async def _unload_later(self) -> None:
        await asyncio.sleep(self._options.unload_after_minutes * 60)
        await self.close()


def _unloaded() -> SidekinError:
    return SidekinError("The model was unloaded.", Remedy.RETRY)


def _again(failure: SidekinError) -> SidekinError:
    """A fresh copy, since raising one exception many times piles up its traceback."""
    return SidekinError(str(failure), failure.remedy)
