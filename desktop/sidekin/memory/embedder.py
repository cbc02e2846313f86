"""The app's end of the embedding worker, which starts when it is needed and ends when idle."""

import asyncio
import itertools
import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from sidekin.memory.passage import Kind
from sidekin.models.local.child import Child, Packet

IDLE_SECONDS = 180.0

_log = logging.getLogger(__name__)


class Embedder:
    """Whatever goes wrong, a question gets an empty answer, and search goes by keyword."""

    def __init__(
        self, model: Path, index: Path, lock: Path, on_failure: Callable[[], None]
    ) -> None:
        self._order = {"model": str(model), "index": str(index), "lock": str(lock)}
        self._on_failure = on_failure
        self._ids = itertools.count()
        self._running: asyncio.Task[None] | None = None
        self._child: Child | None = None
        self._asked: dict[int, tuple[Packet, asyncio.Future[Packet]]] = {}
        self.is_warm = False
        """Whether the worker has its vectors in memory."""
        self.failure = ""
        """Why the worker died. It is not started again until this is cleared."""
        self.model_is_damaged = False

    async def nearest(
        self, text: str, kinds: Collection[Kind], most: int, among: list[int] | None = None
    ) -> list[int]:
        answer = await self.ask(op="nearest", text=text, kinds=[*kinds], most=most, among=among)
        return list(answer.get("rows", ()))

    async def compare(self, text: str, rows: Collection[int]) -> dict[int, float]:
        return dict((await self.ask(op="compare", text=text, rows=[*rows])).get("cosines", ()))

    def warm_up(self) -> None:
        if not any(packet["op"] == "nearest" for packet, _ in self._asked.values()):
            self.ask(op="nearest", text="", kinds=[], most=1, among=None)

    def ask(self, **packet: object) -> asyncio.Future[Packet]:
        """It is sent at once, whether or not the answer is awaited."""
        answer: asyncio.Future[Packet] = asyncio.get_running_loop().create_future()
        if self.failure:
            answer.set_result({})
            return answer
        packet["id"] = id = next(self._ids)
        self._asked[id] = (packet, answer)
        if self._child:
            self._child.send(packet)
        elif not self._running:
            self._running = asyncio.create_task(self._run())
        return answer

    async def stop(self) -> None:
        if running := self._running:
            running.cancel()
            await asyncio.wait([running])
            self._running = None if self._running is running else self._running
        self._abandon()

    async def _run(self) -> None:
        """Until nothing more is asked. What comes while one worker ends goes to the next."""
        try:
            while self._asked and not self.failure:
                await self._serve(await Child.start("sidekin.memory.worker"))
        except OSError as error:
            self._fail(f"it could not be started ({error.strerror})")
        finally:
            self._running = None

    async def _serve(self, child: Child) -> None:
        self._child = child
        child.send(self._order)
        for question, _ in self._asked.values():
            child.send(question)
        try:
            while packet := await self._receive(child):
                if "error" in packet:
                    self.model_is_damaged = "is_damaged" in packet
                    self._fail(packet["error"])
                    return
                self.is_warm |= "rows" in packet
                if asked := self._asked.pop(packet["id"], None):
                    _settle(asked[1], packet)
            self._fail(await child.cause_of_death())
        except TimeoutError:
            pass
        finally:
            self._child, self.is_warm = None, False
            await child.end()

    async def _receive(self, child: Child) -> Packet | None:
        """Raises TimeoutError once the worker has had nothing to do for a while."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(IDLE_SECONDS):
                    return await child.receive()
            if not self._asked:
                raise TimeoutError

    def _fail(self, cause: str) -> None:
        _log.warning("The search model stopped: %s", cause)
        self.failure = f"Search by meaning stopped: {cause.rstrip('.')}. Keywords still work."
        self._abandon()
        self._on_failure()

    def _abandon(self) -> None:
        for _, answer in self._asked.values():
            _settle(answer, {})
        self._asked.clear()


def _settle(answer: asyncio.Future[Packet], packet: Packet) -> None:
    if not answer.done():  # Whoever asked may have been cancelled.
        answer.set_result(packet)
