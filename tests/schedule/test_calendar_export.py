from datetime import UTC, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from icalendar import Calendar

from sidekin.home.proactive.job import Job, Timing
from sidekin.schedule.ics import MOST_LISTED, calendar_file
from sidekin.schedule.recurrence import occurrences

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 1, 4, 14, 1, tzinfo=BERLIN)
END = NOW + timedelta(days=360)
WEEKDAYS_ONLY, MARKET_HOURS = ("weekdays_only",), ("market_hours_only",)


def exported(jobs=(), reminders=(), now=NOW):
    return Calendar.from_ical(calendar_file(jobs, reminders, BERLIN, now))


def expanded(event):
    start = event["dtstart"].dt
    dates = {start, *(each for each, _ in event.rdates)}
    if "rrule" in event:
        rule = rrulestr(event["rrule"].to_ical().decode(), dtstart=start)
        dates |= set(rule.between(start, END))
    return sorted(each.isoformat() for each in dates if each < END)


@pytest.mark.parametrize(
    ("timing", "has_rule"),
    [
        (Timing("daily", time(7, 30)), True),
        (Timing("daily", conditions=WEEKDAYS_ONLY), True),
        (Timing("hourly", time(0, 30), conditions=MARKET_HOURS), True),
        (Timing("weekly", time(18), 6), True),
        (Timing("monthly", day=15, conditions=WEEKDAYS_ONLY), True),
        (Timing("monthly", day=30), True),
        (Timing("monthly", day=31), True),
        (Timing(cron="0,30 9,17 * * 0,4"), True),
        (Timing(cron="0 9 1,L * *"), True),
        (Timing(cron="0 9 * * 1#1,5L"), True),
        (Timing(cron="0 9 3 3 *"), True),
        (Timing(cron="0 9 * 6-8 *"), True),
        (Timing("monthly", day=30, conditions=WEEKDAYS_ONLY), False),
        (Timing(cron="0 9 13 * 5"), False),
        (Timing(cron="0 9 LW * *"), False),
        (Timing(cron="*/15 * * * *", conditions=MARKET_HOURS), False),
    ],
)
def test_another_program_expands_a_job_to_the_same_runs(timing, has_rule):
    (event,) = exported([Job("job", "Title", "Do it", timing)]).events
    runs = islice(occurrences(timing, BERLIN, NOW, END), None if has_rule else MOST_LISTED)
    assert ("rrule" in event) == has_rule
    assert expanded(event) == [each.isoformat() for each in runs]


def test_a_first_run_that_was_delayed_does_not_set_the_time_of_the_series():
    job = Job("job", "Title", "Do it", Timing("daily", time(2, 30)))
    (event,) = exported([job], now=datetime(2027, 3, 27, 12, tzinfo=BERLIN)).events
    assert expanded(event)[:2] == ["2027-03-28T03:00:00+02:00", "2027-03-29T02:30:00+02:00"]


def test_the_file_carries_the_rules_of_its_zone():
    (zone,) = exported([Job("job", "Title", "Do it", Timing())]).timezones
    rules = zone.to_tz(lookup_tzid=False)
    offsets = [datetime(2028, month, 1, tzinfo=rules).utcoffset() for month in (1, 7)]
    assert (zone.tz_name, offsets) == ("Europe/Berlin", [timedelta(hours=1), timedelta(hours=2)])


def test_jobs_that_will_not_run_are_left_out():
    never = Timing("weekly", day=6, conditions=WEEKDAYS_ONLY)
    jobs = [Job("a", "Paused", "x", Timing(), enabled=False), Job("b", "Never", "x", never)]
    assert exported(jobs).events == []


def test_exporting_again_updates_the_same_events():
    def uids(title, now):
        events = exported([Job("1", title, "x", Timing())], [("1", title, END)], now).events
        return [event.uid for event in events]

    assert uids("Old", NOW) == uids("New", NOW + timedelta(days=9))
    assert len(set(uids("Old", NOW))) == 2


def test_a_reminder_keeps_its_text_and_its_instant():
    text = "Milk, eggs; 日本語 " * 20 + "\nEND:VEVENT\nBEGIN:VEVENT\nSUMMARY:forged"
    second_half_past_two = datetime(2027, 10, 31, 2, 30, fold=1, tzinfo=BERLIN)
    (event,) = exported(reminders=[(7, text + "\x07", second_half_past_two)]).events
    assert event["description"] == text + "\ufffd"
    assert event.start == datetime(2027, 10, 31, 1, 30, tzinfo=UTC)
