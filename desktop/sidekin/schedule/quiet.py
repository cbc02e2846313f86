"""Quiet hours, which may run over midnight."""

from datetime import datetime, timedelta

from sidekin.home.settings import ScheduleOptions


def is_quiet(options: ScheduleOptions, now: datetime) -> bool:
    start, end, time = options.quiet_from, options.quiet_until, now.time()
    return start <= time < end if start <= end else time >= start or time < end


def after_quiet(options: ScheduleOptions, now: datetime) -> datetime:
    """Now, or else when the quiet hours end. `now` is in the user's zone."""
    if not is_quiet(options, now):
        return now
    day = now.date() + timedelta(days=now.time() >= options.quiet_until)
    return datetime.combine(day, options.quiet_until, now.tzinfo)
