"""Which days a view shows, and what it calls them."""

from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date, timedelta

from sidekin.arithmetic.moments import MONTHS, month_after

MONTH, WEEK, AGENDA = VIEWS = ("Month", "Week", "Agenda")
AGENDA_DAYS = 14
# How many entries of a day are loaded. A week's hours each choose from all of theirs.
_MOST = {MONTH: 8, WEEK: 10_000, AGENDA: 20}


@dataclass(frozen=True)
class Span:
    view: str
    day: date
    """One that it must show."""
    first_weekday: int
    """0 for Monday."""

    @property
    def first(self) -> date:
        if self.view == AGENDA:
            return self.day
        return self._week_start(self.day.replace(day=1) if self.view == MONTH else self.day)

    @property
    def last(self) -> date:
        if self.view == AGENDA:
            return self.day + timedelta(days=AGENDA_DAYS - 1)
        end = _in_month(self.day.year, self.day.month, 31) if self.view == MONTH else self.day
        return self._week_start(end) + timedelta(days=6)

    @property
    def most(self) -> int:
        return _MOST[self.view]

    @property
    def titles(self) -> list[str]:
        """The fullest first."""
        first, last = (self.day, self.day) if self.view == MONTH else (self.first, self.last)
        start, end = MONTHS[first.month - 1], MONTHS[last.month - 1]
        if start == end:
            return [f"{end} {last.year}", f"{end[:3]} {last.year}"]
        short = f"{start[:3]} – {end[:3]}"
        return [f"{start} – {end} {last.year}", f"{short} {last.year}", short]

    def paged(self, step: int) -> "Span":
        if self.view != MONTH:
            return replace(self, day=self.day + step * (self.last - self.first + timedelta(days=1)))
        return replace(self, day=_in_month(*month_after(self.day, step), self.day.day))

    def _week_start(self, day: date) -> date:
        return day - timedelta(days=(day.weekday() - self.first_weekday) % 7)


def _in_month(year: int, month: int, day: int) -> date:
    return date(year, month, min(day, monthrange(year, month)[1]))
