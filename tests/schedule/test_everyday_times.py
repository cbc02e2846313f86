from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import Job, Timing
from sidekin.schedule.moves import moved_readings, moved_repeat
from sidekin.schedule.phrases import find_when, resolve_when
from sidekin.schedule.stretches import days_meant
from sidekin.tools.naming import named
from sidekin.tools.times import _only_time


def at(day_and_time):
    return datetime.fromisoformat(f"2027-{day_and_time}").replace(tzinfo=ZoneInfo("Europe/Berlin"))


MONDAY = at("01-04 14:00")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("2moro at 9", "01-05 09:00"),
        ("tomorrow pm", "01-05 15:00"),
        ("this eve", "01-04 18:00"),
        ("around 5ish", "01-04 17:00"),
        ("at 7p", "01-04 19:00"),
        ("at 730", "01-04 19:30"),
        ("quarter after 3", "01-04 15:15"),
        ("tomorrow after lunch", "01-05 13:30"),
        ("tomorrow after dinner at 8", "01-05 20:00"),
        ("before bed", "01-04 22:00"),
        ("Friday week", "01-15 09:00"),
        ("a week today", "01-11 09:00"),
        ("Christmas Eve at 4pm", "12-24 16:00"),
        ("the night before 3 March", "03-02 20:00"),
    ],
)
def test_casual_words_are_read(words, expected):
    assert resolve_when(words, MONDAY) == at(expected)


def test_weeknights_repeat():
    expected = Timing("daily", time(21), conditions=("weekdays_only",))
    assert resolve_when("weeknights at 9", MONDAY) == expected


def test_what_only_looks_like_a_time_is_left_out():
    assert _only_time("") == ""
    assert find_when("take 5p to flat 2a") is None
    assert _only_time("no summary at weekends, weekdays at 5pm only") == ""
    assert _only_time("do it on the 6th of each month, the 1st is too soon") == ""
    assert _only_time("remind me Friday, 5pm to ring Mo") == "Friday, 5pm"


@pytest.mark.parametrize(
    ("old", "words", "expected"),
    [
        ("01-07 10:00", "an hour later", "01-07 11:00"),
        ("01-07 10:00", "by two days", "01-09 10:00"),
        ("01-07 10:00", "half an hour earlier", "01-07 09:30"),
        ("01-07 10:00", "Friday", "01-08 10:00"),
        ("01-07 10:00", "in 20 minutes", "01-04 14:20"),
        ("01-04 14:10", "20 minutes", "01-04 14:20"),
        ("01-07 18:00", "7", "01-07 19:00"),
        ("01-07 09:00", "at 3", "01-07 15:00"),
        ("01-07 06:00", "5:30", "01-07 05:30"),
        ("01-07 23:00", "12", "01-08 00:00"),
        ("01-04 18:00", "9am", "01-05 09:00"),
    ],
)
def test_a_move_keeps_what_is_left_unsaid(old, words, expected):
    assert moved_readings(words, MONDAY, at(old)) == (at(expected),)


def test_a_shift_into_the_past_is_refused():
    with pytest.raises(SidekinError, match="has passed"):
        moved_readings("2 hours earlier", MONDAY, at("01-04 15:00"))


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("7:30", "Fridays at 7:30pm"),
        ("thursdays", "Thursdays at 6pm"),
        ("Thursday, same time", "Thursdays at 6pm"),
        ("on the 6th of each month", "the 6th of every month at 6pm"),
        ("every day at 8:15", "every day at 8:15pm"),
        ("every day at 8:15am", "every day at 8:15am"),
        ("every morning", "every day at 9am"),
        ("every 2 hours", "every 2 hours"),
    ],
)
def test_a_repeat_that_is_moved_keeps_what_is_left_unsaid(words, meant):
    moved = moved_repeat(words, MONDAY, Timing("weekly", time(18), 4))
    assert (moved or resolve_when(words, MONDAY)) == resolve_when(meant, MONDAY)


@pytest.mark.parametrize(("words", "day"), [("the 14th", 14), ("tmrw", 5), ("the 4th", 4)])
def test_a_day_is_listed_by_the_words_that_set_a_reminder_on_it(words, day):
    assert days_meant(words, 1, MONDAY.date()) == [MONDAY.date().replace(day=day)]


async def test_a_morning_job_at_a_bare_hour_is_not_asked_about(agent):
    job = {"title": "Morning brief", "instruction": "Brief me", "when": "daily at 6:30"}
    agent.user.answer = "allowed"
    await agent.chat(("use_tool", {"name": "recurring_add", "arguments": job}))
    (added,) = agent.assistant._services.schedule.book.read().jobs
    assert added.timing == Timing("daily", time(6, 30))


def test_a_repeat_with_two_times_keeps_both_on_its_new_days():
    moved = moved_repeat("Fridays", MONDAY, Timing(cron="0 8,20 * * *"))
    assert moved == Timing(cron="0 8,20 * * 5")


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("my vet reminder", ["Ring the vets"]),
        ("vet bill", []),
        ("the reminder", []),
        ("car", []),
        ("card", ["Buy a birthday card"]),
        ("歯医者", ["明日歯医者に行く"]),
    ],
)
def test_a_loose_name_needs_all_of_its_words_whole(words, found):
    titles = ("Ring the vets", "Buy a birthday card", "明日歯医者に行く")
    jobs = [Job("id", title, title, Timing()) for title in titles]
    assert [job.title for job in named(jobs, words)] == found
