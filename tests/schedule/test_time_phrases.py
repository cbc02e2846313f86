from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import Timing
from sidekin.schedule.describing import in_words
from sidekin.schedule.phrases import AmbiguousTime, find_when, resolve_when
from sidekin.schedule.recurrence import next_after

BERLIN = ZoneInfo("Europe/Berlin")
WEEKDAYS_ONLY = ("weekdays_only",)


def at(day_and_time):
    return datetime.fromisoformat(f"2027-{day_and_time}").replace(tzinfo=BERLIN)


MONDAY = at("01-04 14:00")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("in 20 minutes", "01-04 14:20"),
        ("in one minute", "01-04 14:01"),
        ("in an hour and a half", "01-04 15:30"),
        ("in two and a half hours", "01-04 16:30"),
        ("in half an hour", "01-04 14:30"),
        ("in a quarter of an hour", "01-04 14:15"),
        ("in twenty-five minutes", "01-04 14:25"),
        ("in 90 seconds", "01-04 14:01:30"),
        ("20 min", "01-04 14:20"),
        ("1h30m", "01-04 15:30"),
        ("in 1h30", "01-04 15:30"),
        ("for 20m", "01-04 14:20"),
        ("2 hours from now", "01-04 16:00"),
        ("in a couple of days", "01-06 14:00"),
        ("in 3 days at 5", "01-07 17:00"),
        ("Friday in two weeks' time", "01-22 09:00"),
        ("tomorrow", "01-05 09:00"),
        ("tomorrow morning", "01-05 09:00"),
        ("first thing tomorrow", "01-05 09:00"),
        ("tomorrow at lunch", "01-05 12:00"),
        ("tomorrow at 3", "01-05 15:00"),
        ("Tomorrow 3 P.M., please!", "01-05 15:00"),
        ("tonight", "01-04 20:00"),
        ("tonight at 1", "01-05 01:00"),
        ("today at 9", "01-04 21:00"),
        ("Thursday at 9", "01-07 09:00"),
        ("Monday at 9", "01-11 09:00"),
        ("this Monday at 4", "01-04 16:00"),
        ("next Monday", "01-11 09:00"),
        ("next Tuesday", "01-12 09:00"),
        ("Friday next week", "01-15 09:00"),
        ("a week on Friday", "01-15 09:00"),
        ("this weekend", "01-09 09:00"),
        ("Friday at midnight", "01-09 00:00"),
        ("noon", "01-05 12:00"),
        ("at 5", "01-04 17:00"),
        ("at about 1", "01-05 13:00"),
        ("half past 5", "01-04 17:30"),
        ("quarter to six", "01-04 17:45"),
        ("10 minutes to five", "01-04 16:50"),
        ("seven oh five", "01-04 19:05"),
        ("5 to midnight", "01-04 23:55"),
        ("17:30", "01-04 17:30"),
        ("17h30", "01-04 17:30"),
        ("09:30", "01-05 09:30"),
        ("3pm London time", "01-04 16:00"),
        ("3 March", "03-03 09:00"),
        ("March 3rd, 2027 at 2pm", "03-03 14:00"),
        ("at 5 March 3", "03-03 17:00"),
        ("the twenty-second of March", "03-22 09:00"),
        ("on the 15th", "01-15 09:00"),
        ("on the 2nd", "02-02 09:00"),
        ("the 15th of next month", "02-15 09:00"),
        ("25/12", "12-25 09:00"),
        ("2027-03-01T09:00", "03-01 09:00"),
        ("2027-03-01 09:00:00+02:00", "03-01 08:00"),
        ("2027-03-01T09:00:00.000Z", "03-01 10:00"),
        ("2027-03-28 at 2:30am", "03-28 03:00"),
        ("two weeks before 1 March 2027", "02-15 09:00"),
        ("10 minutes before 5pm", "01-04 16:50"),
    ],
)
def test_words_become_one_moment(words, expected):
    found = resolve_when(words, MONDAY)
    assert found.isoformat() == at(expected).isoformat()


