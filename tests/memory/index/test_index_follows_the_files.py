"""What the index takes from each file, and how it keeps up with changes."""

import asyncio
import os
from datetime import date, datetime, timedelta
from typing import get_args

import pytest

from sidekin.core.events import MemoryChanged
from sidekin.home.logs import CONVERSATION_HISTORY, UNPROCESSED_EVENTS, LogEntry
from sidekin.memory import indexing, sources
from sidekin.memory.passage import Kind
from sidekin.memory.tables import INDEX_FILE
from tests.support.memory_index import ask_index, index_bytes
from tests.support.waiting import soon

JOB = """### [DAILY] Feed the heron
```yaml
id: heron
frequency: daily
time: "08:00"
instruction: Ask about it
```
<!-- PROACTIVE_TASKS_END -->"""


@pytest.fixture
def parsed(monkeypatch):
    """Each text that the index reads passages from."""
    texts, read = [], indexing.read_passages
    monkeypatch.setattr(
        indexing, "read_passages", lambda t, *rest: texts.append(t) or read(t, *rest)
    )
    monkeypatch.setattr(sources, "CLOCK_TICK_SECONDS", 0)
    return texts


async def test_every_kind_of_passage_is_found(home):
    home.remember("A heron lives by the pond")
    home.remember("The heron is grey", file="memory/birds.md")
    home.append("memory/daily/2026-03-01.md", "- Saw the heron\n")
    home.append("memory/sources/guide.txt", "Herons wade.\n")
    home.edit("USER.md", "**Job:** (Ask the user)", "**Job:** Heron counter")
    home.append("AGENT.md", "\n## Birds\n\nCount a heron once.\n")
    home.edit("PROACTIVE.md", "<!-- PROACTIVE_TASKS_END -->", JOB)
    home.append(UNPROCESSED_EVENTS, "[2026/03/01 10:00:00] [action]: photographed a heron\n")
    home.append("TASK_HISTORY.md", "\n### Task: Report\n- **Summary:** Wrote of herons\n")
    home.say("Is that a heron?")
    home.say("It is a heron.", speaker="agent")
    found = await home.index.search("heron", 20)
    assert sorted(each.kind for each in found) == sorted(get_args(Kind))


async def test_a_new_home_has_nothing_but_the_manual(home):
    assert [source for source, _, _ in await home.index.topics()] == ["AGENT.md"]


async def test_an_entry_keeps_its_id_and_its_source(home):
    memory = home.remember("I keep bees", origin="you, in chat", inferred=True)
    passage = await home.index.get(memory.id)
    assert (passage.text, passage.when, passage.label) == ("I keep bees", memory.when, "fact")
    assert (passage.origin, passage.inferred, passage.source) == ("you, in chat", True, "MEMORY.md")
    assert await home.index.get("nothing\ud800") is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_a_note_written_by_hand_is_read_by_paragraph_and_bullet(home, encoding, newline):
    text = (
        "---\ntitle: Hidden\n---\n# Garden\n\nThe shed is\npainted green.\n\n- Roses\n- Beans\n"
        "  on poles\n<!-- private\n[2026-01-01 10:00:00] [fact] Commented out\n-->\n"
    )
    data = text.replace("\n", newline).encode(encoding)
    home.files.path("memory/garden.md").write_bytes(data)
    passages = await home.index.browse(["note"])
    assert [each.text for each in passages] == [
        "The shed is\npainted green.",
        "Roses",
        "Beans\non poles",
    ]
    assert len(await home.found("garden")) == 3


@pytest.mark.parametrize("late_seconds", [0, 1])
async def test_a_turn_that_is_also_an_event_is_one_result(home, late_seconds):
    when = home.now + timedelta(hours=1, seconds=late_seconds)
    home.append(UNPROCESSED_EVENTS, str(LogEntry(when, "user message", "I bought a kayak")))
    assert [each.kind for each in await home.index.search("kayak")] == ["event"]
    turn = home.say("I bought a kayak")
    assert [each.kind for each in await home.index.search("kayak")] == ["said"]
    home.edit(CONVERSATION_HISTORY, str(turn), "")
    assert [each.kind for each in await home.index.search("kayak")] == ["event"]


async def test_an_append_to_a_large_log_reads_only_its_end(home, parsed):
    home.say(*(f"Turn number {number} is about the weather, as ever" for number in range(5000)))
    await home.index.settle()
    parsed.clear()
    home.say("I bought a kayak")
    assert await home.found("kayak") == ["I bought a kayak"]
    assert sum(map(len, parsed)) < 200
    home.append(CONVERSATION_HISTORY, "  and a paddle\n")
    assert await home.found("kayak") == ["I bought a kayak\nand a paddle"]


