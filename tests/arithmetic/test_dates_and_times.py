"""Date questions, checked against numpy's calendar, and told apart from sums."""

from contextlib import suppress
from datetime import date, datetime
from zoneinfo import ZoneInfo

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidekin.arithmetic.expression import evaluate
from sidekin.core.errors import SidekinError

# A Friday. The clocks go forward at 01:00 on the Sunday.
NOW = datetime(2027, 3, 26, 14, 30, 12, tzinfo=ZoneInfo("Europe/London"))
DAYS = st.dates(date(1950, 1, 1), date(2100, 1, 1))

ANSWERS = {
    "today + 90 days": "Thursday 24 June 2027",
    "2027-03-01": "Monday 1 March 2027",
    "2027−3−1": "Monday 1 March 2027",
    "25/12/2027": "Saturday 25 December 2027",
    "12/25/2027": "Saturday 25 December 2027",
    "2027-01-31 + 1 month": "Sunday 28 February 2027 (February 2027 has only 28 days)",
    "2028-02-29 + 1 year and 1 month": "Thursday 29 March 2029",
    "3 March 2027 - 2 weeks": "Wednesday 17 February 2027",
    "3 March - 1000 days": "Thursday 6 June 2024",
    "two days before Mar 3rd, 2027": "Monday 1 March 2027",
    "in 3 weeks": "Friday 16 April 2027",
    "2 days ago": "Wednesday 24 March 2027",
    "Friday": "Friday 26 March 2027",
    "next Friday": "Friday 2 April 2027",
    "last Friday": "Friday 19 March 2027",
    "end of next month": "Friday 30 April 2027",
    "last day of February 2028": "Tuesday 29 February 2028",
    "weekday of 4 July 2027": "Sunday 4 July 2027",
    "What day is 4 July?": "Sunday 4 July 2027",
    "10 business days from today": (
        "Friday 9 April 2027 (Monday to Friday, public holidays not taken out)"
    ),
    "now + 48 hours": "Sunday 28 March 2027 15:30 Europe/London (the clocks change in between)",
    "now + 2 days": "Sunday 28 March 2027 14:30 Europe/London",
    "tomorrow at 12am + 1.5 hours": "Saturday 27 March 2027 01:30 Europe/London",
    "2027-03-28 01:30": "Sunday 28 March 2027 02:30 Europe/London (the clocks skip 01:30 that day)",
    "2027-10-31 01:30": (
        "Sunday 31 October 2027 01:30 Europe/London "
        "(01:30 comes twice that day, and this is the first)"
    ),
    "10-3-2": "5",
    "2027 - 3 - 1": "2023",
    "100/10/2": "5",
    "5000-20-30": "4950",
    "1.05/1.02": "about 1.02941176471 (exactly 35/34)",
    "min(3, 2) times 4": "8",
}
LENGTHS = {
    "2027-12-25 - today": "274 days, from Friday 26 March 2027 to Saturday 25 December 2027",
    "today - 2027-12-25": "minus 274 days",
    "days until 25 December": "274 days",
    "days until Christmas": "274 days",
    "days until Christmas Eve 2027": "273 days",
    "days till New Year's Day": "281 days",
    "days until 1 January": "281 days",
    "days since 25 December": "91 days",
    "How many weeks until 29 Feb?": "48 weeks 4 days",
    "years since 1990-05-17": "36 years 10 months 9 days",
    "between 2027-03-01 and 2027-01-01": "59 days",
    "between 20 December and 5 January": "16 days",
    "months from 2027-01-15 to 2028-03-15": "14 months,",
    "17:30-09:15": "8 hours 15 minutes",
    "22:00 to 06:00 in minutes": "480 minutes",
    "hours until Sunday 14:30": "47 hours,",
    "10:00 London to 13:00 New York": "7 hours,",
}
CONVERSIONS = {
    "15:00 Europe/London in Asia/Tokyo": "Saturday 27 March 2027 00:00 Asia/Tokyo",
    "3pm in New York to Tokyo": "Saturday 27 March 2027 04:00 Asia/Tokyo",
    "time in Kathmandu": "Friday 26 March 2027 20:15 Asia/Kathmandu",
    "1 July 9am PST in my time": "Thursday 1 July 2027 17:00 Europe/London",
    "noon UTC+5:30 to UTC": "Friday 26 March 2027 06:30 UTC",
    "2027-03-01T10:00:00-02:00 in UTC": "Monday 1 March 2027 12:00 UTC",
}
REFUSALS = {
    "03/04/2027": "Write 2027-04-03 for 3 April, or 2027-03-04 for 4 March",
    "03/04/27 + 1 day": "ambiguous",
    "2027-02-30": "no such date",
    "2027-13-45": "no such date",
    "days until 31 June": "no such date",
    "2027-03-01 + 5": "unclear",
    "2027-03": "unclear",
    "Monday 3 March 2027": "is Wednesday 3 March 2027, not a Monday",
    "25:00 in Tokyo": "no such time",
    "15:00 in Europe/Londn": "Did you mean Europe/London",
    "15:00 IST in London": "more than one time zone",
    "today + 1.5 months": "whole number",
    "today - (1 day + 1 week)": "brackets",
    "today + 99999 years": "outside the years",
    "today + 999999999999 business days": "outside the years",
    "today" + " + 1 day" * 50: "characters",
}


