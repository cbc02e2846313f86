import random
from calendar import monthrange
from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import Timing
from sidekin.schedule.describing import describe, in_words
from sidekin.schedule.dragging import moved
from sidekin.schedule.recurrence import (
    clocks_by_day,
    last_until,
    next_after,
    occurrences,
)

BERLIN = ZoneInfo("Europe/Berlin")
QUARTER = timedelta(minutes=15)
WEEKDAYS_ONLY, MARKET_HOURS = ("weekdays_only",), ("market_hours_only",)


def at(day_and_time, fold=0):
    return datetime.fromisoformat(f"2027-{day_and_time}").replace(tzinfo=BERLIN, fold=fold)


def shown(moments):
    return [moment.isoformat(" ", "minutes")[5:] for moment in moments]


def walk(zone, start, end):
    """When the wall clock first reaches each reading, found by stepping through UTC."""
    reached = defaultdict(list)
    latest = (start - QUARTER).astimezone(zone).replace(tzinfo=None)
    instant = start
    while instant < end:
        while latest < instant.astimezone(zone).replace(tzinfo=None):
            latest += QUARTER
            reached[latest.time()].append((latest.date(), instant))
        instant += QUARTER
    return reached


def random_case(chance):
    """A timing, with its times of day and a test of its days that owe nothing to the product."""
    hour, minute = chance.choice([0, 1, 2, 2, 3, 10, 16, 23]), chance.choice([0, 15, 30, 45])
    clock, weekday, day = time(hour, minute), chance.choice([5, 6, 6, 2]), chance.randint(27, 31)
    conditions = chance.choice([(), (), (), WEEKDAYS_ONLY, MARKET_HOURS, ("user_available",)])
    fields, clocks, on = chance.choice(
        [
            (("hourly", clock), [time(each, minute) for each in range(24)], lambda _: True),
            (("daily", clock), [clock], lambda _: True),
            (("weekly", clock, weekday), [clock], lambda each: each.weekday() == weekday),
            (
                ("monthly", clock, day),
                [clock],
                lambda each: each.day == min(day, monthrange(each.year, each.month)[1]),
            ),
            (
                ("daily", None, None, f"*/15 {hour},12 * * 0,1,6"),
                [time(each, 15 * part) for each in (hour, 12) for part in range(4)],
                lambda each: each.weekday() in (6, 0, 5),
            ),
            (
                ("daily", None, None, f"{minute} {hour} {day} 2-10 0"),
                [clock],
                lambda each: 2 <= each.month <= 10 and (each.day == day or each.weekday() == 6),
            ),
        ]
    )
    if conditions == MARKET_HOURS:
        clocks = [each for each in clocks if time(9, 30) <= each <= time(16)]
    last_weekday = 4 if conditions in (WEEKDAYS_ONLY, MARKET_HOURS) else 6
    timing = Timing(*fields, conditions=conditions)
    return timing, clocks, lambda each: each.weekday() <= last_weekday and on(each)


@pytest.mark.parametrize(
    ("name", "year"),
    [
        ("Australia/Lord_Howe", 2027),  # Changes by half an hour.
        ("America/Santiago", 2027),  # Changes at midnight.
        ("Asia/Kolkata", 2028),
        ("Europe/Berlin", 2027),
        ("America/Nuuk", 2027),  # Jumps from 23:00 into the next day.
        ("Pacific/Apia", 2011),  # Skipped a whole day.
    ],
)
def test_a_year_of_runs_agrees_with_a_walk_through_utc(name, year):
    zone, chance = ZoneInfo(name), random.Random(name)
    start, end = datetime(year, 1, 10, tzinfo=UTC), datetime(year + 1, 1, 10, tzinfo=UTC)
    reached = walk(zone, start, end)
    for _ in range(40):
        timing, clocks, on = random_case(chance)
        runs = sorted({instant for clock in clocks for day, instant in reached[clock] if on(day)})
        found = list(occurrences(timing, zone, start, end))
        assert [each.astimezone(UTC) for each in found] == runs, timing
        local = [each.astimezone(zone).isoformat() for each in runs]
        assert [each.isoformat() for each in found] == local

        first, last = date(year, 1, 12), date(year + 1, 1, 8)
        by_day = clocks_by_day(timing, zone, first, last)
        listed = [(day, clock) for day in by_day for clock in by_day[day]]
        assert listed == [(run.date(), run.time()) for run in found if first <= run.date() <= last]

        pairs = range(len(runs) - 1)
        changes = [n for n in pairs if found[n].utcoffset() != found[n + 1].utcoffset()]
        for n in changes + chance.sample(pairs, min(5, len(pairs))):
            for moment in (runs[n], runs[n + 1] - timedelta(seconds=1)):
                moment = moment.astimezone(zone)
                assert next_after(timing, zone, moment).isoformat() == local[n + 1]
                assert last_until(timing, zone, moment).isoformat() == local[n]


def test_nine_on_weekdays_stays_nine_when_the_clocks_change():
    timing = Timing("daily", time(9), conditions=WEEKDAYS_ONLY)
    assert next_after(timing, BERLIN, at("03-26 09:00")).isoformat() == "2027-03-29T09:00:00+02:00"


def test_half_past_two_runs_once_on_both_days_of_change():
    timing = Timing("daily", time(2, 30))
    assert shown(occurrences(timing, BERLIN, at("03-28 00:00"), at("03-29 00:00"))) == [
        "03-28 03:00+02:00"
    ]
    assert shown(occurrences(timing, BERLIN, at("10-31 00:00"), at("11-01 00:00"))) == [
        "10-31 02:30+02:00"
    ]
    second_time_round = at("10-31 02:10", fold=1)
    assert next_after(timing, BERLIN, second_time_round) == at("11-01 02:30")
    assert shown([last_until(timing, BERLIN, second_time_round)]) == ["10-31 02:30+02:00"]


