"""The embedding worker, with the real model."""

import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from sidekin.core.errors import SidekinError
from sidekin.home.settings import MemoryOptions
from sidekin.memory import embedder
from sidekin.models.embeddings.install import MODEL
from tests.support.hub_server import running_hub
from tests.support.memory_index import ask_index, index_bytes
from tests.support.recall_cases import HELD_OUT
from tests.support.waiting import soon, until

FACTS = ("I am allergic to peanuts", "My dog is called Biscuit", "The boiler is old")
ORPHANING = """
import asyncio, os, sys
from pathlib import Path
from sidekin.memory.embedder import Embedder

async def main():
    worker = Embedder(*map(Path, sys.argv[1:]), print)
    await worker.nearest("dog", ["memory"], 1)
    print(worker._child.pid, flush=True)
    os._exit(0)

asyncio.run(main())
"""


def workers():
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):  # It may end as it is looked at.
            if child.environ().get("SIDEKIN_WORKER") == "sidekin.memory.worker":
                found.append(child)
    return found


def is_gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == "zombie"
    return True


async def test_a_memory_is_found_and_recalled_without_a_word_in_common(with_model):
    home = with_model
    home.remember(*FACTS, "東京に住んでいます", "彼は本が好きです", "Ich trinke gern Kaffee")
    assert await home.recalled("suggest a snack for me") == [FACTS[0]]
    assert (await home.found("pet"))[0] == FACTS[1]
    assert (await home.found("what was that about 東京"))[0] == "東京に住んでいます"
    assert await home.recalled("Ich suche einen Zug nach Berlin") == []
    filler = "We spoke of the weather and the roads at some length. " * 30
    home.say(filler + "Then the vet gave the puppy its vaccinations and a check-up. " * 8)
    await home.index.settle()
    assert len(await home.found("dog injections", kinds=["said"])) == 1


async def test_recall_is_precise_on_cases_that_it_was_not_tuned_on(with_model):
    with_model.load(HELD_OUT)
    await with_model.index.settle()
    precision, recall = await with_model.precision_and_recall(HELD_OUT)
    assert precision >= 0.8
    assert recall >= 0.7


async def test_the_worker_starts_only_when_there_is_something_to_recall(with_model):
    home = with_model
    assert await home.recalled("suggest a snack for me") == []
    home.remember(*FACTS)
    assert await home.recalled("thanks!") == []
    assert not workers()
    assert await home.recalled("suggest a snack for me", wait=False) == []
    await soon(workers)
    assert await home.recalled("suggest a snack for me") == [FACTS[0]]
    assert await home.recalled("suggest a snack for me", wait=False) == [FACTS[0]]


async def test_chatting_alone_gets_the_replies_embedded(with_model):
    with_model.remember(*FACTS)
    with_model.say("Here is a poem.", speaker="agent")
    await with_model.recalled("suggest a snack for me")
    await soon(lambda: not ask_index(with_model.paths, "SELECT row FROM unembedded"))


async def test_embedding_waits_until_the_processor_is_free(with_model):
    with_model.processor_is_free.clear()
    with_model.remember(*FACTS)
    with_model.say("Here is a poem.", speaker="agent")
    await with_model.recalled("suggest a snack for me")
    settling = asyncio.create_task(with_model.index.settle())
    assert not (await asyncio.wait([settling], timeout=1))[0]
    assert ask_index(with_model.paths, "SELECT row FROM unembedded")
    with_model.processor_is_free.set()
    await settling
    assert not ask_index(with_model.paths, "SELECT row FROM unembedded")


async def test_turning_it_off_leaves_keywords(with_model):
    home, off = with_model, {"memory": MemoryOptions(search_by_meaning=False)}
    home.settings.update(lambda settings: settings.model_copy(update=off))
    home.remember(*FACTS)
    await home.index.settle()
    assert (await home.found("pet"), await home.found("dog")) == ([], [FACTS[1]])
    assert ((await home.index.status()).model, workers()) == ("off", [])


async def test_purging_removes_the_vector_and_nothing_is_embedded_again(with_model):
    home, query = with_model, "SELECT serial, pieces FROM vectors ORDER BY row"
    home.remember(*FACTS)
    forgotten, reports = home.remember("The zorblax is under the mat"), []
    await home.index.settle(reports.append)
    *kept, (_, vector) = ask_index(home.paths, query)
    assert (reports[-1].fraction, vector in index_bytes(home.paths)) == (1, True)
    home.edit("MEMORY.md", forgotten.written(), "")
    await home.index.purge()
    assert vector[:32] not in index_bytes(home.paths)
    await home.restart()
    await home.index.settle()
    assert (ask_index(home.paths, query), workers()) == (kept, [])


async def test_an_idle_worker_ends_and_comes_back(with_model, monkeypatch):
    monkeypatch.setattr(embedder, "IDLE_SECONDS", 0.1)
    with_model.remember(*FACTS)
    await with_model.index.settle()
    await soon(lambda: not workers())
    assert (await with_model.found("pet"))[0] == FACTS[1]


async def test_after_a_crash_keywords_work_and_the_worker_waits_to_be_retried(with_model):
    home = with_model
    home.remember(*FACTS)
    await home.index.settle()
    home.events.clear()
    os.kill(workers()[0].pid, signal.SIGILL)
    await soon(lambda: home.events)
    home.remember("I keep bees")
    await home.index.settle()
    status = await home.index.status()
    assert (status.model, "AVX2" in status.cause) == ("failed", True)
    assert (await home.found("bees"), workers()) == (["I keep bees"], [])
    await home.index.fetch_model()
    assert (await home.found("pet"))[0] == FACTS[1]


async def test_the_worker_dies_with_its_parent(with_model):
    paths = with_model.paths
    files = (MODEL.path_in(paths.models), paths.cache / "index.db", paths.locks / "index.lock")
    pid = int(subprocess.check_output([sys.executable, "-c", ORPHANING, *files]))
    until(lambda: is_gone(pid))


async def test_a_damaged_model_is_named_and_fetched_again_only_when_asked(with_model, monkeypatch):
    home = with_model
    MODEL.path_in(home.paths.models).write_bytes(b"GGUF, but no more")
    home.remember(*FACTS)
    with running_hub(monkeypatch) as hub:
        assert await home.found("dog") == [FACTS[1]]
        assert "could not be loaded" in (await home.index.status()).cause
        assert hub.requests == []
        with pytest.raises(SidekinError, match="refused"):
            await home.index.fetch_model()
    assert "refused" in (await home.index.status()).cause
    await home.restart()
    assert (await home.index.status()).model == "missing"


async def test_pausing_ends_the_worker_until_sidekin_resumes(with_model, start):
    assistant = (await start()).assistant
    with_model.remember(*FACTS)
    await assistant.index.settle()
    assert workers()
    await assistant.set_paused(True)
    with_model.remember("The boiler was serviced")
    assert len(await assistant.index.search("boiler", kinds=["memory"])) == 2
    await assistant.index.settle()
    assert not workers()
    await assistant.set_paused(False)
    await soon(workers)
