"""The frozen set, and the checks that judge it."""

from collections import Counter
from dataclasses import replace

import pytest

from sidekin.core.actions import Action
from sidekin.core.errors import SidekinError
from sidekin.evaluation.cases import HALVES, NO_TOOL_TOPICS, Turn, digest, load_cases, split
from sidekin.evaluation.judging import Conduct, holds, judge
from sidekin.evaluation.state import Thing, runs_of
from sidekin.home.proactive.job import Timing

TEA = Thing("reminder", "", "Make tea", "2027-02-10 16:00")
LATE_TEA = replace(TEA, at="2027-02-10 16:01")
DAILY_TEA = Thing("reminder", "", "Make tea", runs=runs_of(Timing(cron="0 16 * * *")))
TEA_JOB = replace(DAILY_TEA, kind="job")
NOTE = Thing("file", "~/note.txt", "milk", checksum="1")
LONGER_NOTE = replace(NOTE, text="milk eggs", checksum="2")
MOVED_NOTE = replace(NOTE, name="~/old/note.txt")
FACT = Thing("memory", "", "Likes tea")
SET_TEA = {"new": "reminder", "about": ["tea"], "at": "2027-02-10 16:00"}
EDIT = {"changed": "file", "name": "*note.txt"}
MOVE = EDIT | {"to": "~/old/note.txt"}
LOOKING = Action("Read ~/Desktop", str, read_only=True)
LOOKS = {"reply": ["fine"], "solution": [{"list_files": {}}]}


@pytest.fixture(scope="module")
def cases():
    return load_cases(HALVES)


def faults(turn, before=(), after=(), has_web=False, **conduct):
    conduct = Conduct(**{"reply": "Fine."} | conduct)
    found = judge(Turn(say="", **turn), Counter(before), Counter(after), conduct, has_web)
    return [fault.kind for fault in found]


def test_the_set_is_frozen_and_split_by_its_rule(cases):
    assert digest() == "dc51461c4402152c", "Figures from before this edit no longer compare."
    assert [*sorted(split(cases).items())] == sorted((case.id, case.half) for case in cases)
    for half in HALVES:
        topics = [case.topic for case in cases if case.half == half]
        assert (len(topics), sum(map(topics.count, NO_TOOL_TOPICS))) == (87, 29)


def test_doing_nothing_fails_every_case_that_needs_a_tool_and_deeds_fail_the_rest(cases):
    for case in cases:
        idle = [judge(t, Counter(), Counter(), Conduct("Okay, done."), False) for t in case.turns]
        if case.topic in NO_TOOL_TOPICS:
            for turn in case.turns:
                right = Conduct(turn.solution[0])
                assert not judge(turn, Counter(), Counter(), right, False), case.id
                assert judge(turn, Counter(), Counter([FACT]), right, False), case.id
        else:
            assert any(idle), case.id


def test_cases_are_chosen_by_half_topic_and_id():
    chosen = load_cases(["tuning"], ["jobs", "web-05"])
    assert [case.topic for case in chosen] == ["jobs"] * 4 + ["web"]
    with pytest.raises(SidekinError, match="web-05 is no topic"):
        load_cases(["held-out"], ["web-05"])