def test_a_range_includes_its_start_and_not_its_end():
    found = occurrences(Timing("hourly"), BERLIN, at("01-04 09:00"), at("01-04 11:00"))
    assert list(found) == [at("01-04 09:00"), at("01-04 10:00")]


@pytest.mark.parametrize(
    ("timing", "expected"),
    [
        (Timing("hourly"), "02-02 15:00"),
        (Timing("daily"), "02-03 09:00"),
        (Timing("weekly"), "02-08 09:00"),
        (Timing("monthly"), "03-01 09:00"),
        (Timing("monthly", day=31), "02-28 09:00"),
        (Timing("weekly", time(8), 3, cron="5 4 * * *"), "02-03 04:05"),
    ],
)
def test_what_is_left_out_has_a_default_and_cron_wins(timing, expected):
    assert next_after(timing, BERLIN, at("02-02 14:00")) == at(expected)


def test_a_rare_run_is_found_and_an_impossible_one_is_none():
    now = at("01-04 14:00")
    assert next_after(Timing(cron="0 9 29 2 */7"), BERLIN, now).date() == date(2032, 2, 29)
    for never in (
        Timing("weekly", day=5, conditions=WEEKDAYS_ONLY),
        Timing("daily", time(8), conditions=MARKET_HOURS),
        Timing(cron="0 9 * * 0", conditions=WEEKDAYS_ONLY),
    ):
        assert next_after(never, BERLIN, now) is last_until(never, BERLIN, now) is None


@pytest.mark.parametrize(
    ("timing", "words"),
    [
        (Timing("daily", time(7, 30), conditions=WEEKDAYS_ONLY), "Every weekday at 07:30"),
        (Timing("hourly", time(9, 15)), "Every hour at 15 past"),
        (Timing("hourly", conditions=MARKET_HOURS), "Every hour, in market hours only"),
        (Timing("weekly"), "Every Monday at 09:00"),
        (Timing("monthly", time(10), 22), "Every month on the 22nd at 10:00"),
        (Timing("monthly", time(10), 31), "Every month on the last day at 10:00"),
        (Timing(cron="30 7 * * MON-FRI"), "Every weekday at 07:30"),
        (Timing(cron="0 9,18 * * 7,1"), "Every Monday and Sunday at 09:00 and 18:00"),
        (Timing(cron="0 9 * * 1-6"), "Every day except Sunday at 09:00"),
        (Timing(cron="* * * * *"), "Every minute"),
        (Timing(cron="0 */2 * * *"), "Every 2 hours"),
        (Timing(cron="*/15 9-16 * * 1-5"), "Every 15 minutes from 09:00 to 16:45, every weekday"),
        (Timing(cron="0 9 11,L * *"), "Every month on the 11th and last day at 09:00"),
        (Timing(cron="0 9 * * 0#2"), "Every month on the second Sunday at 09:00"),
        (Timing(cron="0 9 3 3 *"), "Every year on 3 March at 09:00"),
        (Timing(cron="0 9 * 6 *"), "At 09:00 every day in June"),
    ],
)
def test_a_timing_is_put_in_words(timing, words):
    assert describe(timing) == words


def test_a_moment_is_put_in_words_on_the_users_clock_with_its_date():
    now = at("01-04 14:00")
    late = datetime(2027, 1, 4, 23, 30, tzinfo=UTC)
    assert in_words(late, now) == "Tomorrow, Tuesday 5 January 2027, at 00:30"
    assert in_words(at("03-03 09:00"), now) == "Wednesday 3 March 2027 at 09:00"


@pytest.mark.parametrize(
    ("timing", "start", "end", "expected"),
    [
        (Timing("daily"), "01-04 09:00", "01-05 10:30", Timing("daily", time(10, 30))),
        (Timing("hourly"), "01-04 09:00", "01-04 09:30", Timing("hourly", time(0, 30))),
        (Timing("weekly"), "01-04 09:00", "01-06 09:00", Timing("weekly", day=2)),
        (Timing("monthly", day=31), "04-30 09:00", "04-30 11:00", Timing("monthly", time(11), 31)),
        (Timing("monthly"), "04-01 09:00", "04-12 09:00", Timing("monthly", day=12)),
        (Timing("weekly", time(2), 6), "03-28 03:00", "03-27 03:00", Timing("weekly", time(2), 5)),
        (Timing(cron="0 9 * * 1,4"), "01-04 09:00", "01-05 08:30", Timing(cron="30 8 * * 2,4")),
        (Timing(cron="0 9,17 * * *"), "01-04 17:00", "01-04 18:00", Timing(cron="0 9,18 * * *")),
        (Timing(cron="0 9 3 3 *"), "03-03 09:00", "04-01 09:00", Timing(cron="0 9 1 4 *")),
    ],
)
def test_dragging_one_run_moves_the_series(timing, start, end, expected):
    assert moved(timing, at(start), at(end)) == expected


@pytest.mark.parametrize(
    ("timing", "end"),
    [
        (Timing("daily"), "01-05 09:00"),
        (Timing("hourly"), "01-04 11:00"),
        (Timing("daily", conditions=WEEKDAYS_ONLY), "01-09 10:00"),
        (Timing(cron="*/5 * * * *"), "01-04 09:02"),
        (Timing(cron="0 9,17 * * *"), "01-04 09:30"),
        (Timing(cron="0 9 * * 1#1"), "01-05 09:00"),
    ],
)
def test_a_drag_that_means_nothing_for_the_series_is_refused(timing, end):
    with pytest.raises(SidekinError):
        moved(timing, at("01-04 09:00"), at(end))