@pytest.mark.parametrize("question", ANSWERS)
def test_dates_are_worked_as_dates_and_sums_as_sums(question):
    assert evaluate(question, NOW) == ANSWERS[question]


@pytest.mark.parametrize("question", LENGTHS)
def test_the_time_between_two_moments(question):
    assert evaluate(question, NOW).startswith(LENGTHS[question])


@pytest.mark.parametrize("question", CONVERSIONS)
def test_a_time_in_another_zone(question):
    assert evaluate(question, NOW).endswith(f" is {CONVERSIONS[question]}")


@pytest.mark.parametrize("question", REFUSALS, ids=lambda text: text[:30])
def test_a_doubtful_date_is_refused_with_the_fix(question):
    with pytest.raises(SidekinError, match=REFUSALS[question]):
        evaluate(question, NOW)


def written(day):
    day = day.astype(date)
    return f"{day:%A} {day.day} {day:%B %Y}"


@given(DAYS, st.integers(-9999, 9999))
def test_adding_days_agrees_with_numpy_and_can_be_read_back(start, days):
    answer = evaluate(f"{start}{days:+} days", NOW)
    assert answer == written(numpy.datetime64(start) + numpy.timedelta64(days, "D"))
    assert evaluate(f"between {start} and {answer}", NOW).startswith(f"{abs(days)} day")


@given(DAYS, st.integers(-400, 400).filter(bool))
def test_adding_business_days_agrees_with_numpy(start, days):
    expected = numpy.busday_offset(start, days, roll="backward" if days > 0 else "forward")
    assert evaluate(f"{start} {days:+} business days", NOW).startswith(written(expected))


@given(DAYS, DAYS)
def test_counting_business_days_agrees_with_numpy(one, other):
    first, last = (
        numpy.datetime64(day) + numpy.timedelta64(1, "D") for day in sorted([one, other])
    )
    answer = evaluate(f"working days between {one} and {other}", NOW)
    assert int(answer.split()[0]) == numpy.busday_count(first, last)


PIECES = ["today", "now", "next", "friday", "29 feb", "0001-01-01", "9999-12-31", "23:59", "0", "3"]
PIECES += ["+", "-", "days", "business days", "hours", "years", "until", "since", "between", "and"]
PIECES += ["in", "to", "from", "ago", "utc+14", "end of", "year", "may 0000", "\ud83d"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join))
def test_any_phrase_gets_an_answer_or_a_plain_error(text):
    with suppress(SidekinError):
        assert evaluate(text, NOW).encode()
