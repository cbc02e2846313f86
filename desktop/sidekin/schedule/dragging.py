"""What dragging one run means for its series."""

from dataclasses import replace
from datetime import date, datetime, time

from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import Timing, parse_cron
from sidekin.schedule.describing import describe
from sidekin.schedule.periods import period_of, start_of
from sidekin.schedule.recurrence import first_day, matches_day, unbounded, usual_clocks


def moved(timing: Timing, from_at: datetime, to_at: datetime) -> Timing:
    """The series that has a run at `to_at` in place of the one at `from_at`."""
    to_at = to_at.astimezone(from_at.tzinfo)
    old, new = time(from_at.hour, from_at.minute), time(to_at.hour, to_at.minute)
    if (old, from_at.date()) == (new, to_at.date()):
        return timing
    clocks = usual_clocks(timing)
    if len(clocks) == 1:
        # A run that a clock change delayed keeps its usual time when only its day is moved.
        old, new = clocks[0], clocks[0] if old == new else new
    plain = unbounded(timing)
    if timing.cron:
        changed = replace(plain, cron=_moved_cron(plain, old, new, from_at, to_at))
    else:
        changed = _moved_plainly(plain, old, new, to_at)
    starting = _moved_start(timing, changed, from_at.date(), to_at.date())
    changed = replace(changed, every=timing.every, starting=starting)
    if changed == replace(timing, day=plain.day):
        raise SidekinError(
            f"This job runs {describe(timing)[0].lower()}{describe(timing)[1:]}, so one run "
            "cannot be moved there. Open the job to change when it runs."
        )
    if not matches_day(changed, to_at.date()) or new not in usual_clocks(changed):
        raise SidekinError("This job's conditions keep it from running then. Change those first.")
    return changed


def _moved_start(timing: Timing, changed: Timing, from_day: date, to_day: date) -> date | None:
    """The first date goes as many days, weeks or months as the run did."""
    if not timing.starting or from_day == to_day:
        return timing.starting
    if timing.every == 1:
        return min(timing.starting, to_day)
    unit, first = timing.frequency, first_day(timing, timing.starting)
    period = period_of(first, unit) + period_of(to_day, unit) - period_of(from_day, unit)
    return first_day(changed, start_of(period, unit))


def _moved_plainly(timing: Timing, old: time, new: time, to_at: datetime) -> Timing:
    if timing.frequency == "hourly":
        return timing if new.minute == old.minute else replace(timing, time=time(0, new.minute))
    if new != old:
        timing = replace(timing, time=new)
    if timing.frequency == "daily" or matches_day(replace(timing, conditions=()), to_at.date()):
        return timing
    return replace(timing, day=to_at.weekday() if timing.frequency == "weekly" else to_at.day)


def _moved_cron(timing: Timing, old: time, new: time, from_at: datetime, to_at: datetime) -> str:
    """Unchanged where the move would shift other times of day too, or cannot be written."""
    minute, hour, day, month, weekday = timing.cron.split()
    cron = parse_cron(timing.cron)
    if new != old:
        is_alone = len(cron.hours) == 1 or hour == "*"
        if len(cron.minutes) > 1 or (new.minute != old.minute and not is_alone):
            return timing.cron
        minute = str(new.minute)
        if new.hour not in cron.hours:
            hour = _swapped(cron.hours, old.hour, new.hour)
    if not matches_day(replace(timing, conditions=()), to_at.date()):
        if (day, month) == ("*", "*") and all(isinstance(each, int) for each in cron.weekdays):
            days = {each % 7 for each in cron.weekdays if isinstance(each, int)}
            weekday = _swapped(days, from_at.isoweekday() % 7, to_at.isoweekday() % 7)
        elif weekday == "*" and day != "*" and min(cron.days) > 0:
            day = _swapped(cron.days, from_at.day, to_at.day)
            if to_at.month not in cron.months:
                month = _swapped(cron.months, from_at.month, to_at.month)
        else:
            return timing.cron
    return " ".join([minute, hour, day, month, weekday])


def _swapped(numbers: set[int], old: int, new: int) -> str:
    return ",".join(map(str, sorted(numbers - {old} | {new})))
