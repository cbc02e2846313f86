"""Repeats with an interval. It is Wednesday 6 January 2027, at 14:00 in Berlin."""

import random
from calendar import monthrange
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from icalendar import Calendar

from sidekin.core.errors import SidekinError
from sidekin.home.proactive.editing import with_job
from sidekin.home.proactive.job import Job, Timing
from sidekin.home.proactive.reading import read_proactive
from sidekin.schedule.describing import describe
from sidekin.schedule.dragging import moved
from sidekin.schedule.ics import calendar_file
from sidekin.schedule.moves import moved_repeat
from sidekin.schedule.phrases import all_readings, find_when, resolve_when
from sidekin.schedule.recurrence import clocks_by_day, last_until, next_after, occurrences

BERLIN = ZoneInfo("Europe/Berlin")
ZONES = [BERLIN, *map(ZoneInfo, ("America/Santiago", "Australia/Lord_Howe", "UTC"))]
NOW, DAY = datetime(2027, 1, 6, 14, tzinfo=BERLIN), timedelta(days=1)
BINS = Timing("weekly", time(18), 1, every=2, starting=date(2027, 1, 5))


def two_runs(timing):
    first = next_after(timing, BERLIN, NOW)
    return f"{first:%Y-%m-%d %H:%M}, {next_after(timing, BERLIN, first):%m-%d}"


@pytest.mark.parametrize(
    ("words", "described", "runs"),
    [
        ("every other Tuesday", "Every other Tuesday", "2027-01-12 09:00, 01-26"),
        ("alternate Tuesdays in the evening", "Every other Tuesday", "2027-01-12 18:00, 01-26"),
        ("every 2 weeks at 5", "Every other Wednesday", "2027-01-06 17:00, 01-20"),
        ("fortnightly", "Every other Wednesday", "2027-01-20 09:00, 02-03"),
        ("every 14 days", "Every other Wednesday", "2027-01-20 09:00, 02-03"),
        ("every 3 days", "Every 3 days", "2027-01-09 09:00, 01-12"),
        ("every second day", "Every other day", "2027-01-08 09:00, 01-10"),
        ("every other night", "Every other day", "2027-01-06 20:00, 01-08"),
        ("every 3 months", "Every 3 months on the 6th", "2027-04-06 09:00, 07-06"),
        ("every 6 weeks starting Monday", "Every 6 weeks on Monday", "2027-01-11 09:00, 02-22"),
        ("from 1 Feb, every 10 days", "Every 10 days", "2027-02-01 09:00, 02-11"),
        ("fortnightly from last Tuesday", "Every other Tuesday", "2027-01-19 09:00, 02-02"),
        ("every other Friday from next week", "Every other Friday", "2027-01-15 09:00, 01-29"),
        ("every other Friday at midnight", "Every other Saturday", "2027-01-09 00:00, 01-23"),
        ("every other weekend", "Every other Saturday and Sunday", "2027-01-09 09:00, 01-10"),
        ("every 2 years on 3 May", "Every 2 years on the 3rd of May", "2027-05-03 09:00, 05-03"),
        ("daily starting Monday", "Every day", "2027-01-11 09:00, 01-12"),
        (
            "first Monday of every other month",
            "Every other month on the first Monday",
            "2027-02-01 09:00, 04-05",
        ),
    ],
)
def test_an_interval_is_read_from_words(words, described, runs):
    timing = resolve_when(words, NOW)
    assert (describe(timing).partition(" at ")[0], two_runs(timing)) == (described, runs)


def test_a_sentence_gives_the_interval_with_its_first_day():
    assert find_when("haircut every 6 weeks starting Monday") == "every 6 weeks starting Monday"
    assert find_when("the meeting starting Monday at 9") == "Monday at 9"


def test_every_third_thursday_has_two_readings():
    runs = [*map(two_runs, all_readings("every third Thursday", NOW))]
    assert runs == ["2027-01-07 09:00, 01-28", "2027-01-21 09:00, 02-18"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("every 0 days", "1 to 365"),
        ("every 3 days on Monday", "two ways"),
        ("every 3 days every 2 hours", "two ways"),
        ("fortnightly every 3 weeks", "two ways"),
        ("every 2 weeks from 1 March 1999", "first date"),
        ("every 2 weeks starting in 99999999 years", "first date"),
        ("every 2 weeks starting Monday until Friday", "no end date"),
    ],
)
def test_an_interval_that_cannot_be_kept_is_refused(words, reason):
    with pytest.raises(SidekinError, match=reason):
        resolve_when(words, NOW)


@pytest.mark.parametrize(
    ("words", "runs"),
    [
        ("7", "2027-01-19 19:00, 02-02"),
        ("Fridays", "2027-01-22 18:00, 02-05"),
        ("every other Tuesday at 7pm", "2027-01-19 19:00, 02-02"),
        ("starting 12 January", "2027-01-12 18:00, 01-26"),
        ("every 3 weeks", "2027-01-12 18:00, 02-02"),
        ("every Friday", "2027-01-08 18:00, 01-15"),
    ],
)
def test_a_change_keeps_the_weeks_unless_it_names_others(words, runs):
    assert two_runs(moved_repeat(words, NOW, BINS)) == runs


