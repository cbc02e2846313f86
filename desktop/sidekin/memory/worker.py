"""The process that holds the embedding model and the vectors.

The first packet names the files. After that, `fill` asks for a spell of embedding what has no
vectors, and `nearest` and `compare` are queries. Each is answered by one packet with its `id`.
"""

import os
import queue
import sqlite3
import sys
import threading
import time
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

# NumPy would start a thread for each core, and take them from the chat.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from sidekin.core.errors import SidekinError
from sidekin.memory import vectors
from sidekin.memory.tables import DamagedError, IndexFile
from sidekin.models.embeddings.encoder import Encoder, load_model
from sidekin.models.local.child import Packet, Parent

BATCH_PASSAGES = 16
NICENESS = 10
REST_SECONDS = 0.5
"""After a query, because a reply is likely to follow it."""
SPELL_SECONDS = 2
MOST_AT_ONCE_CHARACTERS = 1000
"""So little is embedded before a query is answered, and what was just said is found."""


class Searcher:
    def __init__(self, model: int) -> None:
        self._encoder = encoder = Encoder(model)
        self._matrix = vectors.Matrix(encoder.width)
        self._vector = lru_cache(maxsize=4)(lambda text: encoder.encode([text])[0])
        self.last_asked = 0.0

    def answer(self, packet: Packet, index: sqlite3.Connection) -> Packet:
        self.last_asked = time.monotonic()
        query = self._vector(packet["text"])
        if packet["op"] == "compare":
            return {"cosines": [*self._matrix.compare(query, packet["rows"]).items()]}
        waiting = vectors.waiting(index, 3 * BATCH_PASSAGES)
        fresh = {row: each for row, each in waiting.items() if each.kind in packet["kinds"]}
        is_little = 0 < sum(len(each.text) for each in fresh.values()) <= MOST_AT_ONCE_CHARACTERS
        if is_little and len(waiting) < 3 * BATCH_PASSAGES:
            vectors.embed(index, self._encoder, fresh)
        self._matrix = self._matrix.caught_up(index)
        return {
            "rows": self._matrix.nearest(query, packet["kinds"], packet["most"], packet["among"])
        }


def serve(parent: Parent) -> None:
    queries: queue.SimpleQueue[Packet] = queue.SimpleQueue()
    fills: queue.SimpleQueue[Packet] = queue.SimpleQueue()
    parent.listen(lambda packet: (fills if packet.get("op") == "fill" else queries).put(packet))
    order = queries.get()
    open_index = partial(IndexFile, Path(order["index"]), Path(order["lock"]))
    try:
        model = load_model(Path(order["model"]))
    except SidekinError as error:
        parent.send({"error": str(error), "is_damaged": True})
        return

    def fill() -> None:
        _lower_priority()
        encoder, file = Encoder(model), open_index()
        while packet := fills.get():
            end = time.monotonic() + SPELL_SECONDS
            with suppress(DamagedError):  # The app rebuilds it, and asks again.
                while searcher.last_asked + REST_SECONDS < time.monotonic() < end and (
                    passages := file.run(partial(vectors.waiting, most=BATCH_PASSAGES))
                ):
                    file.run(partial(vectors.embed, encoder=encoder, passages=passages))
            time.sleep(max(0, searcher.last_asked + REST_SECONDS - time.monotonic()))
            parent.send({"id": packet["id"]})

    def give_up(error: BaseException | None) -> None:
        cause = str(error) if isinstance(error, SidekinError) else type(error).__name__
        parent.send({"error": cause})
        os._exit(1)

    threading.excepthook = lambda failure: give_up(failure.exc_value)
    try:
        searcher, file = Searcher(model), open_index()
        threading.Thread(target=fill, name="fill", daemon=True).start()
        while packet := queries.get():
            answer = {}
            with suppress(DamagedError):
                answer = file.run(partial(searcher.answer, packet))
            parent.send({"id": packet["id"], **answer})
    except SidekinError as error:
        give_up(error)


def _lower_priority() -> None:
    """On Linux of this thread alone, so that queries keep their turn."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)
