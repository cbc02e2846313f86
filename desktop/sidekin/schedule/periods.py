"""The days, weeks and months that an interval counts. A week begins on Monday."""

from datetime import date

from sidekin.home.proactive.job import Frequency


def period_of(day: date, frequency: Frequency) -> int:
    """A running number, so that the difference of two is how many periods lie between them."""
    if frequency == "monthly":
        return day.year * 12 + day.month - 1
    return (day.toordinal() - 1) // 7 if frequency == "weekly" else day.toordinal()


def start_of(period: int, frequency: Frequency) -> date:
    if frequency == "monthly":
        return date(period // 12, period % 12 + 1, 1)
    return date.fromordinal(period * 7 + 1 if frequency == "weekly" else period)