def some_timing(chance):
    frequency = chance.choice(["daily", "weekly", "monthly"])
    day = {"weekly": chance.randrange(7), "monthly": chance.choice([1, 15, 29, 30, 31])}
    return Timing(
        frequency,
        chance.choice([time(0), time(2, 30), time(9), time(23, 30)]),
        chance.choice([day.get(frequency), None]),
        conditions=chance.choice([(), (), ("weekdays_only",)]),
        every=chance.choice([1, 2, 3, 5, 6, 13]),
        starting=NOW.date() + chance.randrange(-400, 100) * DAY,
    )


def counted_days(timing, last):
    """Goes through the calendar, and ticks off every so many of the job's days."""
    day, seen, days = timing.starting, 0, []
    while day <= last:
        if timing.frequency == "weekly":
            fits = day.weekday() == (
                timing.starting.weekday() if timing.day is None else timing.day
            )
        else:
            wanted = min(timing.day or timing.starting.day, monthrange(day.year, day.month)[1])
            fits = timing.frequency == "daily" or day.day == wanted
        if fits and seen % timing.every == 0 and not (timing.conditions and day.weekday() > 4):
            days.append(day)
        day, seen = day + DAY, seen + fits
    return days


def test_runs_agree_with_a_count_of_the_days_through_clock_changes():
    chance, first, last = random.Random(1), date(2027, 1, 1), date(2028, 4, 30)
    for _ in range(60):
        timing, zone = some_timing(chance), chance.choice(ZONES)
        start, end = (datetime.combine(each, time(), zone) for each in (first, last + DAY))
        runs = [*occurrences(timing, zone, start, end)]
        counted = [day for day in counted_days(timing, last) if day >= first]
        assert [at.date() for at in runs] == counted, timing
        assert [*clocks_by_day(timing, zone, first, last)] == counted
        for place in chance.sample(range(1, len(runs) or 1), min(3, max(len(runs) - 1, 0))):
            assert next_after(timing, zone, runs[place - 1]) == runs[place]
            assert last_until(timing, zone, runs[place] - timedelta(minutes=1)) == runs[place - 1]
        before = datetime.combine(timing.starting - DAY, time(12), zone)
        assert last_until(timing, zone, before) is None


def test_any_interval_can_be_saved_over_any_other():
    chance, text = random.Random(2), ""
    for _ in range(25):
        timing = chance.choice([some_timing(chance), some_timing(chance), Timing("hourly")])
        text = with_job(text, Job("job", "Job", "Do it", timing))
        assert read_proactive(text).jobs[0].timing == timing


def test_a_dragged_run_lands_where_it_is_dropped_and_keeps_its_interval():
    chance = random.Random(3)
    for _ in range(60):
        timing = replace(some_timing(chance), conditions=(), time=time(9))
        timing = replace(timing, every=timing.every + 1)
        at = next_after(timing, BERLIN, NOW)
        to = at + chance.choice([-9, -1, 1, 4, 35]) * DAY
        changed = moved(timing, at, to)
        assert to.date() in counted_days(changed, to.date()), (timing, to)
        assert changed.every == timing.every


def test_another_calendar_counts_the_same_days():
    chance, end = random.Random(4), NOW + 360 * DAY
    phrases = ("every other weekend", "every 2 days except Sunday", "last Friday of every 3 months")
    timings = [replace(some_timing(chance), time=time(9)) for _ in range(20)]
    timings += [resolve_when(words, NOW) for words in phrases]
    jobs = [Job(str(number), "Job", "Do it", each) for number, each in enumerate(timings)]
    jobs = [job for job in jobs if next_after(job.timing, BERLIN, NOW)]
    events = Calendar.from_ical(calendar_file(jobs, (), BERLIN, NOW)).events
    for job, event in zip(jobs, events, strict=True):
        start = event["dtstart"].dt
        runs = [start, *(each for each, _ in event.rdates)]
        if "rrule" in event:
            runs = rrulestr(event["rrule"].to_ical().decode(), dtstart=start).between(NOW, end)
        assert [at for at in runs if at < end] == [*occurrences(job.timing, BERLIN, NOW, end)]


def typed(old, new):
    text = with_job("", Job("bins", "Bins", "Put them out", BINS))
    assert old in text
    return read_proactive(text.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(("every: 2 weeks", f"Every: {each}") for each in ("2", "other week", "2 Weeks # blue")),
        *(("2027-01-05", each) for each in ("2027/1/5", "5 January 2027", "Jan 5th, 2027")),
        ("2027-01-05", "2026-12-31"),
        ("day: tuesday\n", ""),
    ],
)
def test_an_interval_may_be_typed_in_several_ways(old, new):
    assert two_runs(typed(old, new).jobs[0].timing) == "2027-01-19 18:00, 02-02"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("starting: 2027-01-05\n", "", "no date to count from"),
        ("2027-01-05", "05/01/2027", "like 2027-03-25"),
        ("2027-01-05", "2027-02-30", "like 2027-03-25"),
        ("2 weeks", "2 days", "frequency is weekly"),
        ("2 weeks", "0", "from 1 to 365 weeks"),
        ("frequency: weekly", "frequency: hourly", "needs cron"),
    ],
)
def test_an_interval_is_never_guessed(old, new, reason):
    written = typed(old, new)
    assert not written.jobs
    assert reason in written.problems[0].text
