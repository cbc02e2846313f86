"""Which rules of recurrence are safe to follow. The library walks each from its very first day."""

from calendar import monthrange
from datetime import date, datetime, time
from math import prod

from dateutil.rrule import rrulestr
from icalendar import vRecur

MOST_A_DAY = 24
MOST_IF_MORE_OFTEN = 1000
MOST_STEPS = 200_000

_A_DAY = {"SECONDLY": 86400, "MINUTELY": 1440, "HOURLY": 24, "DAILY": 1}
_DAYS_APART = {"WEEKLY": 7, "MONTHLY": 28, "YEARLY": 365}


def is_tame(rule: vRecur, start: date, until: date) -> bool:
    """Whether its occurrences up to that day can be counted off in a moment."""
    frequency, interval = str(rule["FREQ"][0]), int(rule.get("INTERVAL", [1])[0])
    filters = [name for name in rule if name.startswith("BY")]
    pace = _A_DAY.get(frequency) or 1 / (1 if filters else _DAYS_APART[frequency])
    if interval < 1 or (pace > 1 and "BYSETPOS" in rule) or (pace > 24 and filters):
        return False
    a_day = pace / interval * prod(len(rule.get(name, [0])) for name in ("BYMINUTE", "BYSECOND"))
    a_day *= len(rule.get("BYHOUR", [0])) if pace <= 1 else 1
    last = min(each.toordinal() for each in (until, *rule.get("UNTIL", ())))
    steps = a_day * (last - start.toordinal() + 1)
    steps = min([steps, *(count for count in rule.get("COUNT", ()) if count > 0)])
    if steps > (MOST_STEPS if a_day <= MOST_A_DAY else MOST_IF_MORE_OFTEN):
        return False
    return not filters or _ever_occurs(rule, start)


def _ever_occurs(rule: vRecur, start: date) -> bool:
    """For 30 February the library would search until the year 9999, so this starts near there."""
    year = next(y for y in range(9940, 9970) if monthrange(y, 2) == monthrange(start.year, 2))
    clock = start.time() if isinstance(start, datetime) else time()
    late = datetime.combine(date(year, start.month, start.day), clock)
    endless = vRecur({name: rule[name] for name in rule if name not in ("UNTIL", "COUNT")})
    written = endless.to_ical().decode()  # type: ignore[no-untyped-call]
    return next(iter(rrulestr(written, dtstart=late)), None) is not None
