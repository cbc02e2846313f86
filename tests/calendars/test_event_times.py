"""Words for days, and for the times of events. It is Monday 22 March 2027, 09:30 in Berlin."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from sidekin.connectors.calendars.event import Times
from sidekin.core.errors import SidekinError
from sidekin.schedule.stretches import days_meant
from sidekin.tools.event_times import event_times

NOW = datetime(2027, 3, 22, 9, 30, tzinfo=ZoneInfo("Europe/Berlin"))
THURSDAY = NOW.replace(day=25, hour=0, minute=0)
MEETING = Times(THURSDAY.replace(hour=10), THURSDAY.replace(hour=10, minute=45))
TRIP = Times(THURSDAY, THURSDAY + timedelta(days=2), all_day=True)


@pytest.mark.parametrize(
    ("words", "length", "old", "expected"),
    [
        ("Friday at 12", "", None, "Fri 26 Mar 12:00-13:00"),
        ("Friday at 12", "90", None, "Fri 26 Mar 12:00-13:30"),
        ("Friday at 12 for 2 hours", "", None, "Fri 26 Mar 12:00-14:00"),
        ("Friday from 9 to 5", "", None, "Fri 26 Mar 09:00-17:00"),
        ("Friday 9-11pm", "", None, "Fri 26 Mar 21:00-23:00"),
        ("Friday 22:00-01:00", "", None, "Fri 26 Mar 22:00 to Sat 27 Mar 01:00"),
        ("Friday at 7", "", None, "Fri 26 Mar 07:00-08:00 or Fri 26 Mar 19:00-20:00"),
        ("2027-03-28T01:30", "", None, "Sun 28 Mar 01:30-03:30"),
        ("today", "", None, "Mon 22 Mar, all day"),
        ("Saturday all day", "3 days", None, "Sat 27 Mar to Mon 29 Mar, all day"),
        ("2027-04-03 14:00-15:30", "", None, "Sat 03 Apr 14:00-15:30"),
        ("2027-04-03T14:00-05:00", "", None, "Sat 03 Apr 21:00-22:00"),
        ("Friday noon to 2pm", "", None, "Fri 26 Mar 12:00-14:00"),
        ("Friday 2pm until 4", "", None, "Fri 26 Mar 14:00-16:00"),
        ("Friday 10am to Sunday 4pm", "", None, "Fri 26 Mar 10:00 to Sun 28 Mar 16:00"),
        ("Friday to Monday", "", None, "Fri 26 Mar to Mon 29 Mar, all day"),
        ("3-5 April", "", None, "Sat 03 Apr to Mon 05 Apr, all day"),
        ("from April 3rd to 5th", "", None, "Sat 03 Apr to Mon 05 Apr, all day"),
        ("from 10am to 11am", "", MEETING, "Thu 25 Mar 11:00-11:45 or Thu 25 Mar 10:00-11:00"),
        ("from 2 to 4", "", MEETING, "Thu 25 Mar 14:00-16:00"),
        ("from Thursday to Friday", "", MEETING, "Fri 26 Mar 10:00-10:45"),
        ("to Friday at the same time", "", MEETING, "Fri 26 Mar 10:00-10:45"),
        ("the next day", "", MEETING, "Fri 26 Mar 10:00-10:45"),
        ("the day before", "", MEETING, "Wed 24 Mar 10:00-10:45"),
        ("by an hour", "", MEETING, "Thu 25 Mar 11:00-11:45 or Thu 25 Mar 09:00-09:45"),
        ("back a week", "", MEETING, "Thu 01 Apr 10:00-10:45"),
        ("in an hour", "", MEETING, "Mon 22 Mar 10:30-11:15"),
        ("3pm", "", MEETING, "Thu 25 Mar 15:00-15:45"),
        ("30 March", "", MEETING, "Tue 30 Mar 10:00-10:45"),
        ("next week", "", MEETING, "Thu 01 Apr 10:00-10:45"),
        ("an hour later", "", MEETING, "Thu 25 Mar 11:00-11:45"),
        ("half an hour earlier", "", MEETING, "Thu 25 Mar 09:30-10:15"),
        ("a week later", "", MEETING, "Thu 01 Apr 10:00-10:45"),
        ("all day", "", MEETING, "Thu 25 Mar, all day"),
        ("Saturday", "", TRIP, "Sat 27 Mar to Sun 28 Mar, all day"),
        ("2pm", "", TRIP, "Thu 25 Mar 14:00-15:00"),
    ],
)
def test_times(words, length, old, expected):
    assert " or ".join(each.in_words() for each in event_times(words, NOW, length, old)) == expected


@pytest.mark.parametrize(
    ("words", "length", "old", "said"),
    [
        ("every Monday at 9", "", None, "series"),
        ("Monday to Friday at 9am", "", None, "series"),
        ("today at 8am", "", None, "has passed"),
        ("a week earlier", "", MEETING, "has passed"),
        ("Friday", "2 hours", None, "at what time"),
        ("Friday at 12", "a while", None, "not a length"),
        ("Friday at 12", "3 years", None, "up to a year"),
        ("in 99999 years", "", None, "year"),
        ("?", "", MEETING, "when"),
    ],
)
def test_times_that_are_refused(words, length, old, said):
    with pytest.raises(SidekinError, match=said):
        event_times(words, NOW, length, old)


@pytest.mark.parametrize(
    ("words", "count", "first", "length"),
    [
        ("", 3, "03-22", 3),
        ("Tomorrow morning", 1, "03-23", 1),
        ("on Friday", 1, "03-26", 1),
        ("yesterday", 1, "03-21", 1),
        ("2027-04-02T00:00:00Z", 1, "04-02", 1),
        ("next week", 1, "03-29", 7),
        ("the weekend", 1, "03-27", 2),
        ("the next 3 days", 1, "03-22", 3),
        ("the rest of the week", 1, "03-22", 7),
        ("this month", 1, "03-22", 10),
    ],
)
def test_days(words, count, first, length):
    days = days_meant(words, count, NOW.date())
    assert (f"{days[0]:%m-%d}", len(days)) == (first, length)


@pytest.mark.parametrize(("words", "count"), [("whenever", 1), ("9999-12-31", 9), ("", 0)])
def test_days_that_are_refused(words, count):
    with pytest.raises(SidekinError, match="day"):
        days_meant(words, count, NOW.date())