@pytest.mark.parametrize(
    ("said_at", "words", "expected"),
    [
        ("01-04 06:00", "at 7", "01-04 07:00"),
        ("01-04 22:00", "at 7", "01-05 07:00"),
        ("01-04 22:00", "at 12", "01-05 00:00"),
        ("01-04 04:30", "at 5", "01-04 05:00"),
        ("01-04 01:00", "tonight at 2", "01-04 02:00"),
        ("01-08 10:00", "next Wednesday", "01-13 09:00"),
        ("02-04 10:00", "on the 31st", "03-31 09:00"),
        ("01-15 10:00", "on the 15th at 9am", "02-15 09:00"),
    ],
)
def test_when_it_is_said_settles_what_it_means(said_at, words, expected):
    assert resolve_when(words, at(said_at)) == at(expected)


def test_next_month_in_december_is_next_year():
    found = resolve_when("the 3rd of next month", at("12-20 10:00"))
    assert found == datetime(2028, 1, 3, 9, tzinfo=BERLIN)


def test_hours_really_pass_and_days_keep_the_clock():
    saturday = at("03-27 12:00")
    assert resolve_when("in 24 hours", saturday) == at("03-28 13:00")
    assert resolve_when("in a day", saturday) == at("03-28 12:00")
    first_half_past_two = at("10-31 02:30")
    later = resolve_when("in 45 minutes", first_half_past_two)
    assert later.astimezone(UTC) - first_half_past_two.astimezone(UTC) == timedelta(minutes=45)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("every evening at 8", Timing("daily", time(20))),
        ("8 every evening", Timing("daily", time(20))),
        ("daily", Timing("daily", time(9))),
        ("every weekday at 7:30", Timing("daily", time(7, 30), conditions=WEEKDAYS_ONLY)),
        ("Mon-Fri 6pm", Timing("daily", time(18), conditions=WEEKDAYS_ONLY)),
        ("weekly on Friday at 4", Timing("weekly", time(16), 4)),
        ("every Sunday night at 1", Timing("weekly", time(1), 0)),
        ("Mondays and Thursdays at 6pm", Timing(cron="0 18 * * 1,4")),
        ("every day except Sunday at 8pm", Timing(cron="0 20 * * 1-6")),
        ("every weekend at 10", Timing(cron="0 10 * * 0,6")),
        ("twice a day at 9 and 5", Timing(cron="0 9,17 * * *")),
        ("every hour", Timing("hourly")),
        ("hourly at quarter past", Timing("hourly", time(0, 15))),
        ("every 2 hours", Timing(cron="0 */2 * * *")),
        ("every half hour", Timing(cron="*/30 * * * *")),
        ("every 4 hours from 8 to 6 on weekdays", Timing(cron="0 8,12,16 * * 1-5")),
        ("every 24 hours", Timing("daily", time(9))),
        ("first of the month", Timing("monthly", time(9), 1)),
        ("last day of every month at 5", Timing("monthly", time(17), 31)),
        ("the 1st and 15th of each month", Timing(cron="0 9 1,15 * *")),
        ("every second Tuesday of the month", Timing(cron="0 9 * * 2#2")),
        ("quarterly", Timing("monthly", time(9), 4, every=3, starting=date(2027, 4, 4))),
        ("every year on 3 March", Timing(cron="0 9 3 3 *")),
        ("30 7 * * 1-5", Timing(cron="30 7 * * 1-5")),
    ],
)
def test_words_become_a_timing(words, expected):
    assert resolve_when(words, MONDAY) == expected


@pytest.mark.parametrize(
    ("said_at", "words", "choices"),
    [
        ("01-04 14:00", "tomorrow at 7", ["01-05 07:00", "01-05 19:00"]),
        ("01-04 14:00", "03/04", ["03-04 09:00", "04-03 09:00"]),
        ("01-04 14:00", "next Friday", ["01-08 09:00", "01-15 09:00"]),
        ("01-04 14:00", "Monday at 4", ["01-04 16:00", "01-11 16:00"]),
        ("01-04 14:00", "10:30", ["01-04 22:30", "01-05 10:30"]),
        ("01-04 00:20", "tomorrow at 9", ["01-04 09:00", "01-05 09:00"]),
        ("01-04 23:00", "at 5", ["01-05 05:00", "01-05 17:00"]),
        ("01-04 21:00", "tonight", ["01-04 22:00", "01-04 23:00", "01-05 00:00"]),
    ],
)
def test_what_could_be_two_things_is_asked_about(said_at, words, choices):
    with pytest.raises(AmbiguousTime) as asked:
        resolve_when(words, at(said_at))
    assert asked.value.choices == tuple(map(at, choices))
    for choice in asked.value.choices:
        assert in_words(choice, at(said_at)) in str(asked.value)
        assert resolve_when(in_words(choice, at(said_at)), at(said_at)) == choice


