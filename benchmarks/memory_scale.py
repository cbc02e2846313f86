"""Search in a home with 100,000 entries: its speed, how soon a new entry is found, and a restart.

.venv/bin/python benchmarks/memory_scale.py [--entries N] [--keywords-only]

The home is kept in the user's cache folder, because embedding it takes a quarter of an hour.
The text is generated: the embedding model's English words, drawn by Zipf's law.
"""

import argparse
import asyncio
import gc
import itertools
import random
import statistics
import time
from collections.abc import Awaitable
from datetime import datetime, timedelta

import gguf
import platformdirs
import psutil

from sidekin.assistant import Assistant
from sidekin.home.logs import CONVERSATION_HISTORY, LogEntry
from sidekin.home.memories import MEMORY_FILE, Memory
from sidekin.home.paths import Paths
from sidekin.memory.words import FILLER
from sidekin.models.embeddings.install import install_embedding_model

MODELS = platformdirs.user_cache_path("sidekin-test-models")
HOMES = platformdirs.user_cache_path("sidekin-benchmarks")
QUERIES = 300
MEMORY_SHARE = 0.2
FILLER_SHARE = 0.45


class Prose:
    """Function words, and others whose frequency falls with their rank, as in real text."""

    def __init__(self, words: list[str], seed: int) -> None:
        self.random = random.Random(seed)
        self._words, self._filler = words, sorted(FILLER)
        self._ranks = [*itertools.accumulate(1 / (rank + 10) for rank in range(len(words)))]

    def sentence(self, shortest: int, longest: int) -> str:
        count = self.random.randint(shortest, longest)
        drawn = self.random.choices(self._words, cum_weights=self._ranks, k=count)
        is_filler = (self.random.random() < FILLER_SHARE for _ in drawn)
        words = [self.random.choice(self._filler) if next(is_filler) else word for word in drawn]
        return " ".join(words).capitalize()


async def english_words() -> list[str]:
    """The model lists its whole words by how common they are."""
    model = await install_embedding_model(MODELS, lambda waiting: None)
    tokens = gguf.GGUFReader(model).fields["tokenizer.ggml.tokens"].contents()
    words = (token[1:] for token in tokens if token.startswith("\u2581"))
    return [w for w in words if w.isascii() and w.isalpha() and len(w) > 2 and w not in FILLER]


def write_home(assistant: Assistant, prose: Prose, entries: int) -> None:
    when, turns, memories = datetime.fromisoformat("2022-01-01 09:00"), [], []
    for number in range(entries):
        when += timedelta(minutes=600 if prose.random.random() < 0.04 else 1)
        if prose.random.random() < MEMORY_SHARE:
            replaces = prose.sentence(4, 10) if prose.random.random() < 0.02 else ""
            memory = Memory(when, "fact", f"{prose.sentence(5, 14)}.", replaces=replaces)
            memories.append(memory.written())
        else:
            text = prose.sentence(3, 60 if number % 20 == 0 else 22) + prose.random.choice("..?")
            turns.append(str(LogEntry(when, ("user", "agent")[len(turns) % 2], text)))
    for name, lines in ((CONVERSATION_HISTORY, turns), (MEMORY_FILE, memories)):
        with assistant.files.path(name).open("a", encoding="utf-8") as file:
            file.writelines(lines)


async def milliseconds(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return 1000 * (time.perf_counter() - start)


def spread(times: list[float]) -> str:
    p95 = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.1f} ms, p95 {p95:.1f} ms"


async def time_new_entries(assistant: Assistant, name: str) -> float:
    """The slowest of five, from the write to its being a result. They are then taken out."""
    path = assistant.files.path(name)
    size, times = path.stat().st_size, []
    for number in range(5):
        text = f"The code for locker {number} is zq{number}x{time.time_ns()}"
        start = time.perf_counter()
        with path.open("a", encoding="utf-8") as file:
            file.write(str(LogEntry(datetime.fromisoformat("2030-01-01"), "user", text)))
        found = await assistant.index.search(text)
        times.append(1000 * (time.perf_counter() - start))
        assert found[0].text == text
    with path.open("r+b") as file:
        file.truncate(size)
    await assistant.index.settle()
    return max(times)


async def measure(paths: Paths, prose: Prose) -> None:
    assistant = Assistant(paths)
    gc.freeze()  # As the app does once it has started.
    index, changes = assistant.index, list[object]()
    assistant.listen(changes.append)
    started = await milliseconds(index.settle())
    workers = len(psutil.Process().children())
    print(f"Start: {started:.0f} ms, {len(changes)} changes to the index, {workers} workers")
    print(await index.status())
    print(f"First search: {await milliseconds(index.search('the first question')):.0f} ms")
    dates = ["", "", "", "", " in March 2023", "", "", "", "", " on 3 May 2024"]
    queries = [f"{prose.sentence(2, 14)}{dates[number % 10]}?" for number in range(QUERIES)]
    times = [await milliseconds(index.search(query)) for query in queries]
    print(f"Search: {spread(times)} (target: p95 at most 50 ms)")
    kinds = ("memory", "note", "said")
    times = [await milliseconds(index.relevant(query, 3, kinds)) for query in queries]
    print(f"Recall in a turn: {spread(times)}")
    for worker in psutil.Process().children():
        print(f"Worker: {worker.memory_info().rss / 2**20:.0f} MiB")
    for name in (MEMORY_FILE, CONVERSATION_HISTORY):
        slowest = await time_new_entries(assistant, name)
        print(f"A new entry in {name} is found after {slowest:.0f} ms (target: 1,000 ms)")
    await assistant.close()


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--keywords-only", action="store_true", help="as before the model arrives")
    options = parser.parse_args()
    home = HOMES / f"memory-{options.entries}{'-keywords' * options.keywords_only}"
    paths = Paths(home, home / "no-models" if options.keywords_only else MODELS)
    words, is_new = await english_words(), not home.exists()
    assistant = Assistant(paths)
    if is_new:
        write_home(assistant, Prose(words, seed=1), options.entries)
        print(f"Indexed by keyword in {await milliseconds(assistant.index.topics()):.0f} ms")
    await assistant.index.settle(lambda waiting: print(waiting.text, end="\r", flush=True))
    await assistant.close()
    await measure(paths, Prose(words, seed=2))


if __name__ == "__main__":
    asyncio.run(main())
