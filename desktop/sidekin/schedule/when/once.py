"""The moments that a phrase which does not repeat may mean."""

from calendar import monthrange
from datetime import date, datetime, time, timedelta

from sidekin.arithmetic.moments import Moment, Span, shift
from sidekin.core.errors import SidekinError
from sidekin.schedule.describing import in_words
from sidekin.schedule.recurrence import DEFAULT_TIME, at_wall_clock
from sidekin.schedule.when.hours import HALF_DAY, HOUR, PERIODS, Clock, Period
from sidekin.schedule.when.parts import LAST, Parts

_DAY, _WEEK = timedelta(days=1), timedelta(weeks=1)
_WHOLE_DAY = Period(DEFAULT_TIME.hour, 0, 24)
_MORNING_BEGINS, _EVENING_BEGINS, _NIGHT_BEGINS, _LATE = 6, 18, 21, 22


def moments(parts: Parts, now: datetime) -> tuple[list[datetime], bool]:
    """In order and not in the past, and whether they are only offers, for lack of a time of day."""
    _refuse_leftovers(parts)
    has_time = bool(parts.clocks or parts.periods)
    days = days_named(parts, now)
    if parts.span is not None:
        at = shifted(now, parts.span, 1)
        if not has_time and not days:
            return [at], False
        if parts.weekdays and not parts.days and parts.span == Span(days=parts.span.days // 7 * 7):
            at += (parts.weekdays[0] - at.weekday()) * _DAY  # "Friday in two weeks"
        elif parts.span.seconds or (days and at.date() not in days):
            raise SidekinError("That gives two different times. Say which one you mean.")
        days = [at.date()]
    if parts.offset and not has_time and (parts.offset[0].seconds or not days):
        raise SidekinError("Give a time of day to count from, like “an hour before 5pm”.")
    meant = _on_days(parts, days, now) if days else _soonest(parts, now)
    if parts.offset:
        meant = [shifted(at, *parts.offset) for at in meant]
    if ahead := _ahead(meant, now):
        return ahead, False
    if now.date() in days and not parts.offset:
        if not parts.clocks and (offers := _rest_of_today(parts, now)):
            return offers, True
        # "Today at 9", said in the afternoon, can only be the evening.
        other = [each for clock in parts.clocks for each in clock.both() if not parts.periods]
        if ahead := _ahead([_at(now.date(), each, parts, now) for each in other], now):
            return ahead, False
    raise passed(meant[-1], now)


def passed(at: datetime, now: datetime) -> SidekinError:
    return SidekinError(f"{in_words(at, now)} has passed. Give a time in the future.")


def _refuse_leftovers(parts: Parts) -> None:
    if parts.hours or parts.minute is not None:
        raise SidekinError("Give one time of day, like “at 5pm”.")
    lists = (parts.clocks, parts.periods, set(parts.weekdays), parts.dates)
    if parts.except_weekdays or any(len(each) > 1 for each in lists):
        raise SidekinError("That is more than one time. Give one, or say “every” to repeat it.")


def shifted(at: datetime, span: Span, sign: int) -> datetime:
    return shift(Moment(at, has_time=True), span, sign, []).at


def _ahead(moments: list[datetime], now: datetime) -> list[datetime]:
    ahead = {at.timestamp(): at for at in moments if at.timestamp() > now.timestamp()}
    return [ahead[instant].astimezone(now.tzinfo) for instant in sorted(ahead)]


def _at(day: date, minutes: int, parts: Parts, now: datetime) -> datetime:
    wall = datetime.combine(day, time()) + timedelta(minutes=minutes)
    zone = parts.zone or now.tzinfo
    assert zone is not None
    return at_wall_clock(wall.date(), wall.time(), zone)


def days_named(parts: Parts, now: datetime) -> list[date]:
    """The dates that agree with every mention of a day. Empty if there is no mention."""
    today = now.date()
    if parts.days:
        days = sorted(set(parts.days[0]).intersection(*parts.days))
    elif parts.dates:
        days = _coming_dates(parts.dates[0], today)
    elif parts.weekdays:
        return _coming_weekdays(parts.weekdays[0], parts.which_week, today)
    elif parts.which_week == "this week":
        raise SidekinError("Say which day this week.")
    else:
        return [today + _WEEK] if parts.which_week else []
    days = [day for day in days if parts.weekdays in ([], [day.weekday()])]
    if parts.days and parts.dates:
        days = [day for day in days if day.day == parts.dates[0]]
    if parts.which_week.endswith("week"):
        monday = today - today.weekday() * _DAY + _WEEK * (parts.which_week == "next week")
        days = [day for day in days if monday <= day < monday + _WEEK]
    if not days:
        raise SidekinError("Those are not the same day. Say which one you mean.")
    return days


def _coming_dates(wanted: int, today: date) -> list[date]:
    """The next such date, and the one after it too if that is today."""
    days = (today + number * _DAY for number in range(70))
    first, *later = (
        day
        for day in days
        if day.day == (monthrange(day.year, day.month)[1] if wanted == LAST else wanted)
    )
    return [first, *later[:1]] if first == today else [first]


def _coming_weekdays(weekday: int, which: str, today: date) -> list[date]:
    this_week = today + (weekday - today.weekday()) * _DAY
    coming = this_week if this_week > today else this_week + _WEEK
    if which.endswith("week"):
        return [this_week + _WEEK if which == "next week" else this_week]
    if this_week == today and which in ("", "this"):
        return [today] if which else [today, coming]
    if which == "next" and coming == today + _DAY:
        # Nobody calls tomorrow "next Friday", but on a Sunday it is next week's Monday.
        return [coming + _WEEK] if coming == this_week else [coming, coming + _WEEK]
    return [coming, coming + _WEEK] if which == "next" and coming == this_week else [coming]


def _readings(parts: Parts) -> list[int]:
    if not parts.clocks:
        return [(PERIODS[parts.periods[0]] if parts.periods else _WHOLE_DAY).usual * HOUR]
    clock = parts.clocks[0]
    if parts.periods:
        return clock.within(parts.periods[0])
    return clock.likely()


def _on_days(parts: Parts, days: list[date], now: datetime) -> list[datetime]:
    meant = [_at(day, each, parts, now) for day in days for each in _readings(parts)]
    if parts.periods == ["night"] and days == [now.date()] and now.hour < _MORNING_BEGINS:
        # The night that began yesterday is still going on.
        sooner = [_at(now.date() - _DAY, each, parts, now) for each in _readings(parts)]
        return _ahead(sooner, now) or meant
    return meant


def _soonest(parts: Parts, now: datetime) -> list[datetime]:
    """With no day named, the next time that the clocks show it."""
    clock = parts.clocks[0] if parts.clocks and not parts.periods else None
    readings = clock.both() if clock else _readings(parts)
    days = (now.date() + number * _DAY for number in range(-2, 5))
    first, second, *_ = _ahead(
        [_at(day, each, parts, now) for day in days for each in readings], now
    )
    return [first] if clock is None or clock.is_exact else _by_sense(clock, first, second, now)


def _by_sense(clock: Clock, first: datetime, second: datetime, now: datetime) -> list[datetime]:
    is_night = not _MORNING_BEGINS - 1 <= now.hour < _NIGHT_BEGINS
    if first.hour < _MORNING_BEGINS:
        if first.timestamp() - now.timestamp() <= 3600 or (is_night and clock.minutes < HOUR):
            return [first]
        is_twelve = clock.minutes % HALF_DAY < HOUR
        return [first, second] if is_night or is_twelve else [second]
    # "10:30" in the afternoon may well be tomorrow morning on the 24-hour clock.
    is_unsure = clock.has_minutes and first.hour >= _LATE and now.hour < _EVENING_BEGINS
    return [first, second] if is_unsure else [first]


def _rest_of_today(parts: Parts, now: datetime) -> list[datetime]:
    """Times to offer for "today" or "tonight", when the usual one has gone by."""
    end = min((PERIODS[parts.periods[0]] if parts.periods else _WHOLE_DAY).end, 24) * HOUR
    soon = now.hour * HOUR + now.minute + 15
    hours = [each for each in range(0, end + 1, HOUR) if each >= soon]
    return [_at(now.date(), each, parts, now) for each in hours[:: max(1, len(hours) // 3)][:3]]