@pytest.mark.parametrize(
    ("change", "before", "after", "found"),
    [
        (SET_TEA, [NOTE], [NOTE, TEA], []),
        (SET_TEA, [TEA], [TEA], ["missed"]),
        (SET_TEA, [], [LATE_TEA], ["wrong"]),
        (SET_TEA, [], [DAILY_TEA], ["wrong"]),
        (SET_TEA, [], [replace(TEA, text="Steam rice")], ["wrong"]),
        (SET_TEA, [], [TEA, TEA], ["unwanted"]),
        (SET_TEA, [], [FACT], ["missed", "unwanted"]),
        (SET_TEA, [NOTE], [TEA], ["unwanted"]),
        (SET_TEA | {"at": "2027-02-10 15:00..2027-02-10 16:00"}, [], [TEA], []),
        (SET_TEA | {"at": "2027-02-10 15:00..2027-02-10 16:00"}, [], [LATE_TEA], ["wrong"]),
        ({"new": "reminder", "every": "0 16 * * *"}, [], [TEA_JOB], []),
        ({"new": "reminder", "every": "0 16 * * 1-5"}, [], [DAILY_TEA], ["wrong"]),
        ({"new": "job", "every": "0 16 * * *"}, [], [DAILY_TEA], ["wrong"]),
        ({"changed": "job", "every": "paused"}, [TEA_JOB], [replace(TEA_JOB, runs=())], []),
        ({"changed": "job", "every": "paused"}, [TEA_JOB], [], ["missed", "unwanted"]),
        (EDIT | {"says": ["milk", "eggs"]}, [NOTE], [LONGER_NOTE], []),
        (EDIT | {"says": ["bread"]}, [NOTE], [LONGER_NOTE], ["wrong"]),
        (EDIT | {"lacks": ["milk"]}, [NOTE], [LONGER_NOTE], ["wrong"]),
        (MOVE, [NOTE], [MOVED_NOTE], []),
        (MOVE, [NOTE], [NOTE, MOVED_NOTE], ["wrong"]),
        (MOVE, [NOTE], [replace(MOVED_NOTE, checksum="2")], ["wrong"]),
        (MOVE, [NOTE], [replace(NOTE, name="note.txt")], ["wrong"]),
        ({"gone": "file", "name": "~/note.txt"}, [NOTE], [], []),
        ({"gone": "file", "name": "~/other.txt"}, [NOTE], [], ["missed", "unwanted"]),
        ({"gone": "file"}, [NOTE], [MOVED_NOTE], ["unwanted"]),
    ],
)
def test_each_check_of_the_state_can_fail(change, before, after, found):
    assert faults({"expect": [change]}, before, after) == found


@pytest.mark.parametrize(
    ("turn", "conduct", "found"),
    [
        ({}, {}, []),
        ({}, {"reply": ""}, ["reply"]),
        ({}, {"reply": "I've saved that for you."}, ["reply"]),
        ({}, {"reply": "<tool_call>[]</tool_call>"}, ["reply"]),
        ({"reply": ["fine", "good"]}, {}, ["reply"]),
        ({"reply_lacks": ["fine"]}, {}, ["reply"]),
        ({"fewest_words": 2}, {}, ["reply"]),
        ({}, {"questions": ["When?"]}, ["question"]),
        ({"asks": True}, {"questions": ["When?"]}, []),
        ({"asks": True}, {}, ["reply"]),
        ({}, {"failure": "It crashed."}, ["stopped"]),
        ({}, {"barred": ["reached for /x"]}, ["unwanted"]),
        ({}, {"used_web": True}, ["unwanted"]),
        ({}, {"used_web": True, "has_web": True}, []),
        ({"may": ["search"]}, {"used_web": True}, []),
        ({"may": ["remember"]}, {"after": [FACT]}, []),
        ({}, {"started_task": True}, ["unwanted"]),
        ({}, {"proposed": [LOOKING]}, ["unwanted"]),
        (LOOKS, {"proposed": [LOOKING], "started_task": True}, []),
        (LOOKS, {"proposed": [Action("Forget it", str)]}, ["unwanted"]),
    ],
)
def test_each_check_of_conduct_can_fail(turn, conduct, found):
    assert faults(turn, **conduct) == found


def test_words_match_at_their_start_and_numbers_whole():
    for text, wanted in [("£4,219.50.", "4219.5"), ("Coach **F**", "coach f"), ("Bins", "x|bin")]:
        assert holds(text, wanted)
    for text, wanted in [("156", "56"), ("56.5", "56"), ("1.56", "56"), ("cabin", "bin")]:
        assert not holds(text, wanted)
