"""A memory index on a scratch home, and ways to put things in its files."""

import asyncio
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

from sidekin.home.logs import CONVERSATION_HISTORY, LogEntry
from sidekin.home.memories import MEMORY_FILE, Memory
from sidekin.home.settings import SettingsFile
from sidekin.memory.index import MemoryIndex
from sidekin.memory.tables import INDEX_FILE

RECALLED_KINDS = ("memory", "note", "said")


class Indexed:
    def __init__(self, paths, files):
        self.paths, self.files, self.events = paths, files, []
        self.settings = SettingsFile(paths)
        self.now = datetime.fromisoformat("2026-03-02 09:00")
        self.processor_is_free = asyncio.Event()
        self.processor_is_free.set()
        self.index = self.another()

    def another(self):
        give_way = self.processor_is_free.wait
        return MemoryIndex(self.paths, self.files, self.settings, self.events.append, give_way)

    async def restart(self):
        await self.index.close()
        self.events.clear()
        self.index = self.another()

    def append(self, name, text):
        self.files.path(name).parent.mkdir(parents=True, exist_ok=True)
        with self.files.path(name).open("a", encoding="utf-8", newline="") as file:
            file.write(text)

    def edit(self, name, old, new):
        path = self.files.path(name)
        assert old.encode() in path.read_bytes()
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))

    def remember(self, *texts, file=MEMORY_FILE, **about):
        memories = [Memory(self._later(hours=1), "fact", text, **about) for text in texts]
        self.append(file, "".join(each.written() for each in memories))
        return memories[-1]

    def say(self, *texts, speaker="user", minutes=60):
        """By default each is a sitting of its own."""
        turns = [LogEntry(self._later(minutes=minutes), speaker, text) for text in texts]
        self.append(CONVERSATION_HISTORY, "".join(map(str, turns)))
        return turns[-1]

    async def found(self, query, k=10, kinds=None):
        return [each.text for each in await self.index.search(query, k, kinds)]

    async def recalled(self, text, **options):
        return [each.text for each in await self.index.relevant(text, 3, RECALLED_KINDS, **options)]

    async def precision_and_recall(self, cases):
        """Of the passages recalled, and of the messages that should recall something."""
        right = wrong = answered = 0
        for message, wanted in cases.expectations():
            marks = [any(w in text for w in wanted) for text in await self.recalled(message)]
            right, wrong = right + sum(marks), wrong + marks.count(False)
            answered += any(marks)
        return right / (right + wrong), answered / sum(bool(w) for _, w in cases.expectations())

    def load(self, cases):
        self.remember(*cases.memories.strip().splitlines())
        self.say(*cases.said.strip().splitlines())

    def _later(self, **step):
        self.now += timedelta(**step)
        return self.now


def index_bytes(paths):
    return b"".join(path.read_bytes() for path in paths.cache.glob(f"{INDEX_FILE}*"))


def ask_index(paths, query):
    with closing(sqlite3.connect(paths.cache / INDEX_FILE)) as index:
        return index.execute(query).fetchall()