async def test_a_restart_reads_nothing_again(home, parsed):
    home.remember("I keep bees")
    await home.index.settle()
    await home.restart()
    parsed.clear()
    assert await home.found("bees") == ["I keep bees"]
    assert (parsed, home.events) == ([], [])


async def test_an_edit_is_followed_though_the_size_stays_and_more_is_appended(home):
    home.say("My bike is red", "It rained", "It cleared")
    rows = "SELECT row FROM passages WHERE text = 'It rained'"
    await home.index.settle()
    before = ask_index(home.paths, rows)
    home.edit(CONVERSATION_HISTORY, "bike", "boat")
    home.say("It snowed")
    assert (await home.found("bike"), await home.found("boat")) == ([], ["My boat is red"])
    assert ask_index(home.paths, rows) == before


async def test_a_deleted_note_is_no_longer_found(home):
    home.append("memory/bees.md", "I keep bees\n")
    assert await home.found("bees")
    home.files.path("memory/bees.md").unlink()
    assert await home.found("bees") == []


async def test_bad_files_and_links_out_of_the_home_are_passed_over(home, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.md").write_text("bees outside")
    home.files.path("memory/link.md").symlink_to(tmp_path / "outside/secret.md")
    home.files.path("memory/folder").symlink_to(tmp_path / "outside")
    home.files.path("memory/loop.md").symlink_to("loop.md")
    home.files.path("memory/binary.md").write_bytes(b"bees \xff\xfe\x80")
    os.mkfifo(home.files.path("memory/pipe.md"))
    home.append("memory/good.md", "bees inside")
    with home.files.path(CONVERSATION_HISTORY).open("ab") as log:
        log.write(b"[2026/01/01 10:00:00] [user]: bees \xff\n[0001/01/01 00:00:00] [user]: \0\n")
    assert sorted(await home.found("bees")) == ["bees inside", "bees \ufffd"]


@pytest.mark.parametrize("damage", ["deleted", "nonsense", "pages"])
async def test_a_deleted_or_damaged_index_is_rebuilt(home, damage):
    home.remember("I keep bees")
    await home.index.settle()
    path = home.paths.cache / INDEX_FILE
    if damage == "deleted":
        path.unlink()
    else:
        await home.restart()
        kept = path.read_bytes()[:8192] if damage == "pages" else b""
        path.write_bytes(kept.ljust(path.stat().st_size, b"x"))
    assert await home.found("bees") == ["I keep bees"]


async def test_two_copies_share_the_index_and_each_hears_of_a_change(home):
    other = home.another()
    home.remember(*(f"Hive {number} has bees" for number in range(50)))
    found = await asyncio.gather(home.found("bees", 100), other.search("bees", 100))
    assert [*map(len, found)] == [50, 50]
    home.remember("I bought a kayak")
    await other.settle()
    await other.close()
    home.events.clear()
    home.index.refresh()
    assert await soon(lambda: home.events) == [MemoryChanged()]


async def test_closing_in_the_middle_of_a_large_file_loses_nothing(home, parsed, monkeypatch):
    monkeypatch.setattr(sources, "PART_BYTES", 1000)
    home.say(*(f"Turn number {number}" for number in range(4000)))
    home.index.refresh()
    await soon(lambda: any("Turn number" in text for text in parsed))
    await home.restart()
    assert (CONVERSATION_HISTORY, "said", 4000) in await home.index.topics()


async def test_purging_leaves_no_trace_in_the_files_of_the_index(home):
    home.say(*(f"Turn number {number}" for number in range(300)))
    turn = home.say("The zorblax is under the mat")
    await home.index.settle()
    assert b"zorblax" in index_bytes(home.paths)
    home.edit(CONVERSATION_HISTORY, str(turn), "")
    await home.index.purge()
    assert b"orblax" not in index_bytes(home.paths)
    assert (await home.found("number 299"))[0] == "Turn number 299"


async def test_browsing_goes_from_the_newest_and_counts_by_date(home):
    home.remember("First")
    home.now = datetime.fromisoformat("2026-04-05 09:00")
    home.remember("Second", file="memory/topic.md")
    third = home.remember("Third")

    async def listed(**options):
        return [each.text for each in await home.index.browse(["memory", "note"], **options)]

    assert await listed() == ["Third", "Second", "First"]
    assert await listed(offset=1, most=1) == await listed(source="memory/topic.md") == ["Second"]
    assert await listed(before=third.when) == ["Second", "First"]
    months = await home.index.dates(["memory", "note"])
    assert months == [(date(2026, 4, 1), 2), (date(2026, 3, 1), 1)]
    assert await home.index.dates(["note"], "day") == [(date(2026, 4, 5), 1)]
