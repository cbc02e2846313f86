"""What a phrase says, before that is made into a moment or a timing."""

from dataclasses import dataclass, field
from datetime import date, tzinfo

from sidekin.arithmetic.moments import Span
from sidekin.core.errors import SidekinError
from sidekin.schedule.when.hours import Clock

LAST = -1
LAST_WEEKDAY = -2
WITHIN_A_DAY = ("second", "minute", "hour")


class UnreadableTimeError(SidekinError):
    """The words are not a time at all, as against a time that cannot be used."""


@dataclass
class Parts:
    clocks: list[Clock] = field(default_factory=list)
    periods: list[str] = field(default_factory=list)
    usual: Clock | None = None
    """Of words such as "after dinner". It gives way to a time that is named."""
    zone: tzinfo | None = None

    days: list[list[date]] = field(default_factory=list)
    """For each mention of a day, the dates that it may mean."""
    names_a_month: bool = False
    weekdays: list[int] = field(default_factory=list)
    which_week: str = ""
    """The word before a weekday (this, next or coming), or "this week" or "next week"."""
    dates: list[int] = field(default_factory=list)
    """Days of the month, `LAST` or `LAST_WEEKDAY`."""
    nth: int = 0
    """The 1 of "first Monday of the month", or `LAST`."""

    span: Span | None = None
    """From now."""
    offset: tuple[Span, int] | None = None
    """With its sign, from the moment that the other parts give."""

    repeats: bool = False
    unit: str = ""
    step: int = 1
    starts: list[date] = field(default_factory=list)
    """The dates that "starting Monday" may mean."""
    may_be_nth: bool = False
    """Whether "every third Monday" was said, which may as well be that of each month."""
    times_a_day: int = 0
    except_weekdays: list[int] = field(default_factory=list)
    hours: tuple[Clock, Clock] | None = None
    minute: int | None = None

    has_loose_number: bool = False
    """A number was taken for an hour with no "at" or "pm" to say that it is one."""
    refusal: str = ""
    """Why it cannot be used, though every word is known."""
