"""The lessons that an adapter is trained on, up to the point where PyTorch takes them."""

import random

import pytest

from sidekin.evaluation.cases import load_cases
from training import batches
from training.batches import Example, like_an_evaluation_case, packed
from training.lessons import HOMES, lesson_files, load_lessons
from training.record import record, record_prefix

READING = """
- - given: {files: {bus.txt: The last bus goes at 21:40.}}
  - user: when is the last bus? see bus.txt
  - read_file: {path: %s}
  - reply: At %s.
"""


def lessons_in(tmp_path, text):
    (file := tmp_path / "some.yaml").write_text(text)
    return load_lessons([file])


async def recorded(lesson):
    return await record(lesson, await record_prefix(HOMES[lesson.home]))


async def test_a_sample_of_them_still_suits_the_tools():
    for lesson in random.Random(1).sample(load_lessons(lesson_files()), 8):
        steps = await recorded(lesson)
        assert len(steps) >= sum(len(each.steps) for each in lesson.exchanges), lesson.place


async def test_a_reply_is_taught_after_the_real_result(tmp_path):
    call, reply = await recorded(*lessons_in(tmp_path, READING % ("bus.txt", "21:40")))
    assert call["calls"] == [{"name": "read_file", "arguments": {"path": "bus.txt"}}]
    assert reply["turns"][-1]["content"] == "The last bus goes at 21:40."
    assert reply["content"] == "At 21:40."


@pytest.mark.parametrize(
    ("path", "time", "fault"),
    [("tram.txt", "21:40", "gave: .*tram.txt"), ("bus.txt", "21:47", "47 is not in the result")],
)
async def test_one_that_would_teach_a_mistake_is_refused(tmp_path, path, time, fault):
    with pytest.raises(ValueError, match=fault):
        await recorded(*lessons_in(tmp_path, READING % (path, time)))


def test_one_that_resembles_an_evaluation_case_is_left_out(tmp_path):
    asked = load_cases(["tuning"], ["reminders"])[0].turns[0].say
    text = "".join(
        f"- [user: {said!r}, reply: Fine]\n" for said in (f"{asked.upper()} ok", "Zebra")
    )
    alike, other = lessons_in(tmp_path, text)
    assert like_an_evaluation_case([alike, other]) == {alike.key}


def test_a_batch_reads_a_shared_start_once_and_keeps_every_target(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_TOKENS", 8)
    lessons = [("sam", [Example([1, 2, n], [n + 10, 9], 1.0)]) for n in (3, 4, 5, 6)]
    found = packed(lessons, random.Random(1))
    assert [len(batch.nodes) for batch in found] == [6, 6]
    taught = []
    for batch in found:
        tokens = {node: token for (_, token), node in batch.nodes.items()}
        taught += [(tokens[node], wanted) for node, wanted, _ in batch.targets]
    assert sorted(taught) == sorted(p for n in (3, 4, 5, 6) for p in ((n, n + 10), (n + 10, 9)))
