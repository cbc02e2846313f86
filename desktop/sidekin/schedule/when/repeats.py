"""The timings that a phrase which repeats may mean. Cron is used only where it is needed."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import product

from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import LONGEST_INTERVAL, Frequency, Timing
from sidekin.schedule.recurrence import DEFAULT_TIME, next_after, unbounded
from sidekin.schedule.when.hours import DAY, HOUR, PERIODS, Clock
from sidekin.schedule.when.once import days_named
from sidekin.schedule.when.parts import LAST, LAST_WEEKDAY, WITHIN_A_DAY, Parts
from sidekin.schedule.when.reading_starts import check_starts

MOST_CHOICES = 4

_WORKING_WEEK, _WHOLE_WEEK = [*range(5)], [*range(7)]
_SECONDS = {"second": 1, "minute": 60, "hour": 3600}
_FREQUENCIES: dict[str, Frequency] = {"day": "daily", "week": "weekly", "month": "monthly"}


def timings(parts: Parts, now: datetime) -> list[Timing]:
    if parts.span or parts.offset or (parts.which_week and parts.weekdays != [5, 6]):
        raise SidekinError("That is both one time and a repeat. Say which you mean.")
    if parts.zone not in (None, now.tzinfo):
        raise SidekinError("A repeat follows your own time zone. Give the time on your clock.")
    if parts.unit in WITHIN_A_DAY:
        return _from_each(parts.starts, _through_the_day(parts))
    if parts.may_be_nth and len(parts.weekdays) == 1:
        weekly = replace(parts, may_be_nth=False)
        monthly = replace(weekly, unit="month", step=1, nth=parts.step)
        return [*timings(weekly, now), *timings(monthly, now)]
    parts = _in_plain_units(parts, now)
    if parts.hours or parts.minute is not None:
        raise SidekinError("Give a time of day, or say how often, like “every hour from 9 to 5”.")
    options = _times(parts)
    if parts.times_a_day not in (0, len(options)):
        raise SidekinError("Say at what times, like “every day at 9am and 9pm”.")
    choices = [sorted(set(each)) for each in product(*options)]
    if len(choices) > MOST_CHOICES:
        raise SidekinError("Give each time with am or pm, or on the 24-hour clock.")
    if parts.unit == "year" or parts.days:
        yearly = [each for times in choices for each in _yearly(parts, times)]
        return [each for timing in yearly for each in _from_each(parts.starts, timing)]
    return [
        _series(parts, times, start, now)
        for times in choices
        for start in _starts(parts, times, now)
    ]


def _from_each(starts: list[date], timing: Timing) -> list[Timing]:
    return [replace(timing, starting=each) for each in starts] or [timing]


def _in_plain_units(parts: Parts, now: datetime) -> Parts:
    """An interval in days, weeks or months. A date that is named with one is its first."""
    if parts.unit == "business day":
        raise SidekinError("Sidekin cannot count working days. Name the days instead.")
    if parts.days and not parts.starts and parts.step > 1:
        parts = replace(parts, starts=days_named(parts, now), days=[], weekdays=[], dates=[])
        check_starts(parts.starts)
    if parts.unit == "year" and not parts.days and (parts.starts or parts.step > 1):
        parts = replace(parts, unit="month", step=parts.step * 12)
    elif parts.unit == "day" and parts.step and parts.step % 7 == 0:
        starts = parts.starts or ([] if parts.weekdays else [now.date()])
        parts = replace(parts, unit="week", step=parts.step // 7, starts=starts)
    if not 1 <= parts.step <= LONGEST_INTERVAL:
        raise SidekinError(f"Give an interval of 1 to {LONGEST_INTERVAL} days, weeks or months.")
    names_other_days = parts.unit == "day" and parts.weekdays not in ([], _WORKING_WEEK)
    if parts.step > 1 and (parts.days or names_other_days):
        raise SidekinError("That repeats in two ways. Say it like “every 3 days starting Monday”.")
    return parts


def _starts(parts: Parts, times: list[int], now: datetime) -> list[date | None]:
    """An interval that names no day counts from today."""
    if len(parts.starts) > 1 and times[-1] <= now.hour * HOUR + now.minute:
        # "Starting Monday", said on one after the time has gone by.
        return [each for each in parts.starts if each != now.date()]
    names_a_day = parts.unit != "day" and (parts.weekdays or parts.dates)
    return [*parts.starts] or [now.date() if parts.step > 1 and not names_a_day else None]


def _series(parts: Parts, times: list[int], start: date | None, now: datetime) -> Timing:
    if parts.unit == "month" or parts.dates:
        timing = _monthly(parts, times, start.day if start else 1)
    else:
        usual = [start.weekday() if start else 0] if parts.unit == "week" else _WHOLE_WEEK
        timing = _weekly(_weekdays(parts, usual), times)
        start = start and start + timedelta(days=times[0] // DAY)  # Midnight ends that day.
    if parts.step == 1:
        return replace(timing, starting=start if start and start > now.date() else None)
    if parts.unit == "week" and timing.frequency == "daily" and not timing.cron:
        weekdays = _WORKING_WEEK if timing.conditions else _WHOLE_WEEK
        timing = Timing(cron=f"{_cron_times(times)} * * {_cron_weekdays(weekdays)}")
    timing = replace(timing, frequency=_FREQUENCIES[parts.unit], every=parts.step, starting=start)
    assert now.tzinfo is not None
    first = next_after(timing if start else unbounded(timing), now.tzinfo, now)
    if first is None:
        raise SidekinError("That leaves no day to run on.")
    return replace(timing, starting=first.date())


def _times(parts: Parts) -> list[list[int]]:
    """For each time of day that was named, what it may mean."""
    clocks, periods = parts.clocks, parts.periods
    if len(clocks) > 2 * MOST_CHOICES:
        raise SidekinError(f"Give up to {2 * MOST_CHOICES} times of day, or say how often.")
    if not clocks:
        return [[PERIODS[each].usual * HOUR] for each in periods] or [[DEFAULT_TIME.hour * HOUR]]
    if len(periods) > 1:
        clocks = clocks * len(periods) if len(clocks) == 1 else clocks
        if len(clocks) != len(periods):
            raise SidekinError("Give each time with am or pm, or on the 24-hour clock.")
        return [clock.within(period) for clock, period in zip(clocks, periods, strict=True)]
    if periods:
        return [clock.within(periods[0]) for clock in clocks]
    if (
        len(clocks) == 1
        and sorted(parts.weekdays) == _WORKING_WEEK
        and clocks[0].minutes >= 7 * HOUR
    ):
        return [clocks[0].likely()[:1]]  # On working days, seven and eight start the day.
    return [clock.likely() for clock in clocks]


def _weekdays(parts: Parts, otherwise: list[int]) -> list[int]:
    weekdays = sorted(set(parts.weekdays or otherwise) - set(parts.except_weekdays))
    if not weekdays:
        raise SidekinError("That leaves no day to run on.")
    return weekdays


def _weekly(weekdays: list[int], times: list[int]) -> Timing:
    nights = {each // DAY for each in times}
    if len(nights) > 1 and weekdays != _WHOLE_WEEK:
        raise SidekinError("Those times are on either side of midnight. Make them two repeats.")
    weekdays = sorted((weekday + min(nights)) % 7 for weekday in weekdays)
    if len(times) == 1 and weekdays in (_WHOLE_WEEK, _WORKING_WEEK):
        conditions = ("weekdays_only",) if weekdays == _WORKING_WEEK else ()
        return Timing("daily", _time(times[0]), conditions=conditions)
    if len(times) == len(weekdays) == 1:
        return Timing("weekly", _time(times[0]), weekdays[0])
    return Timing(cron=f"{_cron_times(times)} * * {_cron_weekdays(weekdays)}")


def _monthly(parts: Parts, times: list[int], usual_date: int) -> Timing:
    if (
        parts.except_weekdays
        or len(parts.weekdays) != bool(parts.nth)
        or (parts.nth and parts.dates)
    ):
        raise SidekinError("Say which day, like “the 15th” or “the first Monday of every month”.")
    if parts.unit not in ("", "month"):
        raise SidekinError("That repeats in two ways. Give one of them.")
    dates = sorted(set(parts.dates or [usual_date]))
    if len(times) == len(dates) == 1 and not parts.nth and dates != [LAST_WEEKDAY]:
        return Timing("monthly", _time(times[0]), 31 if dates == [LAST] else dates[0])
    if parts.nth:
        place = "L" if parts.nth == LAST else f"#{parts.nth}"
        return Timing(cron=f"{_cron_times(times)} * * {_cron_weekdays(parts.weekdays)}{place}")
    written = {LAST: "L", 31: "L", LAST_WEEKDAY: "LW"}
    days = ",".join(written.get(each, str(each)) for each in dates)
    return Timing(cron=f"{_cron_times(times)} {days} * *")


def _yearly(parts: Parts, times: list[int]) -> list[Timing]:
    is_yearly = parts.unit in ("", "year") and len(parts.days) == 1 and parts.names_a_month
    if not is_yearly or parts.weekdays or parts.dates or parts.except_weekdays:
        raise SidekinError("Give one date for a yearly repeat, like “every year on 3 March”.")
    return [Timing(cron=f"{_cron_times(times)} {day.day} {day.month} *") for day in parts.days[0]]


def _through_the_day(parts: Parts) -> Timing:
    minutes, odd_seconds = divmod(parts.step * _SECONDS[parts.unit], 60)
    whole = HOUR if minutes < HOUR else DAY
    if odd_seconds or not minutes or whole % minutes or (minutes > HOUR and minutes % HOUR):
        raise SidekinError(
            "A repeat must fit evenly into an hour or a day: every 1, 2, 5, 10, 15, 20 or 30 "
            "minutes, or every 1, 2, 3, 4, 6, 8 or 12 hours."
        )
    if parts.clocks or parts.periods or parts.days or parts.dates:
        raise SidekinError("Give the hours like “every 2 hours from 9am to 5pm on weekdays”.")
    weekdays, (start, end) = _weekdays(parts, _WHOLE_WEEK), _between(parts.hours)
    minute = start % HOUR if parts.minute is None else parts.minute
    if minutes == HOUR and not parts.hours and weekdays in (_WHOLE_WEEK, _WORKING_WEEK):
        conditions = ("weekdays_only",) if weekdays == _WORKING_WEEK else ()
        return Timing("hourly", time(0, minute) if minute else None, conditions=conditions)
    if minutes >= HOUR:
        hours = [
            each // HOUR % 24 for each in range(start - start % HOUR + minute, end + 1, minutes)
        ]
        all_day = "*" if minutes == HOUR else f"*/{minutes // HOUR}"
        times = f"{minute} {_cron_list(hours) if parts.hours else all_day}"
    elif minute or (parts.hours and end % HOUR):
        raise SidekinError("A repeat of under an hour must start and end on the hour.")
    else:
        hours = [each // HOUR % 24 for each in range(start, end, HOUR)]
        every = "*" if minutes == 1 else f"*/{minutes}"
        times = f"{every} {_cron_list(hours) if parts.hours else '*'}"
    if not hours:
        raise SidekinError("That leaves no time to run at.")
    return Timing(cron=f"{times} * * {_cron_weekdays(weekdays)}")


def _between(hours: tuple[Clock, Clock] | None) -> tuple[int, int]:
    """The end is the first such time after the start, so "from 8 to 6" is the working day."""
    if hours is None:
        return 0, DAY - 1
    start = hours[0].likely()[0]
    ends = [each + day for day in (0, DAY) for each in hours[1].both() if each + day > start]
    return start, ends[0]


def _time(minutes: int) -> time:
    return time(minutes // HOUR % 24, minutes % HOUR)


def _cron_times(times: list[int]) -> str:
    hours, minutes = {_time(each).hour for each in times}, {each % HOUR for each in times}
    if len(hours) * len(minutes) != len({each % DAY for each in times}):
        raise SidekinError("Those times are at different minutes. Make them separate repeats.")
    return f"{_cron_list(minutes)} {_cron_list(hours)}"


def _cron_weekdays(weekdays: list[int]) -> str:
    return "*" if weekdays == _WHOLE_WEEK else _cron_list((day + 1) % 7 for day in weekdays)


def _cron_list(numbers: Iterable[int]) -> str:
    ordered = sorted(set(numbers))
    is_a_run = len(ordered) > 2 and ordered[-1] - ordered[0] == len(ordered) - 1
    return f"{ordered[0]}-{ordered[-1]}" if is_a_run else ",".join(map(str, ordered))
