"""How long it is from one moment to another."""

from datetime import UTC, date

from sidekin.arithmetic.moments import NO_HOLIDAYS, UNITS, Moment, count


def write_interval(start: Moment, end: Moment, unit: str, notes: list[str]) -> str:
    """In the unit asked for. With none, in hours if either end has a time, and else in days."""
    unit = unit or ("hour" if start.has_time or end.has_time else "day")
    kind, size = UNITS[unit]
    if kind == "seconds":
        start, end = Moment(start.at, True), Moment(end.at, True)
        # Subtracting two times in one zone would ignore a change of the clocks.
        seconds = int((end.at.astimezone(UTC) - start.at.astimezone(UTC)).total_seconds())
        sizes = {name: each for name, (of, each) in UNITS.items() if of == kind and each <= size}
        length, is_backwards = _in_parts(abs(seconds), sizes), seconds < 0
        if start.at.tzinfo == end.at.tzinfo and start.at.utcoffset() != end.at.utcoffset():
            notes.append("the clocks change in between")
    else:
        start, end = Moment(start.at), Moment(end.at)
        first, last = sorted([start.at.date(), end.at.date()])
        length, is_backwards = _days_apart(first, last, unit, notes), first < start.at.date()
    return f"{'minus ' if is_backwards else ''}{length}, from {start} to {end}"


def _days_apart(first: date, last: date, unit: str, notes: list[str]) -> str:
    from dateutil.relativedelta import relativedelta

    kind, size = UNITS[unit]
    days = (last - first).days
    if kind == "business_days":
        notes += [NO_HOLIDAYS, "the earlier day is not counted"]
        weeks, rest = divmod(days, 7)
        in_rest = sum((first.weekday() + step) % 7 < 5 for step in range(1, rest + 1))
        return count(5 * weeks + in_rest, unit)
    if kind == "days":
        return _in_parts(days, {unit: size, "day": 1})
    apart = relativedelta(last, first)
    months = _in_parts(12 * apart.years + apart.months, {unit: size, "month": 1})
    return f"{months} {count(apart.days, 'day')}" if apart.days else months


def _in_parts(amount: int, sizes: dict[str, int]) -> str:
    """Such as "2 weeks 3 days". The sizes run from large to small."""
    parts = []
    for unit, size in sizes.items():
        whole, amount = divmod(amount, size)
        if whole:
            parts.append(count(whole, unit))
    return " ".join(parts) or count(0, next(iter(sizes)))