def test_a_repeat_at_a_bare_eight_is_asked_about():
    with pytest.raises(AmbiguousTime, match=r"08:00.*20:00") as asked:
        resolve_when("every day at 8", MONDAY)
    assert asked.value.choices == (Timing("daily", time(8)), Timing("daily", time(20)))


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("", "Say when"),
        ("please", "not a time"),
        ("tomorrow after tennis", "“after tennis” is not a time"),
        ("in a few minutes", "not a time"),
        ("at", "not a time"),
        ("yesterday", "has passed"),
        ("this morning", "has passed"),
        ("5 minutes ago", "has passed"),
        ("2027-01-04T13:59", "has passed"),
        ("25:00", "no such time"),
        ("2027-02-30", "no such date"),
        ("Thursday 3 March", "not the same day"),
        ("tomorrow morning at 8pm", "not in the morning"),
        ("tomorrow in 2 hours", "two different times"),
        ("Monday and Thursday", "more than one time"),
        ("every 90 minutes", "fit evenly"),
        ("every 2 working days", "cannot count"),
        ("every day at 8pm until Friday", "no end date"),
        ("every day at 9:15 and 17:30", "different minutes"),
        ("every day at 9am Tokyo time", "your own time zone"),
        ("every tomorrow", "Give one date"),
        ("twice a day", "at what times"),
        ("61 9 * * *", "bad minute"),
        ("in 999999999 years", "100 years"),
        ("in 5 minutes " * 100, "200 characters"),
    ],
)
def test_what_cannot_be_used_is_refused_with_the_reason(words, reason):
    with pytest.raises(SidekinError, match=reason) as refused:
        resolve_when(words, MONDAY)
    assert not isinstance(refused.value, AmbiguousTime)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("remind me in one minute to stretch", "in one minute"),
        ("Remind me to run for 20 minutes at 5.", "at 5"),
        ("remind me at 5 for 20 minutes of yoga", "at 5"),
        ("walk 20 minutes every morning", "every morning"),
        ("set a timer for 20 minutes", "for 20 minutes"),
        ("take one pill every evening at 8 please", "every evening at 8"),
        ("8 every evening, take the pill", "8 every evening"),
        ("bins out every other Monday at 9", "every other Monday at 9"),
        ("water it every day at 8pm until Friday", "every day at 8pm until Friday"),
        ("send the daily report tomorrow", "tomorrow"),
        ("call room 5 tomorrow", "tomorrow"),
        ("remind me tomorrow about Friday's party", "tomorrow"),
        ("remind me about the first one on Friday", "on Friday"),
        ("pay 3.50 on 3 March", "on 3 March"),
        ("run it on 30 7 * * 1-5 please", "30 7 * * 1-5"),
        ("buy 2 eggs and sit in the sun", None),
        ("", None),
    ],
)
def test_the_time_is_found_in_a_sentence(sentence, expected):
    assert find_when(sentence) == expected


VOCABULARY = (
    "every in at on and the of to from past before after next last this except until half quarter "
    "a 0 1 5 8 12 24 31 90 first second 15th 7:30 00:00 pm am noon midnight today tomorrow tonight "
    "now morning night Monday Fridays weekday weekend minutes hours day week month year daily "
    "hourly March 03/04 2027-03-01 UTC * , - twice other"
)


@settings(max_examples=2000, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.sampled_from(VOCABULARY.split()), min_size=1, max_size=5).map(" ".join),
    st.sampled_from(["01-04 14:00", "03-28 01:30", "10-31 02:30", "12-31 23:59"]).map(at),
)
def test_any_words_give_a_time_to_come_or_a_plain_error(words, now):
    try:
        choices = (resolve_when(words, now),)
    except SidekinError as error:
        choices = getattr(error, "choices", ())
    for choice in choices:
        first = next_after(choice, BERLIN, now) if isinstance(choice, Timing) else choice
        assert first.timestamp() >= now.timestamp()
