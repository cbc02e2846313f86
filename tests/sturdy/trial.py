"""A home that lives many lives, each in a process of its own, and is checked after every one.

Lives are forked, so that none pays for imports. The process that forks them must have no threads.
"""

import asyncio
import gc
import itertools
import json
import multiprocessing
import os
import select
import shutil
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from random import Random

from sidekin.home.paths import Paths
from tests.sturdy.checks import Promises, faults_in
from tests.sturdy.life import ACTIVITIES, CHAT_KINDS, Life
from tests.sturdy.script import ScriptedModel
from tests.support.fakes import FakeClock
from tests.support.waiting import PATIENCE_SECONDS

BLOCK = 4096
# A chat turn adds some tens of blocks to the database's log, and a job adds more.
MOST_BLOCKS_LEFT = 320
FILLINGS = ("in mid-life", "after a checkpoint", "before the start")

_processes = multiprocessing.get_context("fork")


class Trial:
    def __init__(self, folder, seed):
        self.paths = Paths(folder / "home", folder / "models")
        self.promises = Promises()
        self.faults = {}
        """Each fault, with the life after which it was first seen."""
        self.kills, self.refusals = Counter(), Counter()
        self._seed, self._random = seed, Random(seed)
        self._ballast = folder / "ballast"
        self._now = FakeClock().now
        self._number = 0
        self._activity = None
        self._began, self._took = 0.0, {}
        self._reading, self._writing = os.pipe()
        self._unread = b""
        self._model = ScriptedModel(self.report)

    @contextmanager
    def begun(self):
        """The first life is lived here, which loads all that later ones need."""

        def serve():
            with self._model:
                signal.pause()

        async def move_in():
            await life.move_in(self._model)
            await life.assistant.close()

        life = self._next_life()
        with _running(serve):
            asyncio.run(move_in())
            self._check()
            gc.freeze()  # Or each life's first collection would copy all this process's memory.
            yield self

    def kill(self, activity):
        """At a random moment of that activity, after up to three others."""

        async def work(life):
            await life.start()
            for _ in range(warm_up):
                await life.do(life.random.choice(("chat", *ACTIVITIES)))
            for each in itertools.chain([activity], itertools.cycle(ACTIVITIES)):
                await life.do(each)

        warm_up = self._random.randint(1, 3)
        with self._living(work):
            for _ in range(warm_up + 1):
                self._await("began")
            time.sleep(self._random.random() * self._took[activity])
        self._check()
        self.kills[self._activity or "between two"] += 1

    def kill_upon(self, report, *activities):
        """At a chosen moment: when that is reported, by the life or by the model."""

        async def work(life):
            await life.start()
            for each in activities:
                await (life.do("chat", each) if each in CHAT_KINDS else life.do(each))
            life.report("done")

        with self._living(work):
            self._await(report)
        self._check()

    def live_on(self):
        """Takes up what the last life left, and does one of everything."""
        self.kill_upon("done", *ACTIVITIES)

    def fill(self, when):
        """Leaves little or no room, tries everything, makes room, and does everything."""

        async def work(life):
            if when != "before the start":
                await life.start()
                await life.do_each()
            if when == "after a checkpoint":  # The database reuses its log, so files fail first.
                with closing(sqlite3.connect(self.paths.database)) as database:
                    database.execute("PRAGMA wal_checkpoint(RESTART)")
            self._take_all_room_but(blocks * BLOCK)
            if not life.assistant:
                await life.attempt("start", life.start(), may_fail=True)
            if life.assistant:
                for _ in range(2):
                    await life.do_each(may_fail=True)
                await life.idle()
            life.report("full")
            has_room.wait()
            if not life.assistant:
                await life.start()
            await life.do_each()
            await life.assistant.close()
            life.report("closed")

        most = 8 if when == "after a checkpoint" else MOST_BLOCKS_LEFT
        blocks, has_room = round(most * self._random.random() ** 2), _processes.Event()
        with self._living(work):
            try:
                self._await("full")
                self._check()
            finally:
                self._ballast.unlink(missing_ok=True)
            has_room.set()
            self._await("closed")
        self._check()

    def _take_all_room_but(self, room):
        size = shutil.disk_usage(self._ballast.parent).total
        assert size < 2**30, "This is meant for a small file system of the trial's own"
        with self._ballast.open("wb", buffering=0) as ballast:
            with suppress(OSError):
                while True:
                    ballast.write(bytes(2**20))
            ballast.truncate(ballast.tell() - room)

    def _next_life(self):
        self._number += 1
        self._now += timedelta(seconds=1)
        random = Random(f"{self._seed} {self._number}")
        return Life(self.paths, self._now, random, self._number, self.report)

    @contextmanager
    def _living(self, work):
        life = self._next_life()

        async def live():
            await life.attempt("life", work(life), may_fail=False)
            life.report("gave up")

        with _running(lambda: asyncio.run(live())), suppress(_EndedError):
            yield

    def report(self, what, **details):
        """From any process. One short write to a pipe arrives whole or not at all."""
        if "text" in details:
            details["text"] = details["text"][:3000]
        os.write(self._writing, json.dumps([what, details]).encode() + b"\n")

    def _await(self, wanted):
        while (what := self._hear(PATIENCE_SECONDS)) != wanted:
            if what in (None, "gave up"):
                self.faults.setdefault(f"It crashed or hung in: {self._activity}", self._number)
                raise _EndedError

    def _hear(self, seconds):
        while b"\n" not in self._unread:
            if not select.select([self._reading], [], [], seconds)[0]:
                return None
            self._unread += os.read(self._reading, 2**16)
        line, _, self._unread = self._unread.partition(b"\n")
        what, details = json.loads(line)
        match what:
            case "began":
                self._activity, self._began = details["activity"], details["at"]
            case "ended":
                self._activity, self._took[details["activity"]] = None, details["at"] - self._began
            case "clock":
                self._now = datetime.fromisoformat(details["now"])
            case "fault":
                self.faults.setdefault(details["text"], self._number)
            case "refused":
                self.refusals[details["activity"]] += 1
            case "acknowledged" | "saving" | "unsaved" | "ran":
                self.promises.note(what, **details)
        return what

    def _check(self):
        while self._hear(0):
            pass
        for fault in faults_in(self.paths, self.promises):
            self.faults.setdefault(fault, self._number)


class _EndedError(Exception):
    pass


@contextmanager
def _running(work):
    """In a child, which gets SIGKILL at the end."""
    child = _processes.Process(target=work, daemon=True)
    child.start()
    try:
        yield
    finally:
        child.kill()
        child.join()
